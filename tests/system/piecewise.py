"""Generates piecewise-linear C functions, for Inputs/piecewise_main.c to call."""

from random import Random

PARAMETERS = ["a", "b", "c"]
MEMORY = ["g", "h", "*p", "s->x", "s->y"]
SIGNATURE = "(int a, int b, int c, int* p, struct pair* s)"


class Generator:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.writable = ["t", *random.sample(MEMORY, random.randint(0, 2))]
        self.readable = [*PARAMETERS, *self.writable, random.choice(MEMORY)]
        self.branches_left = random.randint(2, 3)

    def linear(self, names: list[str]) -> str:
        chosen = self.random.sample(names, self.random.randint(1, 2))
        terms = [self.random.choice(["", "", "", "-", "2 * ", "-3 * "]) + it for it in chosen]
        if self.random.random() < 0.5:
            terms.append(str(self.random.randint(-9, 9)))
        return " + ".join(terms)

    def comparison(self) -> str:
        left = self.random.choice(self.readable)
        others = [name for name in self.readable if name != left]
        small = str(self.random.randint(-2, 2))
        if self.random.random() < 0.2:
            return f"TEST({left} {self.random.choice(['==', '!='])} {small})"
        right = self.random.choice([small, self.random.choice(others), self.linear(others)])
        return f"TEST({left} {self.random.choice(['<', '<=', '>', '>='])} {right})"

    def condition(self) -> str:
        if self.random.random() < 0.6:
            return self.comparison()
        return f"{self.comparison()} {self.random.choice(['&&', '||'])} {self.comparison()}"

    def assignment(self) -> str:
        target, symbol = self.random.choice(self.writable), self.random.choice(["=", "=", "+="])
        return f"{target} {symbol} {self.linear(self.readable)};"

    def block(self) -> list[str]:
        lines = [self.assignment()]
        if self.branches_left and self.random.random() < 0.4:
            lines += self.branch()
        if self.random.random() < 0.2:
            lines.append(f"return {self.linear(self.readable)};")
        return [f"  {line}" for line in lines]

    def branch(self) -> list[str]:
        self.branches_left -= 1
        if self.random.random() < 0.2:
            return self.switch()
        lines = [f"if ({self.condition()}) {{", *self.block()]
        if self.random.random() < 0.6:
            lines += ["} else {", *self.block()]
        return [*lines, "}"]

    def switch(self) -> list[str]:
        lines = [f"switch ({self.random.choice(PARAMETERS)}) {{"]
        for value in self.random.sample(range(-2, 3), 2):
            lines += [f"case {value}: MARK({value + 4});", *self.block()]
            if self.random.random() < 0.8:
                lines.append("  break;")
        return [*lines, "default: MARK(7);", *self.block(), "}"]

    def function(self, name: str) -> str:
        lines = [f"int t = {self.linear(PARAMETERS)};"]
        while self.branches_left:
            lines += self.branch()
        body = "".join(f"  {line}\n" for line in [*lines, "return t;"])
        return f"int {name}{SIGNATURE} {{\n{body}}}\n"


def functions(seed: int, count: int) -> dict[str, str]:
    names = (f"f{index}" for index in range(count))
    return {name: Generator(Random(f"{seed} {name}")).function(name) for name in names}


def source(definitions: dict[str, str]) -> str:
    table = f"Function* const functions[] = {{{', '.join(definitions)}, 0}};\n"
    return "\n".join(['#include "piecewise.h"', *definitions.values(), table])
