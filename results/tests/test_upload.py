"""`ltowatch upload`: each run once to each target, whatever fails, and no secret on the way."""

import json
import ssl
import subprocess

import pytest
from records import START, failed_point, load, night
from servers import HANG_UP, Lnt, Server, free_port, influx_rows, influxdb
from synthetic_history import DAY, commit, order_of, point, solo_point


@pytest.fixture(autouse=True)
def no_patience(ltowatch):
    ltowatch.configure("[upload]\nretry-time = 0.1s\n")


@pytest.fixture
def lnt():
    with Lnt() as server:
        yield server


@pytest.fixture
def server():
    with Server() as server:
        yield server


def stored(lnt):
    return [(report["run"]["ltowatch_run"], report["run"]["llvm_project_revision"])
            for _, report in lnt.reports]


def test_lnt_with_a_token_gets_our_suite_in_commit_order_once(ltowatch, lnt):
    ltowatch.env["LTOWATCH_LNT_TOKEN"] = lnt.TOKEN
    newest = night(2, 1.5, host="another-host")
    newest["points"] += [solo_point("printer/thin", "cpu", 9.0), failed_point("broken/full", "cpu"),
                         point("icf/macho", "iterations", 7, 1, unit="count")]
    load(ltowatch, [night(1), newest, night(0), night(3, outcome="unbuildable", points=[])])
    [outcome] = ltowatch.json("upload", "--lnt", lnt.url)["targets"]
    assert (outcome["sent"], outcome["owed"]) == (3, 0)
    assert stored(lnt) == [("run-0", "500000"), ("run-1", "500150"), ("run-2", "500300")]
    suite, report = lnt.reports[-1]
    assert (suite, report["machine"]) == ("ltowatch", {"name": "bot-main"})
    assert report["run"]["start_time"] == "2027-01-17T08:00:00"
    assert report["run"]["git_sha"] == commit(order_of(2))["name"]
    assert report["tests"] == [
        {"name": "printer/thin", "compile_time": 3, "mem_bytes": 1e8, "compile_status": 0},
        {"name": "broken/full", "compile_status": 1},
        {"name": "icf/macho:iterations", "counter": 7, "compile_status": 0}]
    assert not any(request.path == "/never" for request in lnt.requests)

    lnt.requests.clear()
    assert ltowatch.json("upload", "--lnt", lnt.url + "/")["targets"][0]["sent"] == 0
    assert lnt.requests == []


@pytest.mark.parametrize("path, token, absent, suite, metric", [
    ("", "", [], "compile", "user_time"),
    ("", Lnt.TOKEN, ["schema"], "compile", "user_time"),
    ("", "", ["fields"], "compile", "user_time"),
    ("/db_default/v4/nts/submitRun", "", [], "nts", "compile_time"),
    ("/api/db_default/v4/nts/runs", Lnt.TOKEN, ["fields"], "nts", "compile_time"),
    ("/v4/nts/recent_activity?x=1", "", [], "nts", "compile_time"),
])
def test_lnt_stock_suites(ltowatch, lnt, path, token, absent, suite, metric):
    ltowatch.env["LTOWATCH_LNT_TOKEN"] = token
    lnt.absent_pages = absent
    load(ltowatch, [night(0, subject="a&b=c + 100% é")])
    ltowatch.run("upload", "--lnt", lnt.url + path)
    [(where, report)] = lnt.reports
    assert (where, report["tests"][0][metric]) == (suite, 2)
    assert report["run"]["subject"] == "a&b=c + 100% é"


def test_lnt_history_stays_in_its_suite_and_a_changed_workload_is_a_new_test(ltowatch, lnt):
    del lnt.suites["compile"]
    load(ltowatch, [night(0)])
    ltowatch.run("upload", "--lnt", lnt.url)
    ltowatch.env["LTOWATCH_LNT_TOKEN"] = lnt.TOKEN
    load(ltowatch, [night(1, points=[point("printer/thin", "cpu", 5, 1, case_version="v2")])])
    ltowatch.run("upload", "--lnt", lnt.url)
    assert [(suite, report["tests"][0]["name"]) for suite, report in lnt.reports] == [
        ("nts", "printer/thin"), ("nts", "printer/thin@v2")]


