"""Campaigns of faults, on a small program whose variables are known."""

import json
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from harness import INPUTS, PATIENCE, SystemTest

HARMS = ("silent", "crash", "hang")
TWICE = ["tacit spec 1", "function twice(n)", "  ensures return == 2 * n"]


class InjectTest(SystemTest):
    @classmethod
    def setUpClass(cls):
        cls.built = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        flags = ["-O2", "--tacit-inject", INPUTS / "victim.c", "-o", cls.built / "victim"]
        subprocess.run(["tacit-cc", *flags], check=True)

    def setUp(self):
        super().setUp()
        shutil.copy(self.built / "victim", self.folder)
        self.write_lines("tacit.spec", ["tacit spec 1"])
        # One profile for all, so that the overlays are compiled once.
        self.command = ["tacit", "inject", "--profile", self.built / "profile"]

    def inject(self, *arguments, mode=""):
        command = [*self.command, "--format", "json", "--all", "--fresh", *arguments]
        return json.loads(self.call(*command, "--", "./victim", mode).stdout)

    def refusal(self, *arguments):
        return self.call(*self.command, "--faults", "5", *arguments, status=2).stderr

    def test_faults_reach_each_kind_of_variable_and_outcome(self):
        report = self.inject("--faults", "400")
        faults = report["injected"]
        self.assertEqual(sum(it["faults"] for it in report["outcomes"].values()), 400)
        self.assertEqual({it["outcome"] for it in faults}, {*HARMS, "masked"})
        self.assertEqual([it["detected"] for it in report["outcomes"].values()], [0] * 4)

        def outcomes(variable, frame):
            hits = (it for it in faults if (it["variable"], it["frame"]) == (variable, frame))
            return {it["outcome"] for it in hits if it["function"] == "total"}

        self.assertEqual(outcomes("outer", "main"), {"silent"})
        self.assertEqual(outcomes("argc", "main"), {"masked"})
        self.assertIn("silent", outcomes("scale", None))
        self.assertIn("hang", outcomes("rounds", "total"))
        self.assertIn("crash", outcomes("at", "total"))
        heap = {it["outcome"] for it in faults if it["variable"].endswith("weight")}
        self.assertIn("silent", heap)
        self.assertNotIn("crash", heap)

    def test_a_seed_gives_the_same_faults_in_parallel_and_one_by_one(self):
        self.write_lines("tacit.spec", TWICE)
        faults = self.inject("--faults", "60", "--seed", "7")["injected"]
        self.assertEqual(faults, self.inject("--faults", "60", "--seed", "7", "-j3")["injected"])
        self.assertNotEqual(faults, self.inject("--faults", "60", "--seed", "8")["injected"])
        self.assertEqual(faults[41], self.inject("--seed", "7", "--replay", "42")["fault"])

    def test_a_contract_detects_its_own_values_unless_it_is_optimised_away(self):
        self.write_lines("tacit.spec", TWICE)
        report = self.inject("--faults", "300", "--plain")
        self.assertEqual(report["flags"], ["--tacit-enforce=tacit.spec"])
        self.assertEqual([it["detections"] for it in report["injected"]], [[]] * 300)
        self.assertTrue(report["detectors"][0]["optimised_away"])
        self.assertIn("drops 1 check", report["notes"][0])

        self.write_lines("tacit.spec", [*TWICE, "redundant"])
        report = self.inject("--faults", "300")
        caught = [it for it in report["injected"] if it["detections"]]
        self.assertEqual({(it["variable"], it["frame"]) for it in caught}, {("n", "twice")})
        self.assertEqual(report["detectors"][0]["path_coverage"], 1)

        self.write_lines("tacit.spec", TWICE)
        replayed = self.inject("--plain", "--replay", str(caught[0]["number"]))
        self.assertEqual(replayed["fault"]["detections"], [])

    def test_a_saved_spec_is_measured_with_the_flag_that_hardens_it(self):
        self.call("tacit", "learn", "--", "./victim")
        self.call("tacit", "save")
        report = self.inject("--faults", "100")
        self.assertEqual(report["flags"], ["--tacit-enforce=tacit.spec", "--tacit-harden"])
        self.assertEqual(report["false_alarms"]["alarmed"], 0)
        self.assertEqual([report["outcomes"][harm]["rate"] for harm in HARMS], [1] * 3)
        plain = self.inject("--faults", "100", "--plain")
        self.assertEqual(report["plain"]["outcomes"], plain["outcomes"])
        self.assertLess(plain["outcomes"]["silent"]["rate"], 1)

    def test_false_alarms_are_reported_and_are_no_detections(self):
        self.write_lines("tacit.spec", [*TWICE[:2], "  ensures when n >= 70: return == n"])
        report = self.inject("--faults", "40", "--plain")
        self.assertEqual(report["false_alarms"]["alarmed"], 1)
        self.assertEqual(report["detectors"][0]["path_coverage"], 0.5)
        self.assertEqual([it["detections"] for it in report["injected"]], [[]] * 40)

    def test_a_learned_spec_is_hardened_and_cut_to_a_budget(self):
        self.call("tacit", "learn", "--", "./victim")
        self.call("tacit", "save")
        self.call("tacit", "harden", "--support", "1", "--", "./victim")
        budget = ["--budget", "1.2", "--select", "cheap.spec"]
        whole = self.inject("--spec", "hardened.spec", "--faults", "150", *budget)
        self.assertEqual(whole["false_alarms"]["alarmed"], 0)
        for harm in HARMS:
            self.assertEqual(whole["outcomes"][harm]["rate"], 1, harm)
        part = self.inject("--spec", "cheap.spec", "--faults", "150")
        kept = sum(part["outcomes"][harm]["detected"] for harm in HARMS)
        # A wild pointer may lead into the shadow, and so not crash where the subset's run does.
        self.assertAlmostEqual(kept, whole["selection"]["kept"], delta=3)
        self.assertLess(0, kept)
        self.assertLess(kept, whole["selection"]["of"])
        self.assertLessEqual(part["overhead"], 1.2)

    def test_an_interrupted_campaign_goes_on(self):
        profile = self.folder / "profile"
        command = ["tacit", "inject", "--profile", profile, "--format", "json", "--all", "--faults"]
        process = self.start(*command, "1000000", "--", "./victim", "")
        deadline = time.monotonic() + PATIENCE
        while not any(it.stat().st_size for it in profile.glob("inject/*.journal")):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(), 128 + signal.SIGTERM)
        resumed = self.call(*command, "80", "--", "./victim", "")
        self.assertIn("resuming: ", resumed.stderr)
        self.assertEqual(json.loads(resumed.stdout), self.inject("--faults", "80"))

    def test_no_process_is_left_behind(self):
        self.inject("--faults", "5", mode="daemon")
        daemons = (self.folder / "daemons").read_text().split()
        self.assertGreater(len(daemons), 4)
        self.assertEqual([it for it in daemons if Path("/proc", it).exists()], [])

    def test_memory_is_bounded(self):
        message = self.refusal("--memory", "100", "--", "./victim", "greedy")
        self.assertIn("'got it', then 'refused'", message)
        self.assertIn("--memory", message)

    def test_a_limit_on_addresses_is_named(self):
        self.write_lines("tacit.spec", TWICE)
        self.assertIn("--plain", self.refusal("--", "sh", "-c", "ulimit -v 9000000; ./victim ''"))

    def test_each_run_gets_the_standard_input(self):
        command = [*map(str, self.command), "--faults", "5", "--", "./victim", "stdin"]
        self.call("sh", "-c", 'echo x | "$@"', "sh", *command)
        self.assertIn("even without a fault", self.refusal("--", "./victim", "stdin"))

    def test_varying_output_is_refused_with_the_difference(self):
        self.assertRegex(
            self.refusal("--", "./victim", "pid"),
            r"varies between runs: line 2 of the output has 'I am \d+', then 'I am \d+'",
        )

    def test_other_builds_are_named_as_such(self):
        self.call("tacit-cc", INPUTS / "victim.c", "-o", "probed")
        for program in ("./probed", "true"):
            self.assertIn(
                f"'{program}' runs no program that was built with --tacit-inject",
                self.refusal("--", program),
            )

    def test_wrong_calls(self):
        for arguments, message in (
            (["--spec", "absent"], "there is no spec 'absent'"),
            (["--select", "a.spec"], "needs a --budget"),
            (["--budget", "0.3"], "give more than 1"),
            (["--budget", "2", "--select", "./tacit.spec"], "over the whole"),
            (["-o", "tacit.spec"], "over a spec"),
            (["--replay", "0"], "numbered from 1"),
        ):
            self.assertIn(message, self.refusal(*arguments, "--", "./victim"))


if __name__ == "__main__":
    unittest.main()
