"""`ltowatch export` and `load`, and what `report` prints of a history."""

import json

import pytest
from records import failed_point, load, night
from servers import Server
from synthetic_history import History, Step, commit, order_of

STEP = Step("printer/thin", 1, 1.5)


def regression(**changes):
    return {**History(2, 2, []).regression(STEP), **changes}


def exported(ltowatch, *options):
    return json.loads(ltowatch.run("export", *options).stdout)


def test_a_history_moves_whole_and_is_not_uploaded_again(ltowatch, tmp_path):
    load(ltowatch, [night(0, subject='a "quoted" \\ {[,'), night(1, 1.5)], [regression()])
    laptop = ["--home", tmp_path / "laptop"]
    with Server() as server:
        ltowatch.run("upload", "--influx", server.url)
        assert ltowatch.run("export", "bot.json").stdout == "exported 2 runs and 1 regression\n"
        with open(tmp_path / "bot.json") as stream:
            assert ltowatch.json("load", "-", *laptop, stdin=stream)["runs"] == 2
        ltowatch.run("upload", "--influx", server.url, *laptop)
        assert len(server.requests) == 2
    moved = exported(ltowatch, *laptop)
    assert moved == exported(ltowatch)
    assert moved["runs"][0]["subject"] == 'a "quoted" \\ {[,'
    assert moved["runs"][1]["points"][0]["value"] == 3
    assert moved["regressions"][0]["bisection"]["length"] == 150
    assert ltowatch.json("load", "bot.json", *laptop) == {
        "format": 1, "runs": 0, "regressions": 0, "known": 3}


def test_a_regression_only_moves_forward(ltowatch):
    older = regression()
    newer = {**older, "state": "accepted", "closed": older["bisected"]}
    for record, changed in [(older, 1), (newer, 1), (older, 0)]:
        assert load(ltowatch, [], [record])["regressions"] == changed
    assert [record["state"] for record in exported(ltowatch)["regressions"]] == ["accepted"]


def test_loads_a_file_that_an_editor_has_saved(ltowatch):
    text = json.dumps({"runs": [night(0)], "comment": {"a": [1]}, "format": 1}, indent=2)
    (ltowatch.folder / "saved.json").write_text("\ufeff" + text + "\n\n", newline="\r\n")
    assert ltowatch.json("load", "saved.json")["runs"] == 1


@pytest.mark.parametrize("text, reason", [
    ("", "empty or cut short"),
    ('{"format": 1, "runs": [RUN, {"uuid": "x', "empty or cut short"),
    ('{"format": 1, "runs": [RUN,\n{"uuid": "x"}]}', "line 2: a run lacks"),
    ('{"format": 1, "runs": [RUN]} trailing', "not the JSON"),
    ('{"runs": [RUN], "format": 2}', "format 2"),
    ('{"format": 1, "changes": []}', "lacks `format` or `runs`"),
    ('{"format": 1, "runs": [' + "[" * 5000 + "]" * 5000 + "]}", "not the JSON"),
], ids=range(7))
def test_a_bad_file_loads_nothing(ltowatch, text, reason):
    (ltowatch.folder / "bad.json").write_text(text.replace("RUN", json.dumps(night(0))))
    assert reason in ltowatch.error("load", "bad.json")
    assert exported(ltowatch)["runs"] == []


def test_a_figure_that_is_text_is_refused(ltowatch):
    run = night(0)
    run["points"][0]["value"] = "1,5"
    (ltowatch.folder / "bad.json").write_text(json.dumps({"format": 1, "runs": [run]}))
    assert "`value` that is no number" in ltowatch.error("load", "bad.json")


def test_files_that_cannot_be_used_are_named(ltowatch):
    assert "missing.json: No such file" in ltowatch.error("load", "missing.json")
    assert "Is a directory" in ltowatch.error("load", ".")
    assert "cannot write nowhere/out.json" in ltowatch.error("export", "nowhere/out.json")


def test_report_tells_the_last_night_the_culprit_and_the_newest_commits_figures(ltowatch):
    newest = night(1, 1.5)
    newest["points"].append(failed_point("broken/full", "cpu"))
    culprit = {**STEP.culprit, "subject": "Ask @someone | \x1b[31m"}
    load(ltowatch, [newest, night(0), night(2, outcome="unbuildable", points=[], note="no cc")],
         [regression(culprit=culprit)])
    document = ltowatch.json("report")
    assert [run["outcome"] for run in document["nights"]] == ["unbuildable"]
    assert document["regressions"][0]["culprit"] == culprit
    assert [(each["case"], each["metric"], each.get("value"), each.get("ratio"))
            for each in document["figures"]] == [("broken/full", "cpu", None, None),
                                                 ("printer/thin", "cpu", 3, 1.5),
                                                 ("printer/thin", "memory", 1e8, 1)]
    text = " ".join(ltowatch.run("report").stdout.split())
    assert "unbuildable no cc" in text and "broken/full cpu failed" in text
    assert f"bisected {culprit['name'][:12]} Ask @someone" in text and "\x1b" not in text
    assert f"printer/thin cpu 3.00 s {commit(order_of(1))['name'][:12]} +50.0%" in text
    markdown = ltowatch.run("report", "--markdown").stdout
    assert f"| `{culprit['name'][:12]} Ask @someone \\|" in markdown
    assert "# printer/thin regressed" in markdown


@pytest.mark.parametrize("name", ["home/store.sqlite", "link-to-store", "notes.json"])
def test_export_refuses_a_file_that_is_not_an_export(ltowatch, name):
    load(ltowatch, [night(0)])
    (ltowatch.folder / "link-to-store").symlink_to("home/store.sqlite")
    (ltowatch.folder / "notes.json").write_text('{"format": 1, "notes": []}')
    expected = (ltowatch.folder / name).read_bytes()
    assert "was not written by ltowatch" in ltowatch.error("export", name)
    assert (ltowatch.folder / name).read_bytes() == expected


def test_export_replaces_only_an_earlier_export(ltowatch):
    output_directory = ltowatch.folder / "output"
    output_directory.mkdir()
    target, link = output_directory / "bot.json", output_directory / "latest.json"
    unrelated = output_directory / "bot.json.part"
    unrelated.write_text("a partial download")
    ltowatch.run("export", target)
    target.chmod(0o600)
    link.symlink_to(target)
    load(ltowatch, [night(0)])
    ltowatch.run("export", link)
    assert len(json.loads(target.read_text())["runs"]) == 1
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o600
    assert unrelated.read_text() == "a partial download"
    assert len(list(output_directory.iterdir())) == 3
    assert len(exported(ltowatch, "/dev/stdout")["runs"]) == 1


def test_concurrent_exports_to_one_file_all_succeed(ltowatch):
    load(ltowatch, [night(number) for number in range(1000)])
    processes = [ltowatch.start("export", "bot.json") for _ in range(4)]
    assert [(each.communicate()[1], each.returncode) for each in processes] == [("", 0)] * 4
    assert len(json.loads((ltowatch.folder / "bot.json").read_text())["runs"]) == 1000
