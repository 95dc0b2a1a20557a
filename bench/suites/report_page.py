"""How large the page of `tacit report` is, and how soon Chromium shows it."""

from collections.abc import Sequence
from pathlib import Path
from time import perf_counter

from bench.browser import Browser, chromium
from bench.process import run
from bench.session import Session, Table, seconds

LONGEST_FILE = "report.files.reduce((a, _, b) => linesOf(b).length > linesOf(a).length ? b : a, 0)"


def measure(session: Session) -> Table:
    return Table(
        "The report of a project's own tests; times in the browser are wall time",
        ["project", "points", "size", "writing, CPU", "opening", "longest file", "a search"],
        (row(session, name) for name in session.among(["lua", "cjson"])),
    )


def row(session: Session, name: str) -> Sequence[str]:
    folder = session.scratch(f"report-{name}")
    profile, page = folder / "profile", folder / "report.html"
    tests = session.instrumented(name).tests()
    run(session.tacit.command("learn", profile, ["--record", "all", *tests]))
    writing = run(session.tacit.command("report", profile, ["-o", page]))
    with chromium() as browser:
        attempts = [browsing_times(browser, page) for _ in range(session.repeats)]
        points = browser.evaluate("report.points.length")
    fastest = (seconds(min(times)) for times in zip(*attempts))
    size = f"{page.stat().st_size / 1e6:.1f} MB"
    return [name, f"{points:,}", size, seconds(writing.cpu_seconds), *fastest]


def browsing_times(browser: Browser, page: Path) -> list[float]:
    """Each lasts until the view has been drawn."""
    marks = [perf_counter()]
    browser.open(page)
    marks.append(perf_counter())
    browser.visit(f"file/{browser.evaluate(LONGEST_FILE)}")
    marks.append(perf_counter())
    browser.visit("search/q=return")
    marks.append(perf_counter())
    return [end - start for start, end in zip(marks, marks[1:])]
