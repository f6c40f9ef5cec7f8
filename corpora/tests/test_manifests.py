"""Workloads that users write, and the cache of their inputs."""

import shutil
import subprocess
import time
from pathlib import Path

import pytest

PLAIN = "why = A test\nsources = *.c\ncompile = -O1\nlink = -shared\n"


def add(ltowatch, manifest=PLAIN, name="mine", root=None):
    folder = (root or ltowatch.home / "workloads") / name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "manifest.ini").write_bytes(manifest.encode())
    (folder / "a b.c").write_text("int f(void) { return 1; }\n")
    return folder


def prepare(ltowatch, *arguments, case="mine/thin"):
    return ltowatch.json("list", "--prepare", "-w", case, *arguments)["cases"][0]


def names(ltowatch, *arguments):
    return [case["case"] for case in ltowatch.json("list", *arguments)["cases"]]


def test_globs_and_bare_names_select_cases_once_each(ltowatch):
    assert names(ltowatch, "-w", "CFI-library/thin", "-w", "cfi-library") == [
        "cfi-library/thin", "cfi-library/full"]
    assert names(ltowatch, "-w", "icf-*") == ["icf-elf/link", "icf-macho/link"]
    assert "did you mean 'cfi-library/thin'" in ltowatch.error("list", "-w", "cfi-libary/thin")


def test_list_writes_nothing_and_needs_no_programs(ltowatch):
    ltowatch.env["PATH"] = ""
    assert "inst-printer-pgo/thin" in ltowatch.run("list").stdout
    assert not ltowatch.home.exists()


def test_a_workload_on_the_path_is_measured(ltowatch, tmp_path):
    folder = add(ltowatch, root=tmp_path / "zoë's workloads")
    for path in (folder, folder.parent):
        assert names(ltowatch, "-w", "mine", "--workload-path", path) == ["mine/full", "mine/thin"]
    change = ltowatch.json("run", "llvm-13", "-w", "mine/thin", "--workload-path", folder)
    assert change["changes"][0]["bitcode"].startswith("frozen, by clang")
    add(ltowatch)
    assert "two workloads are called 'mine'" in ltowatch.error("list", "--workload-path", folder)
    assert "no folder of workloads" in ltowatch.error("list", "--workload-path", tmp_path / "none")


def test_a_manifest_reads_the_same_however_it_was_saved(ltowatch):
    add(ltowatch, PLAIN + "[case thin]\nlto = thin\n")
    clean = prepare(ltowatch)
    add(ltowatch, "\ufeff# mine\r\n WHY=A test \r\nSources =\t*.c\r\ncompile = -O1  # quick\r\n"
        "link = -shared\r\n\r\n[ Case  thin ]\r\nLTO = 'Thin'")
    assert prepare(ltowatch) == clean


def test_an_empty_case_section_is_a_case(ltowatch):
    add(ltowatch, PLAIN + "[case thin]\n")
    assert names(ltowatch, "-w", "mine") == ["mine/thin"]


@pytest.mark.parametrize("manifest, message", [
    (PLAIN + "complie = -g", "did you mean 'compile'"),
    (PLAIN + "[rules x]\nmax = 0", "did you mean 'rule'"),
    (PLAIN + "[case a/b]", "no good as a name"),
    (PLAIN + "lto = fat", "'lto' in [workload]: 'fat' is not one of thin|full|none"),
    (PLAIN + "like = mine", "in a circle"),
    (PLAIN + "like = cfi-libary", "did you mean 'cfi-library'"),
    (PLAIN + "generator = icg\nsize = 5", "did you mean 'icf'"),
    (PLAIN + "generator = icf", "go together"),
    (PLAIN + "[rule x]\npattern = a", "give 'min', 'max' or both"),
    (PLAIN + "[rule x]\npattern = a\nmax = 1,5", "not a number"),
    (PLAIN + "[counter x]\npattern = (", "[counter x]: "),
    (PLAIN + "[counter cpu]\npattern = a", "already has a metric 'cpu'"),
    (PLAIN + "[counter x]\npattern = a\ncases = thim", "did you mean 'thin'"),
    (PLAIN + "[budget x]\nversus = full", "'limit'"),
    (PLAIN + "timed = no", "has no counter or rule"),
    ("sources = *.c", "say why"),
    ("why = Nothing", "has no 'sources'"),
])
def test_a_faulty_manifest_is_named_with_its_fault(ltowatch, manifest, message):
    folder = add(ltowatch, manifest)
    said = ltowatch.error("list")
    assert str(folder / "manifest.ini") in said and message in said


