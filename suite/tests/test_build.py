"""`build`, the toolchain store and `gc`, on the miniature history."""

import fcntl
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from miniature import Miniature


@pytest.fixture
def history(ltowatch, tmp_path):
    history = Miniature(tmp_path / "llvm project é")
    ltowatch.configure(f"repo = {history.path}\n")
    return history


def entries(folder):
    return sorted(path.name for path in folder.iterdir())


def output_of(built, *arguments):
    return subprocess.check_output([f"{built['bin']}/ld.lld", *arguments], text=True)


def printing(text):
    return f'int puts(const char *); puts("{text}"); exit(0);'


def test_builds_incrementally_and_keeps(ltowatch, history):
    first = ltowatch.json("build", "HEAD")
    assert first["built"] and first["revision"] == history.head and first["files_compiled"] >= 8
    assert "LLD 14" in output_of(first, "--version")
    assert "ninja" in (ltowatch.home / "cache/logs" / f"{first['key']}.log").read_text()

    change = history.edit("GVN", printing("changed"))
    second = ltowatch.json("build", "HEAD")
    assert second["files_compiled"] == 1 and output_of(second) == "changed\n"

    history.revert(change)
    again = ltowatch.json("build", "HEAD")
    assert not again["built"] and again["bin"] == first["bin"]
    assert history.git("status", "--porcelain") == ""


def test_a_home_that_was_moved_still_builds(ltowatch, history, tmp_path):
    ltowatch.json("build", "HEAD")
    moved = ltowatch.home.rename(tmp_path / "h")
    history.edit("GVN", printing("moved"))
    assert output_of(ltowatch.json("build", "HEAD", "--home", moved)) == "moved\n"


def test_a_tree_whose_notes_were_cut_short_still_builds(ltowatch, history):
    ltowatch.json("build", "HEAD")
    for name in ("build/configured-commit", "place"):
        for note in ltowatch.home.glob(f"cache/trees/*/*/{name}"):
            note.write_text("")
        history.edit("GVN", 'int puts(const char *); puts("%s");' % name)
        assert name in output_of(ltowatch.json("build", "HEAD"))


def test_worktree_and_pins(ltowatch, history):
    ltowatch.configure(f"repo = {history.path}\n[pins]\nAnchor = {history.head}\nstock = llvm-14\n")
    pinned = history.head
    history.edit("GVN", printing("committed"))
    source = history.path / "llvm/lib/Transforms/GVN.c"
    source.write_text(source.read_text().replace("committed", "uncommitted"))
    assert output_of(ltowatch.json("build", "WORKTREE")) == "uncommitted\n"
    assert ltowatch.json("build", "anchor")["revision"] == pinned
    assert ltowatch.json("build", "stock")["bin"] == "/usr/lib/llvm-14/bin"


def test_recipe_is_part_of_the_key_and_takes_patches(ltowatch, history, tmp_path):
    plain = ltowatch.json("build", "HEAD")
    patched = history.edit("GVN", printing("patched"))
    (tmp_path / "my.patch").write_text(history.git("show", patched) + "\n")
    ltowatch.configure(f"repo = {history.path}\n[recipe]\npatches = ../my.patch\n")
    built = ltowatch.json("build", "HEAD~1")
    assert built["key"] != plain["key"] and output_of(built) == "patched\n"
    assert output_of(ltowatch.json("build", "HEAD")) == "patched\n"
    history.rewrite(patched, "counter++;")
    history.commit("Drop", {"llvm/lib/Transforms/GVN.c": "\n"})
    assert "my.patch does not apply" in ltowatch.error("build", "HEAD")


def test_a_changed_cmake_default_takes_effect_in_a_used_tree(ltowatch, history):
    code = printing("${WORD}").replace('"', r'\"')
    template = 'set(WORD %s CACHE STRING "")\nset(TUNING "' + code
    for word in ("first", "second"):
        history.commit(word, {"llvm/cmake/Tuning.cmake": template % word + '")\n'})
        assert output_of(ltowatch.json("build", "HEAD")) == f"{word}\n"


