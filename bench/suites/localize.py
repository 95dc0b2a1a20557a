"""How high each method of `tacit localize` ranks seeded faults, and how good its paths are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from bench.faults import FAMILIES, HELD_OUT, TUNING, Fault, faults_of
from bench.ranking import Standing, localized, place_of, summary, targets_of
from bench.session import Session, Table

METHODS = ("combined", "ochiai", "tarantula", "dstar", "op2", "paths", "screeners")
KINDS_OF_PATH = ("subpaths", "branches", "whole_paths")


@dataclass(frozen=True)
class Ranked:
    fault: Fault
    failing_runs: int
    standings: dict[str, Standing]
    importances: dict[str, float]


def measure(session: Session) -> Table:
    return Table(
        "Ranks of seeded faults, with ties against, and the mean Importance of the best paths",
        ["faults", "count", "by", "top-1", "top-5", "lines examined", "Importance"],
        rows(session),
    )


def rank(session: Session, fault: Fault) -> Ranked | None:
    """None for a fault that the build with probes shows in no run, or in all."""
    found = localized(session, fault.folder / "profile", ["--top", "1"])
    if found is None:
        return None
    lines = {place_of(it): {**it["scores"], "combined": it["score"]} for it in found["lines"]}
    targets = targets_of(fault, lines.keys())
    standings = {
        method: Standing.of({k: v[method] for k, v in lines.items()}, targets, found["lines_run"])
        for method in METHODS
    }
    return Ranked(fault, found["runs"]["failed"], standings, found["mean_importance"])


def rows_of(title: str, faults: Sequence[Ranked], methods: Sequence[str]) -> Iterator[list[str]]:
    for method in methods if faults else ():
        ranks = summary([it.standings[method] for it in faults])
        yield [title, str(len(faults)), method, *ranks, ""]


def rows(session: Session) -> Iterator[list[str]]:
    everything: list[Ranked] = []
    for title, names in (("held out", HELD_OUT), ("tuned on", TUNING)):
        faults = [it for name in session.among(names) for it in faults_of(session, name)]
        ranked = [it for it in (rank(session, fault) for fault in faults) if it]
        everything += ranked
        yield from rows_of(title, ranked, METHODS)
        parts = {name: [it for it in ranked if it.fault.project == name] for name in names}
        for family in dict.fromkeys(FAMILIES.values()):
            parts[family] = [it for it in ranked if it.fault.family == family]
        parts["1 or 2 failing runs"] = [it for it in ranked if it.failing_runs <= 2]
        for name, part in parts.items():
            yield from rows_of(f"{title}: {name}", part, METHODS[:2])
    for kind in KINDS_OF_PATH if everything else ():
        mean = fmean(it.importances[kind] for it in everything)
        yield ["all", str(len(everything)), kind, "", "", "", f"{mean:.3f}"]
