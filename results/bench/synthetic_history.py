"""A seeded, made-up history in the format of `ltowatch export`. Nothing in it was measured."""

import hashlib
import json
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO

Json = dict[str, Any]
DAY = 86400
COMMITS_A_NIGHT = 150
FIRST_ORDER = 500_000


def commit(order: int) -> Json:
    return {"name": hashlib.sha1(str(order).encode()).hexdigest(), "order": order,
            "subject": f"[Synthetic] Commit number {order}", "author": f"Author {order % 7}"}


def order_of(night: int) -> int:
    return FIRST_ORDER + night * COMMITS_A_NIGHT


def point(case: str, metric: str, base: float, ratio: float, /, **changes: Any) -> Json:
    return {"case": case, "case_version": "v1", "metric": metric,
            "unit": "bytes" if metric == "memory" else "seconds", "verdict": "unchanged",
            "anchor": commit(FIRST_ORDER)["name"], "anchor_value": base, "value": base * ratio,
            "ratio": ratio, "low": ratio * 0.99, "high": ratio * 1.01, **changes}


def solo_point(case: str, metric: str, value: float) -> Json:
    return point(case, metric, value, 1, verdict="measured", anchor=None, anchor_value=None,
                 ratio=None, low=None, high=None)


def night_run(night: int, started: int, points: list[Json], **changes: Any) -> Json:
    tip = commit(order_of(night))
    return {"uuid": f"run-{night}", "is_night": True, "outcome": "measured", "branch": "main",
            "toolchain": tip["name"], "revision": tip["name"], "order": tip["order"],
            "subject": tip["subject"], "author": tip["author"], "committed": started - 3600,
            "started": started, "ended": started + 600, "host": "bot", "points": points, **changes}


@dataclass
class Step:
    """The CPU time of `case` is `ratio` times higher from `night`, until `fixed_night`."""
    case: str
    night: int
    ratio: float
    fixed_night: int | None = None

    @property
    def culprit(self) -> Json:
        return commit(order_of(self.night - 1) + 97)

    def factor(self, night: int) -> float:
        return self.ratio if self.night <= night < (self.fixed_night or night + 1) else 1


def bisection(step: Step) -> Json:
    start = order_of(step.night - 1)

    def probe(kind: str, position: int, ratio: float | None) -> Json:
        result: Json = {"failure": "does not build"}
        if ratio:
            result = {"ratio": ratio, "low": ratio * 0.99, "high": ratio * 1.01}
        return {"kind": kind, "position": position, "commits": 1,
                "revision": commit(start + position)["name"], **result}

    probes = [probe("commit", 0, 1), probe("commit", COMMITS_A_NIGHT, step.ratio),
              probe("commit", 75, 1.003), probe("commit", 84, None),
              probe("commit", 112, step.ratio * 0.996), probe("revert", 97, 1.002),
              probe("apply", 97, step.ratio * 1.004)]
    commits = [commit(start + each["position"]) for each in probes]
    return {"verdict": "found", "old": probes[0]["revision"], "new": probes[1]["revision"],
            "length": COMMITS_A_NIGHT, "relevant": 41, "probes": probes, "notes": [],
            "commits": {each["name"]: each for each in commits},
            "steps": [{"revision": step.culprit["name"], "candidates": [step.culprit["name"]],
                       "requires": [], "position": 97, "ratio": step.ratio}]}


def explained_side(case: str, toolchain: str, serial_seconds: float) -> Json:
    stretches = [(0, 0, 0.2, "link", "link"), (0, 0.2, 0.4, "LTO setup", "LTO setup"),
                 (0, 0.4, serial_seconds, "codegen", "Block Placement")]
    for thread in range(1, 5):
        middle, end = serial_seconds + 0.3 + thread * 0.07, serial_seconds + 1.3 - thread * 0.05
        stretches += [(thread, serial_seconds, middle, "optimise", "DSEPass"),
                      (thread, middle, end, "codegen", "Greedy Register Allocator")]
    keys = ["thread", "start_seconds", "end_seconds", "phase", "name"]
    return {"case": case, "toolchain": toolchain, "span_seconds": serial_seconds + 1.25,
            "serial_seconds": serial_seconds,
            "timeline": [dict(zip(keys, stretch)) for stretch in stretches]}


