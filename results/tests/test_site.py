"""`ltowatch report --html`, clicked through in headless Chromium."""

import time

import pytest
from browser import open_browser
from harness import Ltowatch
from records import failed_point, load, night
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select
from synthetic_history import DAY, History, Step, point, solo_point

MARKUP = "</script><img src=x onerror=alert(1)><!-- {{version}} \u2028 & 'é'"
HISTORY = History(40, 4, [Step("workload-1/full", 5, 1.2, 12), Step("workload-0/thin", 30, 1.5),
                          Step("workload-0/full", 30, 1.1)])


def write_site(ltowatch, runs, regressions=()):
    load(ltowatch, runs, regressions)
    ltowatch.run("report", "--html", "the site", "--commit-url", "https://me:pw@example.org/c/")
    return ltowatch.folder / "the site"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    runs, regressions = list(HISTORY.runs()), list(map(HISTORY.regression, HISTORY.steps))
    runs[-1]["subject"] = MARKUP
    for regression in regressions[1:]:
        regression["culprit"]["subject"] = regression["report"] = MARKUP
        regression["explanation"]["functions"][0]["name"] = MARKUP
        regression["explanation"]["memory"] = [
            {"name": "DSEPass", "old_bytes": 2e6, "bytes": 5.2e7, "clear": True}]
    return write_site(Ltowatch(tmp_path_factory.mktemp("history")), runs, regressions)


class Reader:
    def __init__(self, browser):
        self.browser, self.driver, self.open = browser, browser.driver, browser.open

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter(each => each.offsetParent).map(each => each.textContent)", selector)

    def rows(self):
        return self.driver.execute_script(
            "return [...document.querySelectorAll('tbody tr')]"
            ".map(row => [...row.cells].map(cell => cell.textContent))")

    def click(self, selector, text=""):
        self.all(selector)[[text in each for each in self.texts(selector)].index(True)].click()
        self.browser.settle()


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


@pytest.fixture
def reader(browser):
    yield Reader(browser)
    assert browser.complaints() == []
    assert not Reader(browser).all("img")


def test_front_page_says_what_regressed_by_whom_and_that_last_night_ran(reader, site):
    reader.open(site)
    assert reader.texts(".tile h2") == ["2 cases regressed", "Last night ran"]
    assert reader.texts(".cause-card h3") == [MARKUP]
    culprit = HISTORY.steps[1].culprit
    since = time.strftime("%Y-%m-%d", time.gmtime(HISTORY.started(30)))
    assert reader.texts(".cause-card .facts span") == [
        culprit["name"][:12], f"by {culprit['author']}", f"since {since} (9 days ago)"]
    assert reader.all(".facts a")[0].get_attribute("href") == (
        f"https://example.org/c/{culprit['name']}")
    assert reader.texts(".hit b") == ["+50.0%", "+10.0%"]
    assert len(reader.all(".nights .alarm")) == 2
    reader.all("input")[0].send_keys("1/THIN")
    assert reader.texts("td:first-child a") == ["workload-1/thin"]


def test_a_crash_and_a_broken_build_show_their_outcome(reader, ltowatch):
    records = [{"uuid": kind, "kind": kind, "state": "open", "branch": night(0)["branch"],
                "case": case, "metric": "cpu", "unit": "seconds", "outcome": outcome,
                "good": {"name": "a" * 40}, "bad": {"name": digit * 40}}
               for kind, case, outcome, digit in (("failure", "printer/thin", "crashed", "1"),
                                                  ("build", "build", "failed", "2"))]
    reader.open(write_site(ltowatch, [night(0)], records))
    assert reader.texts(".hit b") == ["failed", "crashed"]
    reader.click(".hit", "build")
    assert reader.texts(".fact")[0] == "Outcomefailed" and not reader.all(".fact a[href*=case]")


def test_regression_page_shows_the_evidence_and_the_report(reader, site):
    reader.open(site)
    reader.click(".cause-card h3 a")
    assert reader.texts("h1") == [MARKUP]
    assert len(reader.all(".probes .probe")) == 7
    assert reader.texts(".probes .mark") == [HISTORY.steps[1].culprit["name"][:12]]
    assert reader.texts(".cost.bad b") == ["+50.0 MB", "+900 ms", "+120 ms", "+950 ms"]
    assert reader.texts(".cost .name")[-1] == MARKUP
    old, new = (each.size["width"] for each in reader.all(".serial"))
    assert new / old == pytest.approx(1.5 / 0.6, rel=0.02)
    reader.click(".copyable button")
    reader.browser.wait("document.querySelector('.copyable button').textContent === 'Copied'")
    assert reader.texts("pre")[-1] == MARKUP


def test_case_page_has_thin_beside_full_with_marks_and_one_zoom(reader, site):
    def ranges():
        return {tuple(reader.texts(f".panels .panel:nth-child({column}) .dygraph-axis-label-x")[:2])
                for column in (1, 2)}

    reader.open(site)
    reader.click("td a", "workload-0/thin")
    assert reader.texts(".panel h3")[:2] == ["workload-0/thin", "workload-0/full"]
    assert reader.texts(".subject")[0] == MARKUP
    assert reader.texts(".mark") == ["#2", "#3"]
    [whole] = ranges()
    plot = reader.all(".plot")[0]
    ActionChains(reader.driver).move_to_element(plot).click_and_hold().move_by_offset(
        -100, 0).release().perform()
    reader.browser.wait("!document.querySelector('.mark')")
    [zoomed] = ranges()
    assert zoomed != whole
    reader.click("button", "All runs")
    assert ranges() == {whole}
    reader.click("button", "Solo")
    assert reader.texts(".card h2") == ["CPU time", "Peak memory", "Regressions"]
    reader.click(".mark a", "#3")
    assert "Regression #3 on main" in reader.texts(".facts span")


