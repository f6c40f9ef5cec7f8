"""Notifications, against stand-ins on loopback. Records are loaded: finding them is slow."""

import json
import re
import uuid

import pytest

from bot import Bot, news
from bot_servers import TOKEN, BotServers


@pytest.fixture
def servers():
    with BotServers() as running:
        yield running


@pytest.fixture
def bot(ltowatch, servers):
    return Bot(ltowatch, servers, base_ms=1)


def load(bot, *records):
    """Adds bisected regressions, on a branch that no night measures."""
    def whole(culprit="a", subject="A change", **fields):
        commit = {"name": culprit * 40, "subject": subject, "author": "An Author", "order": 2}
        return {"uuid": str(uuid.uuid4()), "kind": "step", "state": "bisected", "branch": "other",
                "case": "printer/thin", "metric": "cpu", "unit": "seconds", "ratio": 2,
                "good": {"name": "0" * 40}, "bad": commit, "culprit": commit, **fields}
    path = bot.ltowatch.folder / "export.json"
    path.write_text(json.dumps({"format": 1, "runs": [],
                                "regressions": [whole(**record) for record in records]}))
    bot.ltowatch.run("load", path)


def test_one_cause_is_one_issue_that_closes_with_its_last_record(bot, servers):
    load(bot, {}, {"case": "printer/full"}, {"culprit": "b"})
    bot.night()
    assert len(servers.issues) == len(servers.chat) == 2
    assert all(case in servers.issues[0]["body"] for case in ("printer/thin", "printer/full"))
    for number, state in ((1, "open"), (2, "closed")):
        bot.ltowatch.run("accept", number)
        bot.night()
        assert (servers.issues[0]["state"], len(servers.issues[0]["comments"])) == (state, number)
    bot.night()
    assert len(servers.chat) == 4 and servers.issues[1]["state"] == "open"


def test_commit_text_stays_text_and_long_reports_fit(bot, servers):
    subject = "Ask @someone `<!channel>` & co"
    load(bot, {"subject": subject, "case": "é" * 300, "report": "a line of the report\n" * 9000})
    bot.night()
    [issue], [chat] = servers.issues, servers.chat
    assert subject in issue["body"] and issue["body"].endswith("(cut short)\n")
    assert "@" not in re.sub(r"(`+).+?(?<!`)\1(?!`)", "", issue["body"]) + issue["title"]
    assert "&lt;!channel&gt;` &amp; co" in chat and "<" not in chat


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_post_whose_answer_is_lost_is_not_repeated(bot, servers, is_killed):
    def lose_an_answer():
        def drop(path):
            if is_killed and "issues" in path:
                night.kill()
            return "issues" in path
        servers.after_post = drop
        with bot.ltowatch.start(*bot.arguments()) as night:
            night.communicate()
        assert night.returncode == (-9 if is_killed else 2)
        servers.after_post = lambda path: False
        bot.night()

    for _ in range(5):
        servers.add_issue("Someone else's")
    load(bot, {})
    lose_an_answer()
    bot.ltowatch.run("accept", 1)
    lose_an_answer()
    [issue] = servers.issues[5:]
    assert (issue["state"], len(issue["comments"]), len(servers.chat)) == ("closed", 1, 2)


def test_a_refusal_is_shown_and_the_notice_stays_owed(bot, servers):
    load(bot, {})
    servers.refusals = [(403, {"message": f"rate limit for {TOKEN}"}, {"Retry-After": "600"})]
    said = bot.text(status=2).stderr
    assert "rate limit" in said and TOKEN not in said
    assert (len(servers.issues), len(servers.chat)) == (0, 1)
    bot.night()
    assert (len(servers.issues), len(servers.chat)) == (1, 1)


def test_news_of_a_deleted_issue_gets_a_new_one(bot, servers):
    load(bot, {})
    bot.night()
    servers.issues[0]["is_deleted"] = True
    bot.ltowatch.run("accept", 1)
    bot.night()
    assert servers.issues[1]["state"] == "closed"


def test_a_standing_breach_of_a_budget_alarms_once(bot, servers):
    workload = bot.ltowatch.folder / "workloads" / "tiny"
    workload.mkdir(parents=True)
    (workload / "f.c").write_text("int f(void) { return 1; }\n")

    def night(limit):
        (workload / "manifest.ini").write_text(
            "why = a test\nsources = *.c\nlink = -shared\n[budget memory]\nwhy = a test\n"
            f"cases = thin\nversus = full\nmetric = memory\nlimit = {limit}\n")
        bot.history.ordinary()
        return bot.ltowatch.json("nightly", "--branch", "main", "--metric", "memory",
                                 "--workload-path", workload.parent, "-w", "tiny/thin")

    assert news(night(0.5)) == [("budget", "open", None, None)]
    again = night(0.5)
    assert news(again) == [] and [b["verdict"] for b in again["budgets"]] == ["regressed"]
    assert news(night(2)) == [("budget", "fixed", None, None)]
    assert [issue["state"] for issue in servers.issues] == ["closed"] and len(servers.chat) == 2
