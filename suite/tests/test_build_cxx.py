"""Precompiled headers, compatibility flags, lld's ports and build plans, on a C++ source tree."""

import base64
import json
import subprocess
from pathlib import Path

import pytest
from cxx_repository import (SMALL_VECTOR, SOURCES, VALUE_HEADER, CxxRepository,
                            format_small_vector, format_value_header)

FILE_COUNT = len(SOURCES) + 2  # with the main file and the ELF port


def create_repository(ltowatch, **options):
    repository = CxxRepository(ltowatch.folder / "llvm project", **options)
    ltowatch.configure(f"repo = {repository.path}\n")
    for variable in ("CC", "CXX"):
        ltowatch.env.pop(variable, None)
    return repository


def run_linker(built, program="ld.lld"):
    return subprocess.check_output([f"{built['bin']}/{program}"], text=True).strip()


def read_dependents(built, header):
    """The source files that the toolchain's dependency map recompiles when `header` changes."""
    reads = json.loads((Path(built["bin"]).parent / "ltowatch-reads").read_text())
    bits = int.from_bytes(base64.b64decode(reads["files"][header]), "little")
    return {Path(step).name.split(".")[0] for i, step in enumerate(reads["steps"]) if bits >> i & 1}


@pytest.mark.parametrize("compiler", ["clang", "gcc"])
def test_precompiled_headers_change_nothing_but_the_time(ltowatch, compiler, tmp_path):
    # GCC's precompiled headers are so large that only a huge header is worth one.
    padding_bytes = {"clang": 300_000, "gcc": 4_000_000}[compiler]
    repository = create_repository(ltowatch, padding_bytes=padding_bytes)
    if compiler == "gcc":
        ltowatch.env.update(CC="gcc", CXX="g++")
    first = ltowatch.json("build", "HEAD")
    assert compiler in first["configuration"].split("; ")[-3]
    assert run_linker(first) == "1 1 1 1 8 8 8 0 5 ELF"
    assert first["files_compiled"] == FILE_COUNT
    pch_count = len(list(ltowatch.home.glob("cache/trees/*/*/build/ltowatch-pch/*.gch")))
    assert pch_count == {"clang": 2, "gcc": 1}[compiler]
    log = (ltowatch.home / f"cache/logs/{first['key']}.log").read_text()
    retries = [line for line in log.splitlines() if "without its precompiled header" in line]
    assert ["OrderDependent" in line for line in retries] == [True] * (compiler == "clang")

    includers = {"Ir0", "Ir1", "Ir2", "Ir3", "OrderDependent"}
    assert read_dependents(first, VALUE_HEADER) == includers
    assert read_dependents(first, SMALL_VECTOR) == set(SOURCES) - {"Alone"}

    repository.commit("B", {VALUE_HEADER: format_value_header(2)})
    second = ltowatch.json("build", "HEAD")
    assert run_linker(second) == "2 2 2 2 8 8 8 0 5 ELF" and second["files_compiled"] == 5

    # Back to the first header, with one file that ccache has not seen and that needs a new PCH.
    repository.commit("A", {
        VALUE_HEADER: format_value_header(1),
        "llvm/lib/Ir0.cpp": repository.read("llvm/lib/Ir0.cpp").replace("value()", "10 * value()")})
    third = ltowatch.json("build", "HEAD")
    assert run_linker(third) == "10 1 1 1 8 8 8 0 5 ELF" and third["files_compiled"] == 1

    other = ltowatch.json("build", "HEAD~1", "--repo", repository.path, "--home", tmp_path / "b")
    assert run_linker(other) == run_linker(second) and other["files_compiled"] == 0
    assert read_dependents(other, VALUE_HEADER) == includers


