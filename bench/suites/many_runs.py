"""How long a profile of very many runs takes to open, against one of a few."""

from collections.abc import Iterator, Sequence

from bench.process import run
from bench.session import Session, Table, ratio
from bench.suites.growth import bytes_in
from bench.suites.short_runs import ring_runs

FEW, MANY = 10, 10_000
RUNS_PER_LEARN = 100


def measure(session: Session) -> Table:
    return Table(
        f"`show` on the ring example, whose runs were learned {RUNS_PER_LEARN} at a time",
        ["runs", "shards", "profile", "CPU time", "against the first"],
        rows(session),
    )


def rows(session: Session) -> Iterator[Sequence[str]]:
    folder = session.scratch("many-runs")
    runs = folder / "runs"
    lines = ring_runs(session, session.tacit.toolchain(), max(FEW, session.scaled(MANY)))
    times = []
    for count in (FEW, session.scaled(MANY)):
        profile = folder / f"profile-{count}"
        for first in range(0, count, RUNS_PER_LEARN):
            runs.write_text("\n".join(lines[first : min(first + RUNS_PER_LEARN, count)]))
            run(session.tacit.command("learn", profile, ["-j", str(session.jobs), "--each", runs]))
        times.append(session.fastest(lambda: session.tacit.show(profile)).cpu_seconds)
        yield [
            f"{count:,}",
            str(len(list(profile.glob("*.shard")))),
            f"{bytes_in(profile) / 1000:.0f} kB",
            f"{times[-1] * 1000:.0f} ms",
            ratio(times[-1], times[0]),
        ]
