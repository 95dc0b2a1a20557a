"""Fits the weights of src/localize/weights.h to the faults of the two projects kept for tuning."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from operator import mul
from pathlib import Path

from bench.faults import TUNING, Fault, faults_of
from bench.ranking import localized, place_of, targets_of
from bench.session import Session, Table

# There are few faults for so many clues, so each weight is pulled towards a common one.
USUAL_WEIGHT = 0.3
SHRINKAGE = 2.0
# Every clue speaks against its line, even if these faults have no use for it.
LEAST_WEIGHT = 0.1
# Each fault counts once, and this much of it with only one of its failing runs.
SHARE_OF_A_LONE_FAILURE = 0.35
STEPS = 8
NEGLIGIBLE = 2e-4

Vector = list[float]


@dataclass(frozen=True)
class Example:
    names: list[str]
    clues: list[Vector]
    """Of each line."""
    faulty: list[int]
    share: float


def measure(session: Session) -> Table:
    return Table("The weights under which the faulty lines are likeliest", ["clue", "weight"],
                 rows(session))


def example_of(session: Session, fault: Fault, profile: Path, share: float) -> Example | None:
    if not (found := localized(session, profile, ["--clues", "--top", "1"])):
        return None
    places = [place_of(it) for it in found["lines"]]
    faulty = [places.index(it) for it in targets_of(fault, set(places))]
    clues = [it["clues"] for it in found["lines"]]
    return Example(found["clues"], clues, faulty, share) if faulty else None


def rows(session: Session) -> Iterator[list[str]]:
    faults = [it for name in session.among(TUNING) for it in faults_of(session, name)]
    cases = [(it, it.profile, 1 - SHARE_OF_A_LONE_FAILURE) for it in faults]
    cases += [(it, it.lone_failure, SHARE_OF_A_LONE_FAILURE) for it in faults]
    with ThreadPoolExecutor(session.jobs) as pool:
        examples = [it for it in pool.map(lambda case: example_of(session, *case), cases) if it]
    names = examples[0].names if examples else []
    yield from ([name, f"{weight:.2f}"] for name, weight in zip(names, fit(examples, len(names))))


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return float(sum(map(mul, a, b)))


def chances(lines: Sequence[Vector], weights: Vector) -> Vector:
    sums = [dot(it, weights) for it in lines]
    highest = max(sums)
    odds = [math.exp(it - highest) for it in sums]
    total = sum(odds)
    return [it / total for it in odds]


def solve(matrix: list[Vector], vector: Vector) -> Vector:
    """By elimination. The matrix is positive definite, so no pivot is zero."""
    rows = [[*row, value] for row, value in zip(matrix, vector)]
    for i in range(len(rows)):
        pivot = rows[i] = [it / rows[i][i] for it in rows[i]]
        rows = [it if it is pivot else [a - it[i] * b for a, b in zip(it, pivot)] for it in rows]
    return [row[-1] for row in rows]


def add_derivatives(example: Example, weights: Vector, slope: Vector,
                    curvature: list[Vector]) -> None:
    """Of the log-likelihood of one example, leaving out the lines that have next to no chance."""
    every = chances(example.clues, weights)
    least = min(NEGLIGIBLE, max(every))
    likely = [it for it in zip(every, example.clues) if it[0] >= least]
    total = sum(it[0] for it in likely)
    shares, columns = [it[0] / total for it in likely], list(zip(*(it[1] for it in likely)))
    means = [dot(shares, it) for it in columns]
    faulty = [example.clues[it] for it in example.faulty]
    blame = chances(faulty, weights)
    for i, column in enumerate(columns):
        slope[i] += example.share * (dot(blame, [it[i] for it in faulty]) - means[i])
        weighted = list(map(mul, shares, column))
        for j in range(i + 1):
            curvature[i][j] += example.share * (dot(weighted, columns[j]) - means[i] * means[j])
            curvature[j][i] = curvature[i][j]


def fit(examples: Sequence[Example], size: int) -> Vector:
    """Newton's method, with short steps at first."""
    weights = [USUAL_WEIGHT] * size
    for step in range(STEPS):
        slope = [SHRINKAGE * (USUAL_WEIGHT - it) for it in weights]
        curvature = [[SHRINKAGE * (i == j) for j in range(size)] for i in range(size)]
        for example in examples:
            add_derivatives(example, weights, slope, curvature)
        free = [i for i in range(size) if weights[i] > LEAST_WEIGHT or slope[i] > 0]
        moves = solve([[curvature[i][j] for j in free] for i in free], [slope[i] for i in free])
        for i, move in zip(free, moves):
            weights[i] = max(LEAST_WEIGHT, weights[i] + (0.5 if step < 2 else 0.9) * move)
    return weights
