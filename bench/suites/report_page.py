"""How large the page of `tacit report` is, and how soon Chromium shows it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter

from bench.browser import Browser, chromium
from bench.process import run
from bench.session import Session, Table, seconds

LONGEST_FILE = "report.files.reduce((a, _, b) => linesOf(b).length > linesOf(a).length ? b : a, 0)"


def measure(session: Session) -> Table:
    return Table(
        "The report of a project's own tests; in the browser, wall time and (CPU time)",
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
    fastest = (
        f"{seconds(min(wall for wall, _ in times))} ({seconds(min(cpu for _, cpu in times))})"
        for times in zip(*attempts)
    )
    size = f"{page.stat().st_size / 1e6:.1f} MB"
    return [name, f"{points:,}", size, seconds(writing.cpu_seconds), *fastest]


def browsing_times(browser: Browser, page: Path) -> list[tuple[float, float]]:
    """Each lasts until the view has been drawn."""

    def timed(action: Callable[[], None]) -> tuple[float, float]:
        cpu, wall = browser.cpu_seconds(), perf_counter()
        action()
        return perf_counter() - wall, browser.cpu_seconds() - cpu

    # A first page starts the process whose time is read.
    blank = page.with_name("blank.html")
    blank.touch()
    browser.open(blank)
    return [
        timed(lambda: browser.open(page)),
        timed(lambda: browser.visit(f"file/{browser.evaluate(LONGEST_FILE)}")),
        timed(lambda: browser.visit("search/q=return")),
    ]
