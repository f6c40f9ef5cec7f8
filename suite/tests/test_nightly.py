"""`nightly`, `accept` and `run`. test_month.py has the common course of events."""

import json
import shlex
import shutil
import subprocess

import pytest

from bot import COMMAND, Bot, anchored, news
from bot_servers import BotServers


@pytest.fixture
def bot(ltowatch):
    return Bot(ltowatch)


@pytest.fixture
def notifying_bot(ltowatch):
    with BotServers() as servers:
        yield Bot(ltowatch, servers), servers


def test_a_regression_alarms_once_and_its_command_reproduces_it(bot):
    assert "baseline" in bot.text().stdout
    bot.history.ordinary(2)
    culprit = bot.history.slow_down(40, subject="Do \033[2J more")
    bot.history.ordinary()
    text = bot.text("--fail-on-regression", status=1).stdout
    assert f"Caused by {culprit[:12]} Do  [2J more" in text
    command = shlex.split(text.split("reproduce: ")[1].splitlines()[0])
    assert "regressed" in bot.ltowatch.run(*command[1:], status=1).stdout

    again = bot.night("--fail-on-regression")
    assert [run["outcome"] for run in again["runs"]] == ["idle"]
    assert (again["bisections"], news(again), len(again["regressions"])) == ([], [], 1)

    assert "no regression" in bot.ltowatch.error("accept", "7")
    [record] = bot.ltowatch.json("accept", culprit[:8].upper(), "--by", "me")["regressions"]
    assert (record["state"], record["accepted_by"]) == ("accepted", "me")
    assert bot.ltowatch.json("accept")["regressions"] == []


def test_of_two_equal_regressions_the_fixed_one_is_closed(bot):
    bot.night()
    first = bot.history.slow_down(30, "GVN")
    bot.night()
    second = bot.history.slow_down(30, "DSE")
    assert news(bot.night()) == [("step", "bisected", second, None)]
    fix = bot.history.fix(first)
    assert news(bot.night()) == [("step", "fixed", first, fix)]
    bot.history.fix(second, ms_left=15)
    assert news(bot.night()) == []
    fix = bot.history.fix(bot.history.head)
    assert news(bot.night()) == [("step", "fixed", second, fix)]


def test_two_steps_in_one_night_are_two_records(bot):
    old = bot.history.head
    culprits = [bot.history.slow_down(20, "GVN"), bot.history.slow_down(40, "DSE")]
    assert news(bot.night("--anchor", old)) == [("creep", "bisected", culprit, None)
                                                for culprit in culprits]


def test_history_is_filled_in_once_and_raises_no_alarm_about_the_past(bot):
    first = bot.history.head
    slow = bot.history.slow_down(20)
    commits = [slow, *bot.history.ordinary(2), bot.history.fix(slow)]
    bot.night()
    night = bot.night("--since", first, "--every", "2")
    assert [(run["revision"], run["order"], run["outcome"]) for run in night["runs"]] == \
        [(first, 1, "measured"), (commits[1], 3, "measured"), (commits[3], 5, "idle")]
    assert anchored({"runs": night["runs"][:2]})["ratio"] > 1.5 and night["regressions"] == []
    assert len(bot.night("--since", first, "--every", "2")["runs"]) == 1


def test_the_night_after_one_out_of_time_carries_on(bot):
    [unfinished] = bot.history.ordinary()
    night = bot.night("--time-budget", "0.001s")
    assert night["out_of_time"] and night["runs"][0]["outcome"] == "out of time"
    [tip] = bot.history.ordinary()
    night = bot.night()
    assert [run["revision"] for run in night["runs"]] == [unfinished, tip]


def test_two_nights_at_once_measure_once(bot):
    nights = [bot.ltowatch.start(*bot.arguments()) for _ in range(2)]
    for night in nights:
        night.communicate()
    assert [night.returncode for night in nights] == [0, 0]
    assert bot.query("SELECT outcome FROM runs") == [("measured",), ("idle",)]


