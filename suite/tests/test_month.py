"""A month in the life of the bot: in ten nights, or with LTOWATCH_TEST_NIGHTS=30 in full.

LTOWATCH_TEST_SEED draws another history."""

import os
import random
import re
import shutil
import time
from dataclasses import dataclass

from bot import Bot, anchored, news
from bot_servers import TOKEN, BotServers
from miniature_source import PASSES


@dataclass
class Calendar:
    """On which night each thing happens."""
    fixes: dict  # by the night of each step
    killed: int  # the night of one of the steps
    broken: int
    new_host: int
    outage: tuple
    creep: tuple  # 7.5% a night, against a threshold of 20%
    accepted: int


NIGHTS = int(os.environ.get("LTOWATCH_TEST_NIGHTS", "10"))
WHEN = {10: Calendar({2: 4}, 2, 5, 6, (4, 5, 6), (6, 7, 8, 9), 10),
        30: Calendar({4: 8, 15: 18}, 15, 10, 13, (18, 19, 20), (22, 23, 24, 25), 28)}[NIGHTS]


def kill_while_bisecting(bot):
    runs = len(bot.query("SELECT * FROM runs"))
    with bot.ltowatch.start(*bot.arguments()) as night:
        while night.poll() is None and len(bot.query("SELECT * FROM runs")) == runs:
            time.sleep(0.02)
        night.kill()
        assert night.wait() == -9


def move_to_slower_host(bot, slow_host):
    """Nothing but the store comes along, the compiler is another, and links take twice as long."""
    shutil.rmtree(bot.ltowatch.home / "cache")
    bot.ltowatch.env.update(CC="clang-14", CXX="clang++-14")
    slow_host.touch()


def land_commits(history, number, commits, draw):
    causes = {fix: step for step, fix in WHEN.fixes.items()}
    if number == WHEN.broken + 1:
        commits["repair"] = history.fix(commits[WHEN.broken])
    history.ordinary(draw.randint(1, 2))
    if number in WHEN.fixes:
        commits[number] = history.slow_down(40, draw.choice(list(PASSES)))
    elif number in causes:
        commits[number] = history.fix(commits[causes[number]])
    elif number == WHEN.broken:
        commits["builds"] = history.head
        commits[number] = history.break_build()
    elif number in WHEN.creep:
        history.slow_down(3, draw.choice(list(PASSES)))
    history.irrelevant(draw.randint(0, 2))


def test_each_event_is_reported_once(ltowatch):
    draw = random.Random(int(os.environ.get("LTOWATCH_TEST_SEED", "1")))
    with BotServers() as servers:
        bot = Bot(ltowatch, servers)
        slow_host = ltowatch.folder / "slow-host"
        bot.history.edit("ISel", f'int access(const char *, int); '
                         f'if (!access("{slow_host}", 0)) SPEND_MS(20);')
        commits, nights = {}, {}
        for number in range(1, NIGHTS + 1):
            land_commits(bot.history, number, commits, draw)
            servers.is_down = number in WHEN.outage
            if number == WHEN.new_host:
                move_to_slower_host(bot, slow_host)
            if number == WHEN.killed:
                kill_while_bisecting(bot)
                continue
            if number == WHEN.accepted:
                [creep] = ltowatch.json("accept")["regressions"]
                ltowatch.run("accept", creep["id"], "--reason", "new features")
            nights[number] = bot.night(status=2 if servers.is_down else 0)
        events = check_events(commits, nights)
        check_history(commits, nights)
        check_servers(commits, bot, servers)
    print("\n| Night | Reported |\n|---|---|")
    for number, [(kind, state, _, _)] in events.items():
        print(f"| {number} | {kind}: {state} |")
    print(f"\n{len(servers.issues)} issues, {len(servers.chat)} messages, {NIGHTS} uploads: pass")


def check_events(commits, nights):
    events = {number: news(night) for number, night in nights.items() if news(night)}
    [creep_night] = set(events) & set(WHEN.creep) - {WHEN.broken + 1}
    expected = {creep_night: [("creep", "bisected", None, None)],
                WHEN.broken: [("build", "bisected", commits[WHEN.broken], None)],
                WHEN.broken + 1: [("build", "fixed", commits[WHEN.broken], commits["repair"])],
                WHEN.accepted: [("creep", "accepted", None, None)]}
    for step, fix in WHEN.fixes.items():
        expected[step + (step == WHEN.killed)] = [("step", "bisected", commits[step], None)]
        expected[fix] = [("step", "fixed", commits[step], commits[fix])]
    assert events == expected
    alarms = {number for number, night in nights.items()
              if any(change["verdict"] == "regressed" for change in night["changes"])}
    assert alarms == {creep_night, *WHEN.fixes} - {WHEN.killed}
    return events


def check_history(commits, nights):
    [run] = nights[WHEN.broken]["runs"]
    assert run["revision"] == commits["builds"] and commits[WHEN.broken][:10] in run["note"]
    assert sum("note" in night["runs"][0] for night in nights.values()) == 1
    assert 0.85 < anchored(nights[WHEN.new_host])["value"] / anchored(nights[1])["value"] < 1.2
    before, after = anchored(nights[WHEN.accepted - 1]), anchored(nights[WHEN.accepted])
    assert before["anchor"] != after["anchor"] and 0.9 < after["value"] / before["value"] < 1.1


def check_servers(commits, bot, servers):
    records = len(WHEN.fixes) + 2  # and the broken build, and the creep
    assert [(issue["state"], len(issue["comments"])) for issue in servers.issues] == \
        [("closed", 1)] * records
    step_issues = [issue for issue in servers.issues if "build failed" not in issue["title"]]
    for issue, (step, fix) in zip(step_issues, WHEN.fixes.items()):
        assert commits[step][:12] in issue["body"]
        assert commits[fix][:12] in issue["comments"][0]["body"]
    assert len(servers.chat) == len(set(servers.chat)) == 2 * records
    measured = [row[0] for row in bot.query("SELECT revision FROM runs WHERE outcome = 'measured'")]
    uploaded = re.findall(r"^ltowatch_run,.*revision=(\w+)", "".join(servers.writes), re.M)
    assert uploaded == measured and len(set(uploaded)) == NIGHTS
    assert TOKEN.encode() not in (bot.ltowatch.home / "store.sqlite").read_bytes()
