"""The miniature does what its commits say, and ltowatch learns what its build reads."""

import base64
import json
import subprocess
from pathlib import Path

from miniature import Miniature
from miniature_source import PLACES


def test_each_place_spends_its_time_in_its_pass(ltowatch, tmp_path):
    history = Miniature(tmp_path / "llvm-project", base_ms=0)
    for place in ("helper", "header", "td", "cmake"):
        history.slow_down(30, place)
    built = ltowatch.json("build", "HEAD", "--repo", history.path)
    subprocess.run([f"{built['bin']}/ld.lld", "--time-trace", "-o", tmp_path / "out"], check=True)
    events = json.loads((tmp_path / "out.time-trace").read_text())["traceEvents"]
    assert {event["name"] for event in events if event["dur"] > 25_000} >= {
        "GVNPass", "DSEPass", "ISelPass", "RegAllocPass"}


def test_reads_hold_sources_headers_tables_and_cmake_files(ltowatch, tmp_path):
    history = Miniature(tmp_path / "llvm-project")
    history.irrelevant(4)
    (tmp_path / "a: real é").mkdir()
    (tmp_path / "link").symlink_to("a: real é")
    options = ("--repo", history.path, "--cache", tmp_path / "link")

    def reads():
        built = ltowatch.json("build", "HEAD", *options)
        saved = json.loads((Path(built["bin"]).parent / "ltowatch-reads").read_text())
        sets = {path: int.from_bytes(base64.b64decode(bits), "little")
                for path, bits in saved["files"].items()}
        return {path: {Path(step).name for i, step in enumerate(saved["steps"]) if bits >> i & 1}
                for path, bits in sets.items()}

    steps = reads()
    assert steps[PLACES["GVN"]] == {"GVN.c.o"}
    assert steps[PLACES["header"]] == {"GVN.c.o", "LICM.c.o"}
    assert steps[PLACES["td"]] == {"Target.inc", "ISel.c.o"}
    assert steps[PLACES["cmake"]] == steps["llvm/CMakeLists.txt"] == {"build.ninja"}
    assert not {"README.md", "llvm/lib/Unused/X86.c", "llvm/docs/Notes.rst"} & steps.keys()

    history.commit("Drop an include", {
        PLACES["LICM"]: history.read(PLACES["LICM"]).replace('#include "llvm/Tuning.h"', "")})
    assert reads()[PLACES["header"]] == {"GVN.c.o"}
