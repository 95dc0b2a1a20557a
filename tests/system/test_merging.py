"""What is learned does not depend on how the runs were scheduled or their profiles merged."""

import unittest
from random import Random

from harness import PATIENCE, SystemTest

RUNS = [f"./ring_test {seed}" for seed in range(1, 17)]


class Merging(SystemTest):
    def setUp(self) -> None:
        super().setUp()
        self.build_ring()
        self.expected = self.shown(self.learn("serial", RUNS, "-j", "1"))
        self.assertIn("ring_push", [point["name"] for point in self.expected])

    def learn(self, profile: str, runs: list[str], *options: str) -> str:
        each = self.write_lines(f"{profile}.txt", runs)
        self.call("tacit", "learn", "--profile", profile, *options, "--each", each)
        return profile

    def shown(self, profile: str) -> list[dict]:
        return self.points("--all", "--profile", profile)

    def test_any_number_of_jobs_and_order_of_runs(self) -> None:
        for jobs in (1, 2, 3, 16):
            with self.subTest(jobs=jobs):
                runs = Random(jobs).sample(RUNS, len(RUNS))
                profile = self.learn(f"jobs-{jobs}", runs, "-j", str(jobs))
                self.assertEqual(self.shown(profile), self.expected)

    def test_any_order_and_grouping_of_merges(self) -> None:
        parts = [self.learn(f"part-{index}", RUNS[index::6]) for index in range(6)]
        for seed in range(5):
            with self.subTest(seed=seed):
                random, pending = Random(seed), list(parts)
                while len(pending) > 1:
                    random.shuffle(pending)
                    count, merged = random.randint(2, 4), f"merged-{seed}-{len(pending)}"
                    self.call("tacit", "merge", *pending[:count], "--profile", merged)
                    pending[:count] = [merged]
                self.assertEqual(self.shown(pending[0]), self.expected)

    def test_failing_runs_are_counted_too(self) -> None:
        options = ["--profile", "failed", "--record", "all", "--outcome", "fail"]
        self.call("tacit", "learn", *options, "--", *RUNS[0].split(), status=None)
        self.assertIn("1 failing run", self.call("tacit", "merge", "serial", "failed").stderr)

    def test_a_part_merged_twice_counts_once(self) -> None:
        a, b, c = (self.learn(f"part-{index}", RUNS[index::3]) for index in range(3))
        self.call("tacit", "merge", a, b, "--profile", "left")
        self.call("tacit", "merge", b, c, "--profile", "right")
        self.call("tacit", "merge", "left", "right", a, "--profile", "all")
        self.assertEqual(self.shown("all"), self.expected)

    def test_eight_learners_share_a_profile(self) -> None:
        files = [self.write_lines(f"{index}.txt", RUNS[index::8]) for index in range(8)]
        learners = [self.start("tacit", "learn", "--each", file) for file in files]
        self.assertEqual([it.wait(PATIENCE) for it in learners], [0] * 8)
        self.assertEqual(self.shown(".tacit"), self.expected)


if __name__ == "__main__":
    unittest.main()
