"""However `tacit learn` is stopped, finished runs are kept and the program does not hang."""

import os
import signal
import time
import unittest
from random import Random

from harness import PATIENCE, SystemTest

KILLS = 100
# Enough to fill the shared memory, so that a kill may find the program waiting for room.
CALLS = 1_000_003


class Interruption(SystemTest):
    def setUp(self) -> None:
        super().setUp()
        self.build_counter()

    def wait_for_programs_to_end(self) -> None:
        self.call("flock", "--exclusive", "running", "true")

    def test_killed_at_random_moments(self) -> None:
        runs = self.write_lines("runs.txt", [f"./counter {CALLS}"] * 3)
        learn = ["tacit", "learn", "-j", "2", "--each", runs]
        start = time.monotonic()
        self.call(*learn)
        duration = time.monotonic() - start

        random, recorded, killed = Random(1), self.steps_recorded(), 0
        self.assertEqual(recorded, 3 * CALLS)
        for _ in range(KILLS):
            learner = self.start(*learn)
            time.sleep(duration * random.random())
            learner.kill()
            finished = learner.wait(PATIENCE) == 0
            killed += not finished
            self.wait_for_programs_to_end()
            before, recorded = recorded, self.steps_recorded()
            whole_runs = [3] if finished else [0, 1, 2, 3]
            self.assertIn(recorded - before, [count * CALLS for count in whole_runs])
        self.assertGreater(killed, 0)

        self.call(*learn)
        self.assertEqual(self.steps_recorded(), recorded + 3 * CALLS)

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
