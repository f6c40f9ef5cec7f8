"""`cmake --install`, from the build folder that holds the program under test."""

import subprocess
from pathlib import Path


def test_an_install_in_dot_local_stays_apart_from_the_home_there(ltowatch, tmp_path):
    built = ltowatch.program
    prefix = tmp_path / ".local"
    subprocess.run(["cmake", "--install", Path(built).parents[1], "--prefix", prefix], check=True)
    ltowatch.env["LTOWATCH_HOME"] = str(prefix / "share" / "ltowatch")
    ltowatch.program = str(prefix / "bin" / "ltowatch")
    (tmp_path / "f.ll").write_text("define void @f() { ret void }")
    ltowatch.run("import", "f.ll", "--name", "mine")
    for ltowatch.program in (ltowatch.program, built):
        cases = {case["case"] for case in ltowatch.json("list")["cases"]}
        assert {"mine/thin", "cfi-library/thin"} <= cases
    assert [path.name for path in prefix.glob("share/ltowatch/workloads/*")] == ["mine"]
