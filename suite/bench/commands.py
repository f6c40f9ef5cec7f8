#!/usr/bin/env python3
"""Times every command, as text and as JSON, on a small input and on one ten times the usual.

Prints Markdown, and exits with 1 where a target is missed. Needs hyperfine.
"""

import argparse
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Callable

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "bisect/bench"), str(ROOT / "results/bench")]

from miniature import Miniature  # noqa: E402
from planning import make_history  # noqa: E402
from synthetic_history import History, Step  # noqa: E402

QUICK_SECONDS = 0.020
MOST_MEGABYTES = 100
LINK = ["--metric", "cpu", "--", "{bin}/ld.lld"]


@dataclass(frozen=True)
class Scale:
    nights: int  # of 10 cases
    workloads: int
    opcodes: int  # the links grow faster than this, and would hide our own time at ten times 2,000
    planned_commits: int
    commits: int
    tar_files: int
    trace_events: int


SMALL = Scale(30, 0, 400, 150, 15, 200, 10_000)
LARGE = Scale(3650, 200, 4000, 1500, 1500, 20_000, 1_000_000)


@dataclass(frozen=True)
class Trial:
    name: str
    what: str
    arguments: list[str]
    prepare: Callable[[], object] = lambda: None


class Accepting(BaseHTTPRequestHandler):
    """Takes Influx lines."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *arguments: object) -> None:
        pass


class Bench:
    def __init__(self, program: Path, folder: Path, scale: Scale, influx: str) -> None:
        self.program, self.folder, self.scale, self.influx = program, folder, scale, influx
        self.home = folder / "home"
        self.env = {**os.environ, "LTOWATCH_HOME": str(self.home), "XDG_CONFIG_HOME": str(folder),
                    "CCACHE_DIR": str(folder / "ccache")}

    def run(self, *arguments: str) -> tuple[float, float]:
        """Seconds, and the peak megabytes of ltowatch itself, without its children."""
        start, peak = time.monotonic(), 0.0
        with tempfile.TemporaryFile("w+") as errors, subprocess.Popen(
                [self.program, *arguments], env=self.env, cwd=self.folder,
                stdout=subprocess.DEVNULL, stderr=errors) as process:
            waiter = threading.Thread(target=process.wait)
            waiter.start()
            while waiter.is_alive():
                peak = max(peak, peak_megabytes(process.pid))
                waiter.join(0.002 if time.monotonic() - start < 0.2 else 0.02)
            errors.seek(0)
            if process.returncode not in (0, 1, 3):
                raise SystemExit(f"{shlex.join(arguments)}:\n{errors.read()}")
        return time.monotonic() - start, peak

    def empty_home(self) -> None:
        for name in ("home", "ccache"):
            shutil.rmtree(self.folder / name, ignore_errors=True)

    def store_trials(self) -> list[Trial]:
        nights = self.scale.nights
        steps = [Step(f"workload-{night % 5}/thin", night, 1.08,
                      night + 20 if night + 20 < nights else None) for night in range(3, nights, 7)]
        with open(self.folder / "history.json", "w") as stream:
            History(nights, 10, steps).write(stream)

        def reload() -> None:
            self.empty_home()
            self.run("load", "history.json")

        what = f"{nights:,} nights"
        return [Trial("load", what, ["load", "history.json"], self.empty_home),
                Trial("report", what, ["report"]),
                Trial("report --html", what, ["report", "--html", "site"]),
                Trial("accept", what, ["accept"]),
                Trial("export", what, ["export", "out.json"]),
                Trial("upload", what, ["upload", "--influx", self.influx], reload)]

    def corpus_trials(self) -> list[Trial]:
        for number in range(self.scale.workloads):
            shutil.copytree(ROOT / "corpora/workloads/cfi-library",
                            self.folder / f"corpus/copy-{number}")
        (self.folder / "corpus").mkdir(exist_ok=True)
        size = ["-w", "inst-printer/thin", "--size", str(self.scale.opcodes)]
        what, quarter = f"{self.scale.opcodes:,} opcodes", str(self.scale.opcodes // 4)
        return [Trial("list", f"{self.scale.workloads} more workloads",
                      ["list", "--workload-path", "corpus"]),
                Trial("list --prepare", what, ["list", "--prepare", *size], self.empty_home),
                Trial("run", what, ["run", "llvm-15", *size]),
                Trial("compare", what, ["compare", "llvm-15", "llvm-16", *size]),
                Trial("explain", what, ["explain", "llvm-15", *size]),
                Trial("scale", what, ["scale", "llvm-15", *size[:-1], quarter])]

    def file_trials(self) -> list[Trial]:
        bitcode = subprocess.check_output(
            ["clang-13", "--target=aarch64-linux-gnu", "-flto=thin", "-c", "-xc", "-", "-o", "-"],
            input=b"int triple(int x) { return 3 * x; }")
        files = {f"{number}.o": bitcode for number in range(self.scale.tar_files)}
        files["response.txt"] = "\n".join(["-shared", *files]).encode()
        with tarfile.open(self.folder / "link.tar", "w") as tar:
            for name, data in files.items():
                entry = tarfile.TarInfo(f"link/{name}")
                entry.size = len(data)
                tar.addfile(entry, io.BytesIO(data))
        events = (json.dumps({"pid": 1, "tid": 1, "ph": "X", "ts": 10 * i, "dur": 9,
                              "name": f"Number{i % 50}Pass", "args": {"detail": f"f{i // 50}"}})
                  for i in range(self.scale.trace_events))
        (self.folder / "trace.json").write_text('{"traceEvents":[' + ",".join(events) + "]}")
        return [Trial("import", f"{self.scale.tar_files:,} files",
                      ["import", "link.tar", "--name", "mine"], self.empty_home),
                Trial("explain --report", f"{self.scale.trace_events:,} events",
                      ["explain", "--report", "trace.json"])]

    def history_trials(self) -> list[Trial]:
        make_history(self.folder / "planned", 10_000, self.scale.planned_commits)
        history = Miniature(self.folder / "miniature")
        old = history.head
        for part in range(15):
            history.slow_down(100) if part == 9 else history.ordinary()
            history.irrelevant(self.scale.commits // 15 - 1)
        new, repo = history.head, ["--repo", "miniature"]
        night = ["nightly", "--branch", "watched", *repo, *LINK]

        def first_night() -> None:
            self.empty_home()
            history.git("branch", "-f", "watched", old)
            self.run(*night)
            history.git("branch", "-f", "watched", new)

        what = f"{self.scale.commits:,} commits"
        return [Trial("bisect --dry-run", f"{self.scale.planned_commits:,} commits",
                      ["bisect", "old", "main", "--dry-run", "--repo", "planned"]),
                Trial("build", what, ["build", new, *repo], self.empty_home),
                Trial("bisect", what, ["bisect", old, new, *repo, *LINK], self.empty_home),
                Trial("nightly", what, night, first_night),
                Trial("gc", "after that night", ["gc"]),
                Trial("doctor", "", ["doctor"])]

    def measure(self) -> dict[str, tuple[str, float]]:
        """For each command, its cells of the table and its peak megabytes."""
        rows = {}
        for make in (self.store_trials, self.corpus_trials, self.file_trials, self.history_trials):
            for trial in make():
                figures = []
                for form in (list[str](), ["--json"]):
                    trial.prepare()
                    figures.append(self.run(trial.arguments[0], *form, *trial.arguments[1:]))
                times = " | ".join(f"{seconds:.2f} s" for seconds, _ in figures)
                rows[trial.name] = f"{trial.what} | {times}", max(peak for _, peak in figures)
        return rows


def peak_megabytes(pid: int) -> float:
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    except (OSError, IndexError):  # it has just ended
        return 0


def median_seconds(program: Path, argument: str, folder: Path) -> float:
    subprocess.run(["hyperfine", "--shell=none", "--runs=50", "--export-json", folder / "t.json",
                    shlex.join([str(program), argument])], capture_output=True, check=True)
    return float(json.loads((folder / "t.json").read_text())["results"][0]["median"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ltowatch", type=Path, help="the program, built for release")
    program = parser.parse_args().ltowatch.resolve()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Accepting)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    influx = f"http://127.0.0.1:{server.server_port}/write?db=bench"
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        quick = {word: median_seconds(program, word, Path(first)) for word in ("--help", "list")}
        small = Bench(program, Path(first), SMALL, influx).measure()
        large = Bench(program, Path(second), LARGE, influx).measure()
    print("| Command | Small input | Text | JSON | Large input | Text | JSON | Peak |\n"
          "|---|---|--:|--:|---|--:|--:|--:|")
    for name, (cells, peak) in large.items():
        print(f"| `{name}` | {small[name][0]} | {cells} | {peak:.0f} MB |")
    most = max(peak for _, peak in large.values())
    met = {f"`{word}`: {seconds * 1000:.1f} ms, target under {QUICK_SECONDS * 1000:.0f}":
           seconds < QUICK_SECONDS for word, seconds in quick.items()}
    met[f"Peak memory: {most:.0f} MB, target under {MOST_MEGABYTES}"] = most < MOST_MEGABYTES
    print("", *(f"- {text}: {'pass' if is_met else 'FAIL'}" for text, is_met in met.items()),
          sep="\n")
    return int(not all(met.values()))


if __name__ == "__main__":
    sys.exit(main())
