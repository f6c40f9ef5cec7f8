#!/usr/bin/env python3
"""Checks how well ltowatch measures, on real lld links, idle and with every core loaded.

Prints Markdown, and exits with 1 if a target is missed. Run it on a quiet machine, with a release
build. It needs the Debian packages hyperfine, clang-13, lld-15, liblld-15-dev and llvm-15-dev.
"""

import argparse
import contextlib
import json
import math
import os
import shlex
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from measuring_lab import CASE, HERE, RELEASE, Json, Lab, evict, run

# Links of about 0.4 s, and of 0.17 s where hundreds of comparisons must fit in the time. A shorter
# link is the harder test: its pairs are noisier, and a cold start shows more.
LARGE, SMALL = 1500, 600
INTERVAL_PAIRS = 32
NOISE = HERE.parents[1] / "results" / "bench" / "noise.csv"


@dataclass
class Row:
    what: str
    found: str
    target: str = ""
    passed: bool = True


@dataclass
class Interval:
    log_ratio: float
    margin: float
    seconds: float


def percent(log: float) -> str:
    return f"{100 * log:.2f}%"


def ltowatch_interval(lab: Lab) -> Interval:
    start = time.monotonic()
    cpu = lab.compare(RELEASE, RELEASE, LARGE, "--metric", "cpu", "--pairs", INTERVAL_PAIRS)["cpu"]
    return Interval(math.log(cpu["ratio"]), math.log(cpu["high"] / cpu["low"]) / 2,
                    time.monotonic() - start)


def hyperfine_interval(lab: Lab, runs: int) -> Interval:
    """hyperfine prints no interval: this is the usual one for the ratio of its two means."""
    command, directory = lab.link(LARGE, lab.outputs / "out")
    report = lab.folder / "hyperfine.json"
    start = time.monotonic()
    run("hyperfine", "-N", "--style=none", "--runs", runs, "--export-json", report,
        shlex.join(command), shlex.join(command), cwd=directory)
    seconds = time.monotonic() - start
    old, new = json.loads(report.read_text())["results"]
    error = math.hypot(old["stddev"] / old["mean"], new["stddev"] / new["mean"]) / math.sqrt(runs)
    return Interval(math.log(new["mean"] / old["mean"]), 1.96 * error, seconds)


def interval_widths(lab: Lab, repeats: int) -> list[Row]:
    ours: list[Interval] = []
    theirs: list[Interval] = []
    seconds_a_run = hyperfine_interval(lab, 2).seconds / 4
    for _ in range(repeats):
        ours.append(ltowatch_interval(lab))
        runs = max(2, math.ceil(ours[-1].seconds / seconds_a_run / 2))
        theirs.append(hyperfine_interval(lab, runs))
        seconds_a_run = theirs[-1].seconds / (2 * runs)
    rows, margins = [], []
    for name, intervals in ("ltowatch", ours), ("hyperfine", theirs):
        margins.append(statistics.mean(each.margin for each in intervals))
        spread = math.sqrt(statistics.mean(each.log_ratio ** 2 for each in intervals))
        covered = sum(abs(each.log_ratio) <= each.margin for each in intervals)
        seconds = statistics.mean(each.seconds for each in intervals)
        rows.append(Row(f"{name}, one lld against itself",
                        f"±{percent(margins[-1])} in {seconds:.1f} s; estimates off by "
                        f"{percent(spread)} (rms); {covered} of {repeats} cover the truth"))
    narrower = margins[1] / margins[0]
    return [*rows, Row("95% interval, times narrower", f"{narrower:.1f}", "10", narrower >= 10)]


def count(comparisons: list[Json], *verdicts: str) -> int:
    return sum(each["cpu"]["verdict"] in verdicts or each["memory"]["verdict"] in verdicts
               for each in comparisons)


def cold_copies(lab: Lab, repeats: int) -> list[Row]:
    comparisons = []
    for repeat in range(repeats):
        sides = lab.copied("one"), lab.copied("other")
        evict(sides[repeat % 2])
        comparisons.append(lab.compare(*sides, SMALL))
    alarms = count(comparisons, "regressed", "improved")
    return [Row("Two copies, one cold: false alarms",
                f"{alarms} in {repeats} ({count(comparisons, 'inconclusive')} inconclusive)",
                "at most 1 in 200", alarms <= repeats / 200)]


def layouts(lab: Lab, repeats: int) -> list[Row]:
    comparisons = [lab.compare(lab.shuffled(1), lab.shuffled(2), LARGE) for _ in range(repeats)]
    others = count(comparisons, "regressed", "improved", "inconclusive")
    bias = statistics.mean(math.log(each["cpu"]["ratio"]) for each in comparisons)
    return [Row("Two code layouts: unchanged", f"{repeats - others} of {repeats}, {percent(bias)}",
                "all", others == 0)]


def six_percent_rows(what: str, changes: list[Json]) -> list[Row]:
    called = sum(change["verdict"] == "regressed" for change in changes)
    pairs = statistics.median(change["pairs"] for change in changes)
    others = Counter(change["verdict"] for change in changes if change["verdict"] != "regressed")
    misses = "".join(f", {number} {verdict}" for verdict, number in others.items())
    return [Row(f"{what}: called", f"{called} of {len(changes)}{misses}", "99%",
                called >= 0.99 * len(changes)),
            Row(f"{what}: median pairs", f"{pairs:g}", "at most 6", pairs <= 6)]


