"""Bisections of small steps at the default threshold of 3%."""

import pytest
from bisecting import History, named, only_step
from pytest import approx

BASE_MS = 110


@pytest.fixture
def history(ltowatch):
    return History(ltowatch, base_ms=BASE_MS, options=())


def test_a_step_of_6_percent_is_named_and_one_of_1_percent_is_not(history):
    history.slow_down(0.01 * BASE_MS, "DSE")
    culprit = history.slow_down(0.06 * BASE_MS, "GVN")
    history.ordinary(2, "ISel")
    result = history.bisect()
    assert result["bisections"][0]["threshold"] == 0.03
    assert only_step(result, culprit)["ratio"] == approx(1.06, abs=0.02)


def test_two_steps_on_one_line_each_have_their_own_size(history):
    first = history.slow_down(0.045 * BASE_MS)
    history.ordinary(2, "ISel")
    second = history.rewrite(first, f"SPEND_MS({(1.045 * 1.043 - 1) * BASE_MS});")
    history.ordinary(1, "DSE")
    result = history.bisect()
    assert named(result) == [first, second]
    assert [step["ratio"] for step in result["steps"]] == approx([1.045, 1.043], abs=0.02)
