"""How many of Daikon's lines `show --all` implies, and how long the default view is."""

from collections import Counter
from collections.abc import Sequence

from bench.daikon import traces
from bench.process import run
from bench.session import Session, Table, share
from bench.sources import ROOT

NAMES = ("tcas", "Hanoi", "cs_StackAr")
# The one that sees Debian's python3-z3, whichever runs the benchmarks.
DEBIAN_PYTHON = "/usr/bin/python3"


def measure(session: Session) -> Table:
    return Table(
        "Daikon's lines, from the same traces",
        ["trace", "implied by `show --all`", "default view against Daikon's", "missing, by kind"],
        (row(session, name) for name in NAMES),
    )


def row(session: Session, name: str) -> Sequence[str]:
    folder = session.scratch(f"daikon-{name}")
    profile = folder / "profile"
    run(session.tacit.command("import", profile, traces.files(name)))
    shown = sum(len(point.lines) for point in session.tacit.points(profile))
    everything = folder / "all.json"
    run(session.tacit.command("show", profile, ["--all", "--format", "json", "-o", everything]))
    report = run([DEBIAN_PYTHON, "-m", "bench.daikon.implication", name, everything], cwd=ROOT)
    (folder / "missing.txt").write_bytes(report.output)

    total = len(list(traces.printed(name)))
    missing = report.output.decode().splitlines()
    kinds = Counter(line.split("\t")[0] for line in missing)
    by_kind = ", ".join(f"{kind} {count}" for kind, count in kinds.most_common())
    return [name, share(total - len(missing), total), share(shown, total), by_kind]
