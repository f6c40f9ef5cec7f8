"""What people do today: `git bisect run` with hyperfine, in one ccache-backed Ninja folder.

The threshold is midway between the two ends' means, and a failed build is a skip. It is given
ltowatch's recipe, one linker thread, and CPU time, which is steadier than hyperfine's wall time.
Run as a program, this file is the script for `git bisect run`.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from repository import git_environment

GOOD, BAD, SKIP, ABORT = 0, 1, 125, 128


@dataclass(frozen=True)
class Link:
    directory: str
    command: list[str]  # with {bin} and {out}
    runs: int


@dataclass(frozen=True)
class Answer:
    named: list[str]
    builds: int
    runs: int


class Rival:
    """Its folder is laid out like one of ltowatch's trees, so that both get ccache's hits."""

    def __init__(self, folder: Path, ccache: Path) -> None:
        self.folder = folder
        kept = {key: value for key, value in git_environment().items()
                if not re.fullmatch(r"LC_.*|LANGUAGE|(C|CXX|CPP|LD)FLAGS", key)}
        self._env = {**kept, "CCACHE_DIR": str(ccache), "CCACHE_BASEDIR": str(folder),
                     "CCACHE_NOHASHDIR": "1", "LANG": "C.UTF-8",
                     "CCACHE_SLOPPINESS": "include_file_mtime,include_file_ctime"}

    def set_up(self, repository: Path, commit: str, cmake: list[str]) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self._run("git", "clone", "-q", "--shared", "--no-checkout", str(repository), "source")
        self._git("checkout", "-q", "--detach", commit)
        self._run(*cmake)

    def build_end(self, commit: str, name: str) -> None:
        self._git("checkout", "-q", "--detach", commit)
        self._run("ninja", "-C", "build", "lld")
        (self.folder / name).mkdir(exist_ok=True)
        shutil.copy(self.folder / "build/bin/ld.lld", self.folder / name)

    def bisect(self, old: str, new: str, link: Link) -> Answer:
        """The ends must have been built under the names "old" and "new"."""
        threshold = (self.mean_seconds(link, "old") + self.mean_seconds(link, "new")) / 2
        self._git("bisect", "start", new, old)
        script = [sys.executable, str(Path(__file__).resolve()), str(self.folder),
                  self._env["CCACHE_DIR"], json.dumps(asdict(link)), str(threshold)]
        output = self._run("git", "-C", "source", "bisect", "run", *script, check=False)
        steps = re.findall(r"^git bisect (good|bad|skip) ", self._git("bisect", "log"), re.M)
        self._git("bisect", "reset")
        named = re.findall(r"^([0-9a-f]{40})(?: is the first bad commit)?$", output, re.M)
        return Answer(named, len(steps), (2 + len(steps) - steps.count("skip")) * link.runs)

    def probe(self, link: Link, threshold: float) -> int:
        try:
            self._run("ninja", "-C", "build", "lld")
        except subprocess.CalledProcessError:
            return SKIP
        try:
            return BAD if self.mean_seconds(link, "build/bin") > threshold else GOOD
        except subprocess.CalledProcessError:
            return ABORT

    def mean_seconds(self, link: Link, programs: str) -> float:
        command = [word.format(bin=self.folder / programs, out=self.folder / "out")
                   for word in link.command]
        report = self.folder / "hyperfine.json"
        subprocess.run(["hyperfine", "--shell=none", f"--runs={link.runs}", "--export-json", report,
                        shlex.join([*command, "--threads=1"])],
                       cwd=link.directory, check=True, capture_output=True)
        times = json.loads(report.read_text())["results"][0]
        return float(times["user"] + times["system"])

    def _git(self, *arguments: str) -> str:
        return self._run("git", "-C", "source", *arguments)

    def _run(self, *command: str, check: bool = True) -> str:
        return subprocess.run(command, cwd=self.folder, env=self._env, check=check, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


if __name__ == "__main__":
    rival = Rival(Path(sys.argv[1]), Path(sys.argv[2]))
    sys.exit(rival.probe(Link(**json.loads(sys.argv[3])), float(sys.argv[4])))
