"""Every kind of clone builds, fetches and bisects, and is never written to."""

import shutil
import socket
import subprocess

import pytest
from miniature import Miniature
from miniature_source import PLACES
from repository import Repository

KINDS = {"full": [], "blobless": ["--filter=blob:none"], "linked": [], "shallow": ["--depth=8"],
         "sparse": ["--filter=blob:none", "--sparse"]}
LINK = ("--metric", "cpu", "--threshold", "20%", "--", "{bin}/ld.lld")


@pytest.fixture
def upstream(tmp_path):
    history = Miniature(tmp_path / "upstream", base_ms=20)
    history.git("config", "uploadpack.allowFilter", "true")
    history.irrelevant(3)
    return history


def make_clone(upstream, kind):
    path = upstream.path.parent / "a clone"
    upstream.git("clone", "-q", *KINDS[kind], upstream.path.as_uri(), str(path))
    if kind == "sparse":
        upstream.git("-C", str(path), "sparse-checkout", "set", "--sparse-index", "llvm/lib")
    if kind == "linked":
        upstream.git("-C", str(path), "worktree", "add", "-q", "--detach", "inner")
    return path, path / "inner" if kind == "linked" else path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def status_of(built):
    return subprocess.run([f"{built['bin']}/ld.lld"]).returncode


@pytest.mark.parametrize("kind", KINDS)
def test_a_clone_is_bisected_and_left_alone(ltowatch, upstream, kind):
    old = upstream.head
    upstream.ordinary(1, "DSE")
    culprit = upstream.slow_down(25, "GVN")
    upstream.ordinary(1, "GVN")
    upstream.irrelevant(3)
    whole, clone = make_clone(upstream, kind)
    (clone / "README.md").write_text("Work in progress\n")
    before = contents(whole)
    found = ltowatch.json("bisect", old, "HEAD", *LINK, cwd=clone)
    assert [step["revision"] for step in found["steps"]] == [culprit]
    assert contents(whole) == before


@pytest.mark.parametrize("kind", ["sparse", "linked"])
def test_uncommitted_work_is_built(ltowatch, upstream, kind):
    whole, clone = make_clone(upstream, kind)
    assert ltowatch.json("build", "WORKTREE", cwd=clone)["revision"] == upstream.head
    source = clone / PLACES["GVN"]
    source.write_text(source.read_text().replace("// step 0", '#include "New.h"'))
    (source.parent / "New.h").write_text("exit(7);\n")
    before = contents(whole)
    built = ltowatch.json("build", "WORKTREE", cwd=source.parent)
    assert status_of(built) == 7
    assert contents(whole) == before


@pytest.mark.parametrize("kind", ["sparse", "shallow"])
def test_the_upstream_is_fetched_into_our_own_repository(ltowatch, upstream, kind):
    upstream.irrelevant(8)
    whole, clone = make_clone(upstream, kind)
    tip = upstream.ordinary(2)[-1]
    before = contents(whole)
    ltowatch.run("nightly", "--branch", "main", *LINK, cwd=clone)
    assert not ltowatch.json("build", tip, cwd=clone)["built"]
    assert contents(whole) == before


def test_a_password_in_a_branchs_remote_is_not_printed(ltowatch, upstream):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{refusing.getsockname()[1]}"
        upstream.git("config", "branch.main.remote", f"http://bot:hunter2@{address}/llvm")
        upstream.git("config", "branch.main.merge", "refs/heads/main")
        said = ltowatch.error("nightly", "--branch", "main", *LINK, cwd=upstream.path,
                              env={**ltowatch.env, "no_proxy": "127.0.0.1"})
    assert address in said and "hunter2" not in said


def test_a_bare_clone_has_no_worktree(ltowatch, upstream):
    upstream.git("clone", "-q", "--bare", ".", "../bare.git")
    ltowatch.run("build", "main", "--repo", "bare.git")
    assert "is bare" in ltowatch.error("build", "WORKTREE", "--repo", "bare.git")


def test_a_shallow_clone_says_how_to_deepen(ltowatch, upstream):
    old = upstream.tag("old")
    upstream.irrelevant(10)
    _, clone = make_clone(upstream, "shallow")
    assert "--deepen" in ltowatch.error("bisect", "HEAD~9", "HEAD", *LINK, cwd=clone)
    Repository(clone).git("fetch", "-q", "--depth=1", "origin", "tag", old)
    assert "--deepen" in ltowatch.error("bisect", old, "HEAD", *LINK, cwd=clone)


def test_a_partial_clone_without_its_remote_says_so(ltowatch, upstream):
    _, clone = make_clone(upstream, "sparse")
    shutil.rmtree(upstream.path)
    assert "the clone is partial" in ltowatch.error("build", "HEAD", cwd=clone)


def test_what_is_no_clone_says_so(ltowatch, tmp_path):
    assert "not in a git clone" in ltowatch.error("build", "HEAD", "--repo", tmp_path)
    subprocess.run(["git", "init", "-q", "--object-format=sha256", tmp_path / "new"], check=True)
    assert "SHA-1" in ltowatch.error("build", "HEAD", "--repo", tmp_path / "new")


def test_tests_and_other_projects_are_not_checked_out(ltowatch, upstream):
    left_out = ["llvm/test/a.ll", "lld/unittests/A.cpp", "clang/lib/A.cpp"]
    kept = ["llvm/lib/test/A.h", "lld/test", "cmake/clang/A.cmake"]
    upstream.commit("Add files", dict.fromkeys(left_out + kept, "text"))
    ltowatch.run("build", "HEAD", cwd=upstream.path)
    source, = ltowatch.home.glob("cache/trees/*/0/source")
    assert [name for name in left_out + kept if (source / name).exists()] == kept


@pytest.mark.parametrize("damage", ["killed", "index"])
def test_a_broken_checkout_is_mended(ltowatch, upstream, damage):
    ltowatch.run("build", "HEAD", cwd=upstream.path)
    tree, = ltowatch.home.glob("cache/trees/*/0")
    (tree / "source/llvm/Stray.c").touch()
    (tree / "source" / PLACES["DSE"]).write_text("half a fi")
    for name in ("moving", "index.lock") if damage == "killed" else ("index",):
        (tree / "git" / name).write_text("DIRC")
    upstream.edit("GVN", "exit(7);")
    assert status_of(ltowatch.json("build", "HEAD", cwd=upstream.path)) == 7
    assert not (tree / "source/llvm/Stray.c").exists()
