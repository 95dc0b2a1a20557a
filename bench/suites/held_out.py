"""How many of the lines learned from half of a project's tests the other half breaks."""

import json
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.checking import Spec
from bench.process import run, shell_line
from bench.project import Project
from bench.session import Session, Table, share

NAMES = ("cjson", "tinyxml2", "json-c")
DOCUMENTS = 2000


def measure(session: Session) -> Table:
    return Table(
        "Learning from every other test, and checking the rest",
        ["project", "tests", "lines of its own code broken"],
        (row for name in session.among(NAMES) for row in rows(session, name)),
    )


def own_tests(project: Project) -> list[str]:
    """As shell commands."""
    kind, source = project.tests()
    if kind == "--each":
        return Path(source).read_text().splitlines()
    listing = json.loads(run(["ctest", "--test-dir", source, "--show-only=json-v1"]).output)
    lines = []
    for test in listing["tests"]:
        properties = {it["name"]: it["value"] for it in test["properties"]}
        folder = shlex.quote(properties["WORKING_DIRECTORY"])
        lines.append(f"cd {folder} && {shell_line(test['command'])}")
    return lines


def rows(session: Session, name: str) -> Iterator[Sequence[str]]:
    project = session.instrumented(name)
    tests = own_tests(project)
    documents = project.document_runs(session.scaled(DOCUMENTS), seed=1)
    suites = {
        f"its {len(tests)}": tests,
        f"its {len(tests)} + {len(documents):,} documents": tests + documents,
    }
    for label, lines in suites.items():
        if len(lines) < 2:
            continue
        spec = Spec.learned(session, f"held-out-{name}", project.each("learned", lines[::2]))
        report, _ = spec.check(project.each("held-out", lines[1::2]))
        points = session.tacit.points(spec.folder / "profile")
        learned = sum(len(it.lines) for it in points if project.owns(it.file))
        broken = {it["id"] for it in report["violations"] if project.owns(it["file"])}
        yield [name, label, share(len(broken), learned)]
