"""compare and doctor, on real links and on scripts that stand in for a linker."""

import os
import re
import signal
import sqlite3
import subprocess
from pathlib import Path

import pytest
from harness import wait_until

LINK = ("-w", "inst-printer-pgo/thin", "--size", 100)
COMMAND = ("--", "{bin}/ld.lld", "{out}")
# Most tests want runs, not a verdict, and on a loaded machine two pairs need not give one.
FEW = ("--pairs", 2)
ANY = (0, 1, 3)


def spin(rounds):
    return f"i=0; while [ $i -lt {rounds} ]; do i=$((i + 1)); done"


def hold(megabytes, seconds=0):
    """Holds that much memory: dd blocks with its buffer full until the reader ends."""
    return f"dd if=/dev/zero bs={megabytes}M count=1 2>/dev/null | (head -c 1; sleep {seconds})"


def linkers(ltowatch, old, new):
    """Two toolchains whose ld.lld runs these shell lines."""
    for name, script in ("old", old), ("new", new):
        linker = ltowatch.folder / name / "bin" / "ld.lld"
        linker.parent.mkdir(parents=True, exist_ok=True)
        linker.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec echo LLD 14.0.0\n{script}\n')
        linker.chmod(0o755)
    return "old", "new"


def changes(document):
    return {change["metric"]: change for change in document["changes"]}


def test_a_real_link_three_times_over_is_a_regression(ltowatch):
    link = '/usr/lib/llvm-14/bin/ld.lld "$@"'
    pair = linkers(ltowatch, link, f"{link}; {link}; {link}")
    document = ltowatch.json("compare", *pair, *LINK, status=1)
    cpu, memory = changes(document)["cpu"], changes(document)["memory"]
    assert (cpu["case"], cpu["verdict"]) == ("inst-printer-pgo/thin", "regressed")
    assert 1.03 < cpu["low"] < cpu["ratio"] < cpu["high"] and 2 < cpu["ratio"] < 4.5
    assert cpu["bitcode"].startswith("frozen")
    assert memory["verdict"] == "unchanged" and 30e6 < memory["new_value"] < 200e6
    (comparison,) = document["comparisons"]
    assert not comparison["output_changed"] and comparison["new"]["output_bytes"] > 1000
    # Three links also wait three times as long, which on a busy host is enough to measure `wall`.
    assert {pair["method"] for pair in comparison["pairs"]} - {"threads"} == {"shared", "solo"}

    with sqlite3.connect(ltowatch.home / "store.sqlite") as store:
        stored = store.execute("SELECT cpu_seconds FROM samples WHERE toolchain = 'new'").fetchall()
    taken = [pair["new"]["cpu_seconds"] for pair in comparison["pairs"]]
    assert [seconds for (seconds,) in stored] == pytest.approx(taken)


def test_the_table_of_two_releases(ltowatch):
    table = ltowatch.run("compare", "llvm-14", "llvm-15", *LINK, *FEW, status=ANY).stdout
    assert [line.split()[1] for line in table.splitlines()[:3]] == ["metric", "cpu", "memory"]
    assert "Bitcode: frozen, by clang" in table and "\033" not in table


def test_memory_is_the_commands_own(ltowatch):
    pair = linkers(ltowatch, ":", hold(40))
    document = ltowatch.json("compare", *pair, "--metric", "Memory", *COMMAND, status=1)
    (memory,) = document["changes"]
    assert memory["old_value"] < 4e6 and 40e6 < memory["new_value"] < 50e6


def test_pairs_share_a_core_and_use_every_allowed_one(ltowatch):
    log = ltowatch.folder / "log"
    record = f'echo "$0 $(grep Cpus_allowed_list /proc/self/status | cut -f2) $2" >>{log}'
    pair = linkers(ltowatch, record, record)
    allowed = sorted(os.sched_getaffinity(0))
    for cpus in allowed[:2], allowed[-1:]:
        log.write_text("")
        ltowatch.run("compare", *pair, *FEW, *COMMAND, status=ANY,
                     preexec_fn=lambda: os.sched_setaffinity(0, cpus))
        runs = [line.split() for line in log.read_text().splitlines()]
        assert len(runs) == 4 and {flag for _, _, flag in runs} == {"--threads=1"}
        for side in "/old/", "/new/":
            assert {int(cpu) for path, cpu, _ in runs if side in path} == set(cpus)


