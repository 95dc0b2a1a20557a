"""How high each method of `tacit localize` ranks seeded faults, and how good its paths are."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from bench.faults import HELD_OUT, SMALL, TUNING, Fault, faults_of
from bench.ranking import Standing, localized, place_of, summary, targets_of
from bench.seeding import FAMILIES
from bench.session import Session, Table

METHODS = ("combined", "ochiai", "tarantula", "dstar", "op2", "paths", "screeners")
KINDS_OF_PATH = ("subpaths", "branches", "whole_paths")


@dataclass(frozen=True)
class Ranked:
    fault: Fault
    standings: dict[str, Standing]
    importances: dict[str, float]


def measure(session: Session) -> Table:
    return Table(
        "Ranks of seeded faults, with ties against, and the mean Importance of the best paths",
        ["faults", "count", "by", "top-1", "top-5", "lines examined", "Importance"],
        rows(session),
    )


def rank(session: Session, fault: Fault, profile: Path) -> Ranked | None:
    """None for a fault that the build with probes shows in no run, or in all."""
    found = localized(session, profile, ["--top", "1"])
    if found is None:
        return None
    lines = {place_of(it): {**it["scores"], "combined": it["score"]} for it in found["lines"]}
    targets = targets_of(fault, lines.keys())
    standings = {
        method: Standing.of({k: v[method] for k, v in lines.items()}, targets, found["lines_run"])
        for method in METHODS
    }
    return Ranked(fault, standings, found["mean_importance"])


def rows_of(title: str, faults: Sequence[Ranked], methods: Sequence[str]) -> Iterator[list[str]]:
    for method in methods if faults else ():
        ranks = summary([it.standings[method] for it in faults])
        yield [title, str(len(faults)), method, *ranks, ""]


def rank_all(session: Session, faults: Iterable[tuple[Fault, Path]]) -> list[Ranked]:
    with ThreadPoolExecutor(session.jobs) as pool:
        return [it for it in pool.map(lambda case: rank(session, *case), faults) if it]


def rows(session: Session) -> Iterator[list[str]]:
    in_projects: list[Ranked] = []
    for title, names in (("held out", HELD_OUT), ("tuned on", TUNING), ("small", SMALL)):
        faults = [it for name in session.among(names) for it in faults_of(session, name)]
        ranked = rank_all(session, ((it, it.profile) for it in faults))
        in_projects += ranked if names != SMALL else []
        yield from rows_of(title, ranked, METHODS)
        parts = {name: [it for it in ranked if it.fault.project == name] for name in names}
        for family in dict.fromkeys(FAMILIES.values()):
            parts[family] = [it for it in ranked if it.fault.family == family]
        parts["one failing run"] = rank_all(session, ((it, it.lone_failure) for it in faults))
        for name, part in parts.items():
            yield from rows_of(f"{title}: {name}", part, METHODS[:2])
    for kind in KINDS_OF_PATH if in_projects else ():
        mean = fmean(it.importances[kind] for it in in_projects)
        yield ["all projects", str(len(in_projects)), kind, "", "", "", f"{mean:.3f}"]
