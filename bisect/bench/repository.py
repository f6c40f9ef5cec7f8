"""A git repository whose commits depend on nothing but what is put in them."""

import os
import subprocess
from pathlib import Path
from typing import Mapping, Optional

FIRST_DATE = 1_700_000_000
SECONDS_APART = 600


def git_environment() -> dict[str, str]:
    """Ours, less the user's git settings."""
    kept = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    return {**kept, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class Repository:
    def __init__(self, path: Path) -> None:
        """Opens the repository at `path`, or makes an empty one on the branch `main`."""
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self._date = FIRST_DATE
        if not (self.path / ".git").exists():
            self.git("init", "-q", "-b", "main")

    def git(self, *arguments: str) -> str:
        env = git_environment()
        for role in ("AUTHOR", "COMMITTER"):
            env.update({f"GIT_{role}_NAME": "ltowatch", f"GIT_{role}_DATE": f"{self._date} +0000",
                        f"GIT_{role}_EMAIL": "ltowatch@example.invalid"})
        return subprocess.run(["git", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
                               *arguments], cwd=self.path, env=env, check=True, text=True,
                              stdout=subprocess.PIPE).stdout.strip()

    @property
    def head(self) -> str:
        return self.git("rev-parse", "HEAD")

    def read(self, path: str) -> str:
        return (self.path / path).read_text()

    def commit(self, subject: str, files: Mapping[str, Optional[str]]) -> str:
        """Writes the files, deleting those given as None, and returns the new commit's hash."""
        for name, text in files.items():
            path = self.path / name
            if text is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
        if files:
            self.git("update-index", "--add", "--remove", "--", *files)
        return self._record("commit", "-q", "--allow-empty", "-m", subject)

    def revert(self, commit: str, subject: str = "Back a change out") -> str:
        """Reverting a revert lands the change again. The message does not name the commit."""
        self.git("revert", "--no-commit", commit)
        return self.commit(subject, {})

    def switch(self, branch: str, start: Optional[str] = None) -> None:
        """Moves to a branch; with `start`, to a new one that begins there."""
        self.git("switch", "-q", *(["-c", branch, start] if start else [branch]))

    def merge(self, branch: str) -> str:
        return self._record("merge", "-q", "--no-ff", "-m", f"Merge {branch}", branch)

    def tag(self, name: str) -> str:
        self.git("tag", "-a", "-m", name, name)
        return name

    def _record(self, *command: str) -> str:
        self._date += SECONDS_APART
        self.git(*command)
        return self.head
