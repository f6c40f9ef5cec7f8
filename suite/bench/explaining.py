#!/usr/bin/env python3
"""Checks how fast `ltowatch explain --report` reads a large trace, and in how much memory.

Prints Markdown, and exits with 1 if a target is missed. Run it with a release build.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, Iterator

TARGET_MB_PER_SECOND, TARGET_PEAK_MB = 150, 100
OPTIMISER = ["SROAPass", "EarlyCSEPass", "InstCombinePass", "SimplifyCFGPass", "GVNPass", "DSEPass"]
CODEGEN = ["AArch64 Instruction Selection", "Greedy Register Allocator", "Branch relaxation pass",
           "Machine Instruction Scheduler", "AArch64 Assembly Printer"]
HOT_PASS, HOT_FUNCTION = "LICMPass", "needle"


def span(thread: int, start: int, end: int, name: str, detail: str) -> str:
    return (f'{{"pid":4100,"tid":{4100 + thread},"ph":"X","ts":{start},"dur":{end - start},'
            f'"name":"{name}","args":{{"detail":"{detail}"}}}},')


def symbol(number: int) -> str:
    return f"_ZN7library6detail9Container{len(str(number)) + 6}insert{number}ERKNS_5ValueEm"


def nested(lengths: random.Random) -> Iterator[str]:
    """As a ThinLTO link on 16 threads writes it."""
    clocks = [0] * 16
    for number in range(sys.maxsize):
        thread, function = number // 500 % 16, symbol(number)
        for wrapper, names in ("PassManager<Function>", OPTIMISER), ("OptFunction", CODEGEN):
            first = now = clocks[thread]
            for name in names:
                start, now = now + 1, now + lengths.randint(10, 200)
                yield span(thread + 1, start, now,
                           *(("RunPass", name) if names is CODEGEN else (name, function)))
            clocks[thread] = now + 1
            yield span(thread + 1, first, now + 1, wrapper, function)


def flat(lengths: random.Random) -> Iterator[str]:
    """The worst for memory: no span has a parent, and no function comes twice."""
    for number in range(sys.maxsize):
        start = 200 * number
        yield span(1, start, start + lengths.randint(10, 199), OPTIMISER[number % 6], f"f{number}")


def write_trace(path: Path, spans: Iterator[str], size: int) -> None:
    with path.open("w") as file:
        written = file.write('{"traceEvents":[' + span(0, 0, 10**10, HOT_PASS, HOT_FUNCTION))
        while written < size:
            written += file.write(next(spans))
        file.write('{"ph":"M","name":"process_name"}]}')


def read_trace(program: str, path: Path) -> tuple[float, float, bool]:
    """Wall seconds, peak MB, and whether the answer was right."""
    start = time.monotonic()
    process = subprocess.Popen([program, "explain", "--json", "--report", path, "--home",
                                path.parent], stdout=subprocess.PIPE)
    assert process.stdout
    top = json.load(process.stdout)["passes"][0]
    usage = os.wait4(process.pid, 0)[2]
    return (time.monotonic() - start, usage.ru_maxrss * 1024 / 1e6,
            (top["name"], top["function"]) == (HOT_PASS, HOT_FUNCTION))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ltowatch", help="the program")
    parser.add_argument("--megabytes", type=int, default=500)
    options = parser.parse_args()
    shapes: dict[str, Callable[[random.Random], Iterator[str]]] = {
        "a ThinLTO link on 16 threads": nested, "one thread, every function different": flat}
    print(f"| {options.megabytes} MB trace | speed (target {TARGET_MB_PER_SECOND} MB/s) "
          f"| peak memory (target {TARGET_PEAK_MB} MB) | |\n|---|--:|--:|---|")
    all_passed = True
    for title, shape in shapes.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "trace.json"
            write_trace(path, shape(random.Random(1)), options.megabytes * 10**6)
            tries = sorted(read_trace(options.ltowatch, path) for _ in range(3))
        seconds, peak, is_right = tries[1]
        speed = options.megabytes / seconds
        passed = is_right and speed >= TARGET_MB_PER_SECOND and peak < TARGET_PEAK_MB
        all_passed &= passed
        print(f"| {title} | {speed:.0f} MB/s | {peak:.0f} MB | {'pass' if passed else 'FAIL'} |")
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main())
