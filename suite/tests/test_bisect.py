"""The `bisect` command: its plan, its output, continuing, exact metrics, lists of toolchains."""

import os
import signal
import sqlite3
from pathlib import Path

import pytest
from bisecting import PASSES_ONLY, STEP, History, allocate, named, notes, only_step, releases

# Above 100 MB the systematic error of 1% exceeds this threshold, so equal sides are inconclusive.
UNDECIDABLE = ("--metric", "memory", "--threshold", "0.01%", "--case-time", "0.1s", *PASSES_ONLY)


@pytest.fixture
def history(ltowatch):
    return History(ltowatch)


@pytest.fixture
def counted(ltowatch):
    """The arguments for two untimed cases that count what the linker prints."""
    folder = ltowatch.home / "workloads" / "counted"
    folder.mkdir(parents=True)
    (folder / "manifest.ini").write_text(
        "why = Counts words\ntimed = no\nlink = --threads=1\n[case one]\n[case two]\n"
        "[counter rounds]\ncases = one\npattern = rounds (\\d+)\n"
        "[rule quiet]\ncases = two\npattern = noise\nmax = 0\n")
    return ("-w", "counted/one", "--metric", "rounds")


def has_build_tree(ltowatch):
    return any(ltowatch.home.glob("cache/trees/*"))


def say(words):
    return f'{{ int puts(const char *); puts("{words}"); }}'


def test_a_dry_run_plans_and_builds_nothing(history, ltowatch):
    history.ordinary(3)
    history.irrelevant(2)
    plan = history.bisect("--dry-run")
    assert (plan["commits"], plan["builds"]) == (5, 0)
    assert 3 <= plan["candidates"] < 5 and plan["expected_builds"] > 2
    assert "5 commits" in ltowatch.run("bisect", *history.arguments("--dry-run")).stdout
    assert not has_build_tree(ltowatch)


def test_a_killed_search_continues_and_a_finished_one_costs_nothing(history, ltowatch):
    history.ordinary(2, "DSE")
    culprit = history.slow_down(STEP, subject="Check \x1b[31mmore")
    history.ordinary(1, "ISel")
    workload = ltowatch.home / "workloads" / "passes"
    workload.mkdir(parents=True)
    (workload / "manifest.ini").write_text("why = Links nothing\nlink = --threads=1\n[case one]\n")
    arguments = history.arguments(command=("-w", "passes/one"))
    with ltowatch.start("bisect", *arguments) as first:
        next(line for line in first.stderr if line.startswith("Plan: 4 commits"))
        next(line for line in first.stderr if " against " in line)
        first.send_signal(signal.SIGKILL)
    result = ltowatch.json("bisect", *arguments)
    step = only_step(result, culprit)
    assert result["builds"] <= 1
    assert culprit in Path(step["report"]).read_text()

    text = ltowatch.run("bisect", *arguments).stdout
    assert f"Culprit    {culprit[:12]} Check  [31mmore" in text and "GVN" in text
    assert "0 builds and 0 runs" in text

    with sqlite3.connect(ltowatch.home / "store.sqlite") as store:
        assert store.execute("SELECT count(*) FROM bisections").fetchone() == (2,)


def test_uncommitted_work_can_be_the_culprit_and_stays_untouched(history):
    history.ordinary()
    history.slow_down(STEP)
    history.git("reset", "-q", "HEAD^")
    before = history.git("status", "--porcelain"), history.git("diff"), history.git("show-ref")
    result = history.bisect(ends=(history.start, "WORKTREE"))
    only_step(result, result["bisections"][0]["new"])
    assert before == (history.git("status", "--porcelain"), history.git("diff"),
                      history.git("show-ref"))


def test_counters_and_rules_take_one_run_a_probe_and_cases_share_builds(history, ltowatch, counted):
    start = history.edit("Inliner", say("rounds 3"))
    history.ordinary(2, "DSE")
    culprit = history.edit("GVN", say("rounds 1, noise"))
    history.ordinary(2, "ISel")
    result = ltowatch.json("bisect", start, "main", "--repo", history.path, "-w", "counted/*")
    assert [(s["case"], s["metric"], s["revision"], s["ratio"]) for s in result["steps"]] == [
        ("counted/one", "rounds", culprit, pytest.approx(4 / 3)),
        ("counted/two", "quiet", culprit, pytest.approx(2))]
    first, second = result["bisections"]
    assert second["builds"] <= 1 < first["builds"]
    with sqlite3.connect(ltowatch.home / "store.sqlite") as store:
        runs = [row[0] for row in store.execute("SELECT json ->> 'runs' FROM comparisons")]
    assert runs[:2] == [2, 2] and set(runs[2:]) == {1}
    assert len(runs) - 2 <= sum(len(part["probes"]) - 2 for part in result["bisections"])


