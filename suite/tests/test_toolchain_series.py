"""Lists of toolchains in `nightly` and `bisect`. Each linker is a script that prints a counter."""

import os

import pytest

from bot import news
from bot_servers import BotServers
from harness import wait_until
from miniature import Miniature

CASE = ("-w", "counted/one", "--metric", "rounds")


@pytest.fixture(autouse=True)
def workload(ltowatch):
    directory = ltowatch.home / "workloads" / "counted"
    directory.mkdir(parents=True)
    (directory / "manifest.ini").write_text(
        "why = Reads a counter\ntimed = no\nlink = --threads=1\n[case one]\n"
        "[counter rounds]\npattern = rounds (\\d+)\n")


@pytest.fixture
def servers(ltowatch):
    with BotServers() as running:
        ltowatch.configure(running.config)
        ltowatch.env.update(running.secrets)
        yield running


def write_linkers(ltowatch, **scripts):
    """Creates or replaces a toolchain for each keyword. An integer is the counter's value."""
    for name, script in scripts.items():
        linker = ltowatch.folder / name / "bin" / "ld.lld"
        linker.parent.mkdir(parents=True, exist_ok=True)
        body = f"echo rounds {script}" if isinstance(script, int) else script
        linker.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec echo LLD 14.0.0\n{body}\n')
        linker.chmod(0o755)


def run_nightly(ltowatch, toolchains, status=0):
    return ltowatch.json("nightly", "--toolchains", toolchains, *CASE, status=status)


def start_blocked_nightly(ltowatch, toolchains, blocked_name, round_count):
    """Returns once the linker `blocked_name` runs. It waits for the file `resume`."""
    started, resume = ltowatch.folder / "started", ltowatch.folder / "resume"
    write_linkers(ltowatch, **{blocked_name: (
        f"touch '{started}'; until [ -e '{resume}' ]; do sleep 0.05; done; "
        f"echo rounds {round_count}")})
    process = ltowatch.start("nightly", "--toolchains", toolchains, *CASE)
    wait_until(lambda: started.exists() or process.poll() is not None)
    return process


def test_a_failing_toolchain_is_a_record_and_hides_no_regression(ltowatch):
    write_linkers(ltowatch, r1=10, r2="exit 1", r3=50)
    night = run_nightly(ltowatch, "r1,r2,r3", status=2)
    assert news(night) == [("failure", "fixed", "r2", "r3"), ("step", "bisected", None, None)]
    step = night["regressions"][1]
    assert (step["candidates"], step["ratio"]) == (["r2", "r3"], 5)
    assert [(run["toolchain"], point.get("value"), point.get("ratio"))
            for run in night["runs"] for point in run["points"]] == \
        [("r1", 10, 1), ("r2", None, None), ("r3", 50, 5)]
    text = ltowatch.run("nightly", "--toolchains", "r1,r2,r3", *CASE, status=2).stdout
    assert "10 failed ! 5.00x" in " ".join(text.split()) and "one of 2 toolchains" in text
    assert len(ltowatch.json("export")["regressions"]) == 2


def test_a_toolchain_that_is_replaced_in_place_is_judged_again(ltowatch, servers):
    write_linkers(ltowatch, stable=10)
    opened, fixed = ("step", "bisected", "tip", None), ("step", "fixed", "tip", None)
    for script, status, expected in [
            (50, 0, [opened]), ("echo rounds 50 # rebuilt", 0, []), (10, 0, [fixed]),
            (50, 0, [opened]), (100, 0, [opened]),
            ("exit 1", 2, [("failure", "bisected", "tip", None)]),
            (10, 0, [fixed, fixed, ("failure", "fixed", "tip", None)])]:
        write_linkers(ltowatch, tip=script)
        assert news(run_nightly(ltowatch, "stable,tip", status)) == expected
    assert [issue["state"] for issue in servers.issues] == ["closed"] * 4
    assert "10.00x" in servers.issues[2]["title"] and len(servers.chat) == 8


def test_a_wrapper_whose_target_changes_is_judged_again(ltowatch):
    target = ltowatch.folder / "target.sh"
    write_linkers(ltowatch, stable=10, tip=f". '{target}'")
    for round_count, state in ((20, "bisected"), (100, "bisected"), (10, "dismissed")):
        target.write_text(f"echo rounds {round_count}\n")
        assert set(news(run_nightly(ltowatch, "stable,tip"))) == {("step", state, "tip", None)}


