"""Whether a build with `--tacit-enforce` is silent on its training runs, and what it costs."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path

from bench.process import Command, run
from bench.project import Project
from bench.session import WORKLOADS, Session, Table, seconds, share, slowdown

LEARNED_LINE = re.compile(r"^\s*(?!\s|detail).*\s@[0-9a-f]+$")


def measure(session: Session) -> Table:
    return Table(
        "Enforcing the spec learned from the tests and the workload, against the native -O2 build",
        ["project", "lines broken", "lines enforced", "native CPU", "functions and types",
         "loops too"],
        (row(session, name) for name in session.among(WORKLOADS)),
    )


def row(session: Session, name: str) -> Sequence[str]:
    spec = learn_spec(session, name)
    left_out, log = spec.with_name("left-out"), spec.with_name("violations")
    logging: Command = ["sh", "-c", 'TACIT_ON_VIOLATION=log "$@" 2>> "$0"', log]
    whole = build_enforced(session, name, spec, "all", f"--tacit-left-out={left_out}")
    run([*logging, "sh", "-c", '"$@" >&2', "tests", *as_command(whole.tests())])
    builds = [session.native(name), build_enforced(session, name, spec, "functions"), whole]
    native, *enforced = session.in_turns([[*logging, *it.workload(session.size)] for it in builds])
    broken = set(re.findall(rb"  from tacit\.spec:(\d+)", log.read_bytes()))
    return [
        name,
        str(len(broken)),
        enforced_share(spec, left_out),
        seconds(native.cpu_seconds),
        *(slowdown(it, native) for it in enforced),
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


def build_enforced(session: Session, name: str, spec: Path, checks: str, *more: str) -> Project:
    toolchain = session.tacit.toolchain(
        ("-O2", f"--tacit-enforce={spec}", f"--tacit-checks={checks}", *more)
    )
    project = session.project(name, dataclasses.replace(toolchain, name=f"enforced-{checks}"))
    project.build(fresh=True)
    return project


def enforced_share(spec: Path, left_out: Path) -> str:
    omitted = {int(it) for it in re.findall(r"tacit\.spec:(\d+): not", left_out.read_text())}
    numbered = enumerate(spec.read_text().splitlines(), 1)
    lines = {number for number, text in numbered if LEARNED_LINE.search(text)}
    return share(len(lines - omitted), len(lines))
