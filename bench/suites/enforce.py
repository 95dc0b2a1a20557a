"""Whether a build with `--tacit-enforce` is silent on its training runs, and what it costs."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path

from bench.process import Command, run
from bench.project import Project
from bench.session import WORKLOADS, Session, Table, seconds, share, slowdown

LEARNED_LINE = re.compile(r"\s@[0-9a-f]+$")


def measure(session: Session) -> Table:
    return Table(
        "Enforcing the spec learned from the tests and the workload, against the native -O2 build",
        ["project", "lines broken", "function and type lines enforced", "native CPU", "enforced"],
        (row(session, name) for name in session.among(WORKLOADS)),
    )


def row(session: Session, name: str) -> Sequence[str]:
    spec = learn_spec(session, name)
    left_out = spec.with_name("left-out")
    project = build_enforced(session, name, spec, left_out)
    enforced = project.workload(session.size)
    log = spec.with_name("violations")
    logging: Command = ["sh", "-c", 'TACIT_ON_VIOLATION=log "$@" 2>> "$0"', log]
    run([*logging, "sh", "-c", '"$@" >&2', "tests", *as_command(project.tests())])
    plain = session.native(name).workload(session.size)
    native = session.fastest(lambda: run([*logging, *plain]))
    checked = session.fastest(lambda: run([*logging, *enforced]))
    broken = set(re.findall(rb"  from tacit\.spec:(\d+)", log.read_bytes()))
    return [
        name,
        str(len(broken)),
        enforced_share(spec, left_out),
        seconds(native.cpu_seconds),
        slowdown(checked, native),
    ]


def as_command(runs: Command) -> Command:
    """One command that makes the RUNS of `tacit learn` without it, and shows all their output."""
    if runs[0] == "--ctest":
        return ["ctest", "--verbose", "--test-dir", runs[1]]
    return ["sh", "-e", runs[1]] if runs[0] == "--each" else runs[1:]


def learn_spec(session: Session, name: str) -> Path:
    """Saves it at the top of the project, as a team would, so that its paths suit any copy."""
    project = session.instrumented(name)
    folder = session.scratch(f"enforce-{name}")
    profile, spec = folder / "profile", project.tree / "tacit.spec"
    trainings: list[Command] = [project.tests(), ["--", *project.workload(session.size)]]
    for runs in trainings:
        run(session.tacit.command("learn", profile, runs))
    spec.unlink(missing_ok=True)
    run(session.tacit.command("save", profile, ["-o", spec]))
    return spec.rename(folder / spec.name)


def build_enforced(session: Session, name: str, spec: Path, left_out: Path) -> Project:
    toolchain = session.tacit.toolchain(
        ("-O2", f"--tacit-enforce={spec}", f"--tacit-left-out={left_out}")
    )
    project = session.project(name, dataclasses.replace(toolchain, name="enforced"))
    project.build(fresh=True)
    return project


def enforced_share(spec: Path, left_out: Path) -> str:
    omitted = {int(it) for it in re.findall(r"tacit\.spec:(\d+): not", left_out.read_text())}
    lines, in_loop = set(), False
    for number, text in enumerate(spec.read_text().splitlines(), 1):
        in_loop = text.startswith("  loop ") or (in_loop and text.startswith(" "))
        if not in_loop and LEARNED_LINE.search(text):
            lines.add(number)
    return share(len(lines - omitted), len(lines))
