"""Each shape of history that `bisect` must get right, with real git, builds and runs."""

import pytest
from bisecting import BASE, STEP, History, named, notes, only_step
from pytest import approx


@pytest.fixture
def history(ltowatch):
    return History(ltowatch)


def test_one_culprit_takes_two_builds_when_the_explanation_points_at_it(history):
    history.ltowatch.enable_perf()
    for where in ("Inliner", "LICM", "DSE", "ISel"):
        history.ordinary(2, where)
    culprit = history.slow_down(STEP, "GVN")
    history.irrelevant(4)
    history.ordinary(3, "RegAlloc")
    result = history.bisect()
    step = only_step(result, culprit)
    assert (step["evidence"], step["requires"], step["candidates"]) == ("revert", [], [culprit])
    assert result["builds"] == 2 + 2
    [bisection] = result["bisections"]
    assert (bisection["length"], bisection["relevant"]) == (16, 12)
    assert bisection["steps"][0]["explanation"]["passes"][0]["name"].startswith("GVN")


def test_two_culprits_each_have_their_share(history):
    history.padding()
    first = history.slow_down(2 * BASE, "GVN")
    history.padding()
    second = history.slow_down(2 * BASE, "DSE")
    result = history.bisect()
    assert named(result) == [first, second]
    assert [step["ratio"] for step in result["steps"]] == approx([3, 5 / 3], rel=0.15)
    assert sum(step["share"] for step in result["steps"]) == approx(1, abs=0.15)


def test_a_fix(history):
    slow = history.slow_down(STEP)
    history.padding()
    fix = history.fix(slow)
    history.padding()
    step = only_step(history.bisect("--find", "fix", ends=(slow, "main")), fix)
    assert step["low"] <= step["ratio"] <= step["high"] < 0.7
    text = history.ltowatch.run("bisect", *history.arguments("--find", "fix", ends=(slow, "main")))
    assert f"Fix        {fix[:12]}" in text.stdout and "GVNPass, -" in text.stdout
    result = history.bisect(ends=(slow, "main"), status=3)
    assert result["verdict"] == "none" and "--find fix" in notes(result)


def test_a_half_fix_leaves_the_blame_where_it_was(history):
    history.ordinary()
    culprit = history.slow_down(3 * STEP)
    history.padding()
    history.fix(culprit, STEP)
    result = history.bisect()
    assert only_step(result, culprit)["ratio"] == approx(4, rel=0.2)
    assert "took back a part" in notes(result)


def test_the_landing_in_force_is_blamed_and_the_others_are_mentioned(history):
    first = history.slow_down(STEP)
    history.padding()
    revert = history.revert(first)
    history.ordinary(1, "DSE")
    again = history.revert(revert)
    history.ordinary(1, "ISel")
    assert only_step(history.bisect(), again)["landings"] == [first, revert]


def test_a_step_that_was_fixed_is_not_blamed_for_a_later_one(history):
    first = history.slow_down(STEP, "GVN")
    history.ordinary(2, "ISel")
    history.fix(first)
    culprit = history.slow_down(STEP, "DSE")
    only_step(history.bisect(), culprit)


def test_a_culprit_beside_a_stretch_that_does_not_build(history):
    broken = history.break_build()
    history.ordinary(2, "DSE")
    history.fix(broken)
    culprit = history.slow_down(STEP)
    history.ordinary()
    only_step(history.bisect(), culprit)


@pytest.mark.parametrize("is_edited_later", [False, True])
def test_a_revert_settles_a_culprit_inside_a_stretch_that_does_not_build(history, is_edited_later):
    broken = history.break_build()
    history.ordinary(1, "DSE")
    culprit = history.slow_down(STEP)
    history.fix(broken)
    if is_edited_later:
        history.rewrite(culprit, f"SPEND_MS({STEP}); counter++;")
    assert only_step(history.bisect(), culprit)["evidence"] == "revert"


@pytest.mark.parametrize("fault, failure", [
    ("break_build", "does not build"), ("fail_fast", "failed"), ("crash", "crashed")])
def test_a_broken_stretch_that_no_revert_settles_is_a_range(history, fault, failure):
    history.irrelevant()
    broken = getattr(history, fault)()
    culprit = history.slow_down(STEP)
    rewrite = history.rewrite(culprit, f"SPEND_MS({STEP + 1});")
    inside = [rewrite, *history.irrelevant(), history.rewrite(rewrite, f"SPEND_MS({STEP});")]
    mended = history.fix(broken)
    result = history.bisect()
    assert (result["verdict"], named(result)) == ("range", [None])
    assert result["steps"][0]["candidates"] == [broken, culprit, *inside, mended]
    [probe] = [probe for probe in result["bisections"][0]["probes"]
               if (probe["kind"], probe["revision"]) == ("commit", culprit)]
    assert failure in probe["failure"] and "ratio" not in probe


def test_a_hang(history):
    history.ordinary()
    culprit = history.edit("GVN", "{ int pause(void); pause(); }")
    history.ordinary()
    step = only_step(history.bisect("--timeout", "4.5s"), culprit)
    assert step["at_least"] and step["ratio"] >= 2


