#!/usr/bin/env python3
"""Unpacks the source of an LLVM release from Debian's source package, without Debian's patches."""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path


def source_lists() -> dict[str, str]:
    """The machine's own APT sources, as `deb-src` entries."""
    apt = Path("/etc/apt")
    lists = {}
    for path in [apt / "sources.list", *sorted(apt.glob("sources.list.d/*"))]:
        if path.is_file() and path.suffix in (".list", ".sources"):
            lists[path.name] = re.sub(r"^(Types:[ \t]*)?deb(?=\s)( deb-src)?", r"\1deb-src",
                                      path.read_text(), flags=re.MULTILINE)
    return lists


def fetch_tarball(release: int, folder: Path) -> Path:
    """Leaves the machine's APT settings and lists alone, and needs no root."""
    package = f"llvm-toolchain-{release}"
    pattern = f"{package}_*.orig.tar.xz"
    if not list(folder.glob(f"{package}_*.dsc")) or not list(folder.glob(pattern)):
        for name in ("parts", "lists/partial"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        for name, text in source_lists().items():
            (folder / "parts" / name).write_text(text)
        apt = ["apt-get", "-qq", "-o", f"Dir::Etc::sourceparts={folder}/parts",
               "-o", "Dir::Etc::sourcelist=/dev/null", "-o", f"Dir::State::lists={folder}/lists",
               "-o", "Dir::Cache::pkgcache=", "-o", "Dir::Cache::srcpkgcache="]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "source", "--download-only", package], cwd=folder, check=True)
    return max(folder.glob(pattern))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=int, help="such as 14")
    parser.add_argument("folder", type=Path, help="the folder to make")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    if folder.exists():
        parser.error(f"{arguments.folder} already exists")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        tarball = fetch_tarball(arguments.release, Path(scratch))
        tree = Path(scratch, "tree")
        tree.mkdir()
        subprocess.run(["tar", "-xf", tarball, "-C", tree, "--strip-components=1"], check=True)
        tree.rename(folder)


if __name__ == "__main__":
    main()
