"""A miniature llvm-project for tests, which ltowatch's default recipe builds in about a second.

Its linker spends `base_ms` of CPU time, runs its passes, which cost what the commits put in them,
and hands over to a real lld. With no input file it stops after the passes, so the quickest case is
`-- {bin}/ld.lld`. Its time trace holds its own passes alone. Each method that commits
returns the hash:

    history = Miniature(folder)
    old = history.head
    history.ordinary(5)
    culprit = history.slow_down(200, "GVN")
    history.irrelevant(3)

`where` is a key of PLACES. Each edit has a line of its own, so any of them can be reverted alone
until rewrite() touches that line.
"""

from pathlib import Path

from miniature_source import PASSES, PLACES, STEPS, first_files, pass_source
from repository import Repository


class Miniature(Repository):
    def __init__(self, path: Path, base_ms: int = 40,
                 real_lld: str = "/usr/lib/llvm-14/bin/ld.lld") -> None:
        super().__init__(path)
        self._serial = 0
        self._steps_used = dict.fromkeys(PLACES, 0)
        self._edits: dict[str, tuple[str, str]] = {}
        self.commit("Start", first_files(real_lld, base_ms))

    def edit(self, where: str, statement: str, subject: str = "") -> str:
        """Adds a line of C, which may use all that llvm/Pass.h declares."""
        step = self._steps_used[where]
        assert step < STEPS, f"{where} is full"
        self._steps_used[where] += 1
        return self._replace(where, f" step {step}\n", f" step {step}\n", statement, subject)

    def rewrite(self, commit: str, statement: str, subject: str = "") -> str:
        """Replaces the line that a commit added, after which reverting that commit conflicts."""
        where, line = self._edits[commit]
        return self._replace(where, line, "", statement, subject)

    def ordinary(self, count: int = 1, where: str = "") -> list[str]:
        """Changes to compiled code that cost nothing; by default, to each pass in turn."""
        names = list(PASSES)
        return [self.edit(where or names[self._serial % len(names)], f"counter += {self._serial};")
                for _ in range(count)]

    def irrelevant(self, count: int = 1) -> list[str]:
        """Changes to files that the build does not read."""
        paths = ["llvm/docs/Notes.rst", "llvm/test/gvn.ll", "llvm/lib/Unused/X86.c", "mlir/IR.cpp"]
        commits = []
        for _ in range(count):
            self._serial += 1
            path = paths[self._serial % len(paths)]
            commits.append(self.commit(f"Update {path}", {path: f"// {self._serial}\n"}))
        return commits

    def slow_down(self, ms: int = 200, where: str = "GVN", subject: str = "") -> str:
        return self.edit(where, f"SPEND_MS({ms});", subject)

    def fix(self, commit: str, ms_left: int = 0) -> str:
        """Mends any commit made by edit(); with `ms_left`, leaves that much of a slowdown."""
        return self.rewrite(commit, f"SPEND_MS({ms_left});")

    def set_flag(self, where: str = "Inliner") -> str:
        """Costs nothing, unless a later pass has slow_down_if_flag()."""
        return self.edit(where, "flag = 1;")

    def slow_down_if_flag(self, ms: int = 200, where: str = "DSE") -> str:
        return self.edit(where, f"if (flag) SPEND_MS({ms});")

    def grow_memory(self, mb: int = 200, where: str = "GVN") -> str:
        """The peak is the larger of this and the real lld's 60 MB or so. Costs some time too."""
        return self.edit(where, f"hold_mb({mb});")

    def hang(self, where: str = "GVN") -> str:
        return self.edit(where, "for (;;) counter++;")

    def crash(self, where: str = "Inliner") -> str:
        return self.edit(where, "abort();")

    def fail_fast(self, where: str = "Inliner") -> str:
        return self.edit(where, "exit(1);")

    def break_build(self, where: str = "LICM") -> str:
        return self.edit(where, "undeclared++;")

    def add_pass(self, name: str, ms: int = 0) -> str:
        """A new file, llvm/lib/Transforms/NAME.c, and its line in CMakeLists.txt."""
        source = f"lib/Transforms/{name}.c"
        lists = self.read("llvm/CMakeLists.txt") + f"target_sources(lld PRIVATE {source})\n"
        return self.commit(f"Add {name}", {f"llvm/{source}": pass_source(name, f"SPEND_MS({ms});"),
                                           "llvm/CMakeLists.txt": lists})

    def _replace(self, where: str, old: str, kept: str, statement: str, subject: str) -> str:
        self._serial += 1
        line = f"{statement} /* {self._serial} */"
        line = f"string(APPEND TUNING [[{line}]])\n" if where == "cmake" else f"{line}\n"
        text = self.read(PLACES[where])
        assert old in text
        commit = self.commit(subject or f"Change {self._serial}",
                             {PLACES[where]: text.replace(old, kept + line)})
        self._edits[commit] = (where, line)
        return commit
