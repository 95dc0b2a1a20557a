"""How often correct code breaks its spec on inputs that it was not learned from."""

from collections.abc import Sequence

from bench.checking import Spec
from bench.session import Session, Table, share

PARSERS = ("cjson", "json-c", "tinyxml2")
DOCUMENTS = 2000


def measure(session: Session) -> Table:
    return Table(
        f"Learning from half of {session.scaled(DOCUMENTS):,} documents, and checking the rest",
        ["project", "runs with an alarm", "lines broken"],
        (row(session, name) for name in session.among(PARSERS)),
    )


def row(session: Session, name: str) -> Sequence[str]:
    project = session.instrumented(name)
    lines = project.document_runs(session.scaled(DOCUMENTS), seed=1)
    half = len(lines) // 2
    spec = Spec.learned(session, f"false-alarms-{name}", project.each("learned", lines[:half]))
    report, _ = spec.check(project.each("held-out", lines[half:]))
    alarms = share(report["runs_violating"], report["runs"])
    return [name, alarms, share(len(report["violations"]), report["checked"])]
