"""The shipped workloads, on real releases."""

import os
import struct
import subprocess
from pathlib import Path

import pytest

RELEASES = [13, 14, 15, 16, 19, 22]
REAL_CODE = ("amdgpu-", "googletest", "tablegen")
EM_AARCH64 = 183


@pytest.fixture(autouse=True)
def shared_cache(ltowatch, tmp_path_factory):
    ltowatch.configure(f"cache = {tmp_path_factory.getbasetemp() / 'workload-cache'}\n")


def prepare(ltowatch, *arguments):
    return ltowatch.json("list", "--prepare", *arguments)["cases"]


def link(case, release, output):
    """Runs a case as a user would by hand, and returns its resource usage."""
    command = [word.replace("{bin}", f"/usr/lib/llvm-{release}/bin").replace("{out}", str(output))
               for word in case["command"]]
    with subprocess.Popen(command, cwd=case["directory"]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, (case["case"], release)
    return usage


def changes(ltowatch, release, *arguments):
    document = ltowatch.json("run", f"llvm-{release}", "--size", 16, *arguments, status=(0, 2))
    return {(change["case"], change["metric"]): change for change in document["changes"]}


def add_workload(ltowatch, name, manifest):
    folder = ltowatch.home / "workloads" / name
    folder.mkdir(parents=True)
    (folder / "manifest.ini").write_text(f"why = A control\n{manifest}")


def test_every_generated_case_runs_on_the_oldest_release_and_proves_its_work(ltowatch):
    names = [case["case"] for case in ltowatch.json("list")["cases"]
             if not case["case"].startswith(REAL_CODE)]
    found = changes(ltowatch, 13, "-w", ",".join(names), "--case-time", "0.01s")
    assert {case for case, _ in found} == set(names)
    assert {key for key, change in found.items() if change["verdict"] != "measured"} == {
        ("icf-macho/link", "equalsConstant"), ("icf-macho/link", "equalsVariable")}


@pytest.mark.parametrize("release", RELEASES[1:])
def test_links_give_aarch64_files_on_every_release(ltowatch, tmp_path, release):
    for case in prepare(ltowatch, "-w", "cfi-library,inst-printer-pgo/thin,icf-elf", "--size", 16):
        link(case, release, tmp_path / "out")
        header = (tmp_path / "out").read_bytes()[:20]
        assert header[:4] == b"\x7fELF" and struct.unpack("<H", header[18:]) == (EM_AARCH64,)


@pytest.mark.parametrize("size", [1, 3])
def test_generators_work_at_the_smallest_sizes(ltowatch, tmp_path, size):
    for case in prepare(ltowatch, "-w", "inst-printer/full,program/full,icf-elf", "--size", size):
        link(case, 13, tmp_path / "out")


def test_the_instrumented_printer_shows_the_memory_regression_of_lld_16(ltowatch, tmp_path):
    case, = prepare(ltowatch, "-w", "inst-printer-pgo/thin")
    old, new = (link(case, release, tmp_path / "out").ru_maxrss for release in (15, 16))
    assert new > 1.5 * old


def test_the_program_prints_the_same_however_it_is_linked(ltowatch, tmp_path):
    printed = set()
    cases = "program,sample-pgo/thin,hot-cold-split/thin"
    for case in prepare(ltowatch, "-w", cases, "--size", 16):
        for release in (13, 22):
            link(case, release, tmp_path / "out")
            printed.add(subprocess.check_output(["qemu-aarch64", tmp_path / "out"], timeout=60))
    assert len(printed) == 1 and int(printed.pop(), 16) != 0


@pytest.mark.parametrize("release", RELEASES[1:])
def test_phase_rules_hold(ltowatch, release):
    found = changes(ltowatch, release, "-w", "sample-pgo,hot-cold-split", "--case-time", "0.01s")
    has_clang = Path(f"/usr/lib/llvm-{release}/bin/clang").exists()
    assert sum(change["unit"] == "rule" for change in found.values()) == 6
    for (case, metric), change in found.items():
        expected = "measured" if has_clang or case.endswith("/thin") else "not checked"
        assert change["verdict"] == expected, (case, metric)


@pytest.mark.parametrize("like, mode, keys, broken", [
    ("sample-pgo", "prelink", "lto = none",
     {"no-unrolling-before-link", "no-promotion-before-link"}),
    ("sample-pgo", "thin", "link = --lto-O0", {"unrolling-in-link", "promotion-in-link"}),
    ("sample-pgo", "prelink", "compile = -fno-profile-sample-use", {"profile-applied"}),
    ("hot-cold-split", "prelink", "lto = none", {"no-splitting-before-link"}),
    ("hot-cold-split", "thin", "link = --lto-O0", {"splitting-once-in-link", "cold-code"}),
    ("inst-printer-pgo", "compile",
     "compile = -DPRINTER_ATTRIBUTE=__attribute__((no_profile_instrument_function))",
     {"instrumented"}),
    ("cfi-library", "full", "compile = -fno-sanitize=cfi-icall", {"cfi-check"}),
])
def test_each_rule_and_proof_fails_on_its_control(ltowatch, like, mode, keys, broken):
    add_workload(ltowatch, "control", f"like = {like}\n[case {mode}]\n{keys}\n")
    found = changes(ltowatch, 13, "-w", f"control/{mode}", "--case-time", "0.01s")
    assert broken <= {key[1] for key, change in found.items() if change["verdict"] == "broken"}


@pytest.mark.parametrize("workload", ["icf-elf", "icf-macho"])
def test_folding_needs_an_iteration_for_each_link_of_a_chain(ltowatch, workload):
    document = ltowatch.json("run", "llvm-19", "-w", workload, "--size", 320,
                             "--metric", "icf-iterations")
    assert 19 <= document["changes"][0]["new_value"] <= 23


def test_the_patch_for_call_counts_applies(ltowatch, tmp_path):
    source = tmp_path / "lld/MachO/ICF.cpp"
    source.parent.mkdir(parents=True)
    source.write_text("// start\n\nclass ICF {\npublic:\n};\n")
    patch = Path(__file__).parents[1] / "workloads/icf-macho/count-calls.patch"
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    subprocess.run(["git", "apply", patch], cwd=tmp_path, check=True)
    assert "verboseDiagnostics = true" in source.read_text()


def test_real_code_without_its_source_is_unavailable(ltowatch, tmp_path):
    case, _ = ltowatch.json("list", "-w", "tablegen")["cases"]
    assert not case["available"] and "git clone" in case["obstacle"]
    assert "--llvm-source" in ltowatch.error("run", "llvm-13", "-w", "tablegen/thin")
    assert "is not a tree of LLVM 14" in ltowatch.run("list", "--llvm-source", tmp_path).stdout
    done = ltowatch.run("list", "--prepare", "-w", "tablegen/*,icf-elf", "--size", 16)
    assert "Leaving out tablegen/thin" in done.stderr and "icf-elf/link" in done.stdout


def test_the_quick_set_needs_only_a_linker(ltowatch):
    quick = [case for case in ltowatch.json("list")["cases"] if case["set"] == "quick"]
    assert "inst-printer-pgo/thin" in [case["case"] for case in quick]
    assert all(case["step"] == "link" and case["available"] for case in quick)
