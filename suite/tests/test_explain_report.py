"""explain --report, on saved time traces and on -time-passes text as people paste it."""

import gzip
import json
import re
import subprocess

import pytest
from pytest import approx

RULE = "===" + "-" * 73 + "==="
# (name, CPU seconds, wall seconds). Instances that ran beside other threads count their CPU too.
THREADED = [("Lower type metadata", 120.01, 120.02),
            ("AArch64 Assembly Printer #12", 900.0, 70.0),
            ("AArch64 Assembly Printer #3", 810.5, 65.0),
            ("Branch relaxation pass", 60.5, 60.5),
            ("Greedy Register Allocator #7", 99.0, 9.0),
            ("Prologue/Epilogue Insertion & Frame Finalization", 19.4, 19.5),
            ("AArch64 Assembly Printer", 2.0, 2.0)]


def report(rows, title="Pass execution timing report", columns=(0.75, 0.25, 1), counts=""):
    cpu, wall = sum(row[1] for row in rows), sum(row[2] for row in rows)
    lines = [RULE, f"{'... ' + title + ' ...':^79}", RULE,
             f"  Total Execution Time: {cpu:.4f} seconds ({wall:.4f} wall clock)", "",
             "   ---User Time---   --System Time--   --User+System--   ---Wall Time---"
             "  --- Name ---"]
    for name, row_cpu, row_wall in [*rows, ("Total", cpu, wall)]:
        cells = [(row_cpu * part, row_cpu / cpu) for part in columns]
        cells.append((row_wall, row_wall / wall))
        lines.append("".join(f"  {seconds:7.4f} ({share:6.1%})" for seconds, share in cells)
                     + f"  {counts}{name}")
    return "\n".join(lines) + "\n"


