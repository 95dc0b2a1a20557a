"""Prints the lines of Daikon's that Tacit's contracts do not imply.

Its arguments are the name of a trace and a file from `tacit show --all --format json`.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import z3  # type: ignore[import]

from bench.daikon import traces
from bench.daikon.formulas import Reader, Term, Unreadable, truth
from bench.daikon.traces import Printed
from bench.daikon.translation import translate
from bench.process import BenchError
from bench.toolchain import Line, Point, parse_points

# Counts the solver's steps, so that the result does not depend on the machine.
RESOURCE_LIMIT = 2_000_000


class Premises:
    """What Tacit says at one of Daikon's program points."""

    def __init__(self, points: Sequence[Point], where: Printed, parameters: frozenset[str]) -> None:
        self.parameters = parameters
        self.time = "exit" if where.tag.startswith("EXIT") else "entry"
        self.solver = z3.Solver()
        self.solver.set(rlimit=RESOURCE_LIMIT)
        for point in points:
            for line in point.lines:
                for time in self.times_of(point, line, where):
                    # Leaving a premise out can only lower the score.
                    with suppress(Unreadable):
                        self.solver.add(self.premise(line, time))
        self.solver.add(*self.case_of(where.tag))
        if self.solver.check() == z3.unsat:
            raise BenchError(f"the lines of {where.owner}:::{where.tag} contradict each other")

    def times_of(self, point: Point, line: Line, where: Printed) -> set[str]:
        if point.kind == "type":
            is_own = where.owner == point.name or where.owner.startswith(point.name + ".")
            return {"entry", self.time} if is_own else set()
        if point.name != where.owner:
            return set()
        return {"entry"} if line.role == "requires" else {"exit"} & {self.time}

    def premise(self, line: Line, time: str) -> Term:
        claim = Reader(self.parameters, time).formula(line.holds)
        if line.when is None:
            return claim
        guard = Reader(self.parameters, "entry")
        return z3.Implies(guard.condition(line.when), claim)

    def case_of(self, tag: str) -> Iterator[Term]:
        reader = Reader(self.parameters, "exit")
        if found := re.match(r"EXIT(\d+)", tag):
            yield reader.condition(f"$exit == {found[1]}")
        if found := re.search(r'condition="(not)?\(?(.*?)\)?"', tag):
            condition = reader.condition(translate(found[2]).claim or "?")
            yield z3.Not(condition) if found[1] else condition

    def fixed(self, term: Term, assumptions: list[Term]) -> Term:
        """Says that `term` has the value that it has in one state that the premises allow."""
        if self.solver.check(*assumptions) != z3.sat:
            return z3.BoolVal(False)
        return term == self.solver.model().eval(term, model_completion=True)

    def imply(self, claim: str) -> bool:
        reader = Reader(self.parameters, self.time, self.fixed, dots_are_arrows=True)
        try:
            goal = truth(reader.formula(claim))
        except Unreadable:
            return False
        return bool(self.solver.check(z3.Not(goal)) == z3.unsat)


def missing_lines(name: str, points: Sequence[Point]) -> Iterator[Printed]:
    parameters = traces.parameters(name)
    for _, section in groupby(traces.printed(name), lambda it: (it.owner, it.tag)):
        lines = list(section)
        premises = Premises(points, lines[0], parameters.get(lines[0].owner, frozenset()))
        for line in lines:
            claim = translate(line.text).claim
            if claim is None or not premises.imply(claim):
                yield line


def main(name: str, contracts: str) -> None:
    for line in missing_lines(name, parse_points(Path(contracts).read_bytes())):
        print(translate(line.text).kind, f"{line.owner}:::{line.tag}", line.text, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