def test_a_link_that_outgrows_the_memory_cap(history):
    culprit = history.grow_memory(100)
    history.ordinary()
    assert only_step(history.bisect("--memory-cap", "50M", metric="memory"), culprit)["at_least"]


def test_memory_only(history):
    history.edit("Inliner", "hold_mb(4);")
    start = history.head
    history.ordinary()
    culprit = history.grow_memory(8)
    history.slow_down(STEP, "DSE")
    step = only_step(history.bisect(metric="memory", ends=(start, "main")), culprit)
    assert step["metric"] == "memory"


def test_a_slow_drift_has_no_culprit(history):
    for where in ("Inliner", "GVN", "LICM", "DSE", "ISel", "RegAlloc"):
        history.slow_down(2, where)
    result = history.bisect(status=3)
    assert (result["verdict"], result["steps"]) == ("drift", [])


def test_a_drift_after_a_step_that_was_fixed_has_no_culprit(history):
    step = history.slow_down(STEP, "GVN")
    history.ordinary(8)
    history.fix(step)
    for where in ("Inliner", "GVN", "LICM", "DSE", "ISel"):
        history.slow_down(2, where)
    result = history.bisect(status=3)
    assert (result["verdict"], result["steps"]) == ("drift", [])


def test_no_change_builds_only_the_ends(history):
    history.ordinary(4)
    result = history.bisect(status=3)
    assert (result["verdict"], result["steps"], result["builds"]) == ("none", [], 2)


@pytest.mark.parametrize("where", ["header", "td", "cmake"])
def test_a_culprit_that_is_no_source_file(history, where):
    history.padding()
    culprit = history.slow_down(STEP, where)
    history.padding()
    result = history.bisect()
    only_step(result, culprit)
    assert result["bisections"][0]["relevant"] == 3


def test_a_culprit_in_another_pass_than_the_slow_one(history):
    start = history.slow_down_if_flag(STEP, "DSE")
    history.ordinary(1, "DSE")
    culprit = history.set_flag("Inliner")
    history.ordinary(1, "DSE")
    result = history.bisect(ends=(start, "main"))
    only_step(result, culprit)
    assert result["bisections"][0]["steps"][0]["explanation"]["passes"][0]["name"].startswith("DSE")


def test_of_two_that_only_hurt_together_the_later_requires_the_earlier(history):
    history.ordinary(1, "LICM")
    earlier = history.set_flag()
    history.padding()
    later = history.slow_down_if_flag(STEP)
    step = only_step(history.bisect(), later)
    assert (step["requires"], step["evidence"]) == ([earlier], "parent")


def test_a_culprit_among_the_dropped_commits(history):
    read = ('add_custom_target(hidden ALL COMMAND cp ${CMAKE_SOURCE_DIR}/docs/Cost.txt Cost.inc\n'
            '  BYPRODUCTS Cost.inc)\n')
    history.commit("Read a file that the build does not declare", {
        "llvm/docs/Cost.txt": "\n",
        "llvm/CMakeLists.txt": history.read("llvm/CMakeLists.txt") + read
        + "add_dependencies(lld hidden)\n"})
    start = history.edit("DSE", '\n#include "Cost.inc"\n')
    history.ordinary(1, "ISel")
    history.irrelevant()
    culprit = history.commit("Tune", {"llvm/docs/Cost.txt": f"SPEND_MS({STEP});\n"})
    history.ordinary(1, "LICM")
    result = history.bisect(ends=(start, "main"))
    assert result["bisections"][0]["relevant"] == 2
    only_step(result, culprit)


def test_a_merge_is_followed_to_the_commit_on_its_branch(history):
    history.switch("side", history.start)
    history.ordinary(1, "LICM")
    culprit = history.slow_down(STEP, "GVN")
    history.switch("main")
    history.ordinary(1, "DSE")
    merge = history.merge("side")
    assert only_step(history.bisect(), culprit)["merge"] == merge


def test_swapped_ends_are_put_in_order(history):
    culprit = history.slow_down(STEP)
    history.ordinary()
    result = history.bisect(ends=("main", history.start))
    only_step(result, culprit)
    assert "swapped" in notes(result)


def test_release_tags_are_searched_from_their_merge_base(history):
    history.switch("release", history.start)
    history.ordinary(1, "ISel")
    old = history.tag("llvmorg-14.0.6")
    history.switch("main")
    culprit = history.slow_down(STEP)
    history.ordinary(1, "DSE")
    only_step(history.bisect(ends=(old, history.tag("llvmorg-15.0.0"))), culprit)


def test_a_fix_that_only_the_old_branch_has_is_not_blamed_on_the_new_one(history):
    slow = history.slow_down(STEP)
    history.switch("release", slow)
    fix = history.fix(slow)
    history.switch("main")
    history.ordinary(2, "DSE")
    result = history.bisect(ends=("release", "main"))
    assert only_step(result, fix)["ratio"] < 0.7
    assert "only on the old end's branch" in notes(result)
