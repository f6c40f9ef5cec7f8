"""A bot that follows the miniature history, for the tests of `nightly` and `accept`."""

import json
import sqlite3
from contextlib import closing

from miniature import Miniature

COMMAND = ("--", "{bin}/ld.lld")


class Bot:
    """Links take `base_ms` of CPU time, and 20% more is a regression."""

    def __init__(self, ltowatch, servers=None, base_ms=20):
        self.ltowatch = ltowatch
        self.history = Miniature(ltowatch.folder / "llvm project", base_ms=base_ms)
        self.config = f"repo = {self.history.path}\nmetric = cpu\nthreshold = 20%\n"
        if servers:
            self.config += servers.config
            ltowatch.env.update(servers.secrets)
        ltowatch.configure(self.config)

    def arguments(self, *options):
        return ("nightly", "--branch", "main", *options, *COMMAND)

    def night(self, *options, status=0):
        return json.loads(self.ltowatch.run(*self.arguments("--json", *options),
                                            status=status).stdout)

    def text(self, *options, status=0):
        return self.ltowatch.run(*self.arguments(*options), status=status)

    def query(self, sql):
        with closing(sqlite3.connect(self.ltowatch.home / "store.sqlite")) as store:
            return store.execute(sql).fetchall()


def news(night):
    """(kind, state, culprit, fix) for each record whose state has changed."""
    return [(record["kind"], record["state"], record.get("culprit", {}).get("name"),
             record.get("fix", {}).get("name"))
            for record in night["regressions"] if record["is_news"]]


def anchored(night):
    """The last run's one point against the anchor."""
    [point] = [point for point in night["runs"][-1]["points"] if "anchor" in point]
    return point