def test_any_two_runs_compare(reader, site):
    reader.open(site)
    reader.click("nav a", "Compare")
    assert not {"regressed", "improved"} & {row[-1] for row in reader.rows()}
    Select(reader.all("select")[0]).select_by_value("8")
    reader.browser.settle()
    moved = [(row[0], row[1], row[-1]) for row in reader.rows()[:3]]
    assert moved == [("workload-0/thin", "CPU time", "regressed"),
                     ("workload-0/full", "CPU time", "regressed"),
                     ("workload-1/full", "CPU time", "improved")]
    assert float(reader.rows()[0][4].rstrip("%")) == pytest.approx(50, abs=3)
    reader.click(".swap")
    assert reader.texts(".hint .badge")[:2] == ["1 regressed", "2 improved"]


def test_dark_follows_the_system_until_the_reader_chooses(reader, site):
    def is_dark():
        return reader.all("body")[0].value_of_css_property("color") == "rgba(230, 233, 242, 1)"

    reader.browser.prefer("dark")
    reader.open(site, "#/case?branch=main&name=workload-1/full")
    assert is_dark()
    reader.click("#theme")
    reader.open(site)
    assert not is_dark()


def test_a_bot_that_has_stopped_and_records_with_little_in_them(reader, ltowatch):
    long_ago = int(time.time()) - 4 * DAY
    odd = [point(MARKUP, "cpu", 1, 1), point(MARKUP, "iterations", 7, 1, unit="count")]
    later = [point(MARKUP, "cpu", 1, 9, case_version="v2"), failed_point(MARKUP, "iterations")]
    releases = [night(0, uuid=name, is_night=False, branch="releases", toolchain=name,
                      revision=None, committed=0, points=[solo_point("a/thin", "cpu", seconds)])
                for name, seconds in [("<img src=x>", 1), ("llvm-16", 2)]]
    bare = {"uuid": "bare", "kind": "step", "state": "open", "branch": "main", "case": MARKUP,
            "metric": "iterations", "unit": "count", "opened": long_ago, "good": {"name": "a"},
            "bad": {"name": "b"}}
    site = write_site(ltowatch, [night(0, started=long_ago - DAY, points=odd),
                                 night(1, started=long_ago, points=later), *releases], [bare])
    reader.open(site)
    assert reader.texts(".tile h2") == ["1 case regressed", "No night for 4 days"]
    assert len(reader.all(".nights .missed")) == 3
    reader.click(".hit")
    assert reader.texts("h1") == ["Not yet bisected, between a and b"]
    reader.click(".fact a")
    assert reader.texts("h1") == [MARKUP] and reader.texts(".mark") == ["≠", "✕"]
    reader.click("nav a", "Compare")
    assert [row[-1] for row in reader.rows()] == ["failed", "workload changed"]
    reader.open(site, "#/compare?old=3&new=llvm-16")
    assert [(row[4], row[-1]) for row in reader.rows()] == [("2.00×", "not paired")]
    reader.open(site)
    reader.click("button", "releases")
    reader.click("td a", "a/thin")
    assert reader.texts(".dygraph-axis-label-x") == ["<img src=x>", "llvm-16"]


def test_an_empty_store_makes_a_site_that_says_so(reader, ltowatch):
    site = write_site(ltowatch, [])
    for page, heading in [("", "Nothing is recorded yet"), ("#/regression?id=1", "No such"),
                          ("#/compare", "There are not two runs"), ("#/nowhere", "No such page")]:
        reader.open(site, page)
        assert reader.texts("h1")[0].startswith(heading)


def test_only_our_own_files_are_replaced(ltowatch, tmp_path):
    site = write_site(ltowatch, [night(0)])
    (site / "ltowatch" / "notes.txt").write_text("mine")
    ltowatch.run("report", "--html", site, "--home", tmp_path / "empty")
    assert sorted(path.name for path in (site / "ltowatch").iterdir()) == [
        "dygraph.js", "notes.txt", "site.css", "site.js"]
    (site / "index.html").write_text("my page")
    assert "was not written by ltowatch" in ltowatch.error("report", "--html", site)
    assert (site / "index.html").read_text() == "my page"


@pytest.mark.parametrize("name", ["ltowatch/site.css", "index.html.part"])
def test_a_users_file_with_a_name_of_the_site_is_not_overwritten(ltowatch, name):
    path = ltowatch.folder / "site" / name
    path.parent.mkdir(parents=True)
    path.write_text("written by the user")
    assert "was not written by ltowatch" in ltowatch.error("report", "--html", "site")
    assert path.read_text() == "written by the user"
    path.unlink()
    ltowatch.run("report", "--html", "site")
    (ltowatch.folder / "site" / "index.html").unlink()
    ltowatch.run("report", "--html", "site")


def test_a_regression_in_startup_shows_that_and_the_toolchains_difference(reader, ltowatch):
    regression = HISTORY.regression(HISTORY.steps[1])
    regression["explanation"] = {
        "build_difference": "The toolchains differ in packager.",
        "startup": {"unit": "bytes", "old_value": 4.2e7, "new_value": 5.28e7,
                    "total_change": 6.5e6, "is_cause": True}}
    reader.open(write_site(ltowatch, [night(0)], [regression]), "#/regression?id=1")
    assert reader.texts("p.startup") == [
        "Start-up explains the change of +6.50 MB: with no input, the tool takes +10.8 MB "
        "(42.0 MB → 52.8 MB)."]
    assert "The toolchains differ in packager." in reader.texts("p.note")
