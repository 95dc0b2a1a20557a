"""Rules on the order of events, from a threaded program and from logs, through every command."""

import gzip
import json
import unittest
import xml.etree.ElementTree as xml

from harness import EXAMPLES, SystemTest

BANK = EXAMPLES / "order" / "bank.c"
LOCKING = ("pthread_mutex_lock", "pthread_mutex_unlock")
RECEIPTS = ("receipt_create", "receipt_delete")


def line_of(words: str) -> int:
    return next(n for n, line in enumerate(BANK.read_text().splitlines(), 1) if words in line)


def by_pair(items) -> dict:
    return {(it["first"], it["second"]): it for it in items if it.get("scope") == "object"}


class OrderTest(SystemTest):
    def document(self, command: str, *arguments, status: int = 0) -> dict:
        result = self.call("tacit", command, "--format", "json", *arguments, status=status)
        return json.loads(result.stdout)

    def rule_lines(self) -> list[str]:
        lines = (self.folder / "tacit.spec").read_text().splitlines()
        return [it.split("  ")[0] for it in lines if it.startswith(("rule", "reject rule"))]


class Program(OrderTest):
    def test_planted_bugs_are_found(self) -> None:
        self.call("tacit-cc", "-O2", "-pthread", BANK, "-o", "good")
        self.call("tacit-cc", "-O2", "-pthread", "-DLEAK", "-DMISSED_UNLOCK", BANK, "-o", "bad")
        self.call("tacit", "learn", "--record", "order", "--", "./good")
        self.call("tacit", "save")
        for step in (self.ranking, self.checking, self.other_formats, self.comparing, self.choice):
            with self.subTest(step.__name__):
                step()

    def ranking(self) -> None:
        best = by_pair(self.document("rules")["rules"][:10])
        self.assertEqual(best[LOCKING]["pattern"], "Alternating")
        self.assertEqual(best[RECEIPTS]["pattern"], "Alternating")
        self.assertEqual(best[RECEIPTS]["support"], 180)
        self.assertLessEqual(len(self.call("tacit", "rules").stdout.splitlines()), 24)
        self.assertNotIn(LOCKING[0], [it["first"] for it in self.document("rules")["nearly"]])
        every = self.document("rules", "--all")["rules"]
        standings = {(it["first"], it["second"]): it["standing"] for it in every}
        self.assertEqual(standings["fee_of", "tax_of"], "obvious")
        self.assertEqual(standings["deposit", "fee_of"], "obvious")
        self.assertEqual(every[-1]["standing"], "obvious")

    def checking(self) -> None:
        self.assertIn("none broken", self.call("tacit", "check", "--strict", "--", "./good").stderr)
        run = self.call("tacit", "check", "--format", "json", "-o", "out", "--", "./bad", status=1)
        report = json.loads((self.folder / "out").read_text())
        self.assertEqual(report["runs_violating"], 1)
        unlock, leak = (by_pair(report["violations"])[pair] for pair in (LOCKING, RECEIPTS))
        self.assertEqual(unlock["object"], run.stdout.strip())
        self.assertEqual((unlock["name"], unlock["line"]), ("audit", line_of("lock that is kept")))
        self.assertEqual((leak["count"], leak["line"]), (3, line_of("receipt that leaks")))

    def other_formats(self) -> None:
        def report(kind: str) -> str:
            self.call("tacit", "check", "--format", kind, "-o", "out", "--", "./bad", status=1)
            return (self.folder / "out").read_text()

        headline = "receipt_create is not followed by receipt_delete on object 0x"
        line = line_of("receipt that leaks")
        self.assertIn(f"bank.c:{line}: error: {headline}", report("text"))
        results = json.loads(report("sarif"))["runs"][0]["results"]
        [leak] = [it for it in results if it["message"]["text"].startswith(headline)]
        self.assertEqual(leak["locations"][0]["physicalLocation"]["region"]["startLine"], line)
        failures = [it.get("message") for it in xml.fromstring(report("junit")).iter("failure")]
        self.assertEqual(sum(it.startswith(headline) for it in failures), 1)

    def comparing(self) -> None:
        self.assertEqual(self.document("diff", "tacit.spec", ".tacit")["changes"], [])
        self.call("tacit", "learn", "--profile", "new", "--record", "order", "--", "./bad")
        self.call("tacit", "save", "--profile", "new", "-o", "new.spec")
        for old, new in ((".tacit", "new"), ("tacit.spec", "new.spec")):
            changes = self.document("diff", old, new, status=1)["changes"]
            lost = by_pair(claim for change in changes for claim in change["lost"])
            self.assertLessEqual({LOCKING, RECEIPTS}, lost.keys())
        text = self.call("tacit", "diff", "tacit.spec", "new", status=1).stdout
        self.assertIn(f"bank.c:{line_of('lock that is kept')} in audit", text)
        nearly = by_pair(self.document("rules", "--profile", "new")["nearly"])
        self.assertEqual(nearly[RECEIPTS]["violations"][0]["line"], line_of("receipt that leaks"))

    def choice(self) -> None:
        globs = ["--events", "receipt_*", "--events", "free", "--skip-events", "*delete"]
        self.call("tacit", "learn", "--fresh", "--record", "order", *globs, "--", "./good")
        rules = self.document("rules", "--all")["rules"]
        events = {it[side] for it in rules for side in ("first", "second")}
        self.assertEqual(events, {"receipt_create", "receipt_create:return", "free"})