def test_what_cannot_be_built_says_why(ltowatch, history):
    broken = history.break_build()
    said = ltowatch.error("build", broken)
    assert "does not build" in said and "undeclared" in said and ".log" in said
    history.fix(broken)
    assert ltowatch.json("build", "HEAD")["built"]
    assert "no-such-revision" in ltowatch.error("build", "no-such-revision")
    assert "apt install lld-98" in ltowatch.error("build", "llvm-98")
    assert "there is no folder ./missing/bin" in ltowatch.error("build", "./missing")


def test_a_build_failure_is_remembered_until_its_log_is_deleted(ltowatch, history):
    history.break_build()
    ltowatch.error("build", "HEAD")
    (log,) = ltowatch.home.glob("cache/logs/*.log")
    written = log.stat().st_mtime_ns
    said = ltowatch.error("build", "HEAD")
    assert "undeclared" in said and f"To retry, delete {log}" in said
    assert log.stat().st_mtime_ns == written
    log.unlink()
    assert "To retry" not in ltowatch.error("build", "HEAD") and log.exists()


@pytest.mark.parametrize("code", [
    'message(STATUS "Could NOT find Python module pygments")\nmessage(FATAL_ERROR "the cause")',
    'set(TUNING [[puts("No space left on device"); the cause]])'])
def test_harmless_output_does_not_blame_the_machine(ltowatch, history, code):
    history.commit("Break", {"llvm/cmake/Tuning.cmake": code + "\n"})
    said = ltowatch.error("build", "HEAD")
    assert "does not build" in said and "the cause" in said and "this machine" not in said


def test_libc_is_checked_out_only_where_the_build_may_read_it(ltowatch, history):
    history.commit("Add libc", {"libc/shared/bits.h": printing("libc")})
    ltowatch.run("build", "HEAD")
    assert not list(ltowatch.home.glob("cache/trees/*/*/source/libc"))
    history.edit("GVN", '#include "shared/bits.h"\n')
    history.commit("Use libc", {"llvm/CMakeLists.txt": history.read("llvm/CMakeLists.txt")
                                + "target_include_directories(lld PRIVATE ../libc)\n"})
    assert output_of(ltowatch.json("build", "HEAD")) == "libc\n"


def test_a_missing_tool_is_named(ltowatch, history, tmp_path):
    (tmp_path / "path").mkdir()
    for tool in ("git", "cmake", "ccache", "gcc", "g++"):
        (tmp_path / "path" / tool).symlink_to(shutil.which(tool))
    environment = {**ltowatch.env, "PATH": str(tmp_path / "path")}
    for options in ([], ["--dry-run"]):
        said = ltowatch.error("build", "HEAD", *options, env=environment)
        assert "apt install ninja-build" in said


