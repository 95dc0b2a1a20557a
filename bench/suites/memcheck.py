"""The cost of Valgrind's memcheck, on which Daikon's C front end is built."""

from collections.abc import Sequence

from bench.process import run
from bench.session import WORKLOADS, Session, Table, megabytes, slowdown


def measure(session: Session) -> Table:
    return Table(
        "Valgrind's memcheck, against the native -O2 build",
        ["project", "CPU time", "memory"],
        (row(session, name) for name in session.among(WORKLOADS)),
    )


def row(session: Session, name: str) -> Sequence[str]:
    workload = session.native(name).workload(session.size)
    native = session.in_turns([workload])[0]
    checked = session.fastest(lambda: run(["valgrind", "--quiet", "--tool=memcheck", *workload]))
    return [name, slowdown(checked, native), megabytes(checked.peak_bytes)]
