#!/usr/bin/env python3
"""Runs every case on installed releases, and prints Markdown tables of what it finds.

Each release runs on a core of its own, in a temporary home, so nothing is added to your results.
Words after `--` go to ltowatch, such as --llvm-source DIR, -w CASE or --size N.
"""

import argparse
import json
import os
import queue
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from typing import Any

# By release, then by case and metric: an entry of the `changes` that `ltowatch run` prints.
Findings = dict[str, dict[tuple[str, str], dict[str, Any]]]

# What the workloads exist to show: metric, (release, case) over (release, case), least ratio.
EFFECTS = [
    ("cpu", ("13", "cfi-library/thin"), ("13", "cfi-library/full"), 2),
    ("cpu", ("13", "inst-printer-pgo/thin"), ("13", "inst-printer-pgo-exempt/thin"), 5),
    ("memory", ("16", "inst-printer-pgo/thin"), ("15", "inst-printer-pgo/thin"), 1.5),
    ("cpu", ("14", "amdgpu-printer-pgo/thin"), ("14", "amdgpu-printer-pgo-exempt/thin"), 10),
    ("memory", ("16", "amdgpu-printer-pgo/thin"), ("15", "amdgpu-printer-pgo/thin"), 1.5),
]


def run_releases(ltowatch: str, releases: list[str], words: list[str]) -> Findings:
    cores: queue.Queue[int] = queue.Queue()
    for core in os.sched_getaffinity(0):
        cores.put(core)

    def run(release: str) -> dict[tuple[str, str], dict[str, Any]]:
        core = cores.get()
        with tempfile.TemporaryDirectory() as home:
            done = subprocess.run(
                ["taskset", "-c", str(core), ltowatch, "run", f"llvm-{release}", "--json",
                 "--home", home, "--case-time", "1s", *words], stdout=subprocess.PIPE, text=True)
        cores.put(core)
        if not done.stdout:
            sys.exit(f"ltowatch could not run llvm-{release}")
        return {(change["case"], change["metric"]): change
                for change in json.loads(done.stdout)["changes"]}

    with ThreadPoolExecutor(cores.qsize()) as pool:
        return dict(zip(releases, pool.map(run, releases)))


def value(findings: Findings, release: str, case: str, metric: str) -> float | None:
    number = findings.get(release, {}).get((case, metric), {}).get("new_value")
    return None if number is None else float(number)


def cell(findings: Findings, release: str, case: str, metric: str) -> str:
    change = findings[release].get((case, metric), {"verdict": "-"})
    number = value(findings, release, case, metric)
    if change["verdict"] != "measured" or number is None:
        return str(change["verdict"])
    if metric == "cpu":
        return f"{number:.2f} s, {(value(findings, release, case, 'memory') or 0) / 1e6:.0f} MB"
    return "holds" if change["unit"] == "rule" else f"{number:,.0f}"


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    for row in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


def print_figures(findings: Findings) -> None:
    keys = list(dict.fromkeys(key for changes in findings.values() for key in changes))
    releases = [f"LLVM {release}" for release in findings]
    print_table(["Case", *releases],
                [[f"`{case}`", *(cell(findings, release, case, metric) for release in findings)]
                 for case, metric in keys if metric == "cpu"])
    print_table(["Case", "Counter or rule", *releases],
                [[f"`{case}`", f"`{metric}`",
                  *(cell(findings, release, case, metric) for release in findings)]
                 for case, metric in keys if metric not in ("cpu", "memory", "instructions")])


def judge(findings: Findings) -> list[list[str]]:
    faults = [f"{case} on {release}: {change.get('note', change['verdict'])}"
              for release, changes in findings.items() for (case, _), change in changes.items()
              if change["verdict"] not in ("measured", "not checked")]
    rows = [["Every case runs, and every rule and proof holds", "; ".join(faults) or "yes",
             "FAIL" if faults else "pass"]]
    for metric, new, old, least in EFFECTS:
        target = f"{metric}: `{new[1]}` on {new[0]} over `{old[1]}` on {old[0]}, at least {least}"
        above, below = value(findings, *new, metric), value(findings, *old, metric)
        if above is None or below is None:
            rows.append([target, "-", "not run"])
        else:
            ratio = above / below
            rows.append([target, f"{ratio:.1f}", "pass" if ratio >= least else "FAIL"])
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ltowatch", default="build/bin/ltowatch")
    parser.add_argument("--cache", required=True, help="where inputs are prepared and kept")
    parser.add_argument("--releases", default="13,14,15,16,19,22")
    parser.add_argument("words", nargs="*")
    options = parser.parse_args()
    words = ["--cache", options.cache, "--set", "full", *options.words]
    subprocess.run([options.ltowatch, "list", "--prepare", *words], stdout=subprocess.DEVNULL,
                   check=True)
    findings = run_releases(options.ltowatch, options.releases.split(","), words)
    print_figures(findings)
    verdicts = judge(findings)
    print_table(["Target", "Found", "Result"], verdicts)
    return any(row[-1] == "FAIL" for row in verdicts)


if __name__ == "__main__":
    sys.exit(main())