class Logs(OrderTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_lines("good.log", ["open #1", "read", "close #1"] * 40)
        self.call("tacit", "import", "good.log")
        self.call("tacit", "save")

    def test_gzip_reads_the_same(self) -> None:
        (self.folder / "log.gz").write_bytes(gzip.compress((self.folder / "good.log").read_bytes()))
        self.call("tacit", "import", "--profile", "zipped", "log.gz")
        self.assertEqual(self.document("rules", "--profile", "zipped"), self.document("rules"))

    def test_edits_outlast_a_save(self) -> None:
        spec = self.folder / "tacit.spec"
        text = spec.read_text().replace("rule Alternating read", "reject rule Alternating read")
        text = text.replace("Alternating `open #1` -> read", "Response `open #1` -> read")
        spec.write_text(text + "rule NeverFollowedBy stop -> read per trace  # mine\n")
        self.call("tacit", "save")
        expected = [
            "rule Alternating `open #1` -> `close #1` per trace",
            "rule Response `open #1` -> read per trace",
            "reject rule Alternating read -> `close #1` per trace",
            "rule NeverFollowedBy stop -> read per trace",
        ]
        self.assertEqual(self.rule_lines(), expected)
        report = self.document("check", "--strict", "--log", "good.log", status=1)
        self.assertEqual([it["why"] for it in report["unchecked"]], ["stop never occurred"])

    def test_a_log_is_checked_and_accepted(self) -> None:
        self.write_lines("new.log", ["open #1", "read", "read", "close #1"])
        report = self.document("check", "--log", "new.log", status=1)
        places = {(it["file"], it["line"]) for it in report["violations"]}
        self.assertEqual(places, {("new.log", 2), ("new.log", 3)})
        self.call("tacit", "check", "--accept", "--log", "new.log")
        self.assertIn("rule MultiEffect `open #1` -> read per trace", self.rule_lines())
        self.call("tacit", "check", "--strict", "--log", "new.log", "--log", "good.log")

    def test_commands_that_need_values_say_that_there_are_none(self) -> None:
        remedy = "tacit learn --record values"
        self.assertIn(remedy, " ".join(self.call("tacit", "show").stdout.split()))
        self.assertIn(remedy, self.document("show")["notes"][0])
        (self.folder / "tacit.spec").unlink()
        for call in ("show read", "why read x>0", "export --as precis", "annotate good.log"):
            self.assertIn(remedy, self.call("tacit", *call.split(), status=2).stderr)

    def test_mistakes_are_named(self) -> None:
        self.write_lines("bad.spec", ["tacit spec 1", "rule Alternate a -> b per trace"])
        for command, words in (
            (["diff", "bad.spec", "tacit.spec"], "bad.spec:2:6: expected a pattern; did you mean"),
            (["rules", "--pattern", "Respons"], "did you mean 'Response'?"),
            (["rules", "--min-satisfaction", "95"], "from 0 to 1"),
            (["learn", "--events", "f", "--", "true"], "--record order"),
            (["import", "--as", "csv", "--event-regex", "x", "good.log"], "leave out '--as csv'"),
        ):
            self.assertIn(words, self.call("tacit", *command, status=2).stderr)


class Harness(OrderTest):
    LIBRARY = """
        #include <stdlib.h>
        struct door { int is_open, knocks; };
        void door_open(struct door *d) { d->is_open = 1; }
        void door_close(struct door *d) { d->is_open = 0; }
        void door_knock(struct door *d, int thread) { if (++d->knocks == 3 && thread) abort(); }
    """
    OPERATIONS = [
        '#include "door.h"',
        "state struct door door",
        "when !door.is_open: door_open(&door)",
        "when door.is_open: door_close(&door)",
        "door_knock(&door, thread)  // \"any\" time",
        "teardown when door.is_open: door_close(&door)",
    ]

    def build(self, *bounds: str) -> None:
        self.write_lines("door.h", [self.LIBRARY])
        operations = self.write_lines("door.ops", self.OPERATIONS)
        self.call("tacit", "harness", operations, *bounds, "-o", "harness.c")
        self.call("tacit-cc", "-Wall", "-Wextra", "-Werror", "-pthread", "harness.c", "-o", "run")

    def test_every_sequence_teaches_the_protocol(self) -> None:
        self.build("--length", "4")
        # The guards leave two operations at each step.
        learned = self.call("tacit", "learn", "--record", "order", "--", "./run")
        self.assertIn("ran 30 sequences; 0 failed", learned.stderr)
        best = self.document("rules")["rules"][0]
        self.assertEqual(
            [best[key] for key in ("pattern", "first", "second", "scope")],
            ["Alternating", "door_open", "door_close", "object"],
        )

    def test_a_failing_sequence_is_named(self) -> None:
        self.build("--length", "3", "--threads", "2")
        errors = self.call("./run", status=1).stderr
        self.assertIn(f"ran {2 + 4 * 2 + 8 * 4} sequences; 2 failed", errors)
        self.assertIn("'./run' 2@0 2@0 2@1\n  thread 0: door_knock(&door, thread)", errors)
        self.assertEqual(len(set(self.call("./run", "--list").stdout.splitlines())), 42)
        self.call("./run", "2@0", "2@1", "2@0")
        self.call("./run", "9@0", status=2)


if __name__ == "__main__":
    unittest.main()
