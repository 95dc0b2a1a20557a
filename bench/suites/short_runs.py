"""What `tacit learn --each` adds to one short run."""

from collections.abc import Sequence

from bench.process import run
from bench.session import Session, Table, ratio

RUNS = 1000


def measure(session: Session) -> Table:
    return Table(
        f"CPU time of a short run, over {session.scaled(RUNS):,} generated documents",
        ["project", "native run", "under learn", "added to each"],
        (row(session, name) for name in session.among(["cjson", "tinyxml2"])),
    )


def row(session: Session, name: str) -> Sequence[str]:
    count = session.scaled(RUNS)
    plain, instrumented = session.native(name), session.instrumented(name)
    lines = plain.write_input("short", "\n".join(plain.document_runs(count, seed=1)).encode())
    runs = instrumented.each("short", instrumented.document_runs(count, seed=1))
    profile = session.scratch(f"short-{name}") / "profile"

    # Each line gets its own shell, as it does under `--each`.
    native = session.fastest(lambda: run(["xargs", "-a", lines, "-d\n", "-n1", "sh", "-c"]))
    learn = session.tacit.command("learn", profile, ["--fresh", "-j", "1", *runs])
    learning = session.fastest(lambda: run(learn))
    return [
        name,
        f"{native.cpu_seconds / count * 1000:.2f} ms",
        ratio(learning.cpu_seconds, native.cpu_seconds),
        f"{(learning.cpu_seconds - native.cpu_seconds) / count * 1000:.2f} ms",
    ]
