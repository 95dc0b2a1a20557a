"""What `tacit learn --each` adds to one short run."""

import re
from collections.abc import Iterator, Sequence

from bench.process import Command, run, shell_line
from bench.session import Session, Table, ratio
from bench.sources import ROOT
from bench.toolchain import Toolchain, clang

RUNS = 1000


def measure(session: Session) -> Table:
    return Table(
        f"CPU time of a short run, over {session.scaled(RUNS):,} seeds or generated documents",
        ["project", "samples in all", "native run", "under learn", "added to each"],
        rows(session),
    )


def ring_runs(session: Session, toolchain: Toolchain, count: int) -> list[str]:
    program = session.scratch(f"ring-{toolchain.name}") / "ring_test"
    sources = [ROOT / "examples/ring" / name for name in ("ring.c", "ring_test.c")]
    run([toolchain.cc, *toolchain.flags, *sources, "-o", program])
    return [shell_line([program, str(seed + 1)]) for seed in range(count)]


def rows(session: Session) -> Iterator[Sequence[str]]:
    count = session.scaled(RUNS)
    toolchains = (clang(), session.tacit.toolchain())
    yield row(session, "ring", *(ring_runs(session, it, count) for it in toolchains))
    for name in session.among(["cjson", "tinyxml2"]):
        builds = (session.built(name, it) for it in toolchains)
        yield row(session, name, *(it.document_runs(count, seed=1) for it in builds))


def row(session: Session, name: str, plain: list[str], instrumented: list[str]) -> Sequence[str]:
    folder, count = session.scratch(f"short-{name}"), len(plain)
    lines, runs = folder / "plain", folder / "instrumented"
    lines.write_text("\n".join(plain))
    runs.write_text("\n".join(instrumented))

    # Each line gets its own shell, as it does under `--each`.
    native = session.fastest(lambda: run(["xargs", "-a", lines, "-d\n", "-n1", "sh", "-c"]))
    options: Command = ["--fresh", "-j", "1", "--each", runs]
    learn = session.tacit.command("learn", folder / "profile", options)
    learning = session.fastest(lambda: run(learn))
    return [
        name,
        re.findall(r"loops?, (.*) samples", learning.errors)[0],
        f"{native.cpu_seconds / count * 1000:.2f} ms",
        ratio(learning.cpu_seconds, native.cpu_seconds),
        f"{(learning.cpu_seconds - native.cpu_seconds) / count * 1000:.2f} ms",
    ]