def last_of_uneven_pairs(ltowatch, question):
    """What a shell command prints on each side of the last pair, the shorter side first."""
    log = ltowatch.folder / "log"
    pair = linkers(ltowatch, f"{spin(5000)}; {question} >{log}-old",
                   f"{spin(40000)}; {question} >{log}-new")
    ltowatch.run("compare", *pair, "--pairs", 4, *COMMAND, status=1,
                 preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    return [Path(f"{log}-{side}").read_text().split() for side in pair]


def test_the_shorter_side_is_given_less_of_the_core(ltowatch):
    (old_nice, old_session), (new_nice, new_session) = last_of_uneven_pairs(
        ltowatch, 'echo "$(nice) $(cut -d" " -f6 /proc/self/stat)"')
    assert int(old_nice) > int(new_nice) == os.nice(0)
    assert old_session == new_session, "autogroups would ignore the nice values"


@pytest.mark.skipif(tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) < (6, 12)
                    or not Path("/proc/self/sched").exists(), reason="turns cannot be chosen")
def test_both_sides_of_an_uneven_pair_take_long_turns(ltowatch):
    sides = last_of_uneven_pairs(ltowatch, "grep se.slice /proc/self/sched")
    assert [words[-1] for words in sides] == ["15000000"] * 2


def test_wall_runs_in_turn_with_all_threads(ltowatch):
    log = ltowatch.folder / "log"
    script = 'echo "start {0} $# $(nproc)" >>{2}; sleep {1}; echo end >>{2}'
    pair = linkers(ltowatch, script.format("old", 0, log), script.format("new", 0.5, log))
    (wall,) = ltowatch.json("compare", *pair, "--metric", "wall", *FEW, *COMMAND,
                            status=ANY)["changes"]
    assert wall["new_value"] >= 0.5 and "CPU time" in wall["note"]
    cores = len(os.sched_getaffinity(0))
    assert log.read_text() == "".join(f"start {side} 1 {cores}\nend\n"
                                      for side in ("old", "new", "new", "old"))


def test_a_pair_too_big_for_memory_takes_turns(ltowatch):
    pair = linkers(ltowatch, hold(30), f"{hold(30)}; {spin(60000)}")
    document = ltowatch.json("compare", *pair, "--memory-cap", "55M", "--case-time", 1, *COMMAND,
                             status=ANY)
    assert {pair["method"] for pair in document["comparisons"][0]["pairs"]} == {"solo"}
    assert "does not fit in memory" in changes(document)["cpu"]["note"]


@pytest.mark.parametrize("script, options, outcome, words", [
    ("echo 'ld.lld: error: undefined symbol: f' >&2; exit 1", (), "failed", "undefined symbol: f"),
    ("exit 0", (), "failed", "wrote no output"),
    ("kill -SEGV $$", (), "crashed", "Segmentation fault"),
    ("kill -KILL $$", (), "crashed", "Killed"),
    ("echo 'error: out of memory' >&2; exit 1", (), "failed", "error: out of memory"),
    ("echo 'error: Invalid record' >&2; kill -ABRT $$", (), "input rejected", "Invalid record"),
    (hold(60, 600), ("--memory-cap", "40M"), "out of memory", "--memory-cap"),
    ("sleep 600", ("--timeout", 2), "timed out", "--timeout"),
])
def test_a_run_that_does_not_finish_is_never_a_time(ltowatch, script, options, outcome, words):
    pair = linkers(ltowatch, 'echo x >"$1"', script)
    document = ltowatch.json("compare", *pair, *options, *COMMAND, status=2)
    (comparison,) = document["comparisons"]
    assert (comparison["old"]["outcome"], comparison["new"]["outcome"]) == ("finished", outcome)
    assert comparison["pairs"][-1]["new"] == {"outcome": outcome}
    for change in document["changes"]:
        assert change["verdict"] == "failed" and "ratio" not in change and words in change["note"]


def test_newer_bitcode_is_rejected_with_one_message(ltowatch):
    (ltowatch.folder / "f.c").write_text("int f(int *p) { return *p; }")
    for command in "clang-14 -flto -c f.c", "ld.lld-16 -shared --plugin-opt=emit-llvm f.o -o 16.o":
        subprocess.run(command.split(), cwd=ltowatch.folder, check=True)
    result = ltowatch.run("compare", "llvm-13", "llvm-13", "--", "{bin}/ld.lld", "-shared", "16.o",
                          "-o", "{out}", status=2)
    assert (result.stdout + result.stderr).count("ld.lld of llvm-13 rejected the input") == 1


