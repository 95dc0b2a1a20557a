"""The lint step rejects includes that go the wrong way."""

import tempfile
import unittest
from pathlib import Path

from scripts import layers


def violations(file: str, include: str) -> list[str]:
    with tempfile.TemporaryDirectory() as root:
        path = Path(root, file)
        path.parent.mkdir()
        path.write_text(f"// A comment.\n#include {include}\n")
        return [line.removeprefix(f"{root}/") for line in layers.violations(Path(root))]


class Layers(unittest.TestCase):
    def test_names_the_line_that_reaches_upward(self) -> None:
        self.assertEqual(
            violations("model/expr.h", '"infer/infer.h"'),
            ["model/expr.h:2: model may not use infer, so it may not include infer/infer.h"],
        )

    def test_rejects_other_ways_round(self) -> None:
        for file, include in [
            ("model/a.h", "<infer/infer.h>"),
            ("model/a.h", '"../infer/infer.h"'),
            ("summary/a.h", '"logic/solver.h"'),
            ("summary/a.h", '"wire/arena.h"'),
            ("runtime/a.h", '"model/expr.h"'),
            ("infer/a.h", "<z3++.h>"),
            ("driver/a.h", "<llvm/ADT/StringRef.h>"),
            ("novel/a.h", "<vector>"),
        ]:
            with self.subTest(file=file, include=include):
                self.assertEqual(len(violations(file, include)), 1)

    def test_accepts_what_lies_below(self) -> None:
        for file, include in [
            ("infer/a.h", '"model/expr.h"'),
            ("summary/a.h", '"wire/row.h"'),
            ("cli/a.h", '"profile/profile.h"'),
            ("driver/a.h", '"base/error.h"'),
            ("model/a.h", "<fmt/format.h>"),
        ]:
            with self.subTest(file=file, include=include):
                self.assertEqual(violations(file, include), [])


if __name__ == "__main__":
    unittest.main()
