"""What the tests of `bisect` share: a miniature history, and the command run on it."""

from miniature import Miniature

# The miniature's linker alone: its passes, and no real lld after them.
PASSES_ONLY = ("--", "{bin}/ld.lld")
# Milliseconds. A planted step doubles the time, so that no load on the machine can hide it.
BASE = STEP = 25


class History(Miniature):
    def __init__(self, ltowatch, base_ms=BASE, options=("--threshold", "20%")):
        super().__init__(ltowatch.folder / "llvm-project", base_ms=base_ms)
        self.ltowatch = ltowatch
        self.options = options
        self.start = self.head

    def arguments(self, *more, ends=None, metric="cpu", command=PASSES_ONLY, repo=None):
        return ("--repo", repo or self.path, "--metric", metric, *self.options,
                *(ends or (self.start, "main")), *more, *command)

    def bisect(self, *more, status=0, **choices):
        return self.ltowatch.json("bisect", *self.arguments(*more, **choices), status=status)

    def padding(self):
        self.ordinary()
        self.irrelevant()


def releases(ltowatch, *scripts):
    """Toolchains r1, r2, ... whose linkers run these shell lines."""
    for number, script in enumerate(scripts, 1):
        linker = ltowatch.folder / f"r{number}" / "bin" / "ld.lld"
        linker.parent.mkdir(parents=True)
        linker.write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && exec echo LLD 14.0.{number}\n{script}\n')
        linker.chmod(0o755)
    return "--toolchains", ",".join(f"r{number + 1}" for number in range(len(scripts)))


def allocate(size):
    """A shell line whose peak memory is `size`, in the syntax of dd."""
    return f"exec dd if=/dev/zero of=/dev/null bs={size} count=1 status=none"


def named(result):
    return [step.get("revision") for step in result["steps"]]


def only_step(result, culprit):
    assert (result["verdict"], named(result)) == ("found", [culprit])
    return result["steps"][0]


def notes(result):
    return " ".join(note for part in result["bisections"] for note in part["notes"])
