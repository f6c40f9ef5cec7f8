#!/usr/bin/python3
"""Times the dashboard on years of synthetic nights: writing it, and opening its pages."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import TextIO, cast

from browser import Browser, open_browser
from synthetic_history import History, Step

REPEATS = 3
PAGES = [("front page", "", 1.0), ("case page", "#/case?branch=main&name=workload-0/thin", None),
         ("regression page", "#/regression?id=1", None), ("comparison", "#/compare", None)]
# Runs before the page's own scripts, and notes when the frame after its drawing has been painted.
STOPWATCH = """
new MutationObserver((changes, observer) => {
  if (!document.querySelector('main:not([aria-busy]) h1')) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => { window.paintedAfter = performance.now(); }));
}).observe(document, {subtree: true, childList: true, attributes: true});
"""


def load_history(command: list[str], home: str, nights: int, cases: int) -> None:
    """With a regression a week, all but the last few fixed."""
    steps = [Step(f"workload-{night % (cases // 2)}/thin", night, 1.08,
                  night + 20 if night + 20 < nights else None) for night in range(3, nights, 7)]
    with subprocess.Popen([*command, "load", "-", "--home", home], stdin=subprocess.PIPE,
                          stdout=subprocess.DEVNULL, text=True) as loader:
        History(nights, cases, steps).write(cast(TextIO, loader.stdin))
    if loader.returncode:
        raise SystemExit("the history did not load")


def write_site(command: list[str], home: str, site: Path) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    start = time.monotonic()
    writer = subprocess.Popen([*command, "report", "--html", str(site), "--home", home],
                              stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(writer.pid, 0)
    writer.returncode = status
    if status:
        raise SystemExit("the site was not written")
    return time.monotonic() - start, usage.ru_maxrss * 1024 / 1e6


def open_page(browser: Browser, site: Path, page: str) -> float:
    browser.open(site, page)
    browser.wait("window.paintedAfter")
    return float(browser.driver.execute_script("return window.paintedAfter")) / 1000


def print_row(what: str, seconds: list[float], target: float | None) -> bool:
    median = statistics.median(seconds)
    is_met = target is None or median < target
    verdict = f"under {target:g} s: {'pass' if is_met else 'FAIL'}" if target else ""
    print(f"| {what} | {median:.2f} s | {max(seconds):.2f} s | {verdict} |", flush=True)
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ltowatch", help="the program, built for release")
    parser.add_argument("--nights", type=int, default=5 * 365 + 1)
    parser.add_argument("--cases", type=int, default=100)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as home:
        command, site = [arguments.ltowatch], Path(home) / "site"
        load_history(command, home, arguments.nights, arguments.cases)
        writes = [write_site(command, home, site) for _ in range(REPEATS)]
        size = sum(path.stat().st_size for path in site.rglob("*")) / 1e6
        print(f"{arguments.nights} synthetic nights of {arguments.cases} cases make a site of "
              f"{size:.1f} MB, written in at most {max(peak for _, peak in writes):.0f} MB of "
              f"memory.\n\n| | median of {REPEATS} | slowest | target |\n|---|--:|--:|---|")
        met = [print_row("write the site", [seconds for seconds, _ in writes], 5)]
        with open_browser() as browser:
            browser.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument",
                                           {"source": STOPWATCH})
            for name, page, target in PAGES:
                seconds = [open_page(browser, site, page) for _ in range(REPEATS)]
                met.append(print_row(f"open the {name}", seconds, target))
            if complaints := browser.complaints():
                raise SystemExit("\n".join(complaints))
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