def test_a_build_keeps_to_the_cores_that_it_may_use(ltowatch, history):
    one_core = {min(os.sched_getaffinity(0))}
    built = ltowatch.json("build", "HEAD", preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    key = built["key"]
    assert "$ ninja -C build -j1 " in (ltowatch.home / "cache/logs" / f"{key}.log").read_text()


def test_a_patch_that_cannot_be_stored_is_no_broken_commit(ltowatch, history, tmp_path):
    patched = history.edit("GVN", printing("patched"))
    (tmp_path / "my.patch").write_text(history.git("show", patched) + "\n")
    ltowatch.configure(f"repo = {history.path}\n[recipe]\npatches = ../my.patch\n")
    git = tmp_path / "full-disk/git"
    git.parent.mkdir()
    git.write_text(f"""#!/bin/sh
[ "$*" = "apply --cached" ] || exec {shutil.which("git")} "$@"
echo "error: No space left on device" >&2
exit 128
""")
    git.chmod(0o755)
    ltowatch.env["PATH"] = f"{git.parent}:{ltowatch.env['PATH']}"
    said = ltowatch.error("build", "HEAD~1")
    assert "No space left" in said and "does not build" not in said


def test_a_killed_compiler_is_no_broken_commit(ltowatch, history, tmp_path):
    launcher = tmp_path / "launcher"
    launcher.write_text(f"""#!/bin/sh
[ -e {tmp_path}/short-of-memory ] || exec "$@"
echo "cc: fatal error: Killed signal terminated program cc1" >&2
exit 1
""")
    launcher.chmod(0o755)
    ltowatch.configure(f"repo = {history.path}\n[recipe]\n"
                       f"cmake-args = -DCMAKE_C_COMPILER_LAUNCHER={launcher}\n")
    (tmp_path / "short-of-memory").touch()
    said = ltowatch.error("build", "HEAD")
    assert "stopped by this machine" in said and "does not build" not in said
    (tmp_path / "short-of-memory").unlink()
    assert ltowatch.json("build", "HEAD")["built"]


def test_homes_share_the_store_and_ccache(ltowatch, history, tmp_path):
    store = tmp_path / "store"
    shared = ["--repo", history.path, "--toolchain-store", store, "HEAD"]
    writers = [ltowatch.start("build", "--home", tmp_path / name, *shared) for name in "ab"]
    for writer in writers:
        assert writer.communicate()[0].endswith("/bin\n") and writer.returncode == 0
    taken = ltowatch.json("build", *shared)
    assert entries(store) == [taken["key"]]
    assert not taken["built"] and "LLD 14" in output_of(taken, "--version")

    elsewhere = ltowatch.json("build", "--home", tmp_path / "c", "--repo", history.path, "HEAD")
    assert elsewhere["built"] and elsewhere["files_compiled"] == 0


def test_damage_is_noticed_and_mended(ltowatch, history):
    built = ltowatch.json("build", "HEAD")
    program = Path(built["bin"]) / "lld"
    os.truncate(program, 100)
    assert not ltowatch.json("build", "HEAD")["built"]
    assert "LLD 14" in output_of(built, "--version")

    os.truncate(program, 100)
    with open(next(ltowatch.home.glob("cache/toolchains/*/toolchain.tar.zst")), "r+b") as tar:
        tar.seek(500)
        tar.write(b"damage")
    assert ltowatch.json("build", "HEAD")["built"]
    assert "LLD 14" in output_of(built, "--version")


def test_gc_drops_the_least_recently_used_and_never_one_in_use(ltowatch, history):
    store = ltowatch.home / "cache/toolchains"
    commits = history.ordinary(3)
    keys = [ltowatch.json("build", commit)["key"] for commit in commits]
    ltowatch.run("build", commits[0])
    (store / "notes.txt").touch()
    total = ltowatch.json("gc")["kept_bytes"]

    assert ltowatch.json("gc", "--store-size", f"{total * 0.8 / 1000}k")["removed"] == 1
    assert entries(store) == sorted([keys[0], keys[2], "notes.txt"])
    with open(store / keys[2] / "lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        ltowatch.run("gc", "--store-size", "1k", "--idle", "0.001s")
    assert entries(store) == [keys[2], "notes.txt"]
    assert not list(ltowatch.home.glob("cache/trees/*/*/source"))
    assert ltowatch.json("build", commits[0])["built"]


def test_gc_deletes_only_what_it_wrote(ltowatch, history, tmp_path):
    cache, trees, digest = tmp_path / "cache", tmp_path / "trees", "0123456789abcdef01234567"
    foreign = [trees / "photos/2024/a.jpg", trees / digest / "1/notes.txt"] + [
        cache / name for name in (
            "trees/photos/2024/a.jpg", "logs/server.log", "logs/server", f"logs/{digest}.log",
            "inputs/wax.seal", "inputs/wax/a.txt", "inputs/download.part",
            f"toolchains/{digest}/a.txt", f"unpacked/{digest}/a.txt")]
    for path in foreign:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
        os.utime(path, (0, 0))
    ltowatch.run("build", "HEAD", "--cache", cache)
    ltowatch.run("list", "--prepare", "-w", "icf-elf/link", "--size", "10", "--cache", cache)
    seals = list(cache.glob("inputs/icf-elf-*.seal"))
    assert seals
    for seal in seals:
        os.utime(seal, (0, 0))
    ltowatch.configure(f"[slurm]\ntrees = {trees}\n")
    for engine in ("local", "slurm"):
        ltowatch.run("gc", "--cache", cache, "--engine", engine, "--store-size", "1k",
                     "--idle", "0.001s")
    assert [path for path in foreign if not path.exists()] == []
    assert entries(trees / "photos") == ["2024"]
    assert not list(cache.glob("trees/*/*/source")) and not list(cache.glob("inputs/icf-elf-*"))
    assert len(entries(cache / "logs")) == 3 and entries(cache / "toolchains") == [digest]
