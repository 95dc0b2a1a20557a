"""How memory and the profile grow with the length of a run."""

from collections.abc import Sequence
from pathlib import Path

from bench.session import WORKLOADS, Session, Table, megabytes, ratio


def measure(session: Session) -> Table:
    return Table(
        "A run on ten different inputs, against a run on one",
        ["project", "tacit's memory", "at ten times", "profile", "at ten times"],
        (row(session, name) for name in session.among(WORKLOADS)),
    )


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def row(session: Session, name: str) -> Sequence[str]:
    project = session.instrumented(name)
    short = session.learn(f"growth-{name}-1", project.workload(session.size))
    long = session.learn(f"growth-{name}-10", project.workload(session.size, length=10))
    return [
        name,
        megabytes(short.tacit_bytes),
        ratio(long.tacit_bytes, short.tacit_bytes),
        f"{bytes_in(short.profile) / 1000:.0f} kB",
        ratio(bytes_in(long.profile), bytes_in(short.profile)),
    ]