def test_a_hang_is_cut_off(ltowatch):
    pair = linkers(ltowatch, ":", "sleep 600")
    document = ltowatch.json("compare", *pair, *COMMAND, status=1)
    cpu = changes(document)["cpu"]
    assert cpu["verdict"] == "regressed" and cpu["at_least"] and cpu["ratio"] >= 10
    assert document["comparisons"][0]["new"]["outcome"] == "cut off"


def test_nothing_outlives_a_kill(ltowatch):
    log = ltowatch.folder / "log"
    script = f'setsid sleep 600 & echo "$$ $! $1" >>{log}; wait'
    with ltowatch.start("compare", *linkers(ltowatch, script, script), *COMMAND) as process:
        wait_until(lambda: log.exists() and log.read_text().count("\n") == 2)
        process.send_signal(signal.SIGKILL)
    for shell, child, output in map(str.split, log.read_text().splitlines()):
        left = [Path("/proc", shell), Path("/proc", child), Path(output).parents[1]]
        wait_until(lambda: not any(path.exists() for path in left))


def test_the_environment_is_clean(ltowatch):
    ltowatch.env.update(LC_ALL="de_DE.UTF-8", LLD_REPRODUCE="x.tar", GITHUB_TOKEN="secret")
    check = '[ "$LC_ALL $CCACHE_DISABLE $LLD_REPRODUCE$GITHUB_TOKEN" = "C 1 " ]'
    ltowatch.run("compare", *linkers(ltowatch, check, check), *FEW, *COMMAND, status=ANY)


@pytest.mark.parametrize("command", [
    ("{bin}/ld.lld", "-shared", "f.o", "-o", "{out}", "--thinlto-cache-dir=warm cache"),
    ("clang-14", "-fuse-ld={bin}/ld.lld", "-nostdlib", "-shared", "f.o", "-o", "{out}",
     "-Wl,--thinlto-cache-dir=warm cache,--gc-sections"),
    ("{bin}/ld.lld", "@response.txt", "-o", "{out}"),
    ("sh", "-c", "{bin}/ld.lld -shared f.o -o {out} --thinlto-cache-dir='warm cache'"),
])
def test_a_thinlto_cache_is_never_used(ltowatch, command):
    (ltowatch.folder / "f.c").write_text("int f(void) { return 1; }")
    (ltowatch.folder / "response.txt").write_text('-shared f.o\n"--thinlto-cache-dir=warm cache"\n')
    subprocess.run(["clang-14", "-flto=thin", "-c", "f.c"], cwd=ltowatch.folder, check=True)
    ltowatch.run("compare", "llvm-14", "llvm-14", "--pairs", 1, "--", *command, status=ANY)
    assert not list(ltowatch.folder.glob("warm*"))


MANIFEST = """
why = A linker that says what it did
sources = empty.c
timed = {timed}
[case link]
[counter rounds]
pattern = needed (\\d+) rounds
[rule splits-once]
why = Splitting runs once
pattern = split
min = 1
max = 1
[proof worked]
pattern = worked
min = 1
"""


def judge(ltowatch, old, new, *options, status, timed="no"):
    folder = ltowatch.home / "workloads" / "talker"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "empty.c").write_text("")
    (folder / "manifest.ini").write_text(MANIFEST.format(timed=timed))
    pair = linkers(ltowatch, old, new)
    return ltowatch.json("compare", *pair, "-w", "talker", *options, status=status)


@pytest.mark.parametrize("old, new, verdict, status", [
    ("split", "split", "unchanged", 0),
    ("split", "split split", "regressed", 1),
    ("", "split", "improved", 0),
    ("", "split split", "broken", 3),
])
def test_rules(ltowatch, old, new, verdict, status):
    found = changes(judge(ltowatch, f"echo worked {old}", f"echo worked {new}", status=status))
    assert {metric: change["verdict"] for metric, change in found.items()} == {
        "splits-once": verdict, "rounds": "not checked"}


