"""The search on a few hundred seeded histories of every kind, with recorded noise."""

import os
import subprocess
from pathlib import Path

import pytest

TOP = Path(__file__).parents[2]


def simulate(*options):
    program = Path(os.environ["LTOWATCH"]).parents[1] / "tests" / "simulation"
    run = subprocess.run([program, TOP / "results/bench/noise.csv", TOP / "bisect/bench/fanout.txt",
                          *options], text=True, capture_output=True)
    # So few histories may miss a target for a mean. A sanitizer also exits with 1, and prints.
    assert (run.returncode, run.stderr) == (int("| FAIL |" in run.stdout), "")
    rows = [line.strip("| ").split(" | ") for line in run.stdout.splitlines()]
    return {name: [float(cell.rstrip("% s")) for cell in cells if cell[0].isdigit()]
            for name, *cells in rows}


@pytest.mark.parametrize("climate", [
    ("--histories", "315"),
    ("--histories", "42", "--relevant", "1"),
    ("--histories", "42", "--relevant", "0")])
def test_no_wrong_name_and_three_rounds_on_eight_nodes(climate):
    table = simulate(*climate)
    for setting in "ltowatch", "ltowatch, ranking off", "ltowatch, ranking off, 8 nodes":
        right, wrong, *_ = table[setting]
        assert wrong == 0 and right >= 97
    assert table["Most rounds for one culprit on 8 nodes with ranking off"][0] <= 3
    assert table["Runs, of Pinpoint's"][0] < 0.6


def test_the_same_seed_gives_the_same_search():
    first, repeated, other = (simulate("--histories", "21", "--seed", seed) for seed in "112")
    assert first == repeated
    assert first["ltowatch"] != other["ltowatch"]
