"""Fits the weights of src/localize/weights.h to the faults of the two projects kept for tuning."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import mul

from bench.faults import TUNING, faults_of
from bench.ranking import localized, place_of, targets_of
from bench.session import Session, Table

# There are few faults for so many clues, so each weight is pulled towards a common one.
USUAL_WEIGHT = 0.4
SHRINKAGE = 1.0
STEPS = 12
NEGLIGIBLE = 1e-4

Vector = list[float]


@dataclass(frozen=True)
class Example:
    clues: list[Vector]
    """Of each line."""
    faulty: list[int]


def measure(session: Session) -> Table:
    return Table("The weights under which the faulty lines are likeliest", ["clue", "weight"],
                 rows(session))


def rows(session: Session) -> Iterator[list[str]]:
    names, examples = [], []
    for fault in (it for name in session.among(TUNING) for it in faults_of(session, name)):
        if found := localized(session, fault.folder / "profile", ["--clues", "--top", "1"]):
            names, places = found["clues"], [place_of(it) for it in found["lines"]]
            faulty = [places.index(it) for it in targets_of(fault, set(places))]
            examples += [Example([it["clues"] for it in found["lines"]], faulty)] if faulty else []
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


def fit(examples: Sequence[Example], size: int) -> Vector:
    """Newton's method on the log-likelihood, with short steps at first.

    Every clue speaks against its line, so a weight stays at zero where it would go below."""
    weights = [0.0] * size
    for step in range(STEPS):
        slope = [SHRINKAGE * (USUAL_WEIGHT - it) for it in weights]
        curvature = [[SHRINKAGE * (i == j) for j in range(size)] for i in range(size)]
        for example in examples:
            likely = [it for it in zip(chances(example.clues, weights), example.clues)
                      if it[0] > NEGLIGIBLE / len(example.clues)]
            shares, columns = [it[0] for it in likely], list(zip(*(it[1] for it in likely)))
            means = [dot(shares, it) for it in columns]
            faulty = [example.clues[it] for it in example.faulty]
            blame = chances(faulty, weights)
            for i, column in enumerate(columns):
                slope[i] += dot(blame, [it[i] for it in faulty]) - means[i]
                weighted = list(map(mul, shares, column))
                for j in range(i + 1):
                    curvature[i][j] += dot(weighted, columns[j]) - means[i] * means[j]
                    curvature[j][i] = curvature[i][j]
        free = [i for i in range(size) if weights[i] > 0 or slope[i] > 0]
        moves = solve([[curvature[i][j] for j in free] for i in free], [slope[i] for i in free])
        for i, move in zip(free, moves):
            weights[i] = max(0.0, weights[i] + min(0.7, 0.1 * 1.5**step) * move)
    return weights