@pytest.mark.parametrize("old, new, ratio", [(1000, 1001, 1.001), (0, 3, 4)])
def test_a_counter_is_exact_and_costs_one_run_a_side(ltowatch, old, new, ratio):
    document = judge(ltowatch, f"echo worked, needed {old} rounds",
                     f"echo worked, needed {new} rounds >&2",
                     "--metric", "rounds", status=1, timed="yes")
    (rounds,) = document["changes"]
    assert (rounds["old_value"], rounds["new_value"]) == (old, new)
    assert rounds["low"] == rounds["ratio"] == rounds["high"] == pytest.approx(ratio)
    assert document["comparisons"][0]["runs"] == 2


def test_skipping_the_work_is_no_improvement(ltowatch):
    found = changes(judge(ltowatch, f"{spin(30000)}; echo worked split", "echo split", status=3,
                          timed="yes"))
    assert "ratio" not in found["cpu"] and found["cpu"]["verdict"] == "broken"
    assert "new skipped the work" in found["cpu"]["note"]
    assert found["worked"]["verdict"] == "broken"


def test_a_toolchain_without_the_tool_is_not_checked(ltowatch):
    pair = linkers(ltowatch, ":", ":")
    case = ("-w", "inst-printer-pgo/prelink", "--size", 100)
    document = ltowatch.json("compare", *pair, *case, status=3)
    assert {change["verdict"] for change in document["changes"]} == {"not checked"}
    assert "has no clang" in document["changes"][0]["note"]


@pytest.mark.parametrize("limit, verdict, status", [(1.2, "regressed", 1), (500, "unchanged", 0)])
def test_versus_is_judged_by_the_budget(ltowatch, limit, verdict, status):
    folder = ltowatch.home / "workloads" / "modes"
    folder.mkdir(parents=True)
    (folder / "empty.c").write_text("")
    (folder / "manifest.ini").write_text(
        "why = Two modes\nsources = empty.c\n[case light]\n[case heavy]\nlink = --heavy\n"
        f"[budget weight]\ncases = heavy\nversus = light\nlimit = {limit}\n")
    linkers(ltowatch, f'{spin(3000)}; case "$*" in *--heavy*) {spin(30000)};; esac', "")
    (cpu,) = ltowatch.json("compare", "old", "-w", "modes/light", "--versus", "modes/heavy",
                           status=status)["changes"]
    assert (cpu["old_case"], cpu["case"]) == ("modes/light", "modes/heavy")
    assert cpu["verdict"] == verdict and cpu["ratio"] > 2


@pytest.mark.parametrize("arguments, words", [
    (("llvm-14",), "two toolchains"),
    (("llvm-14", "-w", "inst-printer/*", "--versus", "cfi-library/thin"), "must name one case"),
    (("llvm-14", "llvm-14", "--metric", "memroy", "--", "true"), "did you mean 'memory'"),
    (("llvm-14", "llvm-14", "--method", "solo", "--", "true"), "needs --pairs"),
    (("llvm-14", "llvm-14", "--", "no-such-program"), "could not be started"),
])
def test_mistakes_are_named(ltowatch, arguments, words):
    assert words in ltowatch.error("compare", *arguments)


def test_doctor(ltowatch):
    found = ltowatch.json("doctor", "llvm-14", "--size", 20)
    assert "llvm-14" in found["releases"]["lld"] and found["tools"]["git"].endswith("/git")
    assert 1 <= found["cores"] <= len(os.sched_getaffinity(0))
    assert found["noise"]["shared"] > 0 and found["noise"]["solo"] > 0
    assert found["smallest_change"] >= 0.01


def test_a_hosts_noise_is_kept(ltowatch):
    pair = linkers(ltowatch, spin(150000), spin(150000))
    document = ltowatch.json("compare", *pair, *FEW, "--method", "solo", *COMMAND, status=ANY)
    with sqlite3.connect(ltowatch.home / "store.sqlite") as store:
        kept = store.execute("SELECT host, method FROM host_noise WHERE variance > 0").fetchall()
    assert kept == [(document["comparisons"][0]["host"], "solo")]


def test_measured_runs_get_the_same_addresses(ltowatch, tmp_path):
    if subprocess.run(["setarch", "-R", "true"]).returncode:
        pytest.skip("this system does not allow it")
    log = tmp_path / "stacks"
    ltowatch.run("compare", "llvm-14", "llvm-14", "--pairs", "2", "--", "sh", "-c",
                 f"grep -F '[stack]' /proc/self/maps >>{log}", status=(0, 1, 3))
    stacks = log.read_text().splitlines()
    assert len(stacks) == 4 and len(set(stacks)) == 1
