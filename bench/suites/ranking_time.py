"""How long `tacit localize` takes on the profile of 5,000 runs."""

from collections.abc import Iterator

from bench.process import run
from bench.session import Session, Table, megabytes, seconds

RUNS = 5000
FAILING_ONE_IN = 20


def measure(session: Session) -> Table:
    return Table(
        "Ranking runs of cJSON, of which one in twenty is said to fail",
        ["runs", "profile", "CPU", "wall time", "memory"],
        rows(session),
    )


def rows(session: Session) -> Iterator[list[str]]:
    project = session.instrumented("cjson")
    lines = [
        line + ("; exit 1" if index % FAILING_ONE_IN == 0 else "")
        for index, line in enumerate(project.document_runs(session.scaled(RUNS), seed=1))
    ]
    profile = session.scratch("ranking-time") / "profile"
    options = ["--record", "all", "-j", str(session.jobs), *project.each("many", lines)]
    run(session.tacit.command("learn", profile, options), check=False)
    usage = session.fastest(lambda: run(session.tacit.command("localize", profile)))
    size = sum(it.stat().st_size for it in profile.iterdir())
    yield [f"{len(lines):,}", megabytes(size), seconds(usage.cpu_seconds),
           seconds(usage.wall_seconds), megabytes(usage.peak_bytes)]