def explanation(step: Step) -> Json:
    def cost(name: str, old: float, new: float) -> Json:
        return {"name": name, "old_seconds": old, "seconds": new, "delta_seconds": new - old,
                "clear": abs(new - old) > 0.05, "serial": name == "Block Placement"}

    return {"old": explained_side(step.case, commit(step.culprit["order"] - 1)["name"], 0.6),
            "new": explained_side(step.case, step.culprit["name"], 1.5), "notes": [],
            "passes": [cost("Block Placement", 0.2, 1.1), cost("DSEPass", 1.8, 1.92),
                       cost("Greedy Register Allocator", 2.6, 2.62), cost("GVNPass", 0.4, 0.31)],
            "functions": [cost("std::vector<int>::at(unsigned long)", 0.3, 1.25)]}


@dataclass
class History:
    """Nights that end today, with cases `workload-N/thin` and `workload-N/full`."""
    nights: int
    cases: int
    steps: list[Step]

    def __post_init__(self) -> None:
        self.now = int(time.time())

    def started(self, night: int) -> int:
        return self.now - 5 * 3600 - (self.nights - 1 - night) * DAY

    def runs(self) -> Iterator[Json]:
        noise = random.Random(1)
        names = [f"workload-{i // 2}/{('thin', 'full')[i % 2]}" for i in range(self.cases)]
        steps = {name: [step for step in self.steps if step.case == name] for name in names}
        for night in range(self.nights):
            points = []
            for number, name in enumerate(names):
                seconds, size, level = 1.5 + number * 0.37 % 4, 9e7 + number * 3e6, 1.0
                for step in steps[name]:
                    level *= step.factor(night)
                points += [point(name, "cpu", seconds, level * noise.gauss(1, 0.004)),
                           point(name, "memory", size, noise.gauss(1, 0.002)),
                           solo_point(name, "cpu", seconds * level * noise.gauss(1, 0.05)),
                           solo_point(name, "memory", size)]
                if name.endswith("/thin"):
                    points.append(point(name, "wall", seconds / 2, noise.gauss(1, 0.01)))
            yield night_run(night, self.started(night), points)

    def regression(self, step: Step) -> Json:
        record = {
            "uuid": f"{step.case}-{step.night}", "kind": "step", "state": "bisected",
            "branch": "main", "case": step.case, "metric": "cpu", "unit": "seconds",
            "ratio": step.ratio, "low": step.ratio * 0.99, "high": step.ratio * 1.01,
            "old_value": 1.5, "new_value": 1.5 * step.ratio, "culprit": step.culprit,
            "good": commit(order_of(step.night - 1)), "bad": commit(order_of(step.night)),
            "where": "Block Placement became slower", "opened": self.started(step.night),
            "bisected": self.started(step.night) + 900, "bisection": bisection(step),
            "explanation": explanation(step), "command": f"ltowatch compare A B -w {step.case}",
            "report": f"# {step.case} regressed\n\nSince `{step.culprit['name']}`.\n"}
        if step.fixed_night:
            record |= {"state": "fixed", "fix": commit(order_of(step.fixed_night) - 20),
                       "closed": self.started(step.fixed_night)}
        return record

    def write(self, stream: TextIO) -> None:
        """A run at a time, since years of them are too many to hold."""
        stream.write('{"format": 1, "runs": [\n')
        for night, run in enumerate(self.runs()):
            stream.write((",\n" if night else "") + json.dumps(run))
        stream.write(f'], "regressions": {json.dumps(list(map(self.regression, self.steps)))}}}\n')
