"""On generated functions, trying every input never contradicts a verdict of `tacit refine`.

TACIT_TEST_SEED chooses other functions, and TACIT_TEST_FUNCTIONS how many.
"""

import json
import os
import unittest
from collections import Counter

import small_functions
from expressions import Node, parse
from harness import SystemTest

SEED = int(os.environ.get("TACIT_TEST_SEED", "1"))
FUNCTIONS = int(os.environ.get("TACIT_TEST_FUNCTIONS", "8"))
NAMES = {"a", "b", "flag", "return", "true", "false"}


def in_c(node: Node, on_entry: bool) -> str:
    """In 128 bits, where nothing that these functions compute can wrap."""
    if node.kind == "call" and node.text == "old":
        return in_c(node.operands[0], on_entry=True)
    parts = [in_c(it, on_entry) for it in node.operands]
    match node.kind:
        case "name" if node.text in NAMES:
            renamed = {"return": "result", "flag": "bit" if on_entry else "flag"}
            return f"(__int128){renamed.get(node.text, node.text)}"
        case "number":
            return f"(__int128){node.text}"
        case "binary":
            return f"({parts[0]} {node.text} {parts[1]})"
        case "unary" if node.text in "-!~":
            return f"({node.text}{parts[0]})"
        case "choice":
            return f"({parts[0]} ? {parts[1]} : {parts[2]})"
        case "cast":
            return f"(__int128)({node.text}){parts[0]}"
    raise SyntaxError(f"{node.kind} {node.text}")


def breach_in_c(line: dict) -> str | None:
    """None for a line that needs more than the function's inputs and outputs."""
    if line["kind"] != "function" or line["name"].endswith("_helper"):
        return None
    try:
        guard = in_c(parse(line["when"] or "true"), on_entry=True)
        return f"{guard} && !{in_c(parse(line['holds']), on_entry=line['role'] == 'requires')}"
    except SyntaxError:
        return None


def oracle(lines: list[dict]) -> str:
    """A program that prints the index of each line that some input breaks."""
    loops = [
        f"""for (int n = 0; n < 1 << 17; n++) {{
              const int8_t a = n >> 1; const uint8_t b = n >> 9; const bool bit = flag = n & 1;
              const int result = {line["name"]}(a, b);
              if ({breach}) {{ puts("{index}"); break; }}
            }}"""
        for index, line in enumerate(lines)
        if (breach := breach_in_c(line))
    ]
    headers = '#include <stdbool.h>\n#include <stdio.h>\n#include "functions.c"\n'
    return headers + "int main(void) {\n" + "\n".join(loops) + "\n}\n"


class Verdicts(SystemTest):
    def broken_ids(self, spec: str) -> set[str]:
        """What Tacit's checker, which shares no code with the executor, finds on every input."""
        command = ["tacit", "check", "--spec", spec, "--format", "json", "--", "./program", "all"]
        report = json.loads(self.call(*command, status=None).stdout)
        return {it["id"] for it in report["violations"]}

    def refine(self, name: str) -> list[dict]:
        # A low bound leaves more to induction.
        options = ["--entry", name, "--loop-bound", "4", "--format", "json"]
        return json.loads(self.call("tacit", "refine", "./program", *options).stdout)["invariants"]

    def test_no_verdict_is_false(self) -> None:
        definitions = small_functions.functions(SEED, FUNCTIONS)
        self.write_lines("functions.c", [small_functions.PRELUDE, *definitions.values()])
        self.write_lines("main.c", [small_functions.driver(list(definitions))])
        level = "-O2" if SEED % 2 else "-O0"
        sources = ["functions.c", "main.c"]
        self.call("tacit-cc", level, "-w", "--tacit-skip=main", *sources, "-o", "program")
        self.call("tacit", "learn", "--", "./program")
        self.call("tacit", "save", "--brief", "-o", "before.spec")
        lines = [line for name in definitions for line in self.refine(name)]
        self.call("tacit", "save", "--brief", "-o", "after.spec")

        self.write_lines("oracle.c", [oracle(lines)])
        self.call("clang-19", "-w", "-fwrapv", "oracle.c", "-o", "oracle")
        broken = set(map(int, self.call("./oracle").stdout.split()))
        broken_before, broken_after = self.broken_ids("before.spec"), self.broken_ids("after.spec")
        shown = {it["id"]: it["status"] for point in self.points() for it in point["invariants"]}
        for index, line in enumerate(lines):
            with self.subTest(line=line, source=definitions[line["name"].split("_")[0]]):
                is_refuted = line["status"] == "refuted"
                self.assertEqual(shown.get(line["id"]), None if is_refuted else line["status"])
                if line["status"] == "proved":
                    self.assertNotIn(line["id"], broken_after)
                if is_refuted and line["original"]:
                    self.assertIn(line["id"], broken_before)
                if line["status"] != "likely" and breach_in_c(line):
                    self.assertEqual(index in broken, is_refuted)

        counts = Counter(line["status"] for line in lines)
        print(dict(counts), f"of which {sum(map(bool, map(breach_in_c, lines)))} also tried in C")
        self.assertGreater(min(counts["proved"], counts["refuted"]), FUNCTIONS)


if __name__ == "__main__":
    unittest.main()
