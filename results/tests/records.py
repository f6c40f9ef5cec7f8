"""Small histories, put into a home through `ltowatch load`."""

import json

from synthetic_history import DAY, night_run, point

START = 1_800_000_000


def night(number, ratio=1.0, **changes):
    points = [point("printer/thin", "cpu", 2.0, ratio), point("printer/thin", "memory", 1e8, 1.0)]
    return {**night_run(number, START + number * DAY, points), **changes}


def failed_point(case, metric):
    return point(case, metric, 1.0, 1.0, verdict="failed", value=None, ratio=None, low=None,
                 high=None)


def load(ltowatch, runs, regressions=()):
    path = ltowatch.folder / "history.json"
    path.write_text(json.dumps({"format": 1, "runs": runs, "regressions": list(regressions)}))
    return ltowatch.json("load", path)
