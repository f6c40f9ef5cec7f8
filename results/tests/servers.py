"""Servers on loopback for the upload tests: a scripted one, an LNT look-alike, and InfluxDB."""

import json
import os
import re
import socket
import subprocess
import threading
import time
import urllib.parse
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

HANG_UP = None


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = SimpleNamespace(method=self.command, path=self.path, headers=self.headers,
                                  body=body)
        answer = self.server.take(request)
        if answer is HANG_UP:
            return
        status, body, *headers = answer
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", len(data))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    """Answers 204. Each of `faults` stands in for one upload: it is (status, body, *headers), or
    a function of the request that returns that or HANG_UP."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.requests = []
        self.faults = []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *failure):
        self.shutdown()
        self.server_close()

    def take(self, request):
        self.requests.append(request)
        if self.faults and request.method == "POST" and not request.path.endswith("/schema"):
            fault = self.faults.pop(0)
            return fault(request) if callable(fault) else fault
        return self.answer(request)

    def answer(self, request):
        return 204, ""


class Lnt(Server):
    """Behaves as llvm/llvm-lnt of June 2026 does, for the requests that ltowatch makes."""

    TOKEN = "the-right-token"

    def __init__(self):
        super().__init__()
        self.suites = {"nts": ["compile_time", "mem_bytes", "code_size", "compile_status"],
                       "compile": ["user_time", "user_status", "sys_time", "wall_time",
                                   "mem_bytes", "size_bytes"]}
        self.absent_pages = set()
        self.reports = []  # as (suite, report)

    def answer(self, request):
        path = re.fullmatch(r"(?:/api)?/db_default/v4/(\w+)/(\w+)(?:/([\w.-]+))?", request.path)
        suite, page, machine = path.groups() if path else (None, None, None)
        if not path or page in self.absent_pages:
            return 404, "<html><head><title>LNT</title></head><p>Not Found</p></html>"
        if page in ("runs", "schema") and request.headers["AuthToken"] != self.TOKEN:
            return 401, {"msg": "Auth Token must be passed in AuthToken header"}
        if page == "schema":
            metrics = request.body.split("run_fields")[0]
            self.suites[suite] = re.findall(r"\{name: (\w+)", metrics)
            return 201, {"testsuite": suite}
        if suite not in self.suites:
            return (404, {}) if request.method == "GET" else self.refuse("Unknown test suite")
        if page == "fields":
            return 200, {"fields": [{"column_name": name} for name in self.suites[suite]]}
        if page == "machines":
            return 200, {"runs": self.runs(suite, machine)}
        if page == "runs":
            assert request.headers["Content-Type"] == "application/json"
            return self.store(suite, request.body, 301)
        return self.store(suite, urllib.parse.parse_qs(request.body)["input_data"][0], 200)

    def runs(self, suite, machine):
        return [report["run"] for where, report in self.reports
                if (where, report["machine"]["name"]) == (suite, machine)]

    def refuse(self, reason):
        return 400, {"success": False, "error": reason}

    def store(self, suite, text, status):
        report = json.loads(text)
        assert report["format_version"] == "2"
        order = report["run"]["llvm_project_revision"]
        if any(run["llvm_project_revision"] == order
               for run in self.runs(suite, report["machine"]["name"])):
            return self.refuse(f"import failure: Duplicate submission for '{order}'")
        for test in report["tests"]:
            for metric in test.keys() - {"name", *self.suites[suite]}:
                return self.refuse(f"test {test['name']}: Metric '{metric}' unknown in suite")
        self.reports.append((suite, report))
        return status, {"success": True, "error": None}, ("Location", f"{self.url}/never")

    def store_and_hang_up(self, request):
        self.answer(request)
        return HANG_UP


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def influxdb(folder):
    """Yields the URL of a real InfluxDB 1."""
    address = f"127.0.0.1:{free_port()}"
    settings = {"HTTP_BIND_ADDRESS": address, "BIND_ADDRESS": "127.0.0.1:0",
                "REPORTING_ENABLED": "false", "REPORTING_DISABLED": "true",
                "MONITOR_STORE_ENABLED": "false", "META_DIR": folder / "meta",
                "DATA_DIR": folder / "data", "DATA_WAL_DIR": folder / "wal"}
    environment = {**os.environ, **{f"INFLUXDB_{k}": str(v) for k, v in settings.items()}}
    with open(folder / "influxdb.log", "w") as log:
        server = subprocess.Popen(["influxd", "-config", os.devnull], env=environment,
                                  stdout=log, stderr=log)
    try:
        while not answers(f"http://{address}/ping"):
            assert server.poll() is None, (folder / "influxdb.log").read_text()
            time.sleep(0.05)
        yield f"http://{address}"
    finally:
        server.kill()
        server.wait()


def answers(url):
    try:
        with urllib.request.urlopen(url):
            return True
    except OSError:
        return False


def influx_rows(url, query):
    parameters = urllib.parse.urlencode({"db": "ltowatch", "q": query, "epoch": "s"})
    with urllib.request.urlopen(f"{url}/query?{parameters}") as response:
        [series] = json.load(response)["results"][0]["series"]
    return [dict(zip(series["columns"], values)) for values in series["values"]]
