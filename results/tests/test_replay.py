"""The sequential rule's error rates, on recorded noise with planted changes."""

import json
import os
import statistics
import subprocess
from pathlib import Path

import pytest

NOISE = Path(__file__).parents[1] / "bench" / "noise.csv"


def replay(ratio, count, cases=1, shared_ratio=None):
    program = Path(os.environ["LTOWATCH"]).parents[1] / "tests" / "replay_bench"
    arguments = [program, NOISE, ratio, count, cases, shared_ratio or ratio]
    return json.loads(subprocess.check_output(list(map(str, arguments))))["trials"]


def share(trials, verdict):
    return statistics.mean(trial["verdict"] == verdict for trial in trials)


def coverage(trials, ratio):
    return statistics.mean(trial["low"] <= ratio <= trial["high"] for trial in trials)


def test_no_change_raises_no_alarm():
    trials = replay(1, 400)
    assert share(trials, "unchanged") >= 0.99
    assert not any({"regressed", "improved"} & {t["verdict"], t["memory"]} for t in trials)
    assert coverage(trials, 1) >= 0.95


@pytest.mark.parametrize("ratio, verdict", [(1.06, "regressed"), (1 / 1.06, "improved")])
def test_six_percent_is_called_in_a_few_pairs(ratio, verdict):
    trials = replay(ratio, 400)
    assert share(trials, verdict) >= 0.99
    assert statistics.median(trial["pairs"] for trial in trials) <= 6
    assert coverage(trials, ratio) >= 0.95


def test_six_percent_is_still_called_among_many_cases():
    assert share(replay(1.06, 200, cases=40), "regressed") >= 0.99


def test_a_large_change_takes_two_pairs_and_is_cross_checked():
    trials = replay(3, 200)
    assert share(trials, "regressed") == 1
    assert statistics.median(trial["pairs"] for trial in trials) == 2
    assert all(trial["all_pairs"] > trial["pairs"] for trial in trials)
    assert all(abs(trial["ratio"] / 3 - 1) < 0.05 for trial in trials)


def test_a_change_on_the_threshold_is_inconclusive():
    trials = replay(1.03, 100)
    assert share(trials, "inconclusive") >= 0.95
    assert coverage(trials, 1.03) >= 0.95


@pytest.mark.parametrize("truth, shared, verdict", [(5.5, 1.1, "regressed"), (2, 1, "regressed")])
def test_solo_runs_decide_when_a_shared_core_hides_a_change(truth, shared, verdict):
    trials = replay(truth, 100, shared_ratio=shared)
    assert share(trials, verdict) == 1
    assert all(trial["method"] == "solo" for trial in trials)
    assert coverage(trials, truth) >= 0.95


def test_solo_runs_call_off_an_alarm_that_a_shared_core_invented():
    assert share(replay(1, 40, shared_ratio=1.6), "regressed") == 0


@pytest.mark.parametrize("solo, shared", [(3.5, 1.07), (1.3, 1.07), (1, 1.6)])
def test_the_interval_covers_both_methods_where_they_disagree(solo, shared):
    trials = replay(solo, 100, shared_ratio=shared)
    disputed = [trial for trial in trials if "the interval covers both" in trial.get("note", "")]
    assert len(disputed) >= 70
    assert min(coverage(disputed, solo), coverage(disputed, shared)) >= 0.95
