"""The files in suite/deploy/, each under its usual linter."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

DEPLOY = Path(__file__).parent.parent / "deploy"


def test_the_config_reads_with_every_example_switched_on(ltowatch):
    text = re.sub(r"^# ([a-z-]+ = )", r"\1", (DEPLOY / "config.ini").read_text(), flags=re.M)
    ltowatch.configure(text)
    assert ltowatch.json("accept")["regressions"] == []


def test_the_workflow_passes_only_flags_that_nightly_has(ltowatch):
    command = (DEPLOY / "nightly.yml").read_text().split("ltowatch nightly --")[1].split("\n\n")[0]
    flags = set(re.findall(r"--[a-z-]+", "--" + command))
    assert len(flags) > 5
    assert flags <= set(re.findall(r"--[a-z-]+", ltowatch.run("nightly", "--help").stdout))


def test_the_units():
    units = sorted(DEPLOY.glob("ltowatch-nightly.*"))
    checked = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert checked.returncode == 0 and "ltowatch" not in checked.stderr, checked.stderr


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow():
    assert subprocess.run(["actionlint", DEPLOY / "nightly.yml"]).returncode == 0