def test_a_crashing_link_is_bisected_notified_once_and_closed(notifying_bot):
    bot, servers = notifying_bot
    good = bot.history.head
    bot.night()
    bot.history.ordinary()
    crash = bot.history.crash()
    bot.history.ordinary()
    night = bot.night(status=2)
    assert anchored(night)["verdict"] == "failed" and "value" not in anchored(night)
    assert news(night) == [("failure", "bisected", crash, None)]
    assert news(bot.night(status=2)) == []
    [issue] = servers.issues
    assert "command crashed" in issue["title"] and crash[:12] in issue["body"]

    fix = bot.history.fix(crash)
    bot.history.ordinary()
    night = bot.night()
    [change] = night["changes"]
    assert (change["old"], change["verdict"]) == (good, "unchanged")
    assert news(night) == [("failure", "fixed", crash, fix)]
    assert (issue["state"], len(servers.chat)) == ("closed", 2)


def test_a_linker_that_writes_garbage_fixes_nothing(bot):
    subprocess.run(["clang-14", "--target=aarch64-linux-gnu", "-c", "-xc", "-", "-o", "f.o"],
                   input="int f(void) { return 1; }", text=True, cwd=bot.ltowatch.folder,
                   check=True)
    arguments = ("nightly", "--branch", "main", *COMMAND, "-shared", "f.o", "-o", "{out}")
    good, slow = bot.history.head, bot.history.slow_down(80, "DSE")
    bot.ltowatch.run(*arguments)
    record = {"uuid": "slow", "kind": "step", "state": "bisected", "announced": "bisected",
              "branch": "main", "case": "command", "metric": "cpu", "unit": "seconds", "ratio": 3,
              "good": {"name": good, "order": 1}, "bad": {"name": slow, "order": 2}}
    export = bot.ltowatch.folder / "export.json"
    export.write_text(json.dumps({"format": 1, "runs": [], "regressions": [record]}))
    bot.ltowatch.run("load", export)
    driver = bot.history.read("lld/Driver.c").replace(
        "  run_passes();", '  return fputs("garbage\\n", fopen(output, "w")) < 0;')
    garbage = bot.history.commit("Skip the link", {"lld/Driver.c": driver})
    night = bot.ltowatch.json(*arguments, status=2)
    assert news(night) == [("failure", "bisected", garbage, None)]
    assert [change["verdict"] for change in night["changes"]] == ["broken"]
    assert "value" not in anchored(night) and night["regressions"][0]["state"] == "bisected"

    bot.ltowatch.run("accept", garbage)
    bot.history.ordinary()
    night = bot.ltowatch.json(*arguments, status=2)
    assert anchored(night)["anchor"] == garbage
    assert news(night) == [("failure", "accepted", garbage, None)]


def test_a_failing_anchor_is_reported_and_replaced_only_in_the_third_consecutive_run(bot):
    marker = bot.ltowatch.folder / "fail"
    anchor = bot.history.edit("Inliner", "int access(const char *, int); "
                              f'if (!access("{marker}", 0)) exit(1);')
    bot.night()
    bot.history.fix(anchor)
    marker.touch()
    assert f"the baseline {anchor[:12]} failed in 1 of the 3" in bot.text(status=2).stderr
    marker.unlink()
    assert anchored(bot.night())["anchor"] == anchor

    marker.touch()
    for _ in range(3):
        assert bot.query("SELECT anchor FROM watches") == [(anchor,)]
        [tip] = bot.history.ordinary()
        [run] = bot.night(status=2)["runs"]
    assert bot.query("SELECT anchor FROM watches") == [(tip,)]
    assert f"the anchor {anchor[:12]} keeps failing" in run["note"]


def remove_unreachable_commits(history):
    history.git("reflog", "expire", "--expire=now", "--all")
    history.git("gc", "-q", "--prune=now")


def test_a_force_push_resolves_the_removed_culprit_and_hides_no_regression(bot):
    base = bot.history.head
    anchor = bot.history.ordinary(2)[-1]
    bot.night()
    removed = bot.history.slow_down(40, "DSE")
    assert news(bot.night()) == [("step", "bisected", removed, None)]

    bot.history.git("reset", "-q", "--hard", base)
    remove_unreachable_commits(bot.history)
    culprit = bot.history.slow_down(40, "ISel")
    night = bot.night()
    assert news(night) == [("step", "fixed", removed, None), ("step", "bisected", culprit, None)]
    assert night["regressions"][0]["is_off_branch"] and anchored(night)["anchor"] == anchor

    fix = bot.history.fix(culprit)
    assert news(bot.night()) == [("step", "fixed", culprit, fix)]
    bot.history.git("reset", "-q", "--hard", culprit)
    assert news(bot.night()) == [("step", "bisected", culprit, None)]


