"""The simulated hardware checker against the software check, on rows of real runs."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.process import BenchError, Command, run
from bench.session import Session, Table, ratio, share
from bench.suites.annotated import FLAGS

HARDWARE = Path(__file__).resolve().parents[2] / "hardware"
ROWS = 100_000
CORRUPT = 0.5


def measure(session: Session) -> Table:
    return Table(
        "16 inputs of 64 bits, with one bit flipped in about half of the rows",
        ["project", "lines that fit", "rows", "corrupted", "alarms", "cycles a row", "verdicts"]
        + ["cells", "flip-flops"],
        rows(session),
    )


def rows(session: Session) -> Iterator[Sequence[str]]:
    for name in session.among(("cjson", "bzip2")):
        project = session.built(name, session.tacit.toolchain(FLAGS))
        # bzip2 spends so many rows in each of its loops that a longer text would reach few of them.
        command = project.workload(0.0001) if name == "bzip2" else project.workload(0.02)
        yield row(session, name, command)


def row(session: Session, name: str, command: Command) -> Sequence[str]:
    folder = session.scratch(f"coprocessor-{name}")
    run(session.tacit.command("learn", folder / "profile", ["--", *command]))
    stream = ["--rows", str(session.scaled(ROWS)), "--corrupt", str(CORRUPT), "--", *command]
    export: Command = ["--as", "rom", "-o", folder / "rom", *stream]
    said = run(session.tacit.command("export", folder / "profile", export), cwd=folder).errors
    simulated = run([HARDWARE / "simulate.sh", folder / "rom"], check=False)
    synthesized = run([HARDWARE / "synthesize.sh", folder / "rom"]).output.decode()

    fit, misfit = numbers(r"exported (\S+) .*left out (\S+) \(", said)
    streamed, corrupted = numbers(r"streamed (\S+) rows, (\S+) of", said)
    checked, cycles, alarms = numbers(
        r"(\d+) rows in (\d+) cycles, (\d+)", simulated.output.decode() + simulated.errors
    )
    return [
        name,
        share(fit, fit + misfit),
        f"{streamed:,}",
        f"{corrupted:,}",
        f"{alarms:,}",
        ratio(cycles, checked).removesuffix("×"),
        "all the same" if simulated.status == 0 and checked == streamed else "differ",
        *(f"{it:,}" for it in numbers(r"(\d+) cells, of which (\d+)", synthesized)),
    ]


def numbers(pattern: str, text: str) -> list[int]:
    found = re.search(pattern, text)
    if not found:
        raise BenchError(f"expected '{pattern}' in:\n{text}")
    return [int(it.replace(",", "")) for it in found.groups()]