def test_a_tree_with_its_own_precompiled_headers_hits_ccache(ltowatch, tmp_path):
    repository = create_repository(ltowatch)
    repository.commit("Precompile", {
        "llvm/CMakeLists.txt": repository.read("llvm/CMakeLists.txt")
        + "target_precompile_headers(LLVMCore PRIVATE include/llvm/ADT/SmallVector.h)\n"})
    assert "Alone" not in read_dependents(ltowatch.json("build", "HEAD"), SMALL_VECTOR)
    other = ltowatch.json("build", "HEAD", "--repo", repository.path, "--home", tmp_path / "b")
    assert other["built"] and other["files_compiled"] == 0


def test_compatibility_flags_follow_the_source_and_match_on_both_sides(ltowatch):
    repository = create_repository(ltowatch)
    repository.commit("Fix", {SMALL_VECTOR: format_small_vector(300_000, "#include <cstdint>\n")})
    assert "cstdint" not in ltowatch.json("build", "HEAD")["configuration"]
    assert "-include cstdint" in ltowatch.json("build", "HEAD~1")["configuration"]
    # The newer revision is built again, with the flag that the older one needs.
    command = ["--metric", "memory", "--threshold", "50%", "--", "{bin}/ld.lld"]
    assert ltowatch.json("bisect", "HEAD~1", "HEAD", "--dry-run", *command)["endpoints"][
        "expected_builds"] == 1
    ltowatch.run("compare", "HEAD", "HEAD~1", *command)
    assert len(list(ltowatch.home.glob("cache/toolchains/*"))) == 3
    assert ltowatch.json("bisect", "HEAD~1", "HEAD", "--dry-run", *command)["endpoints"][
        "expected_builds"] == 0


def test_a_nightly_run_builds_the_tip_with_the_flags_of_its_anchor(ltowatch):
    repository = create_repository(ltowatch)
    nightly = ["nightly", "--branch", "main", "--metric", "memory", "--threshold", "50%",
               "--", "{bin}/ld.lld"]
    ltowatch.run(*nightly)
    repository.commit("Fix", {SMALL_VECTOR: format_small_vector(300_000, "#include <cstdint>\n")})
    assert [change["verdict"] for change in ltowatch.json(*nightly)["changes"]] == ["unchanged"]
    assert ["cstdint" in run["configuration"] for run in ltowatch.json("export")["runs"]] == [
        True, True]


def test_only_required_ports_are_built_and_the_plan_counts_their_files(ltowatch):
    repository = create_repository(ltowatch)
    plan = ltowatch.run("build", "HEAD", "--dry-run").stdout
    assert f"1 build, {FILE_COUNT} files" in plan and "typical" in plan and "of disk" in plan
    assert not list(ltowatch.home.glob("cache/trees/*"))
    macho = ["-w", "icf-macho/link"]
    assert ltowatch.json("build", "HEAD", "--dry-run", *macho)["expected_files"] == FILE_COUNT + 1

    assert not (Path(ltowatch.json("build", "HEAD")["bin"]) / "ld64.lld").exists()
    assert ltowatch.json("build", "HEAD", "--dry-run")["expected_builds"] == 0
    repository.commit("B", {VALUE_HEADER: format_value_header(2)})
    plan = ltowatch.run("build", "HEAD", "--dry-run").stdout
    assert "1 build, 5 files" in plan and "typical" not in plan
    assert run_linker(ltowatch.json("build", "HEAD", *macho), "ld64.lld").endswith("MachO")


def test_the_plan_refuses_bitcode_that_the_endpoints_cannot_read(ltowatch):
    repository = create_repository(ltowatch)
    version = "set(LLVM_VERSION_MAJOR 13)\n" + repository.read("llvm/CMakeLists.txt")
    repository.commit("Version", {"llvm/CMakeLists.txt": version})
    repository.commit("B", {VALUE_HEADER: format_value_header(2)})
    said = ltowatch.error("bisect", "HEAD~1", "HEAD", "--dry-run", "-w", "inst-printer-pgo/thin",
                          "--clang", "clang-22")
    assert "22" in said and "13" in said and not list(ltowatch.home.glob("cache/trees/*"))
