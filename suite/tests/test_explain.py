"""explain on real links, and the report and bundle that end a bisection."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from miniature import Miniature

PRINTER = ("-w", "inst-printer-pgo/thin", "--size", 1000)
SPIN = """
volatile long counter;
__attribute__((noinline)) void spin(long rounds) { while (rounds--) counter++; }
int main(int argc, char **argv) { if (argc != 2) spin(ROUNDS); } // not for --version
"""

needs_perf = pytest.mark.skipif(
    subprocess.run("perf stat -e cpu-clock:u true", shell=True, capture_output=True).returncode > 0,
    reason="perf does not work here")


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def pipeline(ltowatch, name, passes):
    """A toolchain that is lld 15 with these passes for its optimiser."""
    script(ltowatch.folder / name / "bin" / "ld.lld",
           f'exec /usr/lib/llvm-15/bin/ld.lld "$@" "--lto-newpm-passes={passes}"')
    return name


def spinner(ltowatch, name, rounds):
    (ltowatch.folder / name / "bin").mkdir(parents=True)
    subprocess.run(["cc", "-O1", "-x", "c", "-", f"-DROUNDS={rounds}", "-o", f"{name}/bin/ld.lld"],
                   input=SPIN, text=True, cwd=ltowatch.folder, check=True)
    return name


@pytest.mark.parametrize("has_perf", [pytest.param(True, marks=needs_perf), False])
def test_the_regression_from_15_to_16(ltowatch, has_perf):
    if has_perf:
        ltowatch.enable_perf()
    document = ltowatch.json("explain", "llvm-15", "llvm-16", *PRINTER, "--metric", "memory")
    top = document["passes"][0]
    assert (top["name"], top["function"], top["clear"]) == ("DSEPass", "printInstruction", True)
    assert document["functions"][0]["name"] == "printInstruction"
    assert "Machine Late Instructions Cleanup Pass" in document["added_passes"]
    assert "AAManager" not in [row["name"] for row in document["passes"]]
    assert bool(document["symbols"]) == has_perf
    if has_perf:
        assert top["cause"] == "slower"
        assert document["memory"][0]["name"] == "DSEPass" and document["memory"][0]["bytes"] > 5e6
    else:
        assert "perf" in " ".join(document["notes"])


def test_thin_against_full_points_at_the_serial_partition(ltowatch):
    arguments = ("explain", "llvm-13", "-w", "cfi-library/full", "--versus", "cfi-library/thin",
                 "--size", 800)
    document = ltowatch.json(*arguments)
    assert (document["functions"][0]["name"], document["functions"][0]["serial"]) == (
        "__cfi_check", True)
    assert [row["name"] for row in document["modules"] if row["serial"]] == ["ld-temp.o"]
    assert 0.2 < document["new"]["serial_seconds"] / document["new"]["span_seconds"] < 0.8


@pytest.mark.parametrize("release", [13, 22])
def test_one_side(ltowatch, release):
    text = ltowatch.run("explain", f"llvm-{release}", *PRINTER).stdout
    assert re.match(r".* takes longest: .* on printInstruction\.", text)
    assert "Slowest ThinLTO module: printer.c.o" in text
    assert re.search(r"Serial: .* wall time \(\d+%\)", text)
    assert not re.search("PassManager|Adaptor|RunPass|OptFunction", text)


@needs_perf
@pytest.mark.parametrize("old, new, cause", [
    ("dse", "dse,dse,dse,dse,dse,dse", "more runs"),
    ("instsimplify", "instsimplify,dse,dse", "added")])
def test_changes_to_the_pipeline(ltowatch, old, new, cause):
    ltowatch.enable_perf()
    sides = pipeline(ltowatch, "old", old), pipeline(ltowatch, "new", new)
    document = ltowatch.json("explain", *sides, *PRINTER)
    assert (document["passes"][0]["name"], document["passes"][0]["cause"]) == ("DSEPass", cause)
    assert document["added_passes"] == (["DSEPass"] if cause == "added" else [])
    assert document["removed_passes"] == []


@needs_perf
def test_a_hang_that_leaves_no_trace_is_explained_by_samples(ltowatch):
    ltowatch.enable_perf()
    sides = spinner(ltowatch, "old", 1000000), spinner(ltowatch, "new", -1)
    document = ltowatch.json("explain", *sides, "--case-time", "0.5s", "--", "{bin}/ld.lld")
    assert (document["symbols"][0]["name"], document["symbols"][0]["clear"]) == ("spin", True)
    assert document["passes"] == [] and "cut off" in " ".join(document["notes"])


def test_a_command_that_says_nothing_is_no_answer(ltowatch):
    text = ltowatch.run("explain", "llvm-14", "--", "true", status=3).stdout
    assert "wrote no time trace" in text


def test_what_cannot_be_explained(ltowatch):
    assert "needs -w" in ltowatch.error("explain", "llvm-14")
    assert "one case" in ltowatch.error("explain", "llvm-14", "-w", "inst-printer/*")
    failure = ltowatch.error("explain", "llvm-14", "llvm-15", "--", "{bin}/ld.lld", "missing.o")
    assert "cannot open missing.o" in failure


def report_of(ltowatch, *arguments):
    ltowatch.enable_perf()
    ltowatch.run("bisect", *arguments)
    (report,) = (ltowatch.home / "reports").glob("*/report.md")
    return report


RELEASES = ("--toolchains", "llvm-15,llvm-16", *PRINTER, "--metric", "memory")


def test_the_report_and_its_bundle(ltowatch):
    report = report_of(ltowatch, *RELEASES)
    text = report.read_text()
    for fact in ("**Culprit:** `llvm-16`", "**Evidence:**", "(interval +", "`DSEPass`",
                 "`printInstruction`", "at size 250", "still there", "LLD 15", "LLD 16",
                 "**Host:**", "## Probes", "ltowatch compare llvm-15 llvm-16"):
        assert fact in text
    moved = Path(shutil.move(report.parent / "bundle", ltowatch.folder / "it's a bundle"))
    shutil.rmtree(ltowatch.home)
    assert re.search("define .*@printInstruction", (moved / "hot-function.ll").read_text())
    shown = subprocess.run([moved / "rerun.sh"], cwd="/", text=True, capture_output=True,
                           env={"PATH": "/usr/bin:/bin", "ROUNDS": "1"}, check=True).stdout
    assert float(re.search(r"memory: .* ratio (.*)", shown)[1]) > 1.1


def test_a_redacted_report_holds_nothing_of_the_input(ltowatch):
    report = report_of(ltowatch, *RELEASES, "--redact")
    text = report.read_text()
    objects = list(ltowatch.home.glob("cache/**/*.o"))
    symbols = subprocess.check_output(["llvm-nm-14", "-j", *objects], text=True).split()
    assert "printInstruction" in symbols and "DSEPass" in text
    assert not set(re.findall(r"[\w.]+", text)) & {*symbols, *(path.name for path in objects)}
    assert not re.search(r"(?<!\w)/\w", text)
    assert list(report.parent.iterdir()) == [report]


@needs_perf
def test_the_report_on_a_commit_says_that_the_tip_has_lost_it(ltowatch):
    ltowatch.enable_perf()
    history = Miniature(ltowatch.folder / "llvm-project")
    old = history.head
    culprit = history.slow_down(200, "GVN", subject="Ask @everyone about `<b>`")
    history.fix(culprit)
    report = report_of(ltowatch, "--repo", ltowatch.folder / "llvm-project", old, culprit,
                       "--metric", "cpu", "--", "{bin}/ld.lld")
    text = report.read_text()
    assert f"{culprit} `` Ask @everyone about `<b>` ``" in text
    assert "`GVNPass` became slower" in text and "Transforms/GVN.c" in text
    assert f"gone: the tip, {history.head[:12]}" in text
    shown = subprocess.check_output([report.parent / "bundle" / "rerun.sh"], text=True,
                                    env={**os.environ, "ROUNDS": "1"})
    assert float(re.search(r"cpu: .* ratio (.*)", shown)[1]) > 2
