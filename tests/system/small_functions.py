"""Generates C functions whose whole input is 17 bits, so that every call of them can be tried."""

from random import Random

PRELUDE = """#include <stdint.h>
_Bool flag;
static const int16_t table[8] = {3, -7, 120, 0, 255, -128, 9, 1000};
"""
VALUES = ["a", "b", "t", "u"]


class Generator:
    def __init__(self, random: Random, name: str) -> None:
        self.random = random
        self.name = name

    def number(self) -> str:
        return str(self.random.choice([0, 1, 2, 3, 7, 100, 127, 200, 255, -1, -5, -128]))

    def value(self, depth: int = 1) -> str:
        pick = self.random.choice
        if depth == 0:
            return pick([*VALUES, *VALUES, self.number()])
        x, y = pick(VALUES), self.value(depth - 1)
        return pick(
            [
                f"({x} {pick('++--*&|^')} {y})",
                f"({x} {pick('+-')} {self.number()})",
                f"({x} {pick('/%')} {pick(['2', '3', '-4', '((b & 7) + 1)'])})",
                f"({x} >> {pick(['1', '4', '(b & 3)'])})",
                f"({pick(['int8_t', 'uint8_t', 'uint16_t'])})({x} {pick('+-*')} {y})",
                f"({self.condition()} ? {x} : {y})",
                f"table[{x} & 7]",
                f"cells[{x} & 3]",
                f"{self.name}_helper({x}, {y})",
            ]
        )

    def condition(self) -> str:
        pick = self.random.choice
        relation = pick(["<", "<=", ">", ">=", "==", "!="])
        plain = f"{pick(VALUES)} {relation} {self.value(0)}"
        needle = f"a == {self.random.randint(-128, 127)} && b == {self.random.randint(0, 255)}"
        return pick([plain, plain, plain, f"flag && {plain}", f"!flag || {plain}", needle])

    def statement(self, depth: int) -> str:
        pick = self.random.choice
        simple = [
            f"t {pick(['=', '+=', '-='])} {self.value()};",
            f"u = {self.value()};",
            f"cells[{pick(VALUES)} & 3] = {self.value(0)};",
            f"flag = {self.condition()};",
        ]
        if depth == 0:
            return pick(simple)
        first, second = self.statement(depth - 1), self.statement(0)
        step = pick(["t += 2;", "u++;", "t = i;", f"if (i == {pick([5, 60, 201])}) t = -1;"])
        return pick(
            [
                f"if ({self.condition()}) {{ {first} }} else {{ {second} }}",
                f"if ({self.condition()}) return {self.value()};",
                f"switch (b & 3) {{ case 0: {first} case 2: {second} break; default: t++; }}",
                f"for (int i = 0; i < {pick(['b', 'a', '(b & 3)', '3'])}; i++) {{ {step} }}",
                f"for (uint8_t x = b; x; x >>= 2) {{ t += x & 1; if ({self.condition()}) break; }}",
            ]
        )

    def function(self) -> str:
        helper = self.random.choice(["x < y ? x : y", "x - y", "x > 100 ? 0 : x + 1"])
        body = "".join(f"  {self.statement(self.random.randint(1, 2))}\n" for _ in range(2))
        return (
            f"static int {self.name}_helper(int x, int y) {{ return {helper}; }}\n"
            f"int {self.name}(int8_t a, uint8_t b) {{\n"
            f"  int t = {self.random.choice(['0', 'a', 'b'])};\n  uint8_t u = b;\n"
            f"  int16_t cells[4] = {{1, a, 0, b}};\n{body}  return {self.value()};\n}}\n"
        )


def functions(seed: int, count: int) -> dict[str, str]:
    names = (f"f{index}" for index in range(count))
    return {name: Generator(Random(f"{seed} {name}"), name).function() for name in names}


def driver(names: list[str]) -> str:
    """With no argument, a few tame calls of each function. With one, all of them."""
    calls = " ".join(f"flag = bit; {name}(a, b);" for name in names)
    return f"""#include <stdint.h>
extern _Bool flag;
{"".join(f"int {name}(int8_t, uint8_t);" for name in names)}
int main(int argc, char** argv) {{
  for (int n = 0; n < (argc > 1 ? 1 << 17 : 60); n++) {{
    const int bit = n & 1, a = argc > 1 ? n >> 1 : n * 7 % 23, b = argc > 1 ? n >> 9 : n * 5 % 19;
    {calls}
  }}
}}
"""
