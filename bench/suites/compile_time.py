"""The time that the wrappers take to compile."""

from collections.abc import Sequence

from bench.session import WORKLOADS, Session, Table, ratio, seconds
from bench.toolchain import clang


def measure(session: Session) -> Table:
    return Table(
        "CPU time of a build at -O2, against clang",
        ["project", "clang", "tacit-cc"],
        (row(session, name) for name in session.among(WORKLOADS)),
    )


def row(session: Session, name: str) -> Sequence[str]:
    native = session.project(name, clang()).build(fresh=True)
    wrapped = session.project(name, session.tacit.toolchain()).build(fresh=True)
    return [name, seconds(native.cpu_seconds), ratio(wrapped.cpu_seconds, native.cpu_seconds)]
