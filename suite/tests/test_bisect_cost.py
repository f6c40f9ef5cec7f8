"""Which commits `bisect` builds. On real history each distant commit is a cold build."""

import contextlib
import json
import os
import pty
import re

import pytest
from bisecting import STEP, History, only_step


@pytest.fixture
def history(ltowatch):
    return History(ltowatch)


def add_dependent_culprit(history, failure):
    """Adds a culprit that cannot be cherry-picked onto the first commit, among ordinary ones."""
    history.ordinary(2, "DSE")
    if failure == "conflict":
        prerequisite = history.edit("GVN", "counter++;")
    else:
        history.commit("Declare a macro", {
            "llvm/include/llvm/Tuning.h":
                f"#define COST_MS {STEP}\n" + history.read("llvm/include/llvm/Tuning.h")})
    history.ordinary(5, "ISel")
    culprit = (history.rewrite(prerequisite, f"SPEND_MS({STEP});") if failure == "conflict"
               else history.edit("GVN", "SPEND_MS(COST_MS);"))
    history.ordinary(4, "RegAlloc")
    return culprit


def run_on_terminal(ltowatch, *arguments):
    """Returns the standard output, and the progress lines that are drawn on a terminal."""
    reader, writer = pty.openpty()
    output = b""
    with ltowatch.start(*arguments, stderr=writer, env={**ltowatch.env, "TERM": "xterm"}) as run:
        os.close(writer)
        with contextlib.suppress(OSError):  # EIO is a terminal's end of file
            while chunk := os.read(reader, 65536):
                output += chunk
        os.close(reader)
        stdout, _ = run.communicate()
    assert run.returncode == 0, output
    return stdout, output.decode()


@pytest.mark.parametrize("failure", ["conflict", "compile error"])
def test_a_failed_cherry_pick_costs_only_the_parent_and_the_culprit(history, ltowatch, failure):
    culprit = add_dependent_culprit(history, failure)
    stdout, progress = run_on_terminal(ltowatch, "bisect", *history.arguments("--json"))
    counts = [int(count) for count in re.findall(r"(\d+) candidates? left", progress)]
    assert (counts[0], counts[-1]) == (13, 1) and counts == sorted(counts, reverse=True)

    result = json.loads(stdout)
    step = only_step(result, culprit)
    assert (step["evidence"], step["requires"]) == ("parent", [])
    probes = result["bisections"][0]["probes"][2:]
    assert {probe["revision"] for probe in probes if probe["kind"] == "commit"} == {
        culprit, history.git("rev-parse", f"{culprit}^")}
    assert len([probe for probe in probes if probe["kind"] == "apply"]) <= 1
    assert f"Confirmed a step at {culprit[:12]}" in progress