def test_every_step_of_a_list_is_found_whatever_lies_between(ltowatch, counted):
    ladder = releases(ltowatch, *(f"echo rounds {count}" for count in (2, 3, 1, 1, 8)))
    result = ltowatch.json("bisect", *ladder, *counted)
    assert [(s["revision"], s["ratio"]) for s in result["steps"]] == [("r2", 1.5), ("r5", 8)]
    assert named(ltowatch.json("bisect", *ladder, *counted, "--find", "fix")) == ["r3"]
    text = ltowatch.run("bisect", *ladder, *counted).stdout
    assert text.index("the largest step") > text.index("Culprit    r5")
    assert ltowatch.json("bisect", "r3", "r4", *counted, status=3)["verdict"] == "none"


def test_a_toolchain_that_fails_is_passed_over_and_never_cleared(ltowatch, counted):
    ladder = releases(ltowatch, "echo rounds 1", "exit 1", "echo rounds 2")
    result = ltowatch.json("bisect", *ladder, *counted)
    assert (result["verdict"], result["steps"][0]["candidates"]) == ("range", ["r2", "r3"])
    assert "failed" in ltowatch.error("bisect", "r1", "r2", *counted)
    result = ltowatch.json("bisect", "--toolchains", "r1,r1,r2", *counted, status=3)
    assert result["verdict"] == "inconclusive" and "r1 to r2 was not judged" in notes(result)


def test_an_inconclusive_answer_gathers_more_when_asked_again(ltowatch):
    arguments = (*releases(ltowatch, allocate("120M"), allocate("120M")), *UNDECIDABLE)
    first, second = (ltowatch.json("bisect", *arguments, status=3) for _ in range(2))
    assert first["verdict"] == second["verdict"] == "inconclusive"
    assert first["runs"] > 0
    with sqlite3.connect(ltowatch.home / "store.sqlite") as store:
        assert store.execute("SELECT count(*) FROM comparisons").fetchone() == (1 + 2,)


def test_an_improvement_is_reported_beside_a_case_that_fails(history, ltowatch, counted):
    manifest = ltowatch.home / "workloads/counted/manifest.ini"
    manifest.write_text(manifest.read_text().replace("[case two]", "[case two]\nlink = absent.o"))
    start = history.edit("GVN", say("rounds 8"))
    history.rewrite(start, say("rounds 3"))
    text = ltowatch.run("bisect", start, "main", "--repo", history.path, "-w", "counted/*",
                        status=3).stdout
    assert "-62.5%: none\n  This is an improvement: --find fix" in text


def test_a_list_that_improved_is_not_inconclusive_for_one_undecided_pair(ltowatch):
    arguments = releases(ltowatch, *map(allocate, ("320M", "120M", "120M")))
    result = ltowatch.json("bisect", *arguments, *UNDECIDABLE, status=3)
    assert result["bisections"][0]["ratio"] == pytest.approx(0.38, abs=0.02)
    assert result["verdict"] == "none"
    assert "This is an improvement: --find fix" in notes(result) and "r2 to r3" in notes(result)


def test_a_fix_says_how_much_of_a_known_regression_it_removes(history, ltowatch, counted):
    start = history.edit("Inliner", say("rounds 2"))
    slow = history.edit("GVN", say("rounds 8"))
    partial_fix = history.rewrite(slow, say("rounds 6"))
    full_fix = history.rewrite(partial_fix, "counter++;")
    options = ("--repo", history.path, *counted)
    only_step(ltowatch.json("bisect", start, slow, *options), slow)

    steps = ltowatch.json("bisect", slow, full_fix, *options, "--find", "fix")["steps"]
    assert [(step["revision"], step["baseline"], step["is_fixed"]) for step in steps] == [
        (partial_fix, start, False), (full_fix, start, True)]
    assert [step["removed_share"] for step in steps] == pytest.approx([0.25, 0.75])
    text = ltowatch.run("bisect", slow, full_fix, *options, "--find", "fix").stdout
    assert f"25% of the regression since {start[:12]}: not fixed" in text


