"""The examples do what the docs say."""

import unittest

from harness import RING, ROOT, SystemTest

SPREAD = ROOT / "examples" / "shards" / "spread.sh"


class Examples(SystemTest):
    def test_demo_shows_the_contract_of_push(self) -> None:
        self.assertIn("ring_push", self.call(RING / "demo.sh", ".").stdout)
        [push] = self.points("ring_push")
        lines = {(it["when"], it["holds"]) for it in push["invariants"]}
        expected = {
            ("r->count == r->capacity", "return == -1"),
            ("r->count == r->capacity", "r->count == old(r->count)"),
            ("r->count != r->capacity", "return == 0"),
            ("r->count != r->capacity", "r->count == old(r->count) + 1"),
        }
        self.assertLessEqual(expected, lines)

    def test_spreading_learns_what_one_machine_does(self) -> None:
        self.build_ring()
        runs = self.write_lines("runs.txt", (f"./ring_test {seed}" for seed in range(1, 11)))
        self.call("tacit", "learn", "--profile", "whole", "--each", runs)
        self.call(SPREAD, runs, "4", "spread")
        whole = self.points("--profile", "whole")
        self.assertIn("ring_push", [point["name"] for point in whole])
        self.assertEqual(self.points("--profile", "spread"), whole)
        self.assertEqual(list(self.folder.glob("tacit-shards.*")), [])

    def test_spreading_reports_a_failing_test_and_keeps_the_rest(self) -> None:
        self.build_counter()
        runs = self.write_lines("runs.txt", ["./counter 10", "./counter 7; false", "./counter 20"])
        self.call(SPREAD, runs, "8", ".tacit", status=1)
        self.assertEqual(self.steps_recorded(), 30)


if __name__ == "__main__":
    unittest.main()
