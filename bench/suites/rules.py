"""Rules on the order of events in real projects: what is found, what it costs, what it catches."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from bench.checking import Spec
from bench.process import BenchError, Command, run
from bench.project import ParserProject, Project
from bench.session import WORKLOADS, Session, Table, ratio

DOCUMENTS = 200
# The workloads are cut down to this, since every event of theirs is mined.
WORKLOAD_SIZE = 0.05
# In a later version of cJSON, a document that fails to parse keeps its root.
CLEAN_UP = "fail:\n    if (item != NULL)\n    {\n        cJSON_Delete(item);"
LEAK = "fail:\n    if (item != NULL)\n    {\n        (void)item;"


def measure(session: Session) -> Table:
    return Table(
        "`learn --record order` on tests or generated documents, then `check` on other runs",
        ["project", "saved", "broken on the same runs", "on unseen runs", "against values", "best"],
        rows(session),
    )


def rows(session: Session) -> Iterator[Sequence[str]]:
    for name in session.among(WORKLOADS):
        project = session.instrumented(name)
        workload = project.workload(session.size * WORKLOAD_SIZE)
        training: Command = project.tests() if name in ("bzip2", "lua") else batch(project, 1)
        unseen: Command = batch(project, 2) if name not in ("bzip2", "lua") else ["--", *workload]
        spec = Spec.learned(session, f"rules-{name}", ["--record", "order", *training])
        same, _ = spec.check(training)
        other, _ = spec.check(unseen)
        values = session.fastest_learning("rules-values", workload)
        order = session.fastest_learning("rules-order", workload, ["--record", "order"])
        yield [
            name,
            str(same["checked"]),
            str(len(same["violations"])),
            str(len(other["violations"])),
            ratio(order.usage.cpu_seconds, values.usage.cpu_seconds),
            "; ".join(pair_text(it) for it in best_rules(spec)[:3]),
        ]
        if name == "cjson":
            yield planted_leak(project, spec, training)


def batch(project: Project, seed: int) -> Command:
    assert isinstance(project, ParserProject)
    return ["--", *project.document_batch(DOCUMENTS, seed)]


def best_rules(spec: Spec) -> list[dict[str, Any]]:
    command = spec.session.tacit.command("rules", spec.folder / "profile", ["--format", "json"])
    rules: list[dict[str, Any]] = json.loads(run(command).output)["rules"]
    return rules


def pair_text(rule: dict[str, Any]) -> str:
    return f"{rule['first']} → {rule['second']}"


def planted_leak(project: Project, spec: Spec, runs: Command) -> Sequence[str]:
    source = project.tree / "cJSON.c"
    original = source.read_text()
    if original.count(CLEAN_UP) != 1:
        raise BenchError(f"{source} does not have the clean-up that is to be removed")
    try:
        source.write_text(original.replace(CLEAN_UP, LEAK))
        project.compile()
        report, _ = spec.check(runs)
    finally:
        source.write_text(original)
    found = [f"{pair_text(it)} in {it['name']}" for it in report["violations"]]
    return ["cjson with a leak", "", str(len(found)), "", "", "; ".join(found[:3])]
