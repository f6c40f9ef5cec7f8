"""A stand-in for GitHub's issues, a chat webhook and Influx, in one server on loopback."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Callable, Optional
from urllib.parse import parse_qs, urlsplit

TOKEN = "a-token-for-tests"
PAGE = 2  # small, so that every search has to turn pages

Answer = tuple[int, Any, dict[str, str]]


class Handler(BaseHTTPRequestHandler):
    server: "BotServers"

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, value, headers = self.server.route(self, body)
        if self.command == "POST" and status < 300 and self.server.after_post(self.path):
            return
        data = json.dumps(value).encode() if status != 204 else b""
        self.send_response(status)
        for name, text in {**headers, "Content-Length": str(len(data))}.items():
            self.send_header(name, text)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_: Any) -> None:
        pass


class BotServers(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.issues: list[dict[str, Any]] = []
        self.chat: list[str] = []
        self.writes: list[str] = []
        self.is_down = False
        self.refusals: list[Answer] = []  # GitHub's next answers to a POST
        # Hears of each POST that was acted on. If it returns True, the answer is never sent.
        self.after_post: Callable[[str], Optional[bool]] = lambda path: False
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_: Any) -> None:
        self.shutdown()
        self.server_close()

    @property
    def config(self) -> str:
        return (f"[notify]\ngithub = llvm/bot\ngithub-api = {self.url}\n"
                f"[upload]\ninflux = {self.url}\nretry-time = 0.1s\n")

    @property
    def secrets(self) -> dict[str, str]:
        return {"LTOWATCH_GITHUB_TOKEN": TOKEN, "LTOWATCH_WEBHOOK": f"{self.url}/hook/{TOKEN}"}

    def add_issue(self, body: str, **fields: Any) -> dict[str, Any]:
        self.issues.append({"number": len(self.issues) + 1, "state": "open", "body": body,
                            "comments": [], **fields})
        return self.issues[-1]

    def route(self, request: Handler, body: str) -> Answer:
        path = urlsplit(request.path).path
        if self.is_down:
            return 503, {"message": "down for repairs"}, {}
        if path == f"/hook/{TOKEN}":
            self.chat.append(json.loads(body)["text"])
            return 200, "ok", {}
        if path.startswith("/repos/"):
            return self.github(request, path, json.loads(body or "{}"))
        if path.endswith("/write"):
            self.writes.append(body)
        return 204, None, {}

    def github(self, request: Handler, path: str, fields: dict[str, Any]) -> Answer:
        match = re.fullmatch(r"/repos/llvm/bot/issues(?:/(\d+)(/comments)?)?", path)
        if not match or not request.headers["User-Agent"]:
            return 404, {"message": "Not Found"}, {}
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}, {}
        if len(fields.get("body", "")) > 65536 or len(fields.get("title", "")) > 256:
            return 422, {"message": "Validation Failed"}, {}
        if request.command == "POST" and self.refusals:
            return self.refusals.pop(0)
        issue = self.issues[int(match[1]) - 1] if match[1] else None
        if issue and issue.get("is_deleted"):
            return 410, {"message": "This issue was deleted"}, {}
        if request.command == "GET":
            return self.page(request.path, issue["comments"] if issue else self.issues)
        if not issue:
            return 201, self.add_issue(**fields), {}
        if match[2]:
            issue["comments"].append(fields)
            return 201, fields, {}
        issue.update(fields)
        return 200, issue, {}

    def page(self, address: str, items: list[dict[str, Any]]) -> Answer:
        query = parse_qs(urlsplit(address).query)
        if query.get("state") != ["all"]:
            items = [item for item in items if item.get("state") != "closed"]
        number = int(query.get("page", ["1"])[-1])
        link = {"Link": f'<{self.url}{address}&page={number + 1}>; rel="next"'}
        return 200, items[(number - 1) * PAGE:number * PAGE], \
            link if number * PAGE < len(items) else {}
