"""Refinement of two controllers from ten random tests, and whether what survives is true."""

import json
from collections.abc import Sequence
from pathlib import Path

from bench.process import run
from bench.refining import COUNTS, refine
from bench.session import Session, Table, seconds
from bench.sources import ROOT

SOURCES = sorted((ROOT / "examples" / "controllers").glob("*.c"))
ENTRIES = {"collision": "advise", "brakes": "brake_cycle"}
TESTS = 10
RANDOM_INPUTS = 10_000_000


def measure(session: Session) -> Table:
    program = session.scratch("controllers") / "random_tests"
    compiler = session.tacit.program("tacit-cc")
    run([compiler, "-O2", "--tacit-skip=random_tests.c", *SOURCES, "-o", program])
    broken = f"broken by {session.scaled(RANDOM_INPUTS):,} inputs: before, after"
    return Table(
        f"Refinement from {TESTS} random tests",
        ["controller", *COUNTS, "rounds", "time", "CPU time", broken],
        (row(session, program, name) for name in ENTRIES),
    )


def lines_broken(session: Session, profile: Path, program: Path, name: str) -> str:
    spec = profile.with_suffix(".spec")
    spec.unlink(missing_ok=True)
    run(session.tacit.command("save", profile, ["--brief", "-o", spec]))
    inputs = [str(program), name, str(session.scaled(RANDOM_INPUTS)), "wild"]
    options = ["--spec", str(spec), "--format", "json", "--", *inputs]
    output = run(session.tacit.command("check", profile, options), check=False).output
    return str(len(json.loads(output)["violations"]))


def row(session: Session, program: Path, name: str) -> Sequence[str]:
    profile = program.with_name(name)
    run(session.tacit.command("learn", profile, ["--", program, name, str(TESTS)]))
    before = lines_broken(session, profile, program, name)
    # A busy machine should make it slow, not cut it short.
    result = refine(session.tacit, profile, [program, "--entry", ENTRIES[name], "--time-limit=900"])
    rounds = len(result.report["rounds"])
    return [
        name,
        *result.counts,
        f"{rounds}" if result.report["fixed_point"] else f"{rounds}, no fixed point",
        seconds(result.usage.wall_seconds),
        seconds(result.usage.cpu_seconds),
        f"{before}, {lines_broken(session, profile, program, name)}",
    ]
