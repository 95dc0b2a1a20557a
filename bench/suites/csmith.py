"""That random C programs print the same checksum as under plain clang."""

import itertools
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.process import BenchError, Command, run
from bench.session import Session, Table
from bench.toolchain import Tacit, clang

PROGRAMS = 500
LEVELS = ("-O0", "-O2")
SHAPE = ["--max-funcs", "4", "--max-block-depth", "3", "--max-expr-complexity", "5"]
FLAGS = ["-w", "-I/usr/include/csmith"]


def measure(session: Session) -> Table:
    return Table(
        "Csmith programs at -O0 and -O2, alone and under learn",
        ["compared", "differing", "skipped as endless under clang"],
        rows(session),
    )


def rows(session: Session) -> Iterator[Sequence[str]]:
    wanted = session.scaled(PROGRAMS)
    root = session.scratch("csmith")
    seeds = itertools.count(1)
    results: list[list[str] | None] = []
    with ThreadPoolExecutor(session.jobs) as pool:
        while missing := wanted - sum(it is not None for it in results):
            batch = itertools.islice(seeds, missing)
            results += pool.map(lambda it: differences(session.tacit, it, root / str(it)), batch)
    differing = [it for it in results if it]
    yield [str(wanted), str(len(differing)), str(len(results) - wanted)]
    if differing:
        raise BenchError("\n".join(itertools.chain(*differing)))


def outcome(command: Command, cpu_seconds: int) -> tuple[int, bytes]:
    # A limit on CPU time, unlike one on the clock, does not depend on the machine's load.
    usage = run(["timeout", "300", "prlimit", f"--cpu={cpu_seconds}", *command], check=False)
    return usage.status, usage.output


def differences(tacit: Tacit, seed: int, folder: Path) -> list[str] | None:
    """How program `seed` departs from its plain build; None if even that one does not end.

    Leaves the program, and a profile for each level, in `folder`.
    """
    folder.mkdir(parents=True)
    source = folder / "random.c"
    run(["csmith", "--seed", str(seed), *SHAPE, "--output", source], cwd=folder)
    found = []
    for level in LEVELS:
        plain, wrapped = folder / f"plain{level}", folder / f"wrapped{level}"
        run([clang().cc, level, *FLAGS, source, "-o", plain])
        expected = outcome([plain], cpu_seconds=1)
        if expected[0] != 0:
            return None
        run([tacit.program("tacit-cc"), level, *FLAGS, source, "-o", wrapped])
        learn = tacit.command("learn", folder / f"profile{level}", ["--", wrapped])
        commands: dict[str, Command] = {"alone": [wrapped], "under learn": learn}
        for how, command in commands.items():
            if (actual := outcome(command, cpu_seconds=200)) != expected:
                found.append(f"{source} at {level}, {how}: {actual}, not {expected}")
    return found
