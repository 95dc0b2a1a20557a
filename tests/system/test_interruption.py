"""However `tacit learn` is stopped, finished runs are kept or their loss is told, and the program
does not hang."""

import os
import re
import signal
import time
import unittest
from random import Random

from harness import PATIENCE, SystemTest

KILLS = 100
# Enough to fill the shared memory, so that a kill may find the program waiting for room.
CALLS = 200_003
RUNS = 4


class Interruption(SystemTest):
    def setUp(self) -> None:
        super().setUp()
        self.build_counter()

    def wait_for_programs_to_end(self) -> None:
        self.call("flock", "--exclusive", "running", "true")

    def runs_said_lost(self) -> int:
        warning = self.call("tacit", "show").stderr.strip()
        said = re.search(r"killed before .* (\d+) finished run", warning)
        if said:
            self.assertIn(said[0], self.call("tacit", "merge", ".tacit", "--profile", "all").stderr)
        return int(said[1]) if said else 0

    def test_killed_at_random_moments(self) -> None:
        # One after the other, so each mark but the first says that a run has finished.
        runs = self.write_lines("runs.txt", [f"printf . >> $MARKS; ./counter {CALLS}"] * RUNS)
        learn = ["tacit", "learn", "-j", "1", "--each", runs]
        start = time.monotonic()
        self.call(*learn, env=os.environ | {"MARKS": "first"})
        duration = time.monotonic() - start

        random, recorded, killed_after_a_run = Random(1), self.steps_recorded(), 0
        self.assertEqual(recorded, RUNS * CALLS)
        for kill in range(KILLS):
            # A shell that outlives its `tacit` must not leave a mark among the next one's.
            marks = self.folder / f"marks-{kill}"
            marks.write_text("")
            learner = self.start(*learn, env=os.environ | {"MARKS": marks.name})
            time.sleep(duration * random.random())
            learner.kill()
            ended = learner.wait(PATIENCE) == 0
            self.wait_for_programs_to_end()
            finished = RUNS if ended else len(marks.read_text()) - 1
            killed_after_a_run += not ended and finished > 0
            before, recorded = recorded, self.steps_recorded()
            kept, parts_of_runs = divmod(recorded - before, CALLS)
            self.assertEqual(parts_of_runs, 0)
            self.assertIn(kept, range(finished > 0, RUNS + 1))
            if kept < finished:
                self.assertGreaterEqual(kept + self.runs_said_lost(), finished)
        self.assertGreater(killed_after_a_run, 0)

        self.call(*learn, env=os.environ | {"MARKS": "last"})
        self.assertEqual(self.steps_recorded(), recorded + RUNS * CALLS)

    def test_killed_among_quick_runs_keeps_each_or_says_so(self) -> None:
        runs = self.write_lines("runs.txt", ["./counter 1"] * 200 + ["kill -KILL $PPID"])
        self.call("tacit", "learn", "-j", "1", "--each", runs, status=-signal.SIGKILL)
        kept, lost = self.steps_recorded(), self.runs_said_lost()
        self.assertGreater(kept, 0)
        self.assertEqual(kept + lost, 200)

        # The next `learn` says it for the last time.
        said = self.call("tacit", "learn", "--", "./counter", "1").stderr
        self.assertEqual("was killed" in said, lost > 0)
        self.assertEqual(self.runs_said_lost(), 0)

    def test_killed_during_a_slow_run_keeps_every_run_before_it(self) -> None:
        lines = ["./counter 1", "./counter 20", "./counter 300", "./counter 4000 waiting"]
        runs = self.write_lines("runs.txt", lines)
        learner = self.start("tacit", "learn", "-j", "1", "--each", runs)
        self.addCleanup(self.end_waiting_program)
        self.call("sh", "-c", "until test -s waiting && ls .tacit/*.shard; do sleep 0.02; done")
        deadline = time.monotonic() + PATIENCE
        while self.steps_recorded() < 321 and time.monotonic() < deadline:
            time.sleep(0.05)
        learner.kill()
        learner.wait(PATIENCE)
        self.assertEqual(self.steps_recorded(), 321)

    def end_waiting_program(self) -> None:
        os.kill(int((self.folder / "waiting").read_text()), signal.SIGKILL)

    def test_ctrl_c_keeps_the_runs_that_finished(self) -> None:
        lines = ["./counter 10", "./counter 20", "./counter 400 waiting", "./counter 5000"]
        runs = self.write_lines("runs.txt", lines)
        learner = self.start(
            *["tacit", "learn", "-j", "1", "--each", runs],
            process_group=0,
            # Whatever started this test in the background may have had it ignore the signal.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.call("sh", "-c", "until test -e waiting; do sleep 0.02; done")
        os.killpg(learner.pid, signal.SIGINT)
        self.assertIn(learner.wait(PATIENCE), [128 + signal.SIGINT, -signal.SIGINT])
        self.wait_for_programs_to_end()
        self.assertEqual(self.steps_recorded(), 30)


if __name__ == "__main__":
    unittest.main()
