"""Report directories: the size cap of bundles, users' changes to them, and a partial fix."""

import re
import subprocess
from pathlib import Path

import pytest

LINKER_SOURCE = """
#include <stdlib.h>
int main(int argc, char **argv) {
  if (argv[1][0] == '-') return 0;
  volatile char *memory = malloc(MEGABYTES << 20);
  for (long i = 0; i < MEGABYTES << 20; i += 4096) memory[i] = 1;
}
"""


def build_linkers(ltowatch, **megabytes_by_name):
    for name, megabytes in megabytes_by_name.items():
        (ltowatch.folder / name / "bin").mkdir(parents=True)
        subprocess.run(["cc", "-x", "c", "-", f"-DMEGABYTES={megabytes}", "-o",
                        f"{name}/bin/ld.lld"],
                       input=LINKER_SOURCE, text=True, cwd=ltowatch.folder, check=True)


@pytest.fixture
def bisect(ltowatch):
    """Bisects a memory regression on a 1 MB input of this name, and returns the report's path."""
    build_linkers(ltowatch, old=2, new=6)

    def run_bisection(input_name, *options):
        if not (ltowatch.folder / input_name).exists():
            (ltowatch.folder / input_name).write_bytes(bytes(1_000_000))
        document = ltowatch.json("bisect", "--toolchains", "old,new", "--metric", "memory",
                                 *options, "--", "{bin}/ld.lld", input_name)
        return Path(document["steps"][0]["report"])
    return run_bisection


def test_the_oldest_unmodified_bundles_are_deleted(ltowatch, bisect):
    ltowatch.configure("[filing]\nbundles-size = 2.5M\n")
    reports = [bisect("a.o")]
    (reports[0].parent / "bundle" / "inputs" / "reduced.o").write_text("written by the user")
    reports += [bisect(name) for name in ("b.o", "c.o", "d.o")]
    assert [(report.exists(), (report.parent / "bundle").exists()) for report in reports] == [
        (True, True), (True, False), (True, True), (True, True)]
    ltowatch.configure("[filing]\nbundles-size = 1.5M\n")
    ltowatch.run("gc")
    assert [(report.parent / "bundle").exists() for report in reports] == [True, False, False, True]
    too_large = bisect("e.o", "--bundles-size", "0.5M")
    assert "too large to copy" in too_large.read_text()
    assert not (reports[-1].parent / "bundle").exists()


def test_a_modified_report_directory_is_not_replaced(bisect):
    report = bisect("a.o")
    assert bisect("a.o") == report
    for name in "report.md", "notes.txt", "bundle/rerun.sh":
        modified_path = report.parent / name
        with open(modified_path, "a") as stream:
            stream.write("written by the user")
        report = bisect("a.o")
        assert modified_path.read_text().endswith("written by the user")


def test_the_report_on_a_partial_fix_says_not_fixed(ltowatch):
    build_linkers(ltowatch, old=2, new=22, newest=12)
    document = ltowatch.json("bisect", "--toolchains", "old,new,newest", "--find", "fix",
                             "--metric", "memory", "--", "{bin}/ld.lld", "input", status=(0, 3))
    text = Path(document["steps"][0]["report"]).read_text()
    assert "**Improvement:** `newest`" in text
    assert re.search(r"Removes:\S* (4[7-9]|5[0-3])% of the regression since `old`: not fixed", text)