def sizing_row(what: str, changes: list[Json]) -> Row:
    worst = max(abs(change["ratio"] / 3 - 1) for change in changes)
    return Row(f"{what}: worst error of {len(changes)}", percent(worst), "5%", worst <= 0.05)


def planted(lab: Lab, factor: float, repeats: int) -> list[Json]:
    return [lab.compare(lab.slowed(1), lab.slowed(factor), LARGE)["cpu"] for _ in range(repeats)]


def six_percent(lab: Lab, repeats: int) -> list[Row]:
    return six_percent_rows("Planted 6%", planted(lab, 1.06, repeats))


def threefold(lab: Lab, repeats: int) -> list[Row]:
    return [sizing_row("Planted 3-fold", planted(lab, 3, repeats))]


def working_set(lab: Lab, _: int) -> list[Row]:
    toolchains = ",".join(str(lab.chasing(size, 10_000_000)) for size in (2048, 8192))
    with tempfile.TemporaryDirectory(dir=lab.folder) as home:
        night = lab.ltowatch("nightly", "--toolchains", toolchains, "-w", "inst-printer/full",
                             "--size", SMALL, home=home)
    cpu = next(change for change in night["changes"] if change["metric"] == "cpu")
    return [Row("Working set from 2 to 8 MB, by `nightly`",
                f"{cpu['verdict']}, {cpu['ratio']:.2f} times", "regressed",
                cpu["verdict"] == "regressed")]


def overhead(lab: Lab, _: int) -> list[Row]:
    """All of the elapsed time that lies outside the measured runs, start-up and store included."""
    start = time.monotonic()
    (comparison,) = lab.ltowatch("compare", RELEASE, RELEASE, "--pairs", 500, "--method", "solo",
                                 "--", "true")["comparisons"]
    seconds = time.monotonic() - start
    seconds -= sum(pair[side]["wall_seconds"] for pair in comparison["pairs"]
                   for side in ("old", "new"))
    each = seconds / comparison["runs"]
    return [Row("Overhead a run", f"{1000 * each:.2f} ms", "under 2 ms", each < 0.002)]


def replayed(lab: Lab, repeats: int) -> list[Row]:
    program = lab.program.parents[1] / "tests" / "replay_bench"
    trials = {ratio: json.loads(run(program, NOISE, ratio, repeats, 1))["trials"]
              for ratio in (1, 1.03, 1.06, 3)}
    alarms = sum(trial["verdict"] in ("regressed", "improved") for trial in trials[1.03])
    rows = [*six_percent_rows("Planted 6%", trials[1.06]), sizing_row("Planted 3-fold", trials[3]),
            Row("Alarms with the truth on the threshold", f"{alarms} in {repeats}", "at most 2.5%",
                alarms <= 0.025 * repeats)]
    for ratio, each in trials.items():
        share = statistics.mean(trial["low"] <= ratio <= trial["high"] for trial in each)
        rows.append(Row(f"Intervals that cover a planted {ratio}", f"{share:.1%}", "95%",
                        share >= 0.95))
    return rows


Check = Callable[[Lab, int], list[Row]]
LIVE: dict[Check, int] = {interval_widths: 4, cold_copies: 100, layouts: 2, six_percent: 15,
                          threefold: 2, working_set: 1}
CONDITIONS: dict[str, dict[Check, int]] = {
    "idle": {**LIVE, overhead: 1}, "loaded": LIVE, "replayed": {replayed: 2000}}


def read_options() -> argparse.Namespace:
    names = [check.__name__ for check in {**CONDITIONS["idle"], **CONDITIONS["replayed"]}]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ltowatch", type=Path, help="the program, in its build folder")
    parser.add_argument("--scale", type=float, default=1, help="a factor for every count")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--conditions", nargs="+", choices=CONDITIONS, default=list(CONDITIONS))
    parser.add_argument("--busy", action="store_true",
                        help="something else already loads every core, so add no load")
    return parser.parse_args()


def run_checks(lab: Lab, condition: str, options: argparse.Namespace) -> bool:
    passed = True
    for check, repeats in CONDITIONS[condition].items():
        if check.__name__ not in options.only:
            continue
        start = time.monotonic()
        for row in check(lab, math.ceil(repeats * options.scale)):
            result = ("pass" if row.passed else "**FAIL**") if row.target else ""
            print("|", " | ".join((condition, row.what, row.found, row.target, result)), "|",
                  flush=True)
            passed &= row.passed
        print(f"{check.__name__}: {time.monotonic() - start:.0f} s", file=sys.stderr)
    return passed


def main() -> int:
    options = read_options()
    passed = True
    # The copies must be on a disk, since nothing in a memory file system can be cold.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder, \
            tempfile.TemporaryDirectory(dir="/dev/shm") as outputs:
        lab = Lab(options.ltowatch, Path(folder), Path(outputs))
        machine = lab.ltowatch("doctor", RELEASE)
        print(f"{machine['processor']}, {len(os.sched_getaffinity(0))} cores; lld 15 on {CASE}.\n")
        print("| Machine | What | Found | Target | Result |\n|---|---|---|---|---|", flush=True)
        for condition in options.conditions:
            adds_load = condition == "loaded" and not options.busy
            with lab.loaded(LARGE) if adds_load else contextlib.nullcontext():
                passed &= run_checks(lab, condition, options)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
