"""What the measuring benchmark works with: ltowatch in a private home, linkers, and load."""

import contextlib
import json
import os
import shlex
import shutil
import subprocess
import threading
from pathlib import Path
from typing import Any, Iterator

HERE = Path(__file__).resolve().parent
RELEASE = Path("/usr/lib/llvm-15")
CASE = "inst-printer-pgo/thin"

Json = dict[str, Any]


def run(*command: object, cwd: Path | None = None) -> str:
    return subprocess.check_output([str(word) for word in command], cwd=cwd, text=True)


class Lab:
    def __init__(self, program: Path, folder: Path, outputs: Path) -> None:
        self.program = program.resolve()
        self.folder = folder
        self.outputs = outputs
        for name in "chase", "slow_down":
            run("cc", "-O2", HERE / f"{name}.c", "-o", folder / name)

    def ltowatch(self, command: str, *arguments: object, home: str = "home") -> Json:
        options = ["--json", "--home", self.folder / home, "--cache", self.folder / "cache",
                   "--config", os.devnull]
        words = [str(word) for word in (self.program, command, *options, *arguments)]
        result = subprocess.run(words, capture_output=True, text=True)
        if result.returncode not in (0, 1, 3):
            raise SystemExit(f"{shlex.join(words)} failed:\n{result.stderr}")
        document: Json = json.loads(result.stdout)
        return document

    def compare(self, old: Path, new: Path, size: int, *options: object) -> Json:
        """The comparison, with its changes by metric."""
        document = self.ltowatch("compare", old, new, "-w", CASE, "--size", size, *options)
        by_metric = {change["metric"]: change for change in document["changes"]}
        return {**document["comparisons"][0], **by_metric}

    def link(self, size: int, output: Path) -> tuple[list[str], Path]:
        """The very command that ltowatch times, and its folder."""
        case = self.ltowatch("list", "--prepare", "-w", CASE, "--size", size)["cases"][0]
        words = [word.replace("{bin}", str(RELEASE / "bin")).replace("{out}", str(output))
                 for word in case["command"]]
        return [*words, "--threads=1", "--thinlto-jobs=1"], Path(case["directory"])

    def linker_path(self, name: str) -> Path:
        linker = self.folder / name / "bin" / "ld.lld"
        linker.parent.mkdir(parents=True, exist_ok=True)
        return linker

    def scripted(self, name: str, line: str) -> Path:
        linker = self.linker_path(name)
        linker.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec echo LLD 15.0.0\nexec {line}\n')
        linker.chmod(0o755)
        return linker.parents[1]

    def slowed(self, factor: float) -> Path:
        slow_down = shlex.quote(str(self.folder / "slow_down"))
        return self.scripted(f"slowed-{factor:.2f}",
                             f'{slow_down} {factor:.2f} {RELEASE}/bin/ld.lld "$@"')

    def chasing(self, kilobytes: int, steps: int) -> Path:
        chase = shlex.quote(str(self.folder / "chase"))
        return self.scripted(f"chase-{kilobytes}", f"{chase} {kilobytes} {steps}")

    def copied(self, name: str) -> Path:
        """The release's lld with a libLLVM of its own, where nearly all of the code is."""
        linker = self.linker_path(name)
        if not linker.exists():
            shutil.copy(RELEASE / "bin" / "ld.lld", linker)
            (self.folder / name / "lib").mkdir()
            shutil.copy(RELEASE / "lib" / "libLLVM-15.so.1", self.folder / name / "lib")
        return linker.parents[1]

    def shuffled(self, seed: int) -> Path:
        linker, main = self.linker_path(f"layout-{seed}"), self.folder / "lld_main.o"
        config = RELEASE / "bin" / "llvm-config"
        if not main.exists():
            run("c++", "-w", *run(config, "--cxxflags").split(), "-c", HERE / "lld_main.cpp",
                "-o", main)
        if not linker.exists():
            libraries = sorted(RELEASE.glob("lib/libLLVM*.a"))
            run("c++", f"-B{RELEASE}/bin", "-fuse-ld=lld", f"-Wl,--shuffle-sections=.text*={seed}",
                "-Wl,--gc-sections,-s", main, f"-L{RELEASE}/lib", "-llldELF", "-llldCommon",
                *libraries, *run(config, "--link-static", "--system-libs").split(), "-o", linker)
        return linker.parents[1]

    @contextlib.contextmanager
    def loaded(self, size: int) -> Iterator[None]:
        """Keeps every core busy with links of its own."""
        stop = threading.Event()
        command, directory = self.link(size, self.outputs / "load")

        def keep_linking() -> None:
            while not stop.is_set():
                run(*command, cwd=directory)

        threads = [threading.Thread(target=keep_linking) for _ in os.sched_getaffinity(0)]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            for thread in threads:
                thread.join()


def evict(toolchain: Path) -> None:
    """Drops a toolchain's files from the page cache."""
    for path in toolchain.glob("*/*"):
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
