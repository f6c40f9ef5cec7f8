#!/usr/bin/env python3
"""Times `ltowatch bisect --dry-run` on a long range of a tree that is shaped like llvm-project."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lab_source import importing
from repository import Repository

MOST_SECONDS = 10

# A project's folder, its shares of the files and of the commits, and how many files one of its
# folders holds. Tests sit in folders of thousands, which are the slowest to compare.
AREAS = [("llvm/lib", 0.04, 0.25, 100), ("llvm/include/llvm", 0.02, 0.1, 100),
         ("lld", 0.005, 0.03, 50), ("llvm/test", 0.4, 0.02, 2000), ("clang/lib", 0.02, 0.25, 100),
         ("clang/test", 0.2, 0.05, 1000), ("mlir/lib", 0.1, 0.15, 30), ("libcxx", 0.215, 0.15, 20)]


def area_paths(folder: str, count: int, per_folder: int) -> list[str]:
    suffix = "h" if "include" in folder else "ll" if "test" in folder else "cpp"
    return [f"{folder}/Part{i // per_folder}/File{i}.{suffix}" for i in range(max(count, 1))]


def make_history(path: Path, files: int, commits: int) -> None:
    """Each commit edits up to three files of one area, and one to LLVM's code edits a test too."""
    draw = random.Random(0)
    areas = {folder: area_paths(folder, round(files * share), size)
             for folder, share, _, size in AREAS}
    with importing(Repository(path).path) as importer:
        importer.commit("refs/tags/old", 0, "Start")
        importer.file("llvm/CMakeLists.txt", b"set(LLVM_VERSION_MAJOR 15)\n")
        for name in (name for paths in areas.values() for name in paths):
            importer.file(name, name.encode())
        for number in range(1, commits + 1):
            importer.commit("refs/heads/main", number, f"Change {number}",
                            "refs/tags/old" if number == 1 else "")
            folder = draw.choices(list(areas), [share for _, _, share, _ in AREAS])[0]
            tests = [draw.choice(areas["llvm/test"])] if folder.startswith("llvm/") else []
            for name in draw.choices(areas[folder], k=draw.randint(1, 3)) + tests:
                importer.file(name, b"// %d\n" % number)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ltowatch", type=Path, help="the program")
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--commits", type=int, default=20_000)
    parser.add_argument("--keep", type=Path, help="keep the history here, or use the one there")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        repository = arguments.keep or Path(folder, "llvm-project")
        if not repository.exists():
            make_history(repository, arguments.files, arguments.commits)
        start = time.monotonic()
        process = subprocess.Popen([arguments.ltowatch, "bisect", "old", "main", "--dry-run",
                                    "--repo", repository, "--home", Path(folder, "home")],
                                   stdout=sys.stderr)
        _, wait_status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(wait_status)
        seconds = time.monotonic() - start
    if process.returncode != 0:
        print(f"ltowatch exited with status {process.returncode}", file=sys.stderr)
        return 2
    is_met = seconds < MOST_SECONDS
    print(f"- Planning {arguments.commits:,} commits in a tree of {arguments.files:,} files: "
          f"{seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU), target under "
          f"{MOST_SECONDS} s: {'pass' if is_met else 'FAIL'}")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