@pytest.mark.parametrize("fault", ["stored, no answer", "lost", "500", "a page"])
def test_lnt_gets_each_run_of_one_revision_once_whatever_fails(ltowatch, lnt, fault):
    lnt.absent_pages = ["machines"]
    load(ltowatch, [night(0), night(0, uuid="again")])
    lnt.faults = [lnt.answer, {"stored, no answer": lnt.store_and_hang_up, "lost": HANG_UP,
                               "500": (500, "oops"), "a page": (200, "<p>Submit</p>")}[fault]]
    ltowatch.error("upload", "--lnt", lnt.url)
    ltowatch.run("upload", "--lnt", lnt.url)
    assert stored(lnt) == [("run-0", "500000"), ("again", "500000-2")]


def test_lnt_after_a_kill_between_storing_and_answering(ltowatch, lnt):
    def store_and_kill(request):
        lnt.answer(request)
        uploader.kill()

    lnt.absent_pages = ["machines"]
    lnt.faults = [store_and_kill]
    load(ltowatch, [night(0), night(1)])
    with ltowatch.start("upload", "--lnt", lnt.url) as uploader:
        assert uploader.wait() == -9
    ltowatch.run("upload", "--lnt", lnt.url)
    assert stored(lnt) == [("run-0", "500000"), ("run-1", "500150")]


def test_lnt_retry_within_one_upload_adds_no_second_run(ltowatch, lnt):
    lnt.absent_pages = ["machines"]
    lnt.faults = [lnt.store_and_hang_up]
    load(ltowatch, [night(0)])
    ltowatch.run("upload", "--lnt", lnt.url, "--retry-time", "5s")
    assert stored(lnt) == [("run-0", "500000")]


def test_lnt_tells_its_own_runs_from_another_stores(ltowatch, lnt, tmp_path):
    load(ltowatch, [night(0)])
    ltowatch.run("upload", "--lnt", lnt.url)
    ltowatch.env["LTOWATCH_HOME"] = str(tmp_path / "restored")
    load(ltowatch, [night(0, uuid="new"), night(0)])
    ltowatch.run("upload", "--lnt", lnt.url)
    assert stored(lnt) == [("run-0", "500000"), ("new", "500000-2")]


def test_two_uploads_at_once_send_each_run_once(ltowatch, server):
    load(ltowatch, [night(number) for number in range(10)])
    with ltowatch.start("upload", "--influx", server.url) as other:
        ltowatch.run("upload", "--influx", server.url)
        assert other.wait() == 0
    assert len(server.requests) == 10


def test_a_refused_run_or_a_dead_target_holds_up_nothing_else(ltowatch, server):
    load(ltowatch, [night(0), night(1)])
    server.faults = [(400, {"error": "field type conflict"})]
    said = ltowatch.error("upload", "--lnt", f"http://127.0.0.1:{free_port()}",
                          "--influx", server.url)
    assert "LNT: no answer from" in said and "answered 400: field type conflict" in said
    ltowatch.run("upload", "--influx", server.url)
    first, second, again = (request.body for request in server.requests)
    assert first == again != second


def test_waits_for_what_can_pass_and_not_for_the_rest(ltowatch, server):
    load(ltowatch, [night(0), night(1)])
    server.faults = [(401, {"message": "unauthorized"})]
    assert "401: unauthorized" in ltowatch.error("upload", "--influx", server.url,
                                                 "--retry-time", "1m")
    server.faults = [(429, "", ("Retry-After", "3600"))]
    assert "429" in ltowatch.error("upload", "--influx", server.url, "--retry-time", "1m")
    assert len(server.requests) == 2
    server.faults = [(503, "starting")]
    ltowatch.run("upload", "--influx", server.url, "--retry-time", "1m")
    assert len(server.requests) == 5


