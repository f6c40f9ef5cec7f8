"""ltowatch import, with real clang and lld: archives, single files and projects."""

import gzip
import io
import json
import os
import random
import re
import resource
import shutil
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path

import pytest

TARGET = "--target=aarch64-linux-gnu"
CALLER = "int triple(int); int entry(int x) { return triple(x) + 1; }\n"
CALLEE = "int triple(int x) { return 3 * x; }\n"


def tool(major, name):
    return f"/usr/lib/llvm-{major}/bin/{name}"


def run(*argv, cwd=None):
    done = subprocess.run(list(map(str, argv)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, f"{argv}\n{done.stderr}"
    return done.stdout


def files_below(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*"))


def replay(ltowatch, case, major):
    """Runs a case's command with a release, checks that it wrote nothing else, and returns the
    output's bytes."""
    [found] = ltowatch.json("list", "--prepare", "-w", case)["cases"]
    out = ltowatch.folder / "replayed"
    before = files_below(found["directory"])
    run(*(word.replace("{bin}", f"/usr/lib/llvm-{major}/bin").replace("{out}", str(out))
          for word in found["command"]), cwd=found["directory"])
    assert files_below(found["directory"]) == before
    return out.read_bytes()


def removed(report):
    return {item["option"]: item["reason"] for item in report["removed"]}


def make_tar(path, entries):
    """`entries` maps names to bytes, or to the fields of a header that has no data."""
    with tarfile.open(path, "w") as tar:
        for name, content in entries.items():
            header = tarfile.TarInfo(name)
            if isinstance(content, dict):
                for field, value in content.items():
                    setattr(header, field, value)
                tar.addfile(header)
            else:
                header.size = len(content)
                tar.addfile(header, io.BytesIO(content))
    return path


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Bitcode by clang 13, and its link recorded by lld 22, under a path with a space."""
    folder = tmp_path_factory.mktemp("built") / "my café"
    (folder / "lib dir").mkdir(parents=True)
    for name, text in (("a", CALLER), ("b", CALLEE)):
        (folder / f"{name}.c").write_text(text)
        run(tool(13, "clang"), TARGET, "-O2", "-fPIC", "-flto=thin", "-c", f"{name}.c", cwd=folder)
    run(tool(13, "llvm-ar"), "rcT", "lib dir/libb.a", "b.o", cwd=folder)
    (folder / "ex ports.map").write_text("{ global: entry; local: *; };")
    (folder / "inputs.ld").write_text(f'INPUT("{folder}/a.o")')
    run(tool(22, "ld.lld"), "-shared", "inputs.ld", "-Llib dir", "-lb", "--sysroot=/",
        "--version-script=ex ports.map", "-soname", "it's.so", "--no-undefined", "--build-id",
        f"--thinlto-cache-dir={folder}/lto cache", "--threads=2", "--thinlto-jobs=2",
        "--time-trace=trace.json", "-Map=link.map", "--lto-CGO2", "--no-call-graph-profile-sort",
        "-z", "pack-relative-relocs", "-mllvm", "-import-instr-limit=5",
        "-plugin-opt=mcpu=generic", "-o", "out.so", "--reproduce=link.tar", cwd=folder)
    return folder


def link_of(built, response, **more):
    return {"link/response.txt": response.encode(), "link/a.o": (built / "a.o").read_bytes(),
            **more}


def test_a_new_linkers_tar_runs_on_old_ones(ltowatch, built):
    report = ltowatch.json("import", built / "link.tar", "--name", "mine")
    assert (report["cases"], report["modules"], report["oldest_lld"]) == (["mine/thin"], 2, 13)
    assert report["producer"].startswith("LLVM13.")
    assert {re.split("[= ]", option)[0] for option in removed(report)} == {
        "--thinlto-cache-dir", "--threads", "--thinlto-jobs", "--time-trace", "--Map",
        "--lto-CGO2", "-z"}
    hidden = built.rename(built.with_name("hidden"))
    try:
        for major in (13, 19):
            output = replay(ltowatch, "mine/thin", major)
            assert b"entry" in output and b"it's.so" in output
    finally:
        hidden.rename(built)
    changes = ltowatch.json("compare", "llvm-13", "llvm-19", "-w", "mine", "--pairs", 2,
                            "--metric", "cpu", status=(0, 1, 3))["changes"]
    assert [(change["case"], change["ratio"] > 0) for change in changes] == [("mine/thin", True)]


def test_oldest_lld_keeps_newer_options(ltowatch, built):
    report = ltowatch.json("import", built / "link.tar", "--name", "mine", "--oldest-lld", 19)
    assert "--lto-CGO2" not in removed(report)
    assert "--lto-CGO2" in (Path(report["folder"]) / "link.rsp").read_text()


def test_compressed_and_zipped_archives_are_the_same_import(ltowatch, built, tmp_path):
    def contents(path, name):
        folder = Path(ltowatch.json("import", path, "--name", name)["folder"])
        return files_below(folder), (folder / "link.rsp").read_text()

    plain = contents(built / "link.tar", "plain")
    with tarfile.open(built / "link.tar") as tar:
        entries = {entry.name: tar.extractfile(entry).read() for entry in tar}
    (tmp_path / "link.tgz").write_bytes(gzip.compress((built / "link.tar").read_bytes()))
    with zipfile.ZipFile(tmp_path / "nested.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(tmp_path / "link.tgz", "link.tgz")
        archive.writestr("__MACOSX/._link.tgz", "junk")
    with zipfile.ZipFile(tmp_path / "flat.zip", "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    response = entries["link/response.txt"]
    entries["link/response.txt"] = b"\xef\xbb\xbf" + response.replace(b"\n", b" \r\n\r\n")
    make_tar(tmp_path / "edited.tar", entries)
    for name in ("link.tgz", "nested.zip", "flat.zip", "edited.tar"):
        assert contents(tmp_path / name, name) == plain


def test_options_that_write_or_name_other_files_are_removed(ltowatch, built, tmp_path):
    away = tmp_path / "away"
    away.mkdir()
    lines = [f"{option}{away}/file" for option in (
        "-Map=", "--Map ", "--dependency-file ", "--why-extract=", "--reproduce=",
        "--lto-obj-path=", "-plugin-opt=obj-path=", "-plugin-opt dwo_dir=",
        "--print-archive-stats=", "--opt-remarks-filename ", "--plugin-opt=stats-file=",
        "--thinlto-index-only=", "--load-pass-plugin=", "--error-handling-script ",
        "--thinlto-distributor=", "-mllvm -load=", "-plugin-opt=-info-output-file=",
        "-mllvm -lowertypetests-write-summary=", "-mllvm=@", "--an-option-of-the-future=",
        "-mllvm -some-new-option -mllvm ")]
    lines += ["--save-temps", "-mllvm -print-after-all"]
    response = "\n".join(["--chroot /", "-shared a.o", f"-o{away}/file", "@more.rsp", *lines[1:]])
    tar = make_tar(tmp_path / "link.tar",
                   link_of(built, response, **{"link/more.rsp": lines[0].encode()}))
    assert list(removed(ltowatch.json("import", tar, "--name", "mine"))) == lines
    assert b"entry" in replay(ltowatch, "mine/thin", 22)
    assert files_below(away) == []


@pytest.mark.parametrize("response, more, message", [
    ("a.o", {"link/../../../../../escaped": b"x"}, "points outside the archive"),
    ("a.o", {"{tmp}/escaped": b"x"}, "points outside the archive"),
    ("a.o", {"link/up": {"type": tarfile.SYMTYPE, "linkname": "../../../../.."},
             "link/up/escaped": b"x"}, "symbolic link"),
    ("a.o", {"link/twin": {"type": tarfile.LNKTYPE, "linkname": "../escaped"}}, "points outside"),
    ("a.o", {"link/pipe": {"type": tarfile.FIFOTYPE}}, "special file"),
    ("a.o", {"link/" + "d/" * 70 + "x": b"x"}, "limit of 64 folders"),
    ("a.o", {"link/huge": {"size": 10**11}}, "limit of 64 GB"),
    ("a.o", {"link/cut": {"size": 10**6}}, "damaged or cut short"),
    ("a.o", {"link/b.o": b"BC\xc0\xde5\x14"}, "b.o: its bitcode is damaged"),
    ("../../a.o", {}, "points outside the archive"),
    ("a.o @../../words", {}, "points outside the archive"),
    ("a.o @response.txt", {}, "limit of 8"),
    ("a.o gone.o", {}, "'gone.o', but the archive does not hold"),
    ('"a.o', {}, "quote is never closed"),
    ("a.o -soname x -z", {}, "ends before the value of -z"),
    ("-arch arm64 a.o", {}, "not an ELF link"),
    ("", {}, "names no input"),
])
def test_a_bad_archive_is_refused_and_leaves_nothing(ltowatch, built, tmp_path, response, more,
                                                     message):
    more = {name.format(tmp=tmp_path): content for name, content in more.items()}
    tar = make_tar(tmp_path / "link.tar", link_of(built, response, **more))
    assert message in ltowatch.error("import", tar, "--name", "mine")
    assert files_below(tmp_path) == ["home", "home/import.lock", "home/workloads", "link.tar"]


def test_limits_on_entries_and_nesting(ltowatch, tmp_path):
    header = tarfile.TarInfo("link/empty").tobuf()
    (tmp_path / "many.tgz").write_bytes(gzip.compress(header * 1000, 1) * 251)
    assert "limit of 250000 entries" in ltowatch.error("import", "many.tgz", "--name", "mine")
    inner = b"x"
    for _ in range(4):
        inner = make_tar(tmp_path / "nested.tar", {"inner.tar": inner}).read_bytes()
    assert "limit of 3" in ltowatch.error("import", "nested.tar", "--name", "mine")


def test_a_workload_is_never_replaced_silently(ltowatch, built):
    def modes(*options):
        return ltowatch.json("import", *options, "--name", "mine")["cases"]

    assert modes(built / "link.tar") == modes(built / "link.tar") == ["mine/thin"]
    before = files_below(ltowatch.home)
    assert "--replace" in ltowatch.error("import", built / "a.o", "--name", "mine")
    assert files_below(ltowatch.home) == before
    (ltowatch.home / "workloads/mine/manifest.ini").write_text("damaged")
    assert modes(built / "a.o", "--replace") == ["mine/thin", "mine/compile"]
    assert os.listdir(ltowatch.home / "workloads") == ["mine"]
    for name in ("cfi-library", "../up", "a.part"):
        assert "name" in ltowatch.error("import", built / "a.o", "--name", name)


def test_replace_refuses_a_hand_written_workload(ltowatch, built):
    directory = ltowatch.home / "workloads" / "mine"
    directory.mkdir(parents=True)
    (directory / "manifest.ini").write_text("why = Written by hand\nsources = a.c\n")
    (directory / "a.c").write_text(CALLEE)
    result = ltowatch.run("import", built / "a.o", "--name", "mine", "--replace", status=(0, 2))
    assert files_below(directory) == ["a.c", "manifest.ini"]
    assert result.returncode == 2 and "not made by import" in result.stderr


@pytest.mark.parametrize("name", ["link.rsp", "notes.txt", ".git/HEAD"])
def test_replace_deletes_only_an_unmodified_import(ltowatch, built, name):
    ltowatch.run("import", built / "link.tar", "--name", "mine")
    ltowatch.run("import", built / "a.o", "--name", "mine", "--replace")
    assert not (ltowatch.home / "replaced").exists()
    path = ltowatch.home / "workloads" / "mine" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text("edited")
    result = ltowatch.run("import", built / "b.o", "--name", "mine", "--replace")
    (backup,) = ltowatch.home.glob("replaced/mine-*")
    assert (backup / name).read_text() == "edited" and str(backup) in result.stderr


def test_a_response_file_within_the_size_limit_fits_in_2_gb(ltowatch, built, tmp_path):
    def limit_address_space():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    # AddressSanitizer reserves terabytes of address space.
    has_sanitizer = b"__asan_init" in Path(ltowatch.program).read_bytes()
    tar = make_tar(tmp_path / "link.tar", link_of(built, "a.o\n" * 15_000_000))
    message = ltowatch.error("import", tar, "--name", "mine",
                             preexec_fn=None if has_sanitizer else limit_address_space)
    assert "limit of 2000000 arguments" in message


def test_options_that_the_sandbox_makes_safe_are_kept(ltowatch, built, tmp_path):
    options = ["--lto-newpm-passes=function(print<domtree>)", "--mllvm=-filter-log=a*;b",
               "--option-of-lld-23=1"]
    tar = make_tar(tmp_path / "link.tar", link_of(built, "\n".join(["a.o", *options])))
    assert list(removed(ltowatch.json("import", tar, "--name", "old"))) == options[2:]
    report = ltowatch.json("import", tar, "--name", "new", "--oldest-lld", 23)
    assert (Path(report["folder"]) / "link.rsp").read_text().split()[-3:] == options

    flags = "-Xclang -disable-O0-optnone -Xclang -target-feature -Xclang -neon".split()
    plugin_flags = "-Xclang -load -Xclang p.so -Xclang -include-pch -Xclang a.pch".split()
    report = ltowatch.json("import", built / "a.c", "--name", "c", "--", TARGET, *plugin_flags,
                           *flags)
    assert list(removed(report)) == ["-Xclang -load p.so", "-Xclang -include-pch a.pch"]
    assert (Path(report["folder"]) / "input.i.flags").read_text().split()[-6:] == flags


def test_a_killed_import_is_whole_or_absent(ltowatch, built, tmp_path):
    padding = {f"link/{number}.txt": b"x" for number in range(500)}
    tar = make_tar(tmp_path / "link.tar", link_of(built, "-shared a.o", **padding))
    started = time.monotonic()
    whole = files_below(ltowatch.json("import", tar, "--name", "first")["folder"])
    seconds = time.monotonic() - started
    chance = random.Random(4)
    for name in "abcd":
        with ltowatch.start("import", tar, "--name", name) as process:
            time.sleep(chance.uniform(0, seconds))
            process.kill()
        folder = ltowatch.home / "workloads" / name
        assert not folder.exists() or files_below(folder) == whole
        ltowatch.run("import", tar, "--name", name)
        assert files_below(folder) == whole
    assert sorted(os.listdir(ltowatch.home / "workloads")) == [*"abcd", "first"]


def test_bitcode_too_new_for_a_linker_is_named(ltowatch, tmp_path):
    (tmp_path / "b.c").write_text(CALLEE)
    run(tool(14, "clang"), "--target=x86_64-linux-gnu", "-flto", "-c", "b.c", "-o", "b.bc",
        cwd=tmp_path)
    report = ltowatch.json("import", "b.bc", "--name", "new")
    assert (report["cases"], report["oldest_lld"]) == (["new/full", "new/compile"], 14)
    assert "llvm-targets = X86" in (Path(report["folder"]) / "manifest.ini").read_text()
    assert b"triple" in replay(ltowatch, "new/full", 14)
    assert "too new" in ltowatch.error("compare", "llvm-13", "llvm-14", "-w", "new/full")


def test_ir_as_an_editor_saves_it(ltowatch, tmp_path):
    text = "\ufeffdefine i32 @answer() {\r\n  ret i32 42\r\n}\r\n"
    (tmp_path / "Slow.LL.gz").write_bytes(gzip.compress(text.encode()))
    report = ltowatch.json("import", "Slow.LL.gz", "--name", "ir")
    assert report["cases"] == ["ir/full", "ir/thin", "ir/compile"]
    assert (report["triple"], report["clang"]) == ("aarch64-linux-gnu", 13)
    for case in report["cases"]:
        assert b"answer" in replay(ltowatch, case, 14)


def test_the_oldest_clang_that_reads_a_source_is_chosen(ltowatch, tmp_path):
    (tmp_path / "new.i").write_text("_BitInt(7) narrow(_BitInt(7) x) { return x + 1; }\n")
    assert ltowatch.json("import", "new.i", "--name", "new", "--flags", TARGET)["clang"] == 14
    (tmp_path / "bad.i").write_text("int broken(\n")
    assert "error: expected" in ltowatch.error("import", "bad.i", "--name", "bad", "--clang",
                                               tool(14, "clang"))


def test_a_pasted_compile_command(ltowatch, tmp_path):
    (tmp_path / "b.i").write_text(CALLEE)
    (tmp_path / "b.prof").write_text("triple:100:1\n 1: 10\n")
    (tmp_path / "exports").write_text("{ global: triple; };")
    unwanted = ["-ftime-trace", "-MF b.d", "-fplugin=./p.so", "-save-temps",
                "-mllvm -stats", "-fconserve-stack"]
    report = ltowatch.json(
        "import", "b.i", "--name", "b", "--link", "-shared --version-script exports", "--",
        *"ccache aarch64-linux-gnu-gcc -O1 -fPIC -ffunction-sections -fprofile-sample-use=b.prof"
        " -Wall -c b.c -o b.o".split(), *" ".join(unwanted).split())
    assert (list(removed(report)), report["triple"]) == (unwanted, "aarch64-linux-gnu")
    (tmp_path / "b.prof").unlink()
    (tmp_path / "exports").unlink()
    assert b".triple" in replay(ltowatch, "b/compile", 13)
    assert b"triple" in replay(ltowatch, "b/thin", 13)


@pytest.fixture
def project(tmp_path):
    """A C++ program for this machine, with a C library of which it needs one member."""
    folder = tmp_path / "my project"
    (folder / "build/lib").mkdir(parents=True)
    (folder / "factor.h").write_text("#define FACTOR SIX_TIMES(7)\n")
    (folder / "main.cpp").write_text(
        'extern "C" int answer(); int main() { int *p = new int(answer()); return *p; }\n')
    (folder / "used.c").write_text('#include <factor.h>\nint answer(void) { return FACTOR; }\n')
    (folder / "unused.c").write_text("int missing(void); int unused(void) { return missing(); }\n")
    flags = [f"-I{folder}", "-DSIX_TIMES(x)=(6 * x)", "-O2", "-fPIC"]
    entries = [{"directory": str(folder / "build"), "file": "../main.cpp",
                "command": "/usr/bin/c++ -O2 -fPIC -MD -MF main.d -o main.o -c ../main.cpp"}]
    for name in ("used", "unused"):
        arguments = ["clang-13", *flags, "-c", f"../../{name}.c"]
        run(*arguments, cwd=folder / "build/lib")
        entries.append({"directory": "lib", "file": f"../../{name}.c", "arguments": arguments})
    run(tool(13, "llvm-ar"), "rc", "libours.a", "used.o", "unused.o", cwd=folder / "build/lib")
    text = "\ufeff" + json.dumps(entries, indent=1).replace("\n", "\r\n")
    (folder / "build/compile_commands.json").write_text(text)
    return folder


def test_a_project_links_in_both_modes_and_runs(ltowatch, project):
    before = files_below(project)
    report = ltowatch.json("import", project / "build/compile_commands.json", "--name", "app",
                           "--link", ": && /usr/bin/c++ -O2 main.o -Wl,-Map=app.map,--start-group "
                           "-Llib -lours -Wl,--end-group -o app && :")
    assert (report["cases"], report["sources"]) == (["app/full", "app/thin"], 3)
    assert "-Map=app.map" in removed(report)
    assert files_below(project) == before
    shutil.rmtree(project)
    for case in report["cases"]:
        replay(ltowatch, case, 14)
        assert subprocess.run(ltowatch.folder / "replayed").returncode == 42


def test_a_project_with_a_linkers_own_line(ltowatch, project):
    ltowatch.run("import", project / "build/compile_commands.json", "--name", "lib", "--",
                 "ld.lld", "-shared", "--whole-archive", "lib/libours.a", "-o", "ours.so")
    assert b"unused" in replay(ltowatch, "lib/thin", 13)


def test_a_library_that_no_command_made_is_taken_as_built(ltowatch, project):
    (project / "build/lib/used.o").write_text("not the object that is in the library")
    report = ltowatch.json("import", project / "build/compile_commands.json", "--name", "app",
                           "--link", "c++ main.o lib/libours.a")
    assert (report["sources"], report["as_built"]) == (1, [f"{project}/build/lib/libours.a"])


def test_a_projects_faults_are_named(ltowatch, project):
    database = project / "build/compile_commands.json"

    def error(*link):
        return ltowatch.error("import", database, "--name", "app", *link)

    assert "add the link line" in error()
    assert "--link-directory" in error("--link", "cc other.o")
    assert "unable to find library -lnowhere" in error("--link", "cc main.o -lnowhere")
    database.write_text('[{"directory": "/", "file": "a.c"}]')
    assert "entry 1: it has neither" in error("--link", "cc main.o")


@pytest.mark.parametrize("major", [13, 14, 15, 16, 19, 22])
def test_every_option_that_is_kept_is_taken_by_its_releases(ltowatch, built, tmp_path, major):
    """Offers all the options that lld lists, and asks one release about those that stay."""
    values = {"format": "elf", "oformat": "elf", "mllvm": "-import-instr-limit=5"}
    lines = {"--lto-O1", "--lto-CGO1", "--icf=all", "--build-id=sha1"}
    for release in {major, 13, 22}:
        for name, value in re.findall(r"^  --([\w-]+)(=| <)?",
                                      run(tool(release, "ld.lld"), "--help"), re.MULTILINE):
            if name not in ("lto", "lto-O", "lto-CGO", "icf", "fat-lto-objects", "default-script",
                            "export-dynamic-symbol-list", "plugin-opt"):
                lines.add(f"--{name}={values.get(name, 'a.o')}" if value else f"--{name}")
    tar = make_tar(tmp_path / "link.tar", link_of(built, "\n".join(["a.o", *sorted(lines)])))
    report = ltowatch.json("import", tar, "--name", "all", "--oldest-lld", major)
    assert [option for option, reason in removed(report).items() if "not known" in reason] == []
    said = subprocess.run([tool(major, "ld.lld"), "--error-limit=0", "@link.rsp",
                           "--error-limit=0", "-o", tmp_path / "out"],
                          cwd=report["folder"], capture_output=True).stderr
    assert re.findall(b"unknown argument.*", said) == []
