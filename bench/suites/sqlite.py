"""Building, learning and showing SQLite's amalgamation."""

from collections.abc import Iterator, Sequence

from bench.process import run
from bench.session import Session, Table, megabytes, ratio, seconds, slowdown
from bench.toolchain import clang, parse_points


def measure(session: Session) -> Table:
    return Table(
        "SQLite under a mixed SQL workload",
        ["step", "CPU time", "against native", "wall time", "memory"],
        (row for name in session.among(["sqlite"]) for row in rows(session, name)),
    )


def rows(session: Session, name: str) -> Iterator[Sequence[str]]:
    plain = session.project(name, clang())
    instrumented = session.project(name, session.tacit.toolchain())
    native, build = plain.build(fresh=True), instrumented.build(fresh=True)
    yield [
        "build",
        seconds(build.cpu_seconds),
        ratio(build.cpu_seconds, native.cpu_seconds),
        seconds(build.wall_seconds),
        megabytes(build.peak_bytes),
    ]

    workload = plain.workload(session.size)
    native = session.fastest(lambda: run(workload))
    learning = session.learn(name, instrumented.workload(session.size))
    yield [
        "learn",
        seconds(learning.usage.cpu_seconds),
        slowdown(learning.usage, native),
        seconds(learning.usage.wall_seconds),
        megabytes(learning.peak_bytes),
    ]

    show = session.tacit.show(learning.profile)
    yield [
        f"show {len(parse_points(show.output)):,} points",
        seconds(show.cpu_seconds),
        "",
        seconds(show.wall_seconds),
        megabytes(show.peak_bytes),
    ]
