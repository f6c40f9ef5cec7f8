#!/usr/bin/env python3
"""Races `ltowatch bisect` against `git bisect run` on the lab, from built ends to verdict.

Before each contender starts, ccache is restored to a snapshot that holds the two ends and nothing
between them. Prints Markdown, and exits with 1 where a target is missed.
"""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from lab import History, open_lab
from lab_plants import CASE, PLANTS
from rival import Answer, Link, Rival

LEAST_MEAN_SPEEDUP = 5
LEAST_SPEEDUP = 2


@dataclass(frozen=True)
class Result:
    answer: Answer
    seconds: float
    files_compiled: int


@dataclass(frozen=True)
class Heat:
    history: History
    ratio: float  # between the ends, as ltowatch measured it
    ours: Result
    theirs: dict[int, Result]  # by runs a probe; the first is the one to beat

    @property
    def speedup(self) -> float:
        return next(iter(self.theirs.values())).seconds / self.ours.seconds


class Race:
    def __init__(self, program: Path, repository: Path, work: Path, ccache: Path,
                 case: list[str]) -> None:
        """`ccache` serves the builds of the ends, and is never seen by a bisection."""
        self._program, self._repository, self._case = program, repository, case
        self._work, self._ccache, self._snapshot = work, ccache, work / "snapshot"
        self._started = 0.0

    def run(self, history: History, run_counts: list[int]) -> Heat:
        self._build_ends(history)
        report: dict[str, Any] = {}

        def bisect() -> Answer:
            report.update(self._ltowatch(self._snapshot, "bisect", history.old, history.new,
                                         *self._case, allowed=(0, 3)))
            named = [step["revision"] for step in report["steps"] if "revision" in step]
            return Answer(sorted(set(named)), report["builds"], report["runs"])

        ours = self._time(bisect)
        (self._work / f"{history.kind}.json").write_text(json.dumps(report, indent=1))
        ratio = max((part.get("ratio", 0) for part in report["bisections"]), default=0)
        return Heat(history, ratio, ours, {runs: self._rival(history, runs) for runs in run_counts})

    def _rival(self, history: History, runs: int) -> Result:
        case = self._ltowatch(self._ccache, "list", "--prepare", *self._case)["cases"][0]
        link = Link(case["directory"], case["command"], runs)
        Rival(self._work / "rival", self._ccache).build_end(history.new, "new")
        rival = Rival(self._work / "rival", self._snapshot)
        return self._time(lambda: rival.bisect(history.old, history.new, link))

    def _build_ends(self, history: History) -> None:
        """Of an earlier bisection ltowatch keeps only its inputs and trees, as the rival does."""
        shutil.rmtree(self._work / "home", ignore_errors=True)
        for name in ("toolchains", "unpacked", "logs"):
            shutil.rmtree(self._work / "cache" / name, ignore_errors=True)
        is_first = not self._started
        if is_first:
            shutil.rmtree(self._work / "cache/trees", ignore_errors=True)
            self._work.mkdir(parents=True, exist_ok=True)
            (self._work / "started").touch()  # dated by the same clock as ccache's files
            self._started = (self._work / "started").stat().st_mtime
        key = self._ltowatch(self._ccache, "build", history.old)["key"]
        self._ltowatch(self._ccache, "build", history.new)
        self._ltowatch(self._ccache, "list", "--prepare", *self._case)
        if is_first:
            log = (self._work / "cache/logs" / f"{key}.log").read_text()  # starts "$ cmake ..."
            rival = Rival(self._work / "rival", self._ccache)
            rival.set_up(self._repository, history.old, shlex.split(log.splitlines()[0])[1:])
            rival.build_end(history.old, "old")

    def _restore_snapshot(self) -> None:
        """ccache dates what it serves, and only ends have been built since the race began."""
        def copy_if_used(source: str, target: str) -> None:
            if os.stat(source).st_mtime >= self._started and not source.endswith("/stats"):
                shutil.copy(source, target)

        shutil.rmtree(self._snapshot, ignore_errors=True)
        shutil.copytree(self._ccache, self._snapshot, copy_function=copy_if_used)
        os.sync()

    def _time(self, contender: Callable[[], Answer]) -> Result:
        self._restore_snapshot()
        start = time.monotonic()
        answer = contender()
        seconds = time.monotonic() - start
        stats = subprocess.check_output(["ccache", "--dir", self._snapshot, "--print-stats"],
                                        text=True)
        counts = dict(line.split("\t") for line in stats.splitlines())
        return Result(answer, seconds, int(counts["cache_miss"]))

    def _ltowatch(self, ccache: Path, *arguments: str, allowed: tuple[int, ...] = (0,)) -> Any:
        done = subprocess.run(
            [self._program, *arguments, "--json", "--repo", self._repository,
             "--home", self._work / "home", "--cache", self._work / "cache"],
            env={**os.environ, "CCACHE_DIR": str(ccache), "XDG_CONFIG_HOME": str(self._work)},
            stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode not in allowed:
            raise subprocess.CalledProcessError(done.returncode, done.args)
        return json.loads(done.stdout)


def verdict(result: Result, history: History) -> str:
    named = result.answer.named
    if history.culprit not in named:
        return "wrong" if named else "no answer"
    return "right" if len(named) == 1 else f"one of {len(named)}"


def rows(heat: Heat) -> list[str]:
    plant = f"{heat.history.kind}: `{Path(heat.history.path).name}`, {heat.ratio - 1:+.0%}"
    results = {"ltowatch": heat.ours,
               **{f"git bisect, {runs} runs": result for runs, result in heat.theirs.items()}}
    return [f"| {plant if result is heat.ours else ''} | {name} | {result.seconds:.1f} s "
            f"| {result.seconds / heat.ours.seconds:.1f} | {result.files_compiled} "
            f"| {result.answer.builds} | {result.answer.runs} | {verdict(result, heat.history)} |"
            for name, result in results.items()]


def targets(heats: list[Heat]) -> dict[str, bool]:
    mean = statistics.geometric_mean(heat.speedup for heat in heats)
    least = min(heat.speedup for heat in heats)
    right = sum(verdict(heat.ours, heat.history) == "right" for heat in heats)
    return {f"Geometric mean speedup: {mean:.1f}, target {LEAST_MEAN_SPEEDUP}":
            mean >= LEAST_MEAN_SPEEDUP,
            f"Least speedup: {least:.1f}, target {LEAST_SPEEDUP}": least >= LEAST_SPEEDUP,
            f"Right answers: {right} of {len(heats)}": right == len(heats)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ltowatch", type=Path, help="the program")
    parser.add_argument("lab", type=Path, help="the lab's repository, which is made if need be")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kinds", nargs="+", choices=list(PLANTS), default=list(PLANTS))
    parser.add_argument("--runs", nargs="+", type=int, default=[10],
                        help="the rival's runs a probe; it bisects once for each")
    arguments = parser.parse_args()
    lab = open_lab(arguments.lab.resolve())
    race = Race(arguments.ltowatch.resolve(), lab.path, lab.path.parent / "race",
                lab.path.parent / "ccache", ["-w", CASE, "--metric", "cpu"])
    print("| Plant | Contender | Wall time | Times ltowatch's | Files compiled | Builds | Runs "
          "| Answer |\n|---|---|--:|--:|--:|--:|--:|---|")
    heats = []
    for kind in arguments.kinds:
        heats.append(race.run(lab.plant(kind, arguments.seed), arguments.runs))
        print("\n".join(rows(heats[-1])), flush=True)
    met = targets(heats)
    print("", *(f"- {text}: {'pass' if is_met else 'FAIL'}" for text, is_met in met.items()),
          sep="\n")
    return int(not all(met.values()))


if __name__ == "__main__":
    sys.exit(main())
