"""A change that start-up explains blames no pass, and toolchains of different origin say so."""

import subprocess

import pytest
from test_explain import script

LINK = ("--", "{bin}/ld.lld", "-shared", "f.o", "-o", "{out}")
STARTUP_SENTENCE = "Start-up explains the change of +"
# Spends CPU time before it reads its arguments, and then more on its input.
FAKE_LINKER = """
#include <stdio.h>
#include <string.h>
#include <time.h>
static void spend_ms(long ms) { for (long end = clock() + ms * 1000; clock() < end;) {} }
int main(int argc, char **argv) {
  spend_ms(STARTUP_MS);
  if (!strcmp(argv[1], "--version")) puts("Vendor LLD 14.0.0");
  else if (!strcmp(argv[1], "-mllvm")) puts("LLVM version 14.0.0\\n  " BUILD_TYPE ".");
  else spend_ms(LINK_MS);
}
"""


@pytest.fixture
def bitcode(ltowatch):
    subprocess.run(["clang-13", "-O2", "-flto", "--target=aarch64-linux-gnu", "-x", "c", "-c", "-",
                    "-o", ltowatch.folder / "f.o"],
                   input="int f(int x) { return 3 * x; }", text=True, check=True)


def build_fake_linker(ltowatch, name, startup_ms=1, link_ms=20, build_type="Optimized build"):
    (ltowatch.folder / name / "bin").mkdir(parents=True)
    subprocess.run(["cc", "-x", "c", "-", f"-DSTARTUP_MS={startup_ms}", f"-DLINK_MS={link_ms}",
                    f'-DBUILD_TYPE="{build_type}"', "-o", f"{name}/bin/ld.lld"],
                   input=FAKE_LINKER, text=True, cwd=ltowatch.folder, check=True)
    return name


def test_memory_from_llvm_13_to_14_is_startup_in_compare_and_explain(ltowatch, bitcode):
    arguments = ("llvm-13", "llvm-14", "--metric", "memory", *LINK)
    comparison = ltowatch.json("compare", *arguments, status=1)
    [change] = comparison["changes"]
    assert STARTUP_SENTENCE in change["note"] and "build_difference" not in comparison
    explanation = ltowatch.json("explain", *arguments)
    for startup in change["startup"], explanation["startup"]:
        assert startup["is_cause"] and startup["new_value"] - startup["old_value"] > 5e6
    assert explanation["memory"] == explanation["passes"] == explanation["functions"] == []


def test_a_nightly_run_records_startup_as_the_cause(ltowatch, bitcode):
    text = ltowatch.run("nightly", "--toolchains", "llvm-13,llvm-14", "--metric", "memory",
                        *LINK).stdout
    assert ", in start-up" in text
    report = ltowatch.run("report", "--markdown").stdout
    assert STARTUP_SENTENCE in report and "| pass" not in report
    [regression] = ltowatch.json("export", "--redact")["regressions"]
    assert (regression["where"], regression["explanation"]["startup"]["is_cause"]) == (
        "start-up", True)


def test_a_bisection_prints_startup_and_the_build_difference(ltowatch):
    sides = build_fake_linker(ltowatch, "old"), build_fake_linker(ltowatch, "new", 31, 20,
                                                                  "DEBUG build")
    text = ltowatch.run("bisect", "--toolchains", ",".join(sides), "--metric", "cpu", "--",
                        "{bin}/ld.lld", "input").stdout
    assert STARTUP_SENTENCE in text and "differ in build configuration" in text


@pytest.mark.parametrize("startup_ms, link_ms, expected", [
    (31, 20, "Start-up explains"), (16, 65, "Start-up is a part of"), (1, 50, "")])
def test_cpu_time_is_split_between_startup_and_the_link(ltowatch, startup_ms, link_ms, expected):
    sides = build_fake_linker(ltowatch, "old"), build_fake_linker(ltowatch, "new", startup_ms,
                                                                  link_ms)
    [change] = ltowatch.json("compare", *sides, "--metric", "cpu", "--pairs", 4, "--",
                             "{bin}/ld.lld", "input", status=1)["changes"]
    assert change["startup"]["is_cause"] == (expected == "Start-up explains")
    assert expected in change["note"] if expected else "Start-up" not in change.get("note", "")


def test_different_packagers_and_build_configurations_are_named(ltowatch, bitcode):
    script(ltowatch.folder / "brew" / "bin" / "ld.lld",
           '[ "$1" = --version ] && exec echo Homebrew LLD 14.0.6\n'
           'exec /usr/lib/llvm-14/bin/ld.lld "$@"')
    text = ltowatch.run("explain", "llvm-14", "brew", *LINK).stdout
    assert "differ in packager (old: Debian; new: Homebrew), so" in text
    sides = (build_fake_linker(ltowatch, "old"),
             build_fake_linker(ltowatch, "new", build_type="DEBUG build with assertions"))
    text = ltowatch.run("compare", *sides, "--metric", "memory", "--pairs", 2, "--",
                        "{bin}/ld.lld", "input", status=(0, 1, 3)).stdout
    assert ("differ in build configuration (old: Optimized build; new: DEBUG build with "
            "assertions), so") in text
