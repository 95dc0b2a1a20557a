"""The cost of `tacit learn --fast`, and how many lines it keeps."""

from collections.abc import Sequence
from pathlib import Path

from bench.session import WORKLOADS, Session, Table, megabytes, share, slowdown
from bench.toolchain import Line


def measure(session: Session) -> Table:
    return Table(
        "Learning with --fast, against the native -O2 build and the exact mode's lines",
        ["project", "CPU time", "memory", "exact lines that it keeps", "its lines that are extra"],
        (row(session, name) for name in session.among(WORKLOADS)),
    )


def lines(session: Session, profile: Path) -> set[tuple[str, str, int, Line]]:
    points = session.tacit.points(profile)
    return {(it.name, it.file, it.line, line) for it in points for line in it.lines}


def row(session: Session, name: str) -> Sequence[str]:
    plain = session.native(name).workload(session.size)
    instrumented = session.instrumented(name).workload(session.size)
    fast, (native,) = session.learning_beside(f"fast-{name}", instrumented, [plain], ["--fast"])
    sampled = lines(session, fast.profile)
    exact = lines(session, session.learn(f"exact-{name}", instrumented).profile)
    return [
        name,
        slowdown(fast.usage, native),
        megabytes(fast.peak_bytes),
        share(len(exact & sampled), len(exact)),
        share(len(sampled - exact), len(sampled)),
    ]
