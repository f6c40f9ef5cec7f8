"""SIGKILL at random moments. The same command must then give the right answer, with nothing lost
and nothing left behind. LTOWATCH_TEST_KILLS is the number of kills of each command."""

import io
import itertools
import os
import random
import re
import shutil
import signal
import subprocess
import tarfile
import time
from pathlib import Path

import pytest
from harness import wait_until
from miniature import Miniature
from records import load, night
from servers import Lnt

KILLS = int(os.environ.get("LTOWATCH_TEST_KILLS", 2))
SEED = int(os.environ.get("LTOWATCH_TEST_SEED", 1))
LINK = ["--metric", "cpu", "--", "{bin}/ld.lld"]


def processes_of(ltowatch):
    """Whatever ltowatch starts inherits this test's own CCACHE_DIR."""
    mark = f"CCACHE_DIR={ltowatch.env['CCACHE_DIR']}\0".encode()
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [path.parent.name] if mark in path.read_bytes() else []
        except OSError:
            pass
    return found


def use_own_temporary_folder(ltowatch):
    ltowatch.env["TMPDIR"] = str(ltowatch.folder / "tmp")
    os.mkdir(ltowatch.env["TMPDIR"])


def leftovers(ltowatch):
    temporary = re.compile(r"ltowatch-[0-9a-f-]{13}|.*(\.part|\.[0-9A-Z]{6}|-journal|index\.lock)")
    return [*Path(ltowatch.env["TMPDIR"]).iterdir(),
            *(path for path in ltowatch.home.rglob("*") if temporary.fullmatch(path.name))]


def kill_after(ltowatch, command, seconds, whole_group):
    """Says whether the command was still running."""
    with ltowatch.start(*command, start_new_session=True) as process:
        try:
            process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            (os.killpg if whole_group else os.kill)(process.pid, signal.SIGKILL)
    wait_until(lambda: not processes_of(ltowatch))
    return process.returncode == -signal.SIGKILL


def survive_kills(ltowatch, command, check, reset=lambda: None):
    """From the home as it is now: runs the command undisturbed, and then again after each one or
    two kills. `check` gets the JSON of every run that ends."""
    draw = random.Random(SEED)
    use_own_temporary_folder(ltowatch)
    for folder in ("home", "ccache"):
        (ltowatch.folder / folder).mkdir(exist_ok=True)
    subprocess.check_call(["cp", "-a", ltowatch.home, ltowatch.folder / "first-home"])
    start = time.monotonic()
    answer = ltowatch.json(*command)
    seconds = time.monotonic() - start
    check(answer)
    kills = 0
    while kills < KILLS:
        shutil.rmtree(ltowatch.home)
        subprocess.check_call(["cp", "-a", ltowatch.folder / "first-home", ltowatch.home])
        reset()
        for share in (1, 0.5):
            if kills < KILLS:
                kills += kill_after(ltowatch, command, draw.uniform(0, seconds * share),
                                    draw.random() < 0.5)
        check(ltowatch.json(*command))
        assert not processes_of(ltowatch) and leftovers(ltowatch) == []


@pytest.fixture
def history(ltowatch, tmp_path):
    history = Miniature(tmp_path / "llvm-project")
    ltowatch.configure(f"repo = {history.path}\n")
    return history


def plant(history):
    history.ordinary(3)
    culprit = history.slow_down(100, "GVN")
    history.ordinary(3)
    return culprit


def test_build(ltowatch, history):
    ltowatch.run("build", "HEAD")
    history.add_pass("Extra")
    history.edit("td", 'int puts(const char *); puts("new");')

    def check(built):
        assert subprocess.check_output([f"{built['bin']}/ld.lld"]) == b"new\n"

    survive_kills(ltowatch, ["build", "HEAD"], check)


KILL_AT_RENAME = """
int rename(const char *from, const char *to) {
  static int count;
  if (!strcmp(program_invocation_short_name, "ltowatch") && ++count == atoi(getenv("KILL_AT")))
    raise(SIGKILL);
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
"""


def test_build_killed_as_it_puts_each_file_in_place(ltowatch, history, tmp_path):
    """These moments are too short for a random kill to find often."""
    headers = [f"-include{name}.h" for name in "errno fcntl signal stdio stdlib string".split()]
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", *headers, "-xc", "-", "-o", "k.so"],
                   input=KILL_AT_RENAME, text=True, cwd=tmp_path, check=True)
    use_own_temporary_folder(ltowatch)
    env = {**ltowatch.env, "LD_PRELOAD": str(tmp_path / "k.so"),
           "ASAN_OPTIONS": ltowatch.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0"}
    for count in itertools.count(1):
        if not ltowatch.run("build", "HEAD", env={**env, "KILL_AT": str(count)},
                            status=(0, -signal.SIGKILL)).returncode:
            break
        wait_until(lambda: not processes_of(ltowatch))
        assert Path(ltowatch.json("build", "HEAD")["bin"], "ld.lld").exists()
        assert leftovers(ltowatch) == []
        shutil.rmtree(ltowatch.home / "cache")
    assert count > 3


def test_bisect(ltowatch, history):
    old = history.head
    culprit = plant(history)

    def check(bisection):
        assert [step["revision"] for step in bisection["steps"]] == [culprit]

    survive_kills(ltowatch, ["bisect", old, "HEAD", *LINK], check)


def test_nightly(ltowatch, history):
    command = ["nightly", "--branch", history.git("branch", "--show-current"), *LINK]
    ltowatch.run(*command)
    first = history.head
    culprit = plant(history)

    def check(_):
        kept = ltowatch.json("export")
        assert [(record["state"], record["culprit"]["name"])
                for record in kept["regressions"]] == [("bisected", culprit)]
        assert {run["revision"] for run in kept["runs"]} == {first, history.head}

    survive_kills(ltowatch, command, check)


def test_import(ltowatch, tmp_path):
    (tmp_path / "a.c").write_text("int triple(int x) { return 3 * x; }\n")
    subprocess.check_call(["clang-13", "--target=aarch64-linux-gnu", "-flto=thin", "-c", "a.c"],
                          cwd=tmp_path)
    bitcode = (tmp_path / "a.o").read_bytes()
    files = {f"link/{number}.o": bitcode for number in range(300)}
    files["link/response.txt"] = "\n".join(
        ["-shared", "--allow-multiple-definition", *(Path(name).name for name in files)]).encode()
    with tarfile.open(tmp_path / "link.tar", "w") as tar:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))

    def check(_):
        [case] = ltowatch.json("list", "-w", "mine")["cases"]
        assert case["case"] == "mine/thin"
        kept = [path.read_bytes() for path in (ltowatch.home / "workloads").rglob("*.o")]
        assert kept == [bitcode] * 300

    survive_kills(ltowatch, ["import", "link.tar", "--name", "mine"], check)


def test_upload(ltowatch):
    load(ltowatch, [night(number) for number in range(30)])
    with Lnt() as server:
        def check(_):
            commits = [report["run"]["git_sha"] for _, report in server.reports]
            assert len(commits) == len(set(commits)) == 30

        survive_kills(ltowatch, ["upload", "--lnt", server.url], check, server.reports.clear)
