"""Every command stops reading an endless file or standard input at a limit."""

import resource
import subprocess

import pytest
from miniature import Miniature


def limit_cpu_time():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def write_until_closed(process, block, max_bytes):
    """Returns whether the process closed its standard input before `max_bytes` were written."""
    try:
        for _ in range(max_bytes // len(block)):
            process.stdin.write(block)
    except BrokenPipeError:
        return True
    return False


def test_explain_report_ends_on_dev_zero(ltowatch):
    assert "limit of 4 MiB" in ltowatch.error("explain", "--report", "/dev/zero",
                                              preexec_fn=limit_cpu_time)


@pytest.mark.parametrize("arguments, byte, expected", [
    (["explain", "--report", "/dev/stdin"], b"\n", "limit of 1000000 lines"),
    (["load", "-"], b" ", "a record is over 32 MB"),
    (["report", "--config", "/dev/stdin"], b"\n", "limit of 16 MiB"),
    (["upload", "--dry-run", "--influx", "http://127.0.0.1:1", "--influx-token-file", "/dev/stdin"],
     b"x", "limit of 1 MiB"),
], ids=["explain", "load", "config", "token"])
def test_an_endless_pipe_is_refused(ltowatch, arguments, byte, expected):
    with ltowatch.start(*arguments, stdin=subprocess.PIPE, text=False, bufsize=0,
                        preexec_fn=limit_cpu_time) as process:
        was_closed = write_until_closed(process, byte * 65536, 40 << 20)
        stderr = process.communicate()[1].decode()
    assert (was_closed, process.returncode) == (True, 2) and expected in stderr


def test_an_endless_patch_is_refused(ltowatch):
    history = Miniature(ltowatch.folder / "llvm-project")
    ltowatch.configure("[recipe]\npatches = /dev/stdin\n")
    with ltowatch.start("build", "HEAD", "--repo", history.path, stdin=subprocess.PIPE, text=False,
                        bufsize=0) as process:
        was_closed = write_until_closed(process, b"x" * 65536, 70 << 20)
        assert was_closed and b"limit of 64 MiB" in process.communicate()[1]
