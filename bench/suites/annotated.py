"""Whether annotated projects build, and are silent on the runs that the spec was learned from."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.process import BenchError, Command, Usage, run
from bench.project import Project
from bench.session import Session, Table, share
from bench.toolchain import Toolchain

FLAGS = ("-O0",)
COMPILERS = (
    Toolchain("annotated-gcc", "gcc", "g++", FLAGS),
    Toolchain("annotated-clang", "clang-19", "clang++-19", FLAGS),
)


@dataclass(frozen=True)
class Sources:
    globs: tuple[str, ...]
    flags: tuple[str, ...] = ()


SOURCES = {
    "cjson": Sources(("cJSON.c", "cJSON_Utils.c"), ("-std=c89", "-DENABLE_LOCALES")),
    "tinyxml2": Sources(("tinyxml2.cpp", "tinyxml2.h")),
    "bzip2": Sources(
        ("blocksort.c", "bzip2.c", "bzlib.c", "compress.c", "decompress.c", "huffman.c"),
        ("-D_FILE_OFFSET_BITS=64",),
    ),
    "lua": Sources(("src/l*.c",), ("-std=gnu99", "-DLUA_USE_LINUX")),
}


def measure(session: Session) -> Table:
    return Table(
        "Each project's tests, with the spec learned from them as assertions",
        ["project", "lines asserted", "under gcc", "under clang"],
        (row(session, name) for name in session.among(SOURCES)),
    )


def row(session: Session, name: str) -> Sequence[str]:
    learner = session.built(name, session.tacit.toolchain(FLAGS))
    profile, spec = session.scratch(f"annotated-{name}") / "profile", learner.tree / "tacit.spec"
    run(session.tacit.command("learn", profile, learner.tests()))
    spec.unlink(missing_ok=True)
    run(session.tacit.command("save", profile, ["-o", spec]))

    outcomes = []
    for toolchain in COMPILERS:
        project = session.project(name, toolchain)
        project.prepare()
        summary = annotate(session, project, SOURCES[name], spec).errors
        project.compile()
        failures = [it for it in map(run_test, commands(project.tests())) if it.status != 0]
        outcomes.append(first_complaint(failures[0]) if failures else "silent")
    return [name, asserted(summary), *outcomes]


def annotate(session: Session, project: Project, sources: Sources, spec: Path) -> Usage:
    shutil.copy(spec, project.tree)
    files = sorted(file for glob in sources.globs for file in project.tree.glob(glob))
    command: Command = [session.tacit.program(), "annotate", "--write", *files]
    return run([*command, "--", "-I.", *sources.flags], cwd=project.tree)


def commands(runs: Command) -> list[Command]:
    """The RUNS of `tacit learn`, as commands that need no `tacit`."""
    if runs[0] == "--ctest":
        return [["ctest", "--output-on-failure", "--test-dir", runs[1]]]
    if runs[0] == "--each":
        return [["sh", "-c", line] for line in Path(runs[1]).read_text().splitlines()]
    return [runs[1:]]


def run_test(command: Command) -> Usage:
    return run(command, check=False)


def first_complaint(failure: Usage) -> str:
    found = re.search(r"\w+\.\w+:\d+(?=: .*Assertion)", failure.output.decode() + failure.errors)
    return f"fails at {found[0]}" if found else f"fails with status {failure.status}"


def asserted(summary: str) -> str:
    found = re.search(r"asserted ([\d,]+) [^;\n]*(?:; left out ([\d,]+))?", summary)
    if not found:
        raise BenchError(f"tacit annotate gave no summary:\n{summary}")
    placed, omitted = (int(it.replace(",", "")) for it in found.groups("0"))
    return share(placed, placed + omitted)
