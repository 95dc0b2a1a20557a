"""A few random C programs behave as under plain clang. `make bench` tries 500."""

import shutil
import unittest
from pathlib import Path

from bench.suites import csmith
from bench.toolchain import Tacit
from harness import SystemTest

# Some seeds give a program that never ends.
SEEDS = [1, 2, 4, 5, 7, 8]


class Csmith(SystemTest):
    def test_checksums_agree_and_contracts_can_be_shown(self) -> None:
        tacit = Tacit(Path(shutil.which("tacit")).parents[1])
        for seed in SEEDS:
            with self.subTest(seed=seed):
                folder = self.folder / str(seed)
                self.assertEqual(csmith.differences(tacit, seed, folder), [])
                [point] = self.points("func_1", "--profile", folder / "profile-O2")[:1]
                self.assertEqual(point["samples"], 1)


if __name__ == "__main__":
    unittest.main()
