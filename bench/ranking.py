"""Where a ranking puts a seeded fault."""

import json
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.faults import Fault
from bench.process import BenchError, Command, run
from bench.session import Session

Place = tuple[str, int]
"""The name of a file, and a line."""
Document = dict[str, Any]


def localize(session: Session, profile: Path, options: Command = ()) -> bytes | None:
    """None if the profile lacks a failing or a passing run."""
    arguments = ["--exclude", "drivers/*", *options]
    usage = run(session.tacit.command("localize", profile, arguments), check=False)
    if usage.status != 0 and " run among the " not in usage.errors:
        raise BenchError(usage.errors)
    return usage.output if usage.status == 0 else None


def localized(session: Session, profile: Path, options: Command = ()) -> Document | None:
    output = localize(session, profile, ["--format", "json", *options])
    return None if output is None else dict(json.loads(output))


def place_of(entry: Mapping[str, Any]) -> Place:
    return Path(entry["file"]).name, entry["line"]


def targets_of(fault: Fault, ranked: Set[Place]) -> set[Place]:
    """The faulty line. If that has no code, as when code was left out, the next on each side."""
    file, line = Path(fault.seeded.mutant.file).name, fault.seeded.mutant.line
    if (file, line) in ranked:
        return {(file, line)}
    lines = [number for name, number in ranked if name == file]
    above, below = [it for it in lines if it < line], [it for it in lines if it > line]
    return {(file, pick(side)) for pick, side in ((max, above), (min, below)) if side}


@dataclass(frozen=True)
class Standing:
    rank: int
    """Behind every other line that scores the same."""
    lines: int

    @staticmethod
    def of(scores: Mapping[Place, float], targets: Set[Place], lines: int) -> "Standing":
        if not targets:
            return Standing(lines, lines)
        best = max(scores[it] for it in targets)
        ahead = sum(score >= best for place, score in scores.items() if place not in targets)
        return Standing(ahead + 1, lines)


def summary(standings: Sequence[Standing]) -> list[str]:
    """Top-1, top-5, and the mean share of the lines that ran that must be examined."""
    count = max(1, len(standings))
    return [
        f"{sum(it.rank == 1 for it in standings) / count:.0%}",
        f"{sum(it.rank <= 5 for it in standings) / count:.0%}",
        f"{sum(it.rank / it.lines for it in standings) / count:.1%}",
    ]
