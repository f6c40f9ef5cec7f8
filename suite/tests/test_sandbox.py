"""Every command that runs an imported case is confined with Landlock."""

import ctypes
import errno
import json
import socket
import struct
import subprocess
import tarfile

import pytest
from test_compare import linkers

LLD = "/usr/lib/llvm-14/bin/ld.lld"
LIBC = ctypes.CDLL(None)
LANDLOCK_CREATE_RULESET = 444
LANDLOCK_ABI = LIBC.syscall(LANDLOCK_CREATE_RULESET, None, 0, 1)
ONE_PAIR = ("--pairs", 1, "--metric", "cpu")

# The gcov pass writes its notes to the path that !llvm.gcov names.
GCOV_MODULE = """
target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
target triple = "aarch64-unknown-linux-gnu"
define void @f() !dbg !3 {{
  ret void, !dbg !6
}}
!llvm.dbg.cu = !{{!0}}
!llvm.module.flags = !{{!2}}
!llvm.gcov = !{{!5}}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{{i32 2, !"Debug Info Version", i32 3}}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, unit: !0,
                            spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{{}})
!5 = !{{!"{path}", !"f.gcda", !0}}
!6 = !DILocation(line: 1, scope: !3)
"""


@pytest.fixture
def user_file(ltowatch):
    path = ltowatch.folder / "user-file"
    path.write_text("original")
    return path


def import_archive(ltowatch, user_file, options=""):
    directory = ltowatch.folder / "link"
    directory.mkdir()
    subprocess.run(["/usr/lib/llvm-14/bin/llvm-as", "-o", directory / "f.o"], text=True,
                   input=GCOV_MODULE.format(path=user_file), check=True)
    (directory / "response.txt").write_text(f"-shared f.o {options}")
    with tarfile.open(ltowatch.folder / "link.tar", "w") as archive:
        archive.add(directory, "link")
    ltowatch.run("import", "link.tar", "--name", "imported")
    return ltowatch.home / "workloads" / "imported"


@pytest.mark.parametrize("arguments", [
    ("compare", "llvm-14", "llvm-14"), ("compare", "llvm-14", "llvm-14", *ONE_PAIR),
    ("run", "llvm-14")])
def test_an_archive_cannot_overwrite_a_file(ltowatch, user_file, arguments):
    import_archive(ltowatch, user_file, "--lto-newpm-passes=insert-gcov-profiling")
    result = ltowatch.run(*arguments, "-w", "imported", status=(0, 1, 2, 3))
    assert user_file.read_bytes() == b"original"
    assert result.returncode == 2 and "the sandbox denies" in result.stderr


def test_traced_runs_are_confined(ltowatch, user_file):
    import_archive(ltowatch, user_file)
    script = f'(echo changed >{user_file}) 2>/dev/null; exec {LLD} "$@"'
    document = ltowatch.json("explain", *linkers(ltowatch, script, script), "-w", "imported",
                             "--case-time", "0.1s")
    assert user_file.read_text() == "original"
    assert '"outcome": "finished"' in json.dumps(document)


def test_no_sandbox_opts_out(ltowatch, user_file):
    import_archive(ltowatch, user_file, "--lto-newpm-passes=insert-gcov-profiling")
    ltowatch.run("run", "llvm-14", "-w", "imported", "--no-sandbox")
    assert user_file.read_bytes().startswith(b"oncg")


@pytest.mark.parametrize("files, workload", [
    ({"imported/removed.txt": "Options that the import removed:\n"}, "imported"),
    ({"imported/manifest.ini": "why = Imported from link.tar\n{keys}"}, "imported"),
    ({"imported/manifest.ini": "why = Imported from link.tar\n{keys}",
      "derived/manifest.ini": "like = imported\nwhy = A variant\n"}, "derived"),
], ids=["removals-file", "why", "like"])
def test_the_preparation_of_an_earlier_import_is_confined(ltowatch, user_file, files, workload):
    keys = f"sources = f.c\n[case full]\ncompile = -O1 -Wp,-MD,{user_file}\n"
    files = {"imported/manifest.ini": "why = Edited\n{keys}", "imported/f.c": "int x;", **files}
    for name, text in files.items():
        path = ltowatch.home / "workloads" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.format(keys=keys))
    message = ltowatch.run("list", "--prepare", "-w", workload, status=(0, 2)).stderr
    assert user_file.read_text() == "original"
    assert "Permission denied" in message and "confine" not in message


