"""`tacit check`: what it finds, how it says so, and what it does to the spec."""

import json
import os
import unittest
from xml.etree import ElementTree

from checking import SHOP, ShopTest, edited

BONUS_SLIP = ("pay + 10", "pay + 11")


class Findings(ShopTest):
    def test_the_training_run_keeps_every_line(self) -> None:
        report = self.check("--strict", status=0)
        shown = sum(len(point["invariants"]) for point in self.points())
        details = self.spec.read_text().count("  detail  ")
        self.assertGreater(details, 0)
        self.assertEqual((report["checked"], report["unchecked"]), (shown + details, []))

    def test_each_slip_is_blamed_on_its_function(self) -> None:
        slips = {
            "bonus": BONUS_SLIP,
            "grade_of": ("score >= 80", "score > 80"),
            "push": ("s->items[s->size] = item", "s->items[s->size] = item | 1"),
            "sell": ("sales += count", "sales += count + 1"),
            "order": ("*b = kept;", "*b = *a + 0 * kept;"),
            "total": ("i = 0; i < n; i++", "i = 0; i < n; i += 2"),
            "digits": ("number /= 10", "number /= 9"),
        }
        for name, slip in slips.items():
            with self.subTest(name):
                self.build(edited(SHOP, slip))
                first = self.check(status=1)["violations"][0]
                self.assertEqual(first["stack"], [name, "exercise", "main"])

    def test_a_violation_has_the_id_that_show_gave_and_values_that_break_it(self) -> None:
        [bonus] = self.points("bonus")
        [line] = [it for it in bonus["invariants"] if it["holds"] == "return == pay + 10"]
        self.build(edited(SHOP, BONUS_SLIP))
        runs = ("-j", "2", "--each", self.write_lines("runs", ["./shop a", "./shop b", "true"]))
        report = self.check(status=1, runs=runs)
        self.assertEqual((report["runs"], report["runs_violating"]), (3, 2))
        first = report["violations"][0]
        expected = {"id": line["id"], "when": line["when"], "file": "shop.c", "run": "./shop a",
                    "line": bonus["line"], "count": 2 * line["samples"]}
        self.assertEqual({key: first[key] for key in expected}, expected)
        self.assertEqual(first["values"]["return"], first["values"]["pay"] + 11)

    def test_a_call_that_crashes_is_held_to_its_precondition(self) -> None:
        self.build(edited(SHOP, ("order(&a, &b)", "order(&a, NULL)")))
        report = self.check(status=1)
        self.assertEqual(report["violations"][0]["holds"], "b != NULL")
        self.assertEqual(report["violations"][0]["stack"], ["order", "exercise", "main"])
        self.assertIn("SIGSEGV", report["runs_failed"][0]["reason"])

    def test_written_lines_of_every_kind(self) -> None:
        self.spec.write_text("""tacit spec 1
type struct stack
  invariant this->size < 8
function total(prices, n)
  loop 1
    invariant i < n
    step      i == old(i) + 1
function push(s, item)
  ensures   when return == 0: s->items[s->size - 1] == item || s->items[old(s->size)] == item
  ensures   when item < 0: return == 7
  reject    ensures return == 7
  requires  s->sise >= 0
""")
        report = self.check(status=1)
        broken = {it["holds"]: it["name"] for it in report["violations"]}
        self.assertEqual(broken, {"s->size < 8": "push", "i < n": "total"})
        self.assertEqual(report["checked"], 4)
        self.assertEqual(report["unchecked"][0]["why"], "its condition never held")
        self.assertRegex(self.last.stderr, r"tacit.spec:12:16: warning: .* did you mean 'size'")

    def test_statuses(self) -> None:
        failing = self.check(status=1, runs=("--", "sh", "-c", "./shop; false"))
        self.assertEqual(failing["violations"], [])
        wrong_calls = {
            "nothing was recorded": ["--", "true"],
            "write one with 'tacit save'": ["--spec", "absent", "--", "./shop"],
            "over the spec": ["-o", "tacit.spec", "--", "./shop"],
        }
        for message, arguments in wrong_calls.items():
            self.assertIn(message, self.call("tacit", "check", *arguments, status=2).stderr)
        self.build(edited(SHOP, ("int main", "int idle(int n) { return n; }\nint main")))
        self.add_to_spec("function idle\n  ensures return == n")
        self.assertIn("it never ran", [it["why"] for it in self.check(status=0)["unchecked"]])
        self.check("--strict", status=1)

    def test_every_format_survives_odd_names(self) -> None:
        self.build(edited(SHOP, BONUS_SLIP), "é <&> {0}.c")
        runs = ["--", "./shop", os.fsdecode(b"\xff\x1b]]>")]
        self.assertIn(r"\xff" + "\x1b]]>", self.check(status=1, runs=runs)["violations"][0]["run"])

        def written(kind: str) -> str:
            self.call("tacit", "check", "--format", kind, "-o", "report", *runs, status=1)
            return (self.folder / "report").read_bytes().decode()

        self.assertRegex(written("text"), r"^é <&> \{0\}.c:\d+: error: bonus breaks [^\x1b]*$")
        [run] = json.loads(written("sarif"))["runs"]
        result = run["results"][0]
        self.assertIn(result["ruleId"], [it["id"] for it in run["tool"]["driver"]["rules"]])
        self.assertIn("é <&> {{0}}.c", result["message"]["text"])
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "%C3%A9%20%3C%26%3E%20%7B0%7D.c")
        self.assertEqual(len(result["stacks"][0]["frames"]), 3)
        suite = ElementTree.fromstring(written("junit")).find("testsuite")
        self.assertEqual(int(suite.get("failures")), len(suite.findall("*/failure")))
        self.assertIn(r"\xff\x1b]]>", suite.find("testcase[@name='bonus']/failure").text)

    def test_a_report_on_standard_output_stands_alone(self) -> None:
        done = self.call("tacit", "check", "--format", "json", "--", "./shop")
        self.assertEqual(json.loads(done.stdout)["violations"], [])
        self.assertIn(self.output, done.stderr)

    def test_sarif_keeps_the_rules_that_its_schema_cannot_state(self) -> None:
        self.build(edited(SHOP, BONUS_SLIP))
        self.add_to_spec("function bonsu\n  ensures return > 0")
        spec = f"{self.folder}/../{self.folder.name}/tacit.spec"
        command = ["tacit", "check", "--spec", spec, "--format", "sarif", "--", "./shop", "[a](1)"]
        [run] = json.loads(self.call(*command, status=1).stdout)["runs"]
        self.assertEqual(run["columnKind"], "unicodeCodePoints")
        self.assertRegex(run["tool"]["driver"]["version"], r"^\d+\.\d+")
        broken, *_, unchecked = run["results"]
        self.assertIn(r"\[a\](1)", broken["message"]["text"])
        self.assertNotIn("  ", broken["message"]["text"])
        self.assertIn("did you mean 'bonus'?", unchecked["message"]["text"])
        place = unchecked["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "tacit.spec")

    def test_accepting_replaces_only_the_learned_lines_that_broke(self) -> None:
        before = set(self.spec.read_text().splitlines())
        self.build(edited(SHOP, BONUS_SLIP))
        self.check("--accept", status=1, runs=("--outcome", "fail", "--", "./shop"))
        self.assertEqual(set(self.spec.read_text().splitlines()), before)
        self.check("--accept", status=0)
        changed = before ^ set(self.spec.read_text().splitlines())
        self.assertEqual(sorted(it.split(": ")[1].split("  ")[0] for it in changed),
                         ["return == pay + 10", "return == pay + 11"])
        self.check("--strict", status=0)

    def test_accepting_keeps_what_a_person_wrote(self) -> None:
        written = "when grade == MIDDLE: return - pay <= 10"
        self.add_to_spec(f"function bonus\n  ensures {written}  # the law")
        self.build(edited(SHOP, BONUS_SLIP))
        self.check("--accept", status=1)
        self.assertIn(f"{written}  # the law", self.spec.read_text())
        [violation] = self.check(status=1)["violations"]
        self.assertEqual(violation["holds"], "return - pay <= 10")


if __name__ == "__main__":
    unittest.main()
