"""ltowatch scale, on a real lld."""

import math

import pytest


def test_the_exponent_overall_and_by_pass(ltowatch):
    found = ltowatch.json("scale", "llvm-13", "-w", "cfi-library/full", "--size", 100,
                          "--rounds", 2)
    assert (found["sizes"], found["metric"]) == ([100, 200, 400], "cpu")
    assert found["low"] < found["exponent"] < found["high"]
    assert 0.3 < found["exponent"] < 1.6
    small, _, large = found["metrics"][0]["values"]
    assert found["exponent"] == pytest.approx(math.log(large / small, 4))
    seconds = [item["values"][2] for item in found["passes"]]
    assert seconds == sorted(seconds, reverse=True) and 0 < sum(seconds) < large
    assert any(item["low"] < item["exponent"] for item in found["passes"] if "exponent" in item)


def test_one_metric_as_text(ltowatch):
    text = ltowatch.run("scale", "llvm-13", "-w", "cfi-library/full", "--size", 10, "--rounds", 2,
                        "--metric", "memory").stdout
    assert "size 40" in text and "\nmemory " in text and "cpu" not in text


def test_what_cannot_be_scaled(ltowatch):
    (ltowatch.folder / "fixed.ll").write_text("define void @f() { ret void }")
    ltowatch.run("import", "fixed.ll", "--name", "fixed")
    assert "has a fixed input" in ltowatch.error("scale", "llvm-13", "-w", "fixed/thin")
    assert "takes one" in ltowatch.error("scale", "llvm-13", "-w", "cfi-library")
    assert "needs a case" in ltowatch.error("scale", "llvm-13")


def test_a_failed_link_is_no_time(ltowatch):
    linker = ltowatch.folder / "broken/bin/ld.lld"
    linker.parent.mkdir(parents=True)
    linker.write_text('#!/bin/sh\n[ "$1" = --version ] && echo LLD 14.0.0 && exit\n'
                      "echo out of order >&2; exit 1\n")
    linker.chmod(0o755)
    said = ltowatch.error("scale", "./broken", "-w", "cfi-library/full", "--size", 10)
    assert "sizes 10 and 20" in said and "out of order" in said
