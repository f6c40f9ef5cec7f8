#!/usr/bin/env python3
"""Records pairs of one lld against itself, in the form of results/bench/noise.csv."""

import argparse
import tempfile
from pathlib import Path

from measuring_lab import CASE, RELEASE, Json, Lab

SIZE = 2200


def print_recording(comparisons: list[Json]) -> None:
    print(f"# lld 15 against itself on {CASE} at size {SIZE}, in the order taken.")
    print(f"# Recorded by suite/bench/record_noise.py on: {comparisons[0]['processor']}")
    print("method,old_cpu,old_wall,old_kib,new_cpu,new_wall,new_kib")
    for comparison in comparisons:
        for pair in comparison["pairs"]:
            sides = [f"{run['cpu_seconds']:.5f},{run['wall_seconds']:.3f},"
                     f"{run['memory_bytes'] // 1024}" for run in (pair["old"], pair["new"])]
            print(pair["method"], *sides, sep=",")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ltowatch", type=Path)
    parser.add_argument("--shared", type=int, default=200, help="pairs on one core")
    parser.add_argument("--solo", type=int, default=60, help="pairs one after the other")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(options.ltowatch, Path(folder), Path(folder))
        print_recording([lab.compare(RELEASE, RELEASE, SIZE, "--pairs", pairs, "--method", method)
                         for method, pairs in (("shared", options.shared), ("solo", options.solo))])


if __name__ == "__main__":
    main()
