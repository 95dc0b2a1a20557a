"""Screeners and invariants as the oracle for runs that have no verdict."""

import csv
import math
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path

from bench.faults import HELD_OUT, Fault, Recorder, faults_of
from bench.ranking import Place, Standing, localize, localized, summary, targets_of
from bench.session import Session, Table, share

KINDS = {"default": "alarms", "range": "range", "bitmask": "bitmask", "Bloom": "bloom"}
SELECTED_BY = ("default", "Bloom")
# The runs from here on are judged by the oracle, for one fault in so many.
TRAINING_RUNS = 50
JUDGED_EVERY = 4
# A save keeps the calls of only a few failing runs.
RUNS_IN_A_SAVE = 8


@dataclass(frozen=True)
class Run:
    failed: bool
    lines: frozenset[Place]


@dataclass
class Score:
    standings: list[Standing] = field(default_factory=list)
    verdicts: list[tuple[bool, bool]] = field(default_factory=list)
    """For each run, whether it fails and whether the oracle says so."""
    points: list[int] = field(default_factory=list)

    def cells(self) -> list[str]:
        passing = [said for fails, said in self.verdicts if not fails]
        failing = [not said for fails, said in self.verdicts if fails]
        points = f"{sum(self.points) / len(self.points):.0f}" if self.points else ""
        return [points, share(sum(passing), len(passing)), share(sum(failing), len(failing)),
                str(len(self.standings)), *summary(self.standings)]


def measure(session: Session) -> Table:
    return Table(
        "Ochiai over the lines, when an oracle trained on 50 runs judges 30 more",
        ["oracle", "points", "false positives", "false negatives", "faults", "top-1", "top-5",
         "lines examined"],
        rows(session),
    )


def record_without_verdicts(session: Session, name: str, faults: Sequence[Fault]) -> None:
    """`unjudged` adds the later runs to `trained` as failures, so each oracle can be tried."""
    missing = [it for it in faults if not (it.folder / "unjudged").exists()]
    if not missing:
        return
    recorder = Recorder(session, name, faults_of(session, name))
    for fault in missing:
        runs = sorted(fault.seeded.passing + fault.seeded.failing)
        later = [it for it in runs if it >= TRAINING_RUNS]
        trained, draft = fault.folder / "trained", fault.folder / "draft"
        with recorder.built_with(fault):
            recorder.learn(trained, [it for it in runs if it not in later], ["--fresh"])
            shutil.rmtree(draft, ignore_errors=True)
            shutil.copytree(trained, draft)
            for first in range(0, len(later), RUNS_IN_A_SAVE):
                recorder.learn(draft, later[first:first + RUNS_IN_A_SAVE], ["--outcome", "fail"])
        draft.rename(fault.folder / "unjudged")


def runs_in(session: Session, profile: Path) -> dict[str, Run]:
    text = localize(session, profile, ["--format", "csv"]) or b""
    (_, _, *columns), *table = csv.reader(text.decode().splitlines())
    places = [None if " " in it else (Path(it.rpartition(":")[0]).name, int(it.rpartition(":")[2]))
              for it in (Path(column).name for column in columns)]
    return {
        name: Run(failed == "1", frozenset(it for it, on in zip(places, cells) if it and on == "1"))
        for name, failed, *cells in table
    }


def diagnose(fault: Fault, runs: dict[str, Run], failing: Set[str]) -> Standing:
    counts: dict[Place, list[int]] = defaultdict(lambda: [0, 0])
    for name, run in runs.items():
        for line in run.lines:
            counts[line][0] += name in failing
            counts[line][1] += 1
    failures = max(1, len(failing))
    scores = {line: failed / math.sqrt(failures * ran) for line, (failed, ran) in counts.items()}
    return Standing.of(scores, targets_of(fault, scores.keys()), len(scores))


def selected(session: Session, profile: Path, kind: str) -> set[str]:
    options = ["--by", "screeners", *(["--screeners", "bloom"] if kind == "Bloom" else [])]
    found = localized(session, profile, options)
    return {it["id"] for it in found["screeners"] if it["selected"]} if found else set()


def judge(session: Session, fault: Fault, chosen: dict[Fault, dict[str, set[str]]],
          scores: dict[str, Score]) -> None:
    found = localized(session, fault.folder / "unjudged", ["--invariants", "all", "--top", "1"])
    if found is None:
        return
    training = runs_in(session, fault.folder / "trained")
    runs = {name: run for name, run in runs_in(session, fault.profile).items()
            if name not in training or not run.failed}
    judged = [it for it in found["failures"] if it["name"] in runs and it["name"] not in training]
    ids = [it["id"] for it in found["screeners"]]

    def add(oracle: str, failing: set[str], points: Set[str] | None = None) -> None:
        score = scores[oracle]
        score.verdicts += [(runs[it["name"]].failed, it["name"] in failing) for it in judged]
        score.points += [] if points is None else [len(points)]
        if any(run.failed for run in runs.values()):
            score.standings.append(diagnose(fault, runs, failing))

    def flagged(kind: str, points: Set[str]) -> set[str]:
        return {it["name"] for it in judged
                if any(ids[index] in points for index in it["violates"][KINDS[kind]])}

    add("true verdicts", {name for name, run in runs.items() if run.failed})
    for kind in KINDS:
        add(f"{kind}, all points", flagged(kind, set(ids)))
    add("learned invariants", {it["name"] for it in judged if it["invariants_broken"]})
    for kind, own in chosen[fault].items():
        add(f"{kind}, selected on this fault", flagged(kind, own), own)
        others = {point for other, sets in chosen.items() if other != fault for point in sets[kind]}
        add(f"{kind}, selected on other faults", flagged(kind, others), others)


def rows(session: Session) -> Iterator[list[str]]:
    scores: dict[str, Score] = defaultdict(Score)
    for name in session.among(HELD_OUT):
        faults = faults_of(session, name)[::JUDGED_EVERY]
        record_without_verdicts(session, name, faults)
        chosen = {
            it: {kind: selected(session, it.folder / "trained", kind) for kind in SELECTED_BY}
            for it in faults
        }
        for fault in faults:
            judge(session, fault, chosen, scores)
    yield from ([oracle, *score.cells()] for oracle, score in scores.items())
