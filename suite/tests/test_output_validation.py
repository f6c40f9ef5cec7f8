"""A run that did not do the work is never fast, and only evidence means out of memory."""

import subprocess

import pytest
from test_compare import COMMAND, changes, linkers, spin

LLD = "/usr/lib/llvm-14/bin/ld.lld"
SOURCES = {"a": "int g(int); int _start(int x) { return g(x); }",
           "b": "int g(int x) { return 3 * x; }"}
WRITE_TEXT = 'while [ "$1" != -o ]; do shift; done; echo garbage >"$2"'


def compile_objects(directory, target="aarch64-linux-gnu", prefix=""):
    for name, source in SOURCES.items():
        subprocess.run(["clang-14", f"--target={target}", "-fPIC", "-c", "-xc", "-", "-o",
                        directory / f"{prefix}{name}.o"], input=source, text=True, check=True)


def compare_scripts(ltowatch, old_script, new_script):
    pair = linkers(ltowatch, old_script, new_script)
    return ltowatch.json("compare", *pair, "--pairs", 2, *COMMAND, status=3)


def assert_broken(document, invalid_side, expected_note):
    for change in document["changes"]:
        assert change["verdict"] == "broken" and "ratio" not in change
        assert f"{invalid_side}_value" not in change
        assert change["note"].startswith(f"{invalid_side} skipped the work")
        assert expected_note in change["note"]


@pytest.mark.parametrize("script, expected_note", [
    ('echo garbage >"$1"', "not an object file"),
    (': >"$1"', "is empty"),
    (f'{LLD} -shared a.o b.o -o "$1"; truncate -s -100 "$1"', "truncated"),
    (f'{LLD} -shared x86-a.o x86-b.o -o "$1"', "machine 62"),
    (f'{LLD} -r a.o b.o -o "$1"', "of type 1"),
    (f'{LLD} -shared b.o -o "$1"', "lacks 1 function"),
])
def test_an_invalid_output_is_broken(ltowatch, script, expected_note):
    compile_objects(ltowatch.folder)
    compile_objects(ltowatch.folder, "x86_64-linux-gnu", "x86-")
    document = compare_scripts(ltowatch, f'{LLD} -shared a.o b.o -o "$1"', script)
    assert_broken(document, "new", expected_note)


@pytest.mark.parametrize("target, link", [
    ("aarch64-linux-gnu", f"{LLD} --unresolved-symbols=ignore-all"),
    ("armv7-linux-gnueabi", f"{LLD} -shared"),
    ("arm64-apple-macos11", "/usr/lib/llvm-14/bin/ld64.lld -dylib -arch arm64 "
                            "-platform_version macos 11 11 -undefined dynamic_lookup"),
])
def test_an_old_side_that_drops_an_input_is_broken(ltowatch, target, link):
    compile_objects(ltowatch.folder, target)
    document = compare_scripts(ltowatch, f'{link} a.o -o "$1"', f'{link} a.o b.o -o "$1"')
    assert_broken(document, "old", "lacks 1 function")


def test_the_output_of_every_run_is_validated(ltowatch):
    compile_objects(ltowatch.folder)
    link = f'{LLD} -shared a.o b.o -o "$1"'
    document = compare_scripts(ltowatch, link,
                               f'if mkdir first-run; then {link}; else echo garbage >"$1"; fi')
    assert_broken(document, "new", "not an object file")


def test_functions_that_lto_drops_from_an_executable_are_no_defect(ltowatch):
    for name, source in SOURCES.items():
        subprocess.run(["clang-14", "-O2", "-flto=thin", "-c", "-xc", "-", "-o", f"{name}.o"],
                       input=source, text=True, check=True, cwd=ltowatch.folder)
    link = f'{LLD} a.o b.o --gc-sections -o "$1"'
    pair = linkers(ltowatch, f"{link} --lto-O0", link)
    document = ltowatch.json("compare", *pair, "--pairs", 1, *COMMAND, status=(0, 1, 3))
    (comparison,) = document["comparisons"]
    assert comparison["new"]["output_bytes"] < comparison["old"]["output_bytes"]
    assert not comparison["old"]["skipped_work"] and not comparison["new"]["skipped_work"]


@pytest.mark.parametrize("options", [(), ("--pairs", 2)])
def test_a_proof_that_cannot_be_evaluated_has_failed(ltowatch, options):
    pair = linkers(ltowatch, WRITE_TEXT, WRITE_TEXT)
    document = ltowatch.json("compare", *pair, "-w", "cfi-library/full", "--size", 10,
                             "--case-time", "0.1s", *options, status=3)
    assert {change["verdict"] for change in document["changes"]} == {"broken"}
    assert "fails the proof cfi-check" in changes(document)["cpu"]["note"]


def test_fixed_pairs_check_a_proof_that_needs_inspect_arguments(ltowatch):
    directory = ltowatch.home / "workloads" / "verbose"
    directory.mkdir(parents=True)
    (directory / "manifest.ini").write_text(
        "why = A proof in verbose output\n[case link]\nlink = -shared\ninspect = --verbose\n"
        "[proof logged]\npattern = --verbose\nmin = 1\n")
    pair = linkers(ltowatch, 'echo "$@"', ":")
    document = ltowatch.json("compare", *pair, "-w", "verbose", "--pairs", 2, "--metric", "cpu",
                             status=3)
    assert_broken(document, "new", "fails the proof logged")


def test_nightly_keeps_a_regression_open_on_a_linker_that_writes_text(ltowatch):
    compile_objects(ltowatch.folder)
    link = f'{LLD} -shared a.o b.o -o "$1"'
    linkers(ltowatch, 'echo garbage >"$1"', "")
    (ltowatch.folder / "old").rename(ltowatch.folder / "text")
    linkers(ltowatch, link, f"{link}; {spin(50000)}")

    def run_nightly(toolchains):
        return ltowatch.json("nightly", "--toolchains", toolchains, "--metric", "cpu",
                             "--threshold", "20%", "--case-time", "1s", *COMMAND,
                             status=(0, 2))

    (record,) = run_nightly("old,new")["regressions"]
    result = run_nightly("old,new,text")
    states = {item["id"]: item["state"] for item in result["regressions"]}
    assert states[record["id"]] == record["state"] == "bisected"
    (point,) = result["runs"][-1]["points"]
    assert "value" not in point and "ratio" not in point


def test_sigkill_is_out_of_memory_when_the_kernel_counted_an_oom_kill(ltowatch):
    """A private mount namespace replaces /proc/vmstat with a file that the linker updates."""
    (ltowatch.folder / "vmstat").write_text("nr_free_pages 1\noom_kill 7\n")
    prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c",
              'mount --bind vmstat /proc/vmstat && exec "$@"', "sh"]
    if subprocess.run([*prefix, "true"], cwd=ltowatch.folder).returncode:
        pytest.skip("mount namespaces are not allowed here")
    pair = linkers(ltowatch, ":", 'echo "oom_kill 1$$" >>vmstat; kill -KILL $$')
    result = subprocess.run([*prefix, ltowatch.program, "compare", *pair, *COMMAND], text=True,
                            cwd=ltowatch.folder, env=ltowatch.env, capture_output=True)
    assert result.returncode == 2 and "ran out of memory (Killed)" in result.stderr
