"""Time that the command's own CPU time misses, and the time that a comparison takes."""

import re
from collections import Counter

import pytest
from test_compare import ANY, COMMAND, changes, linkers, spin

# A fixed amount of CPU time, whatever the load.
BURN = "perl -e '1 while (times)[0] + (times)[1] < {}'"


@pytest.mark.parametrize("old_sleep, new_sleep, verdict, status", [
    (0, 0.3, "regressed", (1,)), (0.3, 0, "improved", ANY)])
def test_wall_is_judged_when_off_cpu_time_changes(ltowatch, old_sleep, new_sleep, verdict, status):
    pair = linkers(ltowatch, f"{spin(3000)}; sleep {old_sleep}", f"{spin(3000)}; sleep {new_sleep}")
    document = ltowatch.json("compare", *pair, "--threshold", "50%", *COMMAND, status=status)
    assert changes(document)["wall"]["verdict"] == verdict


def test_waiting_for_a_thread_or_a_child_is_not_off_cpu_time(ltowatch):
    script = ("/usr/bin/python3 -Sc 'import threading; "
              "threading.Thread(target=sum, args=[range(10**7)]).start()'; :")
    pair = linkers(ltowatch, ":", script)
    document = ltowatch.json("compare", *pair, "--pairs", 3, "--method", "solo", *COMMAND,
                             status=ANY)
    samples = [pair["new"] for pair in document["comparisons"][0]["pairs"]]
    assert min(sample["off_cpu_seconds"] / sample["cpu_seconds"] for sample in samples) < 0.1


@pytest.mark.parametrize("script", [
    f"({BURN.format(0.1)} &); {BURN.format(0.1)}",
    f"{BURN.format(0.1)}; setsid {BURN.format(0.1)} &",
], ids=["concurrent", "outliving"])
def test_a_worker_that_nobody_waits_for_is_counted(ltowatch, script):
    pair = linkers(ltowatch, BURN.format(0.1), script)
    (cpu,) = ltowatch.json("compare", *pair, "--metric", "cpu", "--pairs", 2, *COMMAND,
                           status=ANY)["changes"]
    assert cpu["old_value"] < 0.2 <= cpu["new_value"]


def test_an_idle_orphan_is_not_waited_for(ltowatch):
    pair = linkers(ltowatch, ":", "sleep 600 &")
    document = ltowatch.json("compare", *pair, "--pairs", 1, *COMMAND, status=ANY)
    assert document["comparisons"][0]["new"]["outcome"] == "finished"


def test_an_endless_orphan_times_out(ltowatch):
    pair = linkers(ltowatch, ":", "while :; do :; done &")
    assert "timed out" in ltowatch.error("compare", *pair, "--timeout", "0.5s", *COMMAND)


def test_only_the_required_pairs_exceed_case_time(ltowatch):
    pair = linkers(ltowatch, "sleep 0.3", f"{spin(5000)}; sleep 0.3")
    result = ltowatch.run("compare", *pair, "--json", "--metric", "cpu", "--case-time", "0.1s",
                          "--threshold", "100000%", *COMMAND, status=ANY)
    counts = Counter(re.findall(r'"method":\s*"(\w+)",\s*"old"', result.stdout))
    assert counts["shared"] == 2 and counts["solo"] <= 2
