"""That real projects pass their tests under `tacit learn`, and how much it then says."""

from collections.abc import Sequence
from statistics import median

from bench.process import run
from bench.project import ParserProject
from bench.session import Session, Table, share
from bench.toolchain import Point

NAMES = ("cjson", "tinyxml2", "json-c", "bzip2", "lua", "libcsv")
DOCUMENTS = 2000
ENOUGH_CALLS = 30


def measure(session: Session) -> Table:
    return Table(
        "Contracts of the projects' own code, from runs that all passed",
        [
            "project",
            "learned from",
            "points",
            "median lines a point",
            f"functions of {ENOUGH_CALLS}+ calls with a $-free postcondition",
        ],
        (row for name in session.among(NAMES) for row in rows(session, name)),
    )


def rows(session: Session, name: str) -> list[Sequence[str]]:
    project = session.instrumented(name)
    profile = session.scratch(f"contracts-{name}") / "profile"
    batches = {"its tests": project.tests()}
    if isinstance(project, ParserProject):
        lines = project.document_runs(session.scaled(DOCUMENTS), seed=1)
        batches[f"+ {len(lines):,} documents"] = project.each("documents", lines)

    result: list[Sequence[str]] = []
    for label, runs in batches.items():
        # A failing test makes `learn` fail, and so this benchmark.
        run(session.tacit.command("learn", profile, ["-j", str(session.jobs), *runs]))
        points = [it for it in session.tacit.points(profile) if project.owns(it.file)]
        result.append([name, label, *figures(points)])
    return result


def has_plain_postcondition(point: Point) -> bool:
    return any(it.role == "ensures" and "$" not in f"{it.when} {it.holds}" for it in point.lines)


def figures(points: list[Point]) -> list[str]:
    busy = [it for it in points if it.kind == "function" and it.samples >= ENOUGH_CALLS]
    # Points of which nothing is said would flatter the median.
    lengths = [len(it.lines) for it in points if it.lines]
    return [
        f"{len(points):,}",
        f"{median(lengths):g}" if lengths else "none to count",
        share(sum(map(has_plain_postcondition, busy)), len(busy)),
    ]