def test_a_fix_that_a_replaced_toolchain_loses_is_a_new_record(ltowatch):
    write_linkers(ltowatch, r1=10, r2=50, tip=10)
    assert news(run_nightly(ltowatch, "r1,r2,tip")) == [("step", "fixed", "r2", "tip")]
    write_linkers(ltowatch, tip=50)
    assert news(run_nightly(ltowatch, "r1,r2,tip")) == [("step", "bisected", "r2", None)]


def test_a_killed_run_keeps_its_finished_comparisons(ltowatch):
    write_linkers(ltowatch, r1=10, r2=50)
    with start_blocked_nightly(ltowatch, "r1,r2,r3", "r3", 50) as process:
        process.kill()
    exported = ltowatch.json("export")
    assert [run["toolchain"] for run in exported["runs"]] == ["r1", "r2"]
    assert [record["bad"]["name"] for record in exported["regressions"]] == ["r2"]
    (ltowatch.folder / "resume").touch()
    assert news(run_nightly(ltowatch, "r1,r2,r3")) == [("step", "bisected", "r2", None)]


def test_a_killed_run_over_revisions_repeats_no_comparison(ltowatch):
    ltowatch.env["PATH"] = os.environ["PATH"]
    history = Miniature(ltowatch.folder / "llvm-project", base_ms=0)
    ltowatch.configure(f"repo = {history.path}\n")
    started, resume = ltowatch.folder / "started", ltowatch.folder / "resume"
    commits = [history.edit("GVN", 'int puts(const char *); puts("rounds 1");'),
               *history.ordinary(),
               history.edit("DSE", "int creat(const char *, int), access(const char *, int); "
                            f'creat("{started}", 0600); while (access("{resume}", 0)) {{}}')]
    with ltowatch.start("nightly", "--toolchains", ",".join(commits), *CASE) as process:
        wait_until(lambda: started.exists() or process.poll() is not None)
        process.kill()
    resume.touch()
    assert [run["revision"] for run in run_nightly(ltowatch, ",".join(commits))["runs"]] == \
        commits[2:]
    assert [run["revision"] for run in ltowatch.json("export")["runs"]] == commits
    assert len(run_nightly(ltowatch, ",".join(commits))["runs"]) == 3


def test_a_regression_in_wall_time_is_closed(ltowatch):
    arguments = ("nightly", "--toolchains", "stable,tip", "--threshold", "100%",
                 "--", "{bin}/ld.lld")
    for script, state in (("sleep 0.3", "bisected"), ("sleep 0.03", "fixed")):
        write_linkers(ltowatch, stable="sleep 0.03", tip=script)
        [record] = ltowatch.json(*arguments)["regressions"]
        assert (record["metric"], record["state"]) == ("wall", state)


def test_accept_does_not_wait_for_a_run_which_keeps_the_acceptance(ltowatch):
    write_linkers(ltowatch, r1=10, r2=50)
    run_nightly(ltowatch, "r1,r2")
    write_linkers(ltowatch, r2=100)
    with start_blocked_nightly(ltowatch, "r1,r2,r3", "r3", 100) as process:
        try:
            with ltowatch.start("accept", 1, 2, "--reason", "new features") as accept:
                try:
                    assert accept.wait(timeout=20) == 0
                finally:
                    accept.kill()
        finally:
            (ltowatch.folder / "resume").touch()
            process.communicate()
    assert process.returncode == 0
    assert [(record["state"], record["reason"], record["culprit"]["name"])
            for record in ltowatch.json("export")["regressions"]] == \
        [("accepted", "new features", "r2")] * 2


def test_find_fix_says_how_much_of_the_regression_is_removed(ltowatch):
    write_linkers(ltowatch, r1=10, r2=80, r3=70, r4=10)
    arguments = ("--find", "fix", *CASE)
    text = ltowatch.run("bisect", "--toolchains", "r1,r2,r3", *arguments).stdout
    assert "14% of the regression since r1: not fixed, r3 is 7.00x against r1" in text
    assert "Fix " not in text
    steps = ltowatch.json("bisect", "--toolchains", "r1,r2,r3,r4", *arguments)["steps"]
    assert [(step["revision"], step["removed_share"], step["is_fixed"]) for step in steps] == \
        [("r3", pytest.approx(1 / 7), False), ("r4", pytest.approx(6 / 7), True)]
    text = ltowatch.run("bisect", "--toolchains", "r1,r2", *arguments, status=3).stdout
    assert "is not fixed: r2 is still 8.00x" in text
