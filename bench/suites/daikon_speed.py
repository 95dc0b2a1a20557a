"""`import` and `show` of Daikon traces, against mawk and, if DAIKON_JAR names it, Daikon."""

import os
import random
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.daikon import traces
from bench.process import Usage, run
from bench.session import Session, Table, megabytes, ratio, seconds

SAMPLES = 200_000
NAMES = "abcdefgh"
COUNT_BY_KIND = (
    '/^$/ { blank++; next } /:::/ { points++; next } /^-?[0-9]/ { numbers++; next } { names++ } '
    "END { print blank, points, numbers, names }"
)


def measure(session: Session) -> Table:
    return Table(
        "CPU time and peak memory of `import` and `show`",
        ["trace", "tacit", "memory", "against mawk", "Daikon's time", "Daikon's memory"],
        rows(session),
    )


def rows(session: Session) -> Iterator[Sequence[str]]:
    count = session.scaled(SAMPLES)
    trace = session.scratch("daikon-synthetic") / "synthetic.dtrace"
    with trace.open("w") as out:
        out.writelines(synthetic(count))
    counting = session.fastest(lambda: run(["mawk", COUNT_BY_KIND, trace]))
    yield row(session, f"{count:,} samples of 8 integers", [trace], counting)
    yield row(session, "drawlet", traces.files("drawlet"), None)


def synthetic(count: int) -> Iterator[str]:
    """A free-standing point whose values have a few relations among them."""
    yield "decl-version 2.0\nvar-comparability none\n\nppt p:::POINT\nppt-type point\n"
    for name in NAMES:
        yield f"variable {name}\n  var-kind variable\n  dec-type int\n  rep-type int\n"
    generator = random.Random(1)
    for _ in range(count):
        a, b, c, d = (generator.randint(-1000, 1000) for _ in range(4))
        values = (a, b, c, d, a + b, 2 * c + 1, max(a, d), generator.randrange(3))
        yield "\np:::POINT\n" + "".join(f"{n}\n{v}\n1\n" for n, v in zip(NAMES, values))


def row(session: Session, label: str, files: list[Path], counting: Usage | None) -> Sequence[str]:
    folder = session.scratch("daikon-speed")
    profile = folder / "profile"

    def import_afresh() -> Usage:
        shutil.rmtree(profile, ignore_errors=True)
        return run(session.tacit.command("import", profile, files))

    steps = (
        session.fastest(import_afresh),
        session.fastest(lambda: run(session.tacit.command("show", profile))),
    )
    time = sum(step.cpu_seconds for step in steps)
    peak = max(step.peak_bytes for step in steps)
    against_daikon = ["not run", "not run"]
    if jar := os.environ.get("DAIKON_JAR"):
        daikon = run(["java", "-cp", Path(jar).resolve(), "daikon.Daikon", *files], cwd=folder)
        against_daikon = [ratio(daikon.cpu_seconds, time), ratio(daikon.peak_bytes, peak)]
    against_mawk = ratio(time, counting.cpu_seconds) if counting else ""
    return [label, seconds(time), megabytes(peak), against_mawk, *against_daikon]