def test_a_run_can_write_only_regular_files_in_its_own_directory(ltowatch, user_file):
    import_archive(ltowatch, user_file)
    denied_commands = [f"cat {user_file}", f"ls {ltowatch.home}", f"rm {user_file}",
                       f"truncate -s 0 {user_file}", "touch new-file", 'touch "$TMPDIR/../file"',
                       f'ln -s {user_file} "$TMPDIR/link"', f'ln {user_file} "$TMPDIR/link"']
    script = "".join(f"{command} 2>/dev/null && echo 'error: allowed {command}' >&2 && exit 1\n"
                     for command in denied_commands)
    script += f'mkdir "$TMPDIR/cache" && exec {LLD} "$@"'
    ltowatch.run("compare", *linkers(ltowatch, script, script), "-w", "imported", *ONE_PAIR,
                 status=(0, 1, 3))
    assert user_file.read_text() == "original"


@pytest.mark.parametrize("protocol, socket_type, min_abi", [("tcp", socket.SOCK_STREAM, 4),
                                                            ("udp", socket.SOCK_DGRAM, 10)])
def test_a_run_has_no_network(ltowatch, user_file, protocol, socket_type, min_abi):
    if LANDLOCK_ABI < min_abi:
        pytest.skip(f"Landlock ABI {LANDLOCK_ABI} cannot deny {protocol}")
    import_archive(ltowatch, user_file)
    with socket.socket(type=socket_type) as server:
        server.bind(("127.0.0.1", 0))
        if protocol == "tcp":
            server.listen()
        script = f"exec bash -c 'echo >/dev/{protocol}/127.0.0.1/{server.getsockname()[1]}'"
        message = ltowatch.error("run", linkers(ltowatch, script, script)[0], "-w", "imported")
    assert "Permission denied" in message


def test_a_toolchain_may_link_to_a_program_and_a_library_elsewhere(ltowatch, user_file):
    import_archive(ltowatch, user_file)
    for name in "toolchain/bin", "build", "runtime":
        (ltowatch.folder / name).mkdir(parents=True)
    for source, options in [
            ("int get_status(void) { return 0; }", ["-shared", "-o", "runtime/libstatus.so"]),
            ("int get_status(void); int main(void) { return get_status(); }",
             ["-Lruntime", "-lstatus", f"-Wl,-rpath,{ltowatch.folder}/runtime", "-obuild/lld"])]:
        subprocess.run(["clang-14", "-xc", "-", *options], input=source, text=True, check=True,
                       cwd=ltowatch.folder)
    (ltowatch.folder / "toolchain/bin/ld.lld").symlink_to(ltowatch.folder / "build/lld")
    (cpu,) = ltowatch.json("run", "toolchain", "-w", "imported", "--metric", "cpu")["changes"]
    assert cpu["verdict"] == "measured"


def disable_landlock():
    """Installs a seccomp filter under which landlock_create_ruleset() fails with EOPNOTSUPP."""
    instructions = [(0x20, 0, 0, 0),  # load the system call's number
                    (0x15, 0, 1, LANDLOCK_CREATE_RULESET),
                    (0x06, 0, 0, 0x50000 | errno.EOPNOTSUPP),  # SECCOMP_RET_ERRNO
                    (0x06, 0, 0, 0x7fff0000)]  # SECCOMP_RET_ALLOW
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *i) for i in instructions))
    program = struct.pack("HP", len(instructions), ctypes.addressof(code))
    assert LIBC.prctl(38, 1, 0, 0, 0) == 0  # PR_SET_NO_NEW_PRIVS
    assert LIBC.prctl(22, 2, program, 0, 0) == 0  # PR_SET_SECCOMP, SECCOMP_MODE_FILTER


def test_without_landlock_an_imported_case_needs_the_opt_out(ltowatch, user_file):
    import_archive(ltowatch, user_file)
    arguments = ("run", "llvm-14", "-w", "imported")
    message = ltowatch.error(*arguments, preexec_fn=disable_landlock)
    assert "Landlock" in message and "it is disabled" in message and "--no-sandbox" in message
    ltowatch.configure("no-sandbox = yes\n")
    ltowatch.run(*arguments, preexec_fn=disable_landlock)
