"""A machine that lets ltowatch down: disks, permissions, the clock, damage, and a second copy."""

import os
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest
from miniature import Miniature
from records import load, night

LINK = ["--metric", "cpu", "--", "{bin}/ld.lld"]
SMALL = ["llvm-14", "-w", "inst-printer/thin", "--size", "20"]


@pytest.fixture
def planted(ltowatch, tmp_path):
    """The command that bisects a small history, and its right answer."""
    history = Miniature(tmp_path / "llvm-project")
    old = history.head
    history.ordinary(2)
    culprit = history.slow_down(100)
    history.ordinary(2)
    return ["bisect", old, history.head, "--repo", history.path, *LINK], culprit


def named(bisection):
    return [step["revision"] for step in bisection["steps"]]


def in_namespace(ltowatch, script, *command):
    """Runs a shell script, in which "$@" is ltowatch's command, with mounts of its own."""
    ltowatch.home.mkdir(exist_ok=True)
    return subprocess.run(["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh",
                           ltowatch.program, *map(str, command)],
                          env=ltowatch.env, cwd=ltowatch.folder, capture_output=True, text=True)


def test_a_disk_that_fills_at_any_point_blames_no_commit(ltowatch, planted):
    command, culprit = planted
    done = in_namespace(ltowatch, """
        mount -t tmpfs -o size=8k none home
        for size in $(seq 8 "${LTOWATCH_TEST_STEP_KB:-170}" 4000); do
          mount -o remount,size="$size"k home
          "$@" && exit
          [ $? = 2 ] || exit
        done
        mount -o remount,size=100m home && "$@"
    """, *command)
    assert done.returncode == 0 and culprit[:10] in done.stdout, done.stdout + done.stderr
    assert "No space left" in done.stderr or "disk is full" in done.stderr
    assert "does not build" not in done.stderr, done.stderr


def test_a_read_only_home_can_be_read_and_says_why_not_written(ltowatch):
    load(ltowatch, [night(0)])
    script = 'mount --bind -o ro home home && "$@"'
    assert "printer/thin" in in_namespace(ltowatch, script, "report").stdout
    assert "cfi-library/thin" in in_namespace(ltowatch, script, "list").stdout
    refused = in_namespace(ltowatch, script, "run", *SMALL)
    assert refused.returncode == 2 and "Read-only file system" in refused.stderr
    assert len(ltowatch.json("export")["runs"]) == 1


def test_a_damaged_store_is_named_and_left_alone(ltowatch):
    load(ltowatch, [night(0)])
    store = ltowatch.home / "store.sqlite"
    for damaged in (b"x" * 100 + store.read_bytes()[100:], store.read_bytes()[:6000]):
        store.write_bytes(damaged)
        assert "Restore it from a backup" in ltowatch.error("run", *SMALL)
        assert store.read_bytes() == damaged


def test_a_newer_store_is_refused_by_name(ltowatch):
    load(ltowatch, [night(0)])
    with sqlite3.connect(ltowatch.home / "store.sqlite") as store:
        store.execute("PRAGMA user_version = 99")
    assert "has format 99" in ltowatch.error("report")


def test_a_clock_that_jumps_back_builds_nothing_stale(ltowatch, tmp_path):
    history = Miniature(tmp_path / "llvm-project")
    ltowatch.run("build", "HEAD", "--repo", history.path)
    for path in ltowatch.home.rglob("*"):
        times = path.lstat()
        os.utime(path, (times.st_atime + 86400, times.st_mtime + 86400), follow_symlinks=False)
    history.edit("GVN", 'int puts(const char *); puts("new");')
    built = ltowatch.json("build", "HEAD", "--repo", history.path)
    assert subprocess.check_output([f"{built['bin']}/ld.lld"]) == b"new\n"


def test_a_clock_that_jumps_about_changes_no_answer(ltowatch, planted, tmp_path):
    command, culprit = planted
    offset = tmp_path / "offset"
    offset.write_text("+0")
    env = {**ltowatch.env, "FAKETIME_TIMESTAMP_FILE": str(offset), "FAKETIME_NO_CACHE": "1",
           "FAKETIME_DONT_FAKE_MONOTONIC": "1", "NO_FAKE_STAT": "1",
           "LD_PRELOAD": str(next(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"))),
           "ASAN_OPTIONS": ltowatch.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0"}
    with ltowatch.start(*command, env=env) as process:
        for count, _ in enumerate(process.stderr):
            (tmp_path / "next").write_text(("-400d", "+900d")[count % 2])
            (tmp_path / "next").replace(offset)
        assert culprit[:10] in process.stdout.read()
    assert process.returncode == 0


def test_two_commands_at_once_both_get_the_answer(ltowatch, planted):
    command, culprit = planted
    with ltowatch.start(*command) as other:
        assert named(ltowatch.json(*command)) == [culprit]
        stdout, stderr = other.communicate()
    assert other.returncode == 0 and culprit[:10] in stdout, stderr


def test_the_cache_can_be_deleted(ltowatch, planted):
    command, culprit = planted
    ltowatch.run("build", command[1], *command[3:5])
    shutil.rmtree(ltowatch.home / "cache/repositories")
    assert named(ltowatch.json(*command)) == [culprit]


def test_a_locale_with_a_decimal_comma_changes_no_figure(ltowatch, tmp_path):
    subprocess.check_call(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"])
    german = {**ltowatch.env, "LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    german["ASAN_OPTIONS"] += ":detect_leaks=0"  # glibc's newlocale() leaks its copy of LOCPATH
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    [change] = ltowatch.json("compare", "llvm-14", *SMALL, "--threshold=50.5%", "--metric=memory",
                             "--home", tmp_path / "Jürgens Ordner", env=german)["changes"]
    assert (change["verdict"], change["threshold"]) == ("unchanged", 0.505)
