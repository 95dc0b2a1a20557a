"""Whether `tacit check` is silent on the runs that the spec was learned from."""

from collections.abc import Sequence

from bench.checking import Spec
from bench.session import WORKLOADS, Session, Table, ratio, share


def measure(session: Session) -> Table:
    return Table(
        "Checking each project's tests against the spec learned from them",
        ["project", "violations", "lines checked", "CPU time against learn"],
        (row(session, name) for name in session.among((*WORKLOADS, "json-c"))),
    )


def row(session: Session, name: str) -> Sequence[str]:
    runs = session.instrumented(name).tests()
    spec = Spec.learned(session, f"training-{name}", runs)
    report, usage = spec.check(runs)
    lines = report["checked"] + len(report["unchecked"])
    cost = ratio(usage.cpu_seconds, spec.learning.cpu_seconds)
    return [name, str(len(report["violations"])), share(report["checked"], lines), cost]
