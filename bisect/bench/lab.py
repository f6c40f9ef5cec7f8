#!/usr/bin/env python3
"""Makes the lab: histories of 150 commits on real LLVM 15 source, each with a planted slowdown.

The tag `old` is the pristine source. Each kind of plant gets a branch, KIND-SEED. The branches
hold the same ordinary edits, so one build of those serves all through ccache.
"""

import argparse
import random
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

from debian_source import fetch_tarball
from lab_plants import CASE, PLANTS, planted
from lab_source import import_tarball, importing
from repository import Repository

OLD = "old"
COMMITS = 150
SOURCE_EDITS = 39
BROKEN_FOR = 8  # commits

SOURCE_FOLDERS = ["lld/ELF", *(f"llvm/lib/{name}" for name in (
    "Analysis", "CodeGen", "CodeGen/GlobalISel", "CodeGen/SelectionDAG", "IR", "MC",
    "Target/AArch64", "Transforms/IPO", "Transforms/Scalar", "Transforms/Utils"))]
UNREAD_FOLDERS = ["clang/lib/Sema", "flang/lib/Lower", "libcxx/src", "lldb/source/Target",
                  "llvm/lib/Target/X86", "llvm/tools/llvm-objdump", "llvm/unittests/IR",
                  "mlir/lib/IR"]
# Drawn at random, one from each band of reach. They reach 2, 5, 11, 21, 38 and 48 files.
HEADERS = ["llvm/include/llvm/Analysis/LoopUnrollAnalyzer.h",
           "llvm/lib/Target/AArch64/MCTargetDesc/AArch64InstPrinter.h",
           "llvm/include/llvm/CodeGen/GlobalISel/MIPatternMatch.h",
           "lld/ELF/Symbols.h",
           "llvm/include/llvm/CodeGen/MachineModuleInfo.h",
           "llvm/include/llvm/CodeGen/GlobalISel/LegalizerInfo.h"]

MEMBER_FUNCTION = re.compile(r"^\w[^;(){}\n]*::\w+\([^;{}#]*\) (const )?\{\n", re.MULTILINE)
INLINE_FUNCTION = re.compile(r"^  (?!if|for|while|switch|constexpr|static constexpr)\w[^;(){}\n]*"
                             r"\([^;{}#]*\) (const )?\{\n", re.MULTILINE)


@dataclass(frozen=True)
class Edit:
    path: str
    change: Callable[[str], str]


@dataclass(frozen=True)
class History:
    kind: str
    old: str
    new: str
    culprit: str
    path: str  # that the culprit changes


def function_bodies(path: str, text: str) -> list[int]:
    """Where the bodies start of the functions that no #if can leave out."""
    is_header = path.endswith(".h")
    bodies = []
    for match in (INLINE_FUNCTION if is_header else MEMBER_FUNCTION).finditer(text):
        before = text[:match.start()]
        if before.count("\n#if") - before.count("\n#endif") == int(is_header):
            bodies.append(match.end())
    return bodies


def add_counter(path: str, number: int, text: str, misspelling: str = "") -> str:
    """A change to compiled code that costs a nanosecond or so a call."""
    body = random.Random(number).choice(function_bodies(path, text))
    name = f"NumCalls{number}"
    return (f"{text[:body]}  static volatile unsigned {name};\n"
            f"  {name} = {name}{misspelling} + {number % 1000 + 1};\n{text[body:]}")


def counter_edit(path: str, number: int) -> Edit:
    return Edit(path, partial(add_counter, path, number))