def test_a_disagreement_of_shared_and_solo_runs_is_shown_and_covered(ltowatch):
    # Only on a shared core does the faster side get a higher nice value. There it reads 10 ms
    # against 60 ms, and alone 30 ms against 60 ms.
    history = History(ltowatch, base_ms=10)
    start = history.edit("DSE", f"{{ int nice(int); SPEND_MS(nice(0) > {os.nice(0)} ? 0 : 20); }}")
    culprit = history.slow_down(30)
    result = history.bisect(ends=(start, "main"))
    step = only_step(result, culprit)
    assert step["low"] < 2 and step["high"] > 5
    with sqlite3.connect(ltowatch.home / "store.sqlite") as store:
        [(note,)] = store.execute("SELECT json ->> '$.changes[0].note' FROM comparisons")
    assert "solo runs decided" in note
    assert f"{start[:12]} to {culprit[:12]}: {note}" in notes(result)


def test_a_replaced_library_or_linker_is_measured_again(ltowatch, counted):
    script = 'echo rounds $(($(cat "${0%/bin/*}/lib64/libcost.so") * 2 / 2))'
    arguments = (*releases(ltowatch, "echo rounds 2", script), *counted)
    library, linker = ltowatch.folder / "r2/lib64/libcost.so", ltowatch.folder / "r2/bin/ld.lld"
    library.parent.mkdir()
    library.write_text("4")
    assert only_step(ltowatch.json("bisect", *arguments), "r2")["ratio"] == pytest.approx(2)

    library.write_text("2")
    assert ltowatch.json("bisect", *arguments, status=3)["verdict"] == "none"

    status = linker.stat()
    linker.write_text(linker.read_text().replace("2 / 2", "1 / 2"))
    os.utime(linker, ns=(status.st_atime_ns, status.st_mtime_ns))
    [bisection] = ltowatch.json("bisect", *arguments, status=3)["bisections"]
    assert bisection["ratio"] == pytest.approx(0.5)


def test_a_custom_command_is_measured_and_explained_again(history, ltowatch):
    condition = '{ int access(const char *, int); if (access("libs/lib%s.a", 0) == 0) %s; }'
    history.switch("side", history.start)
    history.edit("GVN", condition % ("a", f"SPEND_MS({STEP})"))
    history.edit("DSE", condition % ("b", f"SPEND_MS({3 * STEP})"))
    history.switch("main")
    history.git("merge", "-q", "--squash", "side")
    culprit = history.commit("Read the libraries", {})
    library = ltowatch.folder / "libs" / "liba.a"
    library.parent.mkdir()
    library.touch()
    for ratio, slow_pass in (2, "GVN"), (4, "DSE"):
        result = history.bisect(command=(*PASSES_ONLY, "-Llibs", "-la", "-lb"))
        assert only_step(result, culprit)["ratio"] == pytest.approx(ratio, rel=0.2)
        explanation = result["bisections"][0]["steps"][0]["explanation"]
        assert explanation["passes"][0]["name"].startswith(slow_pass)
        library = library.rename(library.with_name("libb.a"))
    assert result["builds"] == 0


def test_a_step_between_releases_is_followed_into_their_commits(history, ltowatch, counted):
    history.edit("Inliner", say("rounds 1"))
    history.tag("llvmorg-14.0.2")
    culprit = history.edit("GVN", say("rounds 1"))
    history.irrelevant()
    history.tag("llvmorg-14.0.3")
    ladder = releases(ltowatch, "echo rounds 5", "echo rounds 5", "echo rounds 10")
    result = ltowatch.json("bisect", *ladder, *counted, "--repo", history.path)
    assert [named(part) for part in result["bisections"]] == [["r3"], [culprit]]


@pytest.mark.parametrize("ends, message", [
    ((), "needs OLD and NEW"),
    (("main",), "needs two ends"),
    (("main", "main"), "same commit"),
    (("main", "mian"), "mian"),
    (("llvm-14", "main"), "not a revision"),
    (("--toolchains", "llvm-14"), "at least two"),
    (("main^", "main", "--toolchains", "llvm-13,llvm-14"), "not both"),
    (("main^", "main", "--metric", "cpus"), "did you mean 'cpu'"),
])
def test_bad_arguments_are_refused_before_any_build(history, ltowatch, ends, message):
    history.ordinary()
    assert message in ltowatch.error("bisect", "--repo", history.path, *ends, *PASSES_ONLY)
    assert not has_build_tree(ltowatch)


def test_an_end_that_does_not_build_is_an_error(history, ltowatch):
    history.break_build()
    assert "does not build" in ltowatch.error("bisect", *history.arguments())
    assert has_build_tree(ltowatch)
