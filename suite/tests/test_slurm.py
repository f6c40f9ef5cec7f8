"""The Slurm engine, on a real two-node cluster."""

import signal
import subprocess

import pytest
from harness import wait_until
from miniature import Miniature
from slurm_cluster import NODES, Cluster

LINK = ["--", "{bin}/ld.lld"]


@pytest.fixture
def cluster(ltowatch, tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("slurm"))
    ltowatch.env["SLURM_CONF"] = str(cluster.conf)
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()


@pytest.fixture
def history(tmp_path):
    return Miniature(tmp_path / "llvm-project")


def plant(history):
    """A slowdown that cannot be reverted or ranked, so that the search has to probe the history."""
    history.ordinary(4)
    culprit = history.slow_down(120, "helper")
    history.rewrite(culprit, "SPEND_MS(120); counter++;")
    history.ordinary(4)
    return culprit


def answer(bisection):
    return bisection["verdict"], [(step["metric"], step["revision"]) for step in bisection["steps"]]


def options(history, engine):
    return ["--repo", history.path, "--engine", engine, "--home", engine, "--metric", "cpu"]


def test_a_bisection_and_a_night_agree_with_local_ones(ltowatch, cluster, history):
    old = history.head
    branch = history.git("branch", "--show-current")
    for engine in ("local", "slurm"):
        ltowatch.json("nightly", "--branch", branch, *options(history, engine), *LINK)
    expected = ("found", [("cpu", plant(history))])
    for engine in ("local", "slurm"):
        night = ltowatch.json("nightly", "--branch", branch, *options(history, engine), *LINK)
        assert [answer(bisection) for bisection in night["bisections"]] == [expected]
        bisection = ltowatch.json("bisect", old, "HEAD", *options(history, engine), *LINK)
        assert answer(bisection) == expected
    assert set(cluster.nodes_that_completed_jobs()) == set(NODES)
    assert not list(ltowatch.folder.glob("slurm/cache/jobs/*"))


def test_a_node_that_stops_half_way_changes_no_answer(ltowatch, cluster, history):
    old = history.head
    culprit = plant(history)
    with ltowatch.start("bisect", old, "HEAD", *options(history, "slurm"), *LINK) as bisection:
        wait_until(lambda: len(cluster.nodes_that_completed_jobs()) >= 3)
        cluster.stop("one")
        stdout, stderr = bisection.communicate()
    assert bisection.returncode == 0 and culprit[:10] in stdout, stdout + stderr
    assert "does not build" not in stdout + stderr


def start_slow_build(ltowatch, cluster, history, gate):
    """A build that waits on its node until `gate` exists."""
    wait = f'execute_process(COMMAND sh -c "until [ -e {gate} ]; do sleep 0.1; done")\n'
    history.commit("Wait", {"llvm/cmake/Tuning.cmake": wait})
    build = ltowatch.start("build", "HEAD", *options(history, "slurm"))
    wait_until(lambda: list(ltowatch.folder.glob("slurm/cache/logs/*.log")))
    return build


def test_a_job_that_is_taken_away_is_tried_again(ltowatch, cluster, history, tmp_path):
    with start_slow_build(ltowatch, cluster, history, tmp_path / "gate") as build:
        [first] = cluster.running()
        cluster.ask("scontrol", "update", "nodename=one", "state=down", "reason=test")
        wait_until(lambda: cluster.running() not in ([], [first]))
        (tmp_path / "gate").touch()
        stdout, stderr = build.communicate()
    assert build.returncode == 0 and stdout.endswith("/bin\n"), stderr
    assert "one lost a job" in stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_our_jobs_end_with_us(ltowatch, cluster, history, tmp_path, how):
    with start_slow_build(ltowatch, cluster, history, tmp_path / "gate") as build:
        assert cluster.running()
        build.send_signal(how)
    wait_until(lambda: not cluster.running())


def test_the_next_run_cancels_what_a_crashed_host_left(ltowatch, cluster, history):
    folder = ltowatch.folder / "slurm/cache/jobs/ltowatch-0123abcd"
    folder.mkdir(parents=True)
    (folder / "ltowatch-0123abcd-1.request.json").touch()
    job = ["srun", "-J", "ltowatch-0123abcd-1", "sleep", "300"]
    with subprocess.Popen(job, env=cluster.env) as left:
        wait_until(cluster.running)
        ltowatch.run("build", "HEAD", *options(history, "slurm"))
    assert left.returncode != 0 and not folder.exists()


def test_slurms_refusal_is_shown(ltowatch, cluster, history, tmp_path):
    (tmp_path / "my.ini").write_text("[slurm]\npartition = nowhere\n")
    said = ltowatch.error("build", "HEAD", "--config=my.ini", *options(history, "slurm"))
    assert "invalid partition" in said.lower() and "does not build" not in said