def test_a_force_push_hides_no_regression_when_the_cache_is_lost(bot):
    base = bot.history.head
    bot.night()
    bot.history.ordinary()
    bot.night()
    bot.history.git("reset", "-q", "--hard", base)
    remove_unreachable_commits(bot.history)
    shutil.rmtree(bot.ltowatch.home / "cache" / "repositories")
    culprit = bot.history.slow_down(40)
    assert news(bot.night()) == [("step", "bisected", culprit, None)]


def test_an_anchor_that_stops_building_is_replaced(bot):
    needy = bot.history.edit("LICM", "\n#ifdef NEW_RECIPE\n#error too old\n#endif\n")
    bot.night()
    last = bot.history.fix(needy)
    before = anchored(bot.night())
    bot.ltowatch.configure(bot.config + "[recipe]\ncmake-args = -DCMAKE_C_FLAGS=-DNEW_RECIPE\n")
    bot.history.ordinary()
    after = anchored(bot.night())
    assert (after["anchor"], after["anchor_value"]) == (last, pytest.approx(before["value"]))


def test_a_broken_build_is_bisected_notified_once_and_closed(notifying_bot):
    bot, servers = notifying_bot
    bot.night()
    broken = bot.history.break_build()
    bot.history.ordinary(3)
    night = bot.night()
    [run] = night["runs"]
    assert run["outcome"] == "unbuildable" and broken[:10] in run["note"]
    assert news(night) == [("build", "bisected", broken, None)]
    assert news(bot.night()) == []
    [issue] = servers.issues
    assert broken[:12] in issue["body"] and "undeclared" in issue["body"]

    fix = bot.history.fix(broken)
    bot.history.ordinary()
    assert news(bot.night()) == [("build", "fixed", broken, fix)]
    assert (issue["state"], len(servers.chat)) == ("closed", 2)


def test_releases_need_no_clone(ltowatch):
    night = ltowatch.json("nightly", "--toolchains", "llvm-15,llvm-16", "--metric", "memory",
                          "-w", "inst-printer-pgo/thin", "--size", "1200")
    assert [change["verdict"] for change in night["changes"]] == ["regressed"]
    assert [step["revision"] for step in night["bisections"][0]["steps"]] == ["llvm-16"]
    assert news(night) == [("step", "bisected", "llvm-16", None)]
    old, new = (run["points"][0] for run in night["runs"])
    assert new["value"] / old["value"] == pytest.approx(night["changes"][0]["ratio"])


def test_a_list_of_revisions_shows_the_fix_and_alarms_once(bot):
    names = [bot.history.head, bot.history.slow_down(40)]
    names.append(bot.history.fix(names[1]))
    arguments = ("nightly", "--toolchains", ",".join(names), *COMMAND)
    assert news(bot.ltowatch.json(*arguments)) == [("step", "fixed", names[1], names[2])]
    assert names[1][:12] in bot.ltowatch.run(*arguments).stdout
    assert len(bot.query("SELECT * FROM regressions")) == 1


def test_run_records_solo_figures(bot):
    [point] = bot.ltowatch.json("run", "main", *COMMAND)["run"]["points"]
    assert point["value"] > 0.02 and "anchor" not in point
    bot.history.fail_fast()
    bot.ltowatch.error("run", "main", *COMMAND)
    points = bot.query("SELECT verdict, value IS NULL FROM points")
    assert points == [("measured", 0), ("failed", 1)]


@pytest.mark.parametrize("options, words", [
    ((), "--branch NAME or --toolchains"),
    (("--toolchains", "llvm-15"), "at least two"),
    (("--branch", "mian"), "mian"),
    (("--branch", "main", "--since", "nowhere"), "nowhere"),
    (("--branch", "main", "--github", "no-slash"), "OWNER/NAME"),
    (("--branch", "main", "--github", "llvm/bot"), "LTOWATCH_GITHUB_TOKEN"),
])
def test_bad_orders_are_refused_before_any_build(bot, options, words):
    assert words in bot.ltowatch.error("nightly", *options, *COMMAND)
    assert not (bot.ltowatch.home / "cache" / "toolchains").exists()
