"""The command line, the config, and the help that is made from their tables."""

import re
import subprocess

import pytest

CLEAN = "store-size = 5G\nthreshold = 5%\n[pins]\nstable = llvm-14\n"


@pytest.mark.parametrize("text", [
    CLEAN,
    "\ufeff" + CLEAN.replace("\n", "\r\n"),
    CLEAN.replace("\n", "\r"),
    "[LTOWatch]\n  Store_Size=5 gb \nTHRESHOLD\t=\t5 %\n\n[ Pins ]\nStable = 'llvm-14'",
    "; old\n# new\nthreshold\u00a0= 5% # why\n[pins] # ours\nstable = \"llvm-14\"  # theirs\n",
])
def test_a_config_reads_the_same_however_it_was_saved(ltowatch, tmp_path, text):
    (tmp_path / "my.ini").write_bytes(text.encode())
    assert ltowatch.json("build", "stable", "--config", "my.ini")["bin"] == "/usr/lib/llvm-14/bin"


@pytest.mark.parametrize("text, said", [
    ("treshold = 5%", "did you mean 'threshold'"),
    ("[recipie]\ntargets = X86", "did you mean 'recipe'"),
    ("[recipe]\nrepo = x", "belongs in [ltowatch]"),
    ("threshold = 0.05", "not a percentage"),
    ("threshold = 2,5%", "not a percentage"),
    ("engine = sge", "local|slurm"),
    ("size = 1\nsize = 2", "config.ini:2: 'size' is set twice"),
    ("\n\njust words", "config.ini:3: expected"),
    ("[thresholds]\ncpu = fast", "'cpu' in [thresholds]"),
])
def test_a_bad_config_names_the_cause(ltowatch, text, said):
    ltowatch.configure(text)
    assert said in ltowatch.error("gc")


def test_a_misspelt_threshold_is_not_ignored(ltowatch):
    command = ("bisect", "llvm-14", "llvm-15", "--dry-run")
    ltowatch.configure("[thresholds]\nmemroy = 20%")
    assert "did you mean 'memory'" in ltowatch.error(*command)
    assert "did you mean 'memory'" in ltowatch.error(*command, "--", "true")
    ltowatch.configure("[thresholds]\nICF_Iterations = 20%\nof-another-workload = 1%")
    said = ltowatch.run(*command).stderr
    assert "'of-another-workload'" in said and "icf" not in said


def test_a_huge_config_is_refused_unread(ltowatch, tmp_path):
    with open(tmp_path / "huge.ini", "wb") as sparse:
        sparse.truncate(1 << 40)
    assert "limit of 16 MiB" in ltowatch.error("gc", "--config", "huge.ini")


def test_the_command_line_wins(ltowatch, tmp_path):
    (tmp_path / "my.ini").write_text("[pins]\na = llvm-14\n[ltowatch]\njson = no\n")
    assert ltowatch.json("build", "a", "--config=my.ini")["built"] is False


def test_a_flag_means_the_value_that_it_is_given(ltowatch):
    assert ltowatch.run("gc", "--json=yes").stdout.startswith("{")
    assert ltowatch.run("gc", "--json=false").stdout.startswith("toolchains removed")
    ltowatch.configure("json = true")
    assert ltowatch.run("gc", "--json=0").stdout.startswith("toolchains removed")
    assert "--report: 'a.json' is neither" in ltowatch.error("explain", "--report=a.json", "b.json")


def test_typing_mistakes_get_a_suggestion(ltowatch):
    assert "did you mean 'build'" in ltowatch.error("biuld")
    assert "did you mean '--store-size'" in ltowatch.error("gc", "--stor-size=1G")
    assert "usage: ltowatch build REVISION" in ltowatch.error("build")
    assert "--size: '-3' is not a whole number" in ltowatch.error("gc", "--size=-3")
    assert "missing.ini" in ltowatch.error("gc", "--config", "missing.ini")


def test_help_man_page_and_completion_agree(ltowatch):
    commands = re.findall(r"^  (\w+) ", ltowatch.run("--help").stdout, re.MULTILINE)
    page = ltowatch.run("--man-page").stdout.replace("\\-", "-")
    script = ltowatch.run("--bash-completion").stdout

    def complete(*words):
        call = 'COMP_WORDS=("$@"); _ltowatch "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
        return subprocess.run(["bash", "-c", script + call, "bash", ltowatch.program, *words],
                              capture_output=True, text=True, env=ltowatch.env).stdout.split()

    assert "build" in commands and complete("") == commands
    assert ltowatch.run("help", "build").stdout == ltowatch.run("build", "--help").stdout
    assert complete("build", "--engine", "s") == ["slurm"]
    assert "cfi-library/thin" in complete("build", "-w", "cfi")
    for command in commands:
        flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", ltowatch.run(command, "--help").stdout, re.M)
        assert sorted(complete(command, "--")) == sorted(["--help", *flags])
        assert all(flag in page for flag in flags)