def save(ltowatch, name, content):
    (ltowatch.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read(ltowatch, *contents):
    files = [save(ltowatch, f"file, {index}", content) for index, content in enumerate(contents)]
    return ltowatch.json("explain", "--report", *files)


def seconds(document, kind="passes"):
    return {row["name"]: row["seconds"] for row in document[kind]}


CLEAN = report(THREADED)
PASTES = {
    "clean": CLEAN,
    "prose": f"[Bug] Links take 3.5 (three) times as long:\n```\n{CLEAN}```\nAny ideas?",
    "collapsed": re.sub(" +", " ", CLEAN),
    "one line": " ".join(CLEAN.split()),
    "quoted": "".join(f"> {line}\n" for line in CLEAN.splitlines()),
    "log": "".join(f"2027-01-02T03:04:05.678Z {line}\n" for line in CLEAN.splitlines()),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "web page": CLEAN.replace("  ", " \u00a0"),
    "decimal comma": re.sub(r"(\d)\.(\d)", r"\1,\2", CLEAN),
    "rows only": "\n".join(CLEAN.splitlines()[6:-1]),
    "no system time": report(THREADED, columns=(1, 1)),
    "memory and instructions": report(THREADED, counts="  -40960  123456789  "),
    "inner timers": report([("Spiller", 5, 5)], "Register Allocation") + CLEAN
    + report([("DAG Combining 1", 7, 7)], "Instruction Selection and Scheduling"),
    "two reports": report(THREADED[:3]) + report(THREADED[3:]),
    "wrappers": report([("ModuleInlinerWrapperPass", 9, 9), *THREADED]),
    "compressed": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("paste", PASTES)
def test_every_paste_reads_the_same(ltowatch, paste):
    document = read(ltowatch, PASTES[paste])
    assert [(row["name"], row["seconds"], row["serial"]) for row in document["passes"]] == [
        ("AArch64 Assembly Printer", 137, False),
        ("Lower type metadata", 120.02, True),
        ("Branch relaxation pass", 60.5, True),
        ("Prologue/Epilogue Insertion & Frame Finalization", 19.5, True),
        ("Greedy Register Allocator", 9, False)]
    assert not document["total_reliable"]


def test_text_names_the_serial_passes_and_distrusts_the_total(ltowatch):
    text = ltowatch.run("explain", "--report", save(ltowatch, "thin.txt", CLEAN)).stdout
    assert re.search("Lower type metadata .*Branch relaxation .*Prologue.* 200 s together", text)
    assert "the stated total of 346 s is unreliable" in text


def test_two_reports_are_compared(ltowatch):
    alone = report([("Branch relaxation pass", 0.5, 0.5), ("Module Verifier", 30, 30)])
    assert read(ltowatch, alone)["total_reliable"]
    rows = {row["name"]: row for row in read(ltowatch, alone, CLEAN)["passes"]}
    assert rows["Branch relaxation pass"]["delta_seconds"] == approx(60)
    assert "old_seconds" not in rows["Lower type metadata"]
    assert "seconds" not in rows["Module Verifier"]
    text = ltowatch.run("explain", "--report", "file, 0", "file, 1").stdout
    assert text.startswith("Lower type metadata")


FULL_LTO = report([("AArch64 Assembly Printer", 50, 50), ("Module Verifier", 30, 30),
                   ("Branch relaxation pass", 0.5, 0.5)])
OPTIMIZER = report([("InstCombinePass", 4, 4), ("GVNPass", 3, 3)])


@pytest.mark.parametrize("separator", ["", "With ThinLTO it takes much longer:\n"])
@pytest.mark.parametrize("links", [(FULL_LTO, CLEAN), (CLEAN, FULL_LTO)], ids=["thin", "full"])
def test_two_links_in_one_text_are_compared(ltowatch, links, separator):
    expected = read(ltowatch, *links)
    document = read(ltowatch, separator.join(links))
    assert document["passes"] == expected["passes"]
    assert sorted(document[side]["serial_seconds"] for side in ("old", "new")) == approx(
        [80.5, 202.02])
    assert (document["passes"][-1]["serial"], document["passes"][0]["serial"]) == (False, True)
    text = ltowatch.run("explain", "--report", "file, 0").stdout
    assert text.startswith("Lower type metadata") and "holds 2 separate links" in text
    reliable_rows, unreliable_rows = text.split("timed beside other threads")
    assert re.search("^Module Verifier", reliable_rows, re.M)
    assert not re.search("^AArch64 Assembly Printer", reliable_rows, re.M)
    assert re.search("^AArch64 Assembly Printer", unreliable_rows, re.M)


@pytest.mark.parametrize("text, expected_old, expected_new", [
    (OPTIMIZER + "ld.lld: warning: unused\n" + OPTIMIZER + FULL_LTO, None, 8),
    (OPTIMIZER + FULL_LTO + OPTIMIZER * 3 + FULL_LTO, 4, 12),
    (OPTIMIZER + "And with the patch:\n" + OPTIMIZER, 4, 4),
    (OPTIMIZER + FULL_LTO * 2 + "Third try:\n" + OPTIMIZER * 2 + FULL_LTO, 4, 8),
], ids=["one link", "two links", "optimizer only", "three links"])
def test_reports_of_modules_are_summed_within_a_link(ltowatch, text, expected_old, expected_new):
    [row] = [row for row in read(ltowatch, text)["passes"] if row["name"] == "InstCombinePass"]
    assert (row.get("old_seconds"), row["seconds"]) == (expected_old, expected_new)


@pytest.mark.parametrize("release", [13, 16, 22])
def test_real_thin_links_are_told_apart(ltowatch, release):
    sources = [save(ltowatch, f"{name}.c", f"int {name}(int x) {{ return 3 * x; }}")
               for name in "fg"]
    subprocess.run(["clang-13", "-O2", "-flto=thin", "-c", *sources], cwd=ltowatch.folder,
                   check=True)
    text = subprocess.run([f"/usr/lib/llvm-{release}/bin/ld.lld", "-shared", "f.o", "g.o",
                           "--threads=1", "-mllvm", "-time-passes"],
                          cwd=ltowatch.folder, capture_output=True, check=True).stderr
    single, double = read(ltowatch, text), read(ltowatch, text * 2)
    assert "old" not in single
    assert (double["old"]["total_seconds"], double["new"]["total_seconds"]) == approx(
        (single["new"]["total_seconds"],) * 2)


def span(thread, start_ms, ms, name, detail=None):
    return {"pid": 1, "tid": thread, "ph": "X", "ts": round(start_ms * 1000),
            "dur": round(ms * 1000), "name": name, "args": {"detail": detail} if detail else {}}


def trace(events, **options):
    return json.dumps({"traceEvents": events, "beginningOfTime": 1}, **options)


THIN = [span(1, 10, 400, "LowerTypeTestsPass", "[module]"),
        span(1, 420, 70, "RunPass", "Simple Register Coalescing"),
        span(1, 410, 90, "OptFunction", "__cfi_check"),
        span(1, 410, 90, "OptModule", "ld-temp.o"),
        span(1, 0, 900, "LTO"),
        span(1, 0, 1000, "ExecuteLinker"),
        span(2, 520, 50, "MemorySSAAnalysis", "_ZN1n1fEi"),
        span(2, 500, 200, "GVN", "_ZN1n1fEi"),
        span(2, 700, 100, "LICMPass", "<unnamed loop>"),
        span(2, 700, 110, "FunctionToLoopPassAdaptor", "_ZN1n1fEi"),
        span(2, 500, 320, "PassManager<llvm::Function>", "_ZN1n1fEi"),
        span(2, 820, 80, "OptModule", 'a "b".o'),
        span(3, 500, 30, "RunPass", "Global Value Numbering"),
        span(3, 500, 30, "OptFunction", "i"),
        span(3, 500, 30, "OptModule", "c.o"),
        {"tid": 1, "ph": "b", "ts": 5, "name": "Source", "id": 0, "args": {"x": [{"y": "]}"}]}},
        {**span(4, 0, 200, "Total GVN"), "args": {"count": 7}},
        {"tid": 1, "ph": "M", "name": "thread_name", "args": {"name": "ld.lld"}}]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_trace_gives_self_time(ltowatch, indent):
    document = read(ltowatch, trace(THIN, indent=indent))
    assert seconds(document) == approx({
        "LowerTypeTestsPass": 0.4, "GVNPass": 0.18, "LICMPass": 0.1, "Module-level codegen": 0.08,
        "Register Coalescer": 0.07, "MemorySSAAnalysis": 0.05, "LTO": 0.01})
    assert [row["name"] for row in document["passes"] if row["serial"]] == [
        "LowerTypeTestsPass", "Register Coalescer", "LTO"]
    assert seconds(document, "functions") == approx({"n::f(int)": 0.32, "__cfi_check": 0.09,
                                                     "i": 0.03})
    assert seconds(document, "modules") == approx({"ld-temp.o": 0.49, 'a "b".o': 0.4, "c.o": 0.03})
    gvn = document["passes"][1]
    assert (gvn["raw_name"], gvn["raw_function"], gvn["runs"]) == ("GVN", "_ZN1n1fEi", 7)
    side = document["new"]
    assert (side["serial_seconds"], side["span_seconds"]) == approx((0.6, 1))
    busy = {s["thread"] for s in side["timeline"] if s["start_seconds"] < 0.65 < s["end_seconds"]}
    assert busy == {1}


def test_a_parent_of_very_many_spans_keeps_its_own_time(ltowatch):
    children = [span(1, 1000 + i / 10, 0.06, "DSEPass", f"f{i}") for i in range(50_000)]
    events = [span(1, 0, 900, "GVNPass", "g"), *children, span(1, 1000, 5000, "InlinerPass")]
    document = read(ltowatch, trace(events))
    assert seconds(document) == approx({"DSEPass": 3, "InlinerPass": 2, "GVNPass": 0.9}, abs=0.01)
    assert document["functions"][0]["name"] == "g"


def passes_trace(speed, dse_ms, analysis=False):
    events, now = [], 0
    others = [(f"P{i}Pass", 99) for i in range(6)]
    for name, ms in [("DSEPass", dse_ms), ("GVNPass", 5000), *others]:
        if analysis and name == "GVNPass":
            events.append(span(1, now, 2000 * speed, "MemorySSAAnalysis", "f"))
        events.append(span(1, now, ms * speed, name, "f"))
        now += ms * speed
    return trace(events)


def test_two_traces_differ_by_what_stands_out(ltowatch):
    """The new one is from a machine half as fast, and a release that traces analyses."""
    passes = read(ltowatch, passes_trace(1, 100), passes_trace(2, 600, analysis=True))["passes"]
    assert {row["name"]: row["cause"] for row in passes if row["clear"]} == {"DSEPass": "slower"}
    assert passes[0]["delta_seconds"] == approx(1)


def test_real_clang_output_of_both_kinds(ltowatch):
    save(ltowatch, "a.c", "int sum(int *p, int n) { int s = 0; while (n--) s += p[n]; return s; }")
    compile = ["clang-14", "-O2", "-c", "a.c", "-ftime-trace", "-ftime-trace-granularity=0",
               "-ftime-report"]
    text = subprocess.run(compile, cwd=ltowatch.folder, capture_output=True, check=True).stderr
    traced = ltowatch.json("explain", "--report", "a.json")
    assert set(seconds(traced, "phases")) == {"frontend", "optimise", "codegen"}
    assert set(seconds(traced, "functions")) == {"sum"}
    for document in traced, read(ltowatch, text):
        assert "InstCombinePass" in seconds(document)
        assert not re.search("PassManager|Adaptor|DAG C", " ".join(seconds(document)))


@pytest.mark.parametrize("content, cause", [
    ("", "neither a time trace nor"),
    ("It is slow.\n", "neither a time trace nor"),
    (trace(THIN)[:500], "cut short"),
    (trace([]), "no spans"),
    ('{"name": "x"}', "no traceEvents"),
    (trace(THIN[::-1]), "sorted or edited"),
    (trace([span(1, 0, -1, "DSEPass")]), "damaged"),
    (trace([span(1, 0, 1, "DSEPass", "f" * (17 << 20))]), "limit of 4 MiB"),
], ids=lambda value: value[:12])
def test_bad_files_name_their_fault(ltowatch, content, cause):
    assert cause in ltowatch.error("explain", "--report", save(ltowatch, "bad", content))


def test_files_that_cannot_be_used(ltowatch):
    assert "No such file" in ltowatch.error("explain", "--report", "missing")
    files = save(ltowatch, "a", CLEAN), save(ltowatch, "b", trace(THIN))
    assert "two of a kind" in ltowatch.error("explain", "--report", *files)