def test_what_cannot_be_prepared_says_why_and_leaves_nothing(ltowatch):
    folder = add(ltowatch, PLAIN.replace("*.c", "*.cpp"))
    assert "no file matches '*.cpp'" in ltowatch.error("list", "--prepare", "-w", "mine")
    (folder / "bad.cpp").write_text("not C++")
    said = ltowatch.error("list", "--prepare", "-w", "mine")
    assert "cannot prepare mine" in said and "bad.cpp:1:1: error" in said
    assert not list(ltowatch.home.glob("cache/inputs/*.part"))
    assert "above the limit" in ltowatch.error("list", "--prepare", "--size", 10**9)


def test_the_version_follows_the_work_and_nothing_else(ltowatch, tmp_path):
    folder = add(ltowatch)
    first = prepare(ltowatch)["version"]
    add(ltowatch, "# A comment\n" + PLAIN.replace("A test", "Another reason"))
    assert prepare(ltowatch, "--cache", tmp_path / "elsewhere")["version"] == first
    versions = {first, prepare(ltowatch, "--clang", "clang-14")["version"]}
    add(ltowatch, PLAIN.replace("-shared", "-shared --lto-O1"))
    versions.add(prepare(ltowatch)["version"])
    (folder / "a b.c").write_text("int f(void) { return 2; }\n")
    versions.add(prepare(ltowatch)["version"])
    assert len(versions) == 4


def test_inputs_are_made_once_and_again_when_damaged(ltowatch):
    folder = add(ltowatch)
    (folder / "large").write_bytes(bytes(5 << 20))
    case = prepare(ltowatch)
    made = Path(case["directory"], "a b.c.o")
    whole, written = made.read_bytes(), made.stat().st_mtime_ns
    assert prepare(ltowatch) == case and made.stat().st_mtime_ns == written
    made.write_bytes(bytes(len(whole)))
    assert prepare(ltowatch) == case and made.read_bytes() == whole


def test_a_case_runs_from_a_copy_of_its_files_alone(ltowatch, tmp_path):
    for name in ("cfi-library/thin", "sample-pgo/thin", "sample-pgo/prelink"):
        case = prepare(ltowatch, "--size", 8, case=name)
        copy = tmp_path / name
        copy.mkdir(parents=True)
        for file in case["files"]:
            shutil.copy(Path(case["directory"], file), copy)
        subprocess.run([word.format(bin="/usr/lib/llvm-13/bin", out="out")
                        for word in case["command"]], cwd=copy, check=True)


def add_slow_workload(ltowatch, tmp_path):
    """Its preparation notes each start, then waits for the file `go`."""
    add(ltowatch, PLAIN + f"[prepare slow]\ncommand = sh -c 'echo >> {tmp_path}/starts; "
        f"until [ -e {tmp_path}/go ]; do sleep 0.05; done; echo \"int g;\" > made.c'\n")
    process = ltowatch.start("list", "--prepare", "-w", "mine/thin")
    while not (tmp_path / "starts").exists():
        assert process.poll() is None
        time.sleep(0.02)
    return process


def test_a_killed_preparation_is_done_again(ltowatch, tmp_path):
    with add_slow_workload(ltowatch, tmp_path) as process:
        process.kill()
    (tmp_path / "go").touch()
    assert prepare(ltowatch)["files"] == ["a b.c.o", "made.c.o"]
    assert not list(ltowatch.home.glob("cache/inputs/*.part"))


def test_two_commands_at_once_prepare_once(ltowatch, tmp_path):
    with add_slow_workload(ltowatch, tmp_path) as first:
        with ltowatch.start("list", "--prepare", "-w", "mine/thin") as second:
            waiting = second.stderr.readline()
            (tmp_path / "go").touch()
            assert first.communicate()[0] == second.communicate()[0]
    assert "Waiting" in waiting and first.returncode == second.returncode == 0
    assert (tmp_path / "starts").read_text() == "\n"


def test_bitcode_too_new_for_a_linker_is_refused(ltowatch):
    folder = add(ltowatch)
    said = ltowatch.error("compare", "llvm-13", "llvm-14", "-w", "mine", "--clang", "clang-14")
    assert "clang 14 is too new for a linker of LLVM 13" in said
    subprocess.run(["clang-14", "-flto", "-c", "a b.c", "-o", "new.o"], cwd=folder, check=True)
    add(ltowatch, "why = Ready made\nlink = -shared new.o\n")
    assert "new.o is from LLVM 14, too new" in ltowatch.error("run", "llvm-13", "-w", "mine")


def test_a_command_runs_in_the_current_folder_and_its_files_count(ltowatch, tmp_path):
    (tmp_path / "line.rsp").write_text("'a b.txt'\n")
    versions = set()
    for text in ("one", "one", "other"):
        if not versions or text != "one":
            (tmp_path / "a b.txt").write_text(text)
        run = ltowatch.json("run", "llvm-13", "--case-time", "0.01s", "--", "sh", "-c",
                            "cp line.rsp {out}", "@line.rsp")["run"]
        versions.add(run["points"][0]["case_version"])
    assert len(versions) == 2
