"""`import` and `rules` on long logs of events, against mawk counting their lines."""

import json
import random
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bench.process import Usage, run
from bench.session import Session, Table, megabytes, ratio, seconds

COUNT_BY_KIND = "{ count[$0]++ } END { for (kind in count) kinds++; print kinds }"
# Longer traces repeat this many events, since Python makes them slower than Tacit reads them.
BLOCK = 1_000_000


@dataclass(frozen=True)
class Log:
    events: int
    kinds: int
    trace_length: int
    has_pairs: bool = True


LOGS = (
    Log(30_000_000, 3_000, 30_000_000),
    Log(30_000_000, 3_000, 30_000),
    Log(30_000_000, 3_000, 100),
    Log(1_000_000, 100, 1_000_000, has_pairs=False),
)


def measure(session: Session) -> Table:
    return Table(
        "CPU time and peak memory of `import` and `rules`, for all ten patterns",
        ["events", "kinds", "traces", "tacit", "against mawk", "memory", "true pairs", "others"],
        (row(session, log) for log in LOGS),
    )


def trace(generator: random.Random, log: Log, length: int) -> str:
    """Each step opens a random pair or closes it, so all the pairs overlap."""
    if not log.has_pairs:
        return "".join(f"event{it}\n" for it in generator.choices(range(log.kinds), k=length))
    pairs = log.kinds // 2
    chosen = generator.choices(range(pairs), k=length // 2) * 2
    generator.shuffle(chosen)
    names = [(f"p{pair}\n", f"s{pair}\n") for pair in range(pairs)]
    is_open = [False] * pairs
    lines = []
    for pair in chosen:
        lines.append(names[pair][is_open[pair]])
        is_open[pair] = not is_open[pair]
    return "".join(lines)


def pieces(log: Log, events: int) -> Iterator[str]:
    generator = random.Random(1)
    length = min(log.trace_length, BLOCK, events)
    ending = "--\n" if log.trace_length <= BLOCK else ""
    block = [trace(generator, log, length) + ending for _ in range(min(BLOCK, events) // length)]
    for index in range(events // length):
        yield block[index % len(block)]


def row(session: Session, log: Log) -> Sequence[str]:
    events = session.scaled(log.events)
    folder = session.scratch("mining")
    file, profile = folder / "events.log", folder / "profile"
    with file.open("w") as out:
        out.writelines(pieces(log, events))

    def import_afresh() -> Usage:
        shutil.rmtree(profile, ignore_errors=True)
        return run(session.tacit.command("import", profile, ["--as", "events", file]))

    def rules(*options: str) -> Usage:
        return run(session.tacit.command("rules", profile, ["--format", "json", *options]))

    counting = session.fastest(lambda: run(["mawk", COUNT_BY_KIND, file]))
    steps = (session.fastest(import_afresh), session.fastest(rules))
    time = sum(step.cpu_seconds for step in steps)
    found = json.loads(rules("--all", "--pattern", "Alternating").output)
    true = sum(it["second"] == it["first"].replace("p", "s") for it in found["rules"])
    file.unlink()
    return [
        f"{found['events']:,}",
        f"{found['kinds']:,}",
        f"{found['traces']:,}",
        seconds(time),
        ratio(time, counting.cpu_seconds),
        megabytes(max(step.peak_bytes for step in steps)),
        f"{true:,} of {log.kinds // 2 if log.has_pairs else 0:,}",
        f"{len(found['rules']) - true:,}",
    ]
