"""Turns a source tarball, and edits to it, into commits."""

import subprocess
import tarfile
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Iterator

from repository import FIRST_DATE, SECONDS_APART, git_environment


class Importer:
    """Writes commits through `git fast-import`, which needs no work tree and no index."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def commit(self, ref: str, number: int, subject: str, parent: str = "") -> None:
        date = FIRST_DATE + number * SECONDS_APART
        self._write(f"commit {ref}\ncommitter ltowatch <ltowatch@example.invalid> {date} +0000\n")
        self._data(subject.encode())
        self._write(f"from {parent}\n" if parent else "")

    def file(self, path: str, contents: bytes, mode: str = "100644") -> None:
        self._write(f"M {mode} inline {path}\n")
        self._data(contents)

    def _write(self, text: str) -> None:
        self._stream.write(text.encode(errors="surrogateescape"))

    def _data(self, contents: bytes) -> None:
        self._stream.write(b"data %d\n%b\n" % (len(contents), contents))


@contextmanager
def importing(repository: Path) -> Iterator[Importer]:
    """No ref moves unless the block ends well."""
    command = ["git", "-c", "pack.compression=1", "fast-import", "--quiet", "--force", "--done"]
    with subprocess.Popen(command, cwd=repository, env=git_environment(),
                          stdin=subprocess.PIPE) as process:
        assert process.stdin
        yield Importer(process.stdin)
        process.stdin.write(b"done\n")
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)


def import_tarball(tarball: Path, repository: Path, ref: str) -> None:
    with importing(repository) as importer, tarfile.open(tarball) as archive:
        importer.commit(ref, 0, f"Import {tarball.name}")
        for member in archive:
            path = member.name.partition("/")[2]
            if member.issym():
                importer.file(path, member.linkname.encode(), "120000")
            elif not member.isdir() and (contents := archive.extractfile(member)):
                importer.file(path, contents.read(), "100755" if member.mode & 0o100 else "100644")
