"""Frama-C proves the contracts that are learned and exported, and not those of wrong code."""

import shutil
import unittest

from harness import SystemTest

from bench import proving


class Proofs(SystemTest):
    def test_wp_proves_every_example_and_no_mutant(self) -> None:
        shutil.copytree(proving.EXAMPLES, self.folder, dirs_exist_ok=True)
        files = proving.EXAMPLE_FILES
        self.call("tacit-cc", *files, "exercise.c", "--tacit-skip=exercise.c", "-o", "exercise")
        self.call("tacit", "learn", "--", "./exercise")
        self.call("tacit", "annotate", "--as", "acsl", "--write", *files)

        def proved() -> list[str]:
            verdicts = proving.goals(self.folder, files, proving.MUTANTS, proving.EXAMPLE_STEPS)
            return proving.proved(verdicts)

        self.assertEqual(proved(), list(proving.MUTANTS))
        proving.mutate(self.folder)
        self.assertEqual(proved(), [])


if __name__ == "__main__":
    unittest.main()
