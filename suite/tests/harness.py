"""The fixture of the end-to-end tests: runs the real binary in a private home."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest


class Ltowatch:
    def __init__(self, folder):
        self.program = os.environ["LTOWATCH"]
        self.folder = Path(folder)
        self.home = self.folder / "home"
        self.env = {
            **os.environ,
            "PATH": f"{Path(__file__).parent}/without_perf:{os.environ['PATH']}",
            "LTOWATCH_HOME": str(self.home),
            "XDG_CONFIG_HOME": str(self.folder / "config"),
            "CCACHE_DIR": str(self.folder / "ccache"),
            # GCC starts faster than clang, the default, and start-up dominates a fake build.
            "CC": "gcc",
            "CXX": "g++",
            "G_DEBUG": "fatal-warnings",
            "G_SLICE": "always-malloc",
            "ASAN_OPTIONS": "exitcode=99",
            "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
        }

    def enable_perf(self):
        """Sampling is off by default, since starting perf takes longer than a fake link."""
        self.env["PATH"] = os.environ["PATH"]

    def start(self, *arguments, **options):
        options = {"cwd": self.folder, "env": self.env, "text": True,
                   "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen([self.program, *map(str, arguments)], **options)

    def run(self, *arguments, status=0, **options):
        """Runs a command and checks its exit status, which may be a tuple of those allowed."""
        with self.start(*arguments, **options) as process:
            stdout, stderr = process.communicate()
        allowed = status if isinstance(status, tuple) else (status,)
        assert process.returncode in allowed, f"{arguments}\n{stdout}\n{stderr}"
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def json(self, command, *arguments, **options):
        document = json.loads(self.run(command, "--json", *arguments, **options).stdout)
        assert document["format"] == 1
        return document

    def error(self, *arguments, **options):
        """Runs a command that cannot do its job, and returns what it said."""
        return self.run(*arguments, status=2, **options).stderr

    def configure(self, text):
        self.home.mkdir(parents=True, exist_ok=True)
        (self.home / "config.ini").write_text(text)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


@pytest.fixture
def ltowatch(tmp_path):
    return Ltowatch(tmp_path)