def test_secrets_reach_only_their_server(ltowatch, server):
    def echo(request):
        return 403, f"denied: {request.path} {request.headers['Authorization']}"

    token = ltowatch.folder / "token"
    token.write_bytes(b"\xef\xbb\xbf file-s3cret\r\n")
    load(ltowatch, [night(0)])
    with_token = ["--influx", f"{server.url}/api/v2/write?org=o&bucket=b&precision=s",
                  "--influx-token-file", token]
    with_password = ["--influx", server.url.replace("//", "//me:url-s3cret@") + "?p=query-s3cret"]
    with Server() as elsewhere:
        server.faults = [echo, echo, (307, "", ("Location", elsewhere.url))]
        results = [ltowatch.run("upload", *options, status=2)
                   for options in (with_token, with_password, with_token)]
        assert "a redirect" in results[-1].stderr and elsewhere.requests == []
    results += [ltowatch.run("upload", *with_password, "--json"), ltowatch.run("export"),
                ltowatch.run("upload", "--lnt", "me:url-s3cret@host", status=2)]
    assert server.requests[0].path == "/api/v2/write?org=o&bucket=b"
    assert server.requests[0].headers["Authorization"] == "Token file-s3cret"
    basic = server.requests[1].headers["Authorization"].split()[1]
    said = "".join(result.stdout + result.stderr for result in results)
    assert "denied" in said and "s3cret" not in said and basic not in said
    assert b"s3cret" not in (ltowatch.home / "store.sqlite").read_bytes()


def test_tls_is_verified(ltowatch):
    key, certificate = ltowatch.folder / "key.pem", ltowatch.folder / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=test", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    load(ltowatch, [night(0)])
    with Server(tls) as server:
        assert "certificate" in ltowatch.error("upload", "--influx", server.url)
        assert server.requests == []
        ltowatch.run("upload", "--influx", server.url, "--ca-file", certificate)
        assert len(server.requests) == 1


def test_dry_run_prints_what_would_be_sent_and_sends_nothing(ltowatch, lnt, server):
    load(ltowatch, [night(0)])
    targets = ["--lnt", lnt.url, "--influx", server.url]
    report, lines = ltowatch.run("upload", "--dry-run", *targets).stdout.split("\n", 1)
    assert lnt.requests == server.requests == []
    ltowatch.run("upload", *targets)
    assert json.loads(report)["run"] == lnt.reports[0][1]["run"]
    assert lines == server.requests[0].body


def test_no_target_is_an_error(ltowatch):
    assert "--lnt URL or --influx URL" in ltowatch.error("upload")


def test_real_influxdb_gives_the_values_back(ltowatch):
    odd = "my app, v=2\\/thin"
    same_second = night(2, 1.25, started=START + DAY)
    same_second["points"] += [solo_point("printer/thin", "cpu", 9.0), failed_point(odd, "cpu")]
    load(ltowatch, [night(0), night(1, 1.5), same_second])
    with influxdb(ltowatch.folder) as url:
        assert "database not found" in ltowatch.error("upload", "--influx", f"{url}/write?db=typo")
        ltowatch.run("upload", "--influx", url)
        ltowatch.run("upload", "--influx", f"{url}/write?db=ltowatch&rp=autogen")  # all again
        rows = influx_rows(url, "SELECT * FROM ltowatch WHERE metric = 'cpu' AND failed = 0")
        [failure] = influx_rows(url, "SELECT * FROM ltowatch WHERE failed = 1")
        [solo] = influx_rows(url, "SELECT * FROM ltowatch_solo")
        runs = influx_rows(url, "SELECT * FROM ltowatch_run")
    assert sorted((row["order"], row["time"], row["value"], row["low"], row["ratio"])
                  for row in rows) == [(500000, START, 2, 1.98, 1),
                                       (500150, START + DAY, 3, 2.97, 1.5),
                                       (500300, START + DAY, 2.5, 2.475, 1.25)]
    assert (failure["case"], failure["value"]) == ("my app, v=2_/thin", None)
    assert solo["value"] == 9
    assert {run["revision"] for run in runs} == {commit(order_of(n))["name"] for n in range(3)}
