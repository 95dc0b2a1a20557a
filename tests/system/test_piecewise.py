"""The contracts of generated piecewise-linear functions are true and determine each output.

TACIT_TEST_SEED chooses other functions.
"""

import os
import unittest
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction

import piecewise
from expressions import Node, State, evaluator, parse
from harness import INPUTS, SystemTest

SEED = int(os.environ.get("TACIT_TEST_SEED", "1"))
FUNCTIONS = 20
TRAINING_CALLS = 4000
FRESH_CALLS = 1000
# Nothing can be asked of fresh input on a path that training hardly took.
ENOUGH_CALLS = 50

OUTPUTS = [*piecewise.MEMORY, "return"]
ADDRESSES = {"p": 100, "&*p": 100, "s": 200, "&s->x": 200, "&s->y": 204, "&g": 300, "&h": 400}


@dataclass(frozen=True)
class Call:
    entry: State
    exit: State
    path: int


def read_calls(text: str) -> dict[str, list[Call]]:
    inputs = [*piecewise.PARAMETERS, *piecewise.MEMORY]
    calls = defaultdict(list)
    for line in text.splitlines():
        function, *values, path = map(int, line.split())
        entry = ADDRESSES | dict(zip(inputs, values))
        after = entry | dict(zip(OUTPUTS, values[len(inputs) :], strict=True))
        # A guard may speak of the returned value.
        calls[f"f{function}"].append(Call(entry | {"return": after["return"]}, after, path))
    return calls


class Claim:
    def __init__(self, role: str, when: str | None, holds: str) -> None:
        self.text = f"when {when}: {role} {holds}"
        self.on_exit = role == "ensures"
        self.guard = evaluator(parse(when or "true"))
        tree = parse(holds)
        self.claim = evaluator(tree)
        predicts = self.on_exit and tree.text == "==" and "return" not in (when or "")
        self.residue = evaluator(Node("binary", "-", tree.operands)) if predicts else None

    def applies(self, call: Call) -> bool:
        return bool(self.guard(call.entry, call.entry))

    def holds(self, call: Call) -> bool:
        return bool(self.claim(call.exit if self.on_exit else call.entry, call.entry))

    def coefficients(self, call: Call, outputs: list[str]) -> list[int]:
        """Of the outputs in this equation, which holds on `call`."""
        return [self.residue(call.exit | {it: call.exit[it] + 1}, call.entry) for it in outputs]


def rank(rows: list[list]) -> int:
    if not rows or not rows[0]:
        return 0
    pivot = next((row for row in rows if row[0]), None)
    if pivot is None:
        return rank([row[1:] for row in rows])
    rest = [[x - Fraction(row[0], pivot[0]) * y for x, y in zip(row, pivot)][1:] for row in rows]
    return 1 + rank(rest)


def first_falsehood(claims: list[Claim], calls: list[Call]) -> str | None:
    for claim in claims:
        for call in calls:
            if claim.applies(call) and not claim.holds(call):
                return f"`{claim.text}` is false on {call}"
    return None


def first_gap(claims: list[Claim], calls: list[Call]) -> str | None:
    """A call for which the equations that apply have more than one solution."""
    changed = [it for it in piecewise.MEMORY if any(c.entry[it] != c.exit[it] for c in calls)]
    outputs = ["return", *changed]
    equations = [claim for claim in claims if claim.residue]
    cases = {tuple(it for it in equations if it.applies(call)): call for call in calls}
    for applying, call in cases.items():
        if rank([it.coefficients(call, outputs) for it in applying]) < len(outputs):
            return f"{[it.text for it in applying]} do not determine {outputs} on {call}"
    return None


class Piecewise(SystemTest):
    def test_contracts_are_true_and_determine_each_output(self) -> None:
        definitions = piecewise.functions(SEED, FUNCTIONS)
        (self.folder / "functions.c").write_text(piecewise.source(definitions))
        sources = ["-w", f"-I{INPUTS}", "functions.c", INPUTS / "piecewise_main.c"]
        self.call("clang-19", "-DTRACE", *sources, "-o", "traced")
        self.call("tacit-cc", "-O2", "--tacit-skip=*piecewise_main.c", *sources, "-o", "watched")
        self.call("tacit", "learn", "--", "./watched", "1", str(TRAINING_CALLS))
        training = read_calls(self.call("./traced", "1", str(TRAINING_CALLS)).stdout)
        fresh = read_calls(self.call("./traced", "2", str(FRESH_CALLS)).stdout)
        contracts = {point["name"]: point["invariants"] for point in self.points()}

        for name, definition in definitions.items():
            with self.subTest(name):
                self.assertNotIn("$", str(contracts[name]), f"not over the entry:\n{definition}")
                claims = [Claim(it["role"], it["when"], it["holds"]) for it in contracts[name]]
                seen = Counter(call.path for call in training[name])
                fair = [call for call in fresh[name] if seen[call.path] >= ENOUGH_CALLS]
                self.assertGreater(len(fair), FRESH_CALLS * 0.8)
                problem = first_falsehood(claims, training[name] + fair) or first_gap(claims, fair)
                if problem:
                    self.fail("\n".join([problem, definition, *(it.text for it in claims)]))


class TheJudge(unittest.TestCase):
    """The checks above can fail."""

    # g += |a|, returning the old g.
    CALLS = read_calls("0 5 0 0 1 0 0 0 0 6 0 0 0 0 1 1\n0 -2 0 0 7 0 0 0 0 9 0 0 0 0 7 2")["f0"]
    RIGHT = [
        Claim("ensures", None, "return == old(g)"),
        Claim("ensures", "a >= 0", "g - return == a"),
        Claim("ensures", "!(a >= 0) && p != NULL", "g == old(g) - a"),
    ]

    def test_accepts_a_whole_contract(self) -> None:
        self.assertIsNone(first_falsehood(self.RIGHT, self.CALLS))
        self.assertIsNone(first_gap(self.RIGHT, self.CALLS))

    def test_finds_a_false_line(self) -> None:
        wrong = Claim("ensures", None, "g == old(g) + a")
        self.assertIn("is false", first_falsehood([wrong], self.CALLS))

    def test_finds_any_missing_line(self) -> None:
        for missing in self.RIGHT:
            rest = [claim for claim in self.RIGHT if claim is not missing]
            self.assertIn("do not determine", first_gap(rest * 2, self.CALLS))


if __name__ == "__main__":
    unittest.main()