class Lab(Repository):
    def __init__(self, path: Path, downloads: Path) -> None:
        super().__init__(path)
        if not self.git("tag", "--list", OLD):
            import_tarball(fetch_tarball(15, downloads.resolve()), self.path, f"refs/tags/{OLD}")
        self._ordinary, self._broken_at = self._draw_ordinary(random.Random(0))

    def plant(self, kind: str, seed: int) -> History:
        """Makes the branch KIND-SEED. The same arguments give the same commits."""
        draw = random.Random(f"{kind} {seed}")
        plant = draw.choice(PLANTS[kind])
        culprit = Edit(plant.path, partial(planted, plant=plant))
        # With a second edit to the same file, the file's name does not settle the matter, and
        # taking the culprit back gives a version that no cache has seen.
        decoy = counter_edit(plant.path, draw.randrange(1000, 1_000_000))
        edits = list(self._ordinary)
        places = [i for i in range(len(edits)) if not 0 < i - self._broken_at <= BROKEN_FOR + 1]
        for place, edit in sorted(zip(draw.sample(places, 2), (culprit, decoy)),
                                  key=lambda pair: -pair[0]):
            edits.insert(place, edit)
        branch = f"{kind}-{seed}"
        self._write_branch(branch, edits)
        commits = self.git("rev-list", "--reverse", f"{OLD}..{branch}").split()
        return History(kind, self.git("rev-parse", OLD), commits[-1],
                       commits[edits.index(culprit)], plant.path)

    def _pristine(self, path: str) -> str:
        return self.git("show", f"{OLD}:{path}") + "\n"

    def _draw_sources(self, draw: random.Random, folders: list[str]) -> Iterator[str]:
        """The files that have functions to edit, in random order."""
        listed = self.git("ls-tree", "--name-only", OLD, *(f"{name}/" for name in folders)).split()
        draw.shuffle(listed)
        return (path for path in listed
                if path.endswith(".cpp") and function_bodies(path, self._pristine(path)))

    def _draw_ordinary(self, draw: random.Random) -> tuple[list[Edit], int]:
        """All commits but two, and the index of the one that does not compile."""
        read = self._draw_sources(draw, SOURCE_FOLDERS)
        unread = self._draw_sources(draw, UNREAD_FOLDERS)
        paths: list[str] = []
        while len(paths) < SOURCE_EDITS:  # patches come in series, of one to three to a file
            paths += [next(read)] * draw.randint(1, 3)
        paths = paths[:SOURCE_EDITS] + HEADERS
        paths += [next(unread) for _ in range(COMMITS - 4 - len(paths))]
        draw.shuffle(paths)
        edits = [counter_edit(path, number) for number, path in enumerate(paths)]
        path, broken_at = next(read), draw.randrange(len(edits) - BROKEN_FOR)
        edits.insert(broken_at, Edit(path, partial(add_counter, path, 999, misspelling="Typo")))
        mend = Edit(path, lambda text: text.replace("999Typo", "999"))
        edits.insert(broken_at + BROKEN_FOR, mend)
        return edits, broken_at

    def _write_branch(self, branch: str, edits: list[Edit]) -> None:
        texts = {edit.path: self._pristine(edit.path) for edit in edits}
        with importing(self.path) as importer:
            for number, edit in enumerate(edits, 1):
                texts[edit.path] = edit.change(texts[edit.path])
                importer.commit(f"refs/heads/{branch}", number, f"Update {Path(edit.path).name}",
                                f"refs/tags/{OLD}" if number == 1 else "")
                importer.file(edit.path, texts[edit.path].encode())


def open_lab(path: Path) -> Lab:
    """The source package is kept in `apt`, beside the lab."""
    return Lab(path, path.resolve().parent / "apt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="the repository to make or add to")
    parser.add_argument("--seed", type=int, default=1, help="draws each plant's form and place")
    arguments = parser.parse_args()
    lab = open_lab(arguments.path)
    print(f"Each branch slows the case {CASE}. Culprits:")
    for kind in PLANTS:
        history = lab.plant(kind, arguments.seed)
        print(f"  {OLD}..{kind}-{arguments.seed}: {history.culprit[:10]} in {history.path}")
    if not lab.git("branch", "--list", "main"):
        lab.git("switch", "-q", "-c", "main", OLD)


if __name__ == "__main__":
    main()
