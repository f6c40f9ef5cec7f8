"""The race and the planning benchmark work, at the size of the miniature."""

import re
import subprocess
import sys
from pathlib import Path

import planning
from lab import History
from miniature import Miniature
from race import Race, rows, targets, verdict


def test_both_contenders_start_from_the_ends_alone(ltowatch, tmp_path):
    history = Miniature(tmp_path / "llvm-project", base_ms=0)
    old = history.head
    history.fix(history.break_build())
    history.ordinary(2, "GVN")
    culprit = history.slow_down(120, "GVN")
    history.ordinary(1, "GVN")
    history.irrelevant(2)
    # Left in ccache by earlier work, which must help neither contender.
    ltowatch.run("build", culprit, "--repo", history.path)
    plant = History("pass", old, history.head, culprit, "GVN.c")
    race = Race(Path(ltowatch.program), history.path, tmp_path / "race", tmp_path / "ccache",
                ["-w", "inst-printer/full", "--size", "50", "--metric=cpu", "--threshold=20%"])
    heat = race.run(plant, [2])
    theirs = heat.theirs[2]
    assert verdict(heat.ours, plant) == verdict(theirs, plant) == "right"
    assert 2 <= theirs.files_compiled <= theirs.answer.builds
    assert 0 < heat.ours.files_compiled <= heat.ours.answer.builds
    assert heat.ratio > 1.5 and len(rows(heat)) == 2
    assert targets([heat])["Right answers: 1 of 1"]


def test_planning(ltowatch):
    done = subprocess.run([sys.executable, planning.__file__, ltowatch.program, "--files=1000",
                           "--commits=200"], capture_output=True, text=True, env=ltowatch.env)
    # Status 1 is a missed time target, which a loaded machine may cause.
    assert done.returncode == int(done.stdout.endswith("FAIL\n")), done.stderr
    assert "Planning 200 commits in a tree of 1,000 files" in done.stdout
    [candidate_count] = re.findall(r"Plan: 200 commits .* (\d+) can change", done.stderr)
    # planning.AREAS gives 38% of the commits to code that lld is built from.
    assert 50 <= int(candidate_count) <= 100
