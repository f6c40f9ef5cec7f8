"""Plants a marker in all that is private, and searches every output for it."""

import json
import socket
import subprocess

import pytest
from bot import Bot
from bot_servers import BotServers
from test_explain import script
from test_notify import load

MARKER = "Confidential"
LLD = "/usr/lib/llvm-14/bin/ld.lld"


@pytest.fixture
def servers():
    with BotServers() as running:
        yield running


def collect_outputs(ltowatch, servers, *options):
    """The text of every output, by name."""
    ltowatch.run("report", "--html", "site", *options)
    files = [*(ltowatch.folder / "site").rglob("*"), *(ltowatch.home / "reports").rglob("*")]
    commands = [("report",), ("report", "--markdown"), ("report", "--json"), ("export",),
                ("upload", "--dry-run", "--lnt", servers.url)]
    return {"github": json.dumps(servers.issues), "webhook": json.dumps(servers.chat),
            "influx": json.dumps(servers.writes),
            **{str(path): path.read_bytes().decode(errors="replace") + path.name
               for path in files if path.is_file()},
            **{" ".join(command): ltowatch.run(*command, *options).stdout for command in commands}}


def find_leaks(outputs):
    return [name for name, text in outputs.items() if MARKER in text]


def test_no_output_of_a_redacted_nightly_run_has_a_marker(ltowatch, servers):
    ltowatch.configure(servers.config)
    ltowatch.env.update(servers.secrets)
    directory = ltowatch.folder / f"{MARKER} project"
    actions = {"old": ":", "slow": "i=0; while [ $i -lt 60000 ]; do i=$((i + 1)); done",
               "broken": f"echo 'ld.lld: error: undefined symbol: {MARKER}Error' >&2; exit 1"}
    for name, action in actions.items():
        script(directory / name / "bin" / "ld.lld",
               f'case "$*" in *--version) ;; *) {action} ;; esac\nexec {LLD} "$@"')
    bitcode = directory / f"{MARKER}.o"
    subprocess.run(["clang-14", "-O2", "-flto", "-x", "c", "-c", "-", "-o", bitcode], text=True,
                   input=f"int {MARKER}Function(int x) {{ return 3 * x; }}", check=True)
    ltowatch.run("nightly", "--redact", "--metric", "cpu", "--threshold", "30%", "--toolchains",
                 ",".join(str(directory / name) for name in actions), "--", "{bin}/ld.lld",
                 "-shared", bitcode, f"--undefined={MARKER}Function", "-o", "{out}", status=(0, 2))

    outputs = collect_outputs(ltowatch, servers)
    assert find_leaks(outputs) == []
    assert "## Probes" in outputs["github"] and "toolchain-2" in outputs["webhook"]
    assert "toolchain=toolchain-2" in outputs["influx"]
    assert f"={socket.gethostname()}," not in outputs["influx"]
    exported = json.loads(outputs["export"])
    assert {run["host"] for run in exported["runs"]} == {"host-1"}
    assert "(function 1)" in outputs["export"]

    (ltowatch.folder / "export.json").write_text(outputs["export"])
    assert ltowatch.json("load", "export.json", "--home", "other")["regressions"] > 0
    ltowatch.run("load", "export.json")
    (ltowatch.home / "redact").unlink()
    unredacted = ltowatch.run("export").stdout
    assert f"--undefined={MARKER}Function" in unredacted and f"{MARKER}Error" in unredacted


def test_records_and_notifications_from_before_redact_are_redacted(ltowatch, servers):
    bot = Bot(ltowatch, servers, base_ms=1)
    costs = {"seconds": 2, "delta_seconds": 1, "clear": True}
    side = {"toolchain": f"/{MARKER}", "failure": MARKER, "timeline": []}
    private = {
        "command": f"ltowatch compare a b -- {MARKER}", "where": f"DSEPass on {MARKER}",
        "report": f"# {MARKER}\n", "report_path": f"/{MARKER}/report.md",
        "bisection": {"host": MARKER, "notes": [MARKER], "probes": [{"failure": MARKER}],
                      "a_future_member": {"name": MARKER, "list": [MARKER]}},
        "explanation": {"old": side, "new": side, "notes": [MARKER],
                        "passes": [{"name": "DSEPass", "function": MARKER, **costs}],
                        **{kind: [{"name": MARKER, **costs}]
                           for kind in ("functions", "modules", "symbols", "sources")}}}
    load(bot, private)
    servers.is_down = True
    bot.night(status=2)
    servers.is_down = False
    assert len(find_leaks(collect_outputs(ltowatch, servers))) >= 5
    assert find_leaks(collect_outputs(ltowatch, servers, "--redact")) == []

    load(bot, {**private, "culprit": "b"})
    bot.night("--redact")
    ltowatch.run("accept", 1, "--reason", f"see /{MARKER}/notes")
    bot.night()
    assert find_leaks(collect_outputs(ltowatch, servers)) == []
    assert [len(issue["comments"]) for issue in servers.issues] == [1, 0]
    assert "DSEPass on (function 1)" in servers.issues[1]["body"]
