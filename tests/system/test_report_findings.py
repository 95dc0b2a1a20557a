"""The report's views of what other commands find, against their JSON."""

import itertools
import json
import re
import unittest

from harness import EXAMPLES, INPUTS
from reporting import PageTest

# Reads a drawing back: the arrows that leave each state, by where they and their labels are.
MACHINE = """(() => {
  const xOf = shape => shape.getBBox().x + shape.getBBox().width / 2;
  const rings = [...it.querySelectorAll("circle")].map(xOf);
  const states = [...new Set(rings)];
  const stateAt = x => states.findIndex(state => Math.abs(state - x) < 15);
  const edges = [...it.querySelectorAll(".edge")].slice(1);
  const moves = [...it.querySelectorAll("text")].map(label => {
    const box = label.getBBox();
    const away = edge => Math.abs(xOf(edge) - xOf(label)) + Math.abs(edge.getBBox().y - box.y - 7);
    const [edge] = edges.sort((a, b) => away(a) - away(b));
    const [from, to] = [0, edge.getTotalLength()].map(at => stateAt(edge.getPointAtLength(at).x));
    return [`${from}${label.textContent}`, to];
  });
  const accepts = states.map(x => rings.lastIndexOf(x) > rings.indexOf(x));
  return [it.ariaLabel, Object.fromEntries(moves), accepts];
})()"""
PATTERNS = {
    "Alternating": "(PS)*",
    "MultiEffect": "(PS+)*",
    "MultiCause": "(P+S)*",
    "EffectFirst": "S*(PS)*",
    "CauseFirst": "(P+S+)*",
    "OneCause": "S*(PS+)*",
    "OneEffect": "S*(P+S)*",
    "Response": "S*(P+S+)*",
    "AlwaysPrecedes": "(P[PS]*)?",
    "NeverFollowedBy": "S*P*",
}


class Findings(PageTest):
    def json_of(self, *arguments: str, status: int = 0) -> dict:
        command = ["tacit", arguments[0], "--format", "json", *arguments[1:]]
        return json.loads(self.call(*command, status=status).stdout)

    def test_suspects_their_heat_and_a_path_stepped_by_keyboard(self) -> None:
        self.call("tacit-cc", INPUTS / "fare.c", "-o", "fare")
        cases = itertools.product([10, 30, 70], [3, 9, 25, 60], [0, 1])
        runs = self.write_lines("runs", (f"./fare {age} {km} {peak}" for age, km, peak in cases))
        self.call("tacit", "learn", "--record", "all", "--each", runs, status=1)
        found = self.json_of("localize")
        self.open_report()
        self.follow("Suspicious lines")
        best = found["lines"][0]
        self.assertIn(f"fare.c:{best['line']}", self.rows()[0][2])
        self.assertIn(best["source"], self.rows()[0][3])
        self.assertEqual(len(self.each(".strip a")), len(found["lines"]))

        steps = [step["line"] for step in found["paths"][0]["steps"]]
        self.assertGreater(len(steps), 1)
        self.browser.evaluate("document.querySelector('.path').focus()")
        for line in [*steps, steps[-1]]:
            self.assertEqual(self.each(".path .line.target", "+it.dataset.line")[0], line)
            self.browser.press("ArrowRight")

        self.follow("Screeners")
        self.assertEqual(len(self.each("figure:first-child .dot")), len(found["screeners"]))
        self.assertGreater(len(found["screeners"]), 0)
        self.follow("fare.c")
        heat = dict(self.each(".warm", "[+it.dataset.line, +it.style.getPropertyValue('--heat')]"))
        self.assertEqual(set(heat), {line["line"] for line in found["lines"]})
        self.assertEqual(heat[best["line"]], 1)

    def test_each_diagram_accepts_what_its_pattern_does(self) -> None:
        log = self.write_lines("log", ["P", "S", "P", "S", "P", "S", "--"] * 20)
        self.call("tacit", "import", "--as", "events", log)
        self.open_report()
        self.follow("Rules")
        self.assertEqual(self.each(".machine", "it.ariaLabel"), ["Alternating: P → S"])
        self.browser.evaluate(
            f"""fill(main, {json.dumps(list(PATTERNS))}.map(pattern =>
                  ruleCard({{...report.rules.rules[0], pattern}})))"""
        )
        drawings = self.each(".machine", MACHINE)
        for (label, moves, accepts), expression in zip(drawings, PATTERNS.values(), strict=True):
            for length in range(6):
                for trace in map("".join, itertools.product("PS", repeat=length)):
                    state = 0
                    for event in trace:
                        state = moves.get(f"{state}{event}")
                    matches = bool(re.fullmatch(expression, trace))
                    self.assertEqual(state is not None and accepts[state], matches, (label, trace))

    def test_a_broken_rule_shows_its_machine_and_its_places(self) -> None:
        bank = EXAMPLES / "order" / "bank.c"
        self.call("tacit-cc", "-pthread", bank, "-o", "bank")
        self.call("tacit", "learn", "--record", "order", "--", "./bank")
        self.call("tacit", "save")
        self.call("tacit-cc", "-pthread", "-DLEAK", bank, "-o", "bank")
        self.call("tacit", "check", "--format", "json", "-o", "found", "--", "./bank", status=1)
        broken = json.loads((self.folder / "found").read_text())["violations"]
        self.assertIn("receipt_delete", [it["second"] for it in broken])
        self.open_report()
        self.follow("Violations")
        self.assertCountEqual(
            self.each(".violation .machine", "it.ariaLabel"),
            [f"{it['pattern']}: {it['first']} → {it['second']}" for it in broken],
        )
        self.assertCountEqual(self.each(".violation mark"), [it["actual"] for it in broken])
        self.assertCountEqual(
            self.each(".violation .breaches a", "+it.textContent.split(':').pop()"),
            [place["line"] for it in broken for place in it["places"]],
        )
        marked = self.each(".excerpt .target", "+it.dataset.line")
        self.assertEqual(set(marked), {it["line"] for it in broken})
        self.follow("Rules")
        self.assertCountEqual(
            self.each(".card:has(.badge) h3"), [f"{it['first']} → {it['second']}" for it in broken]
        )

    def test_a_diagram_tells_long_names_apart(self) -> None:
        name = "HandleUniversalDetectorOfCharsets"
        events = [f"{name}::{name}", f"{name}::~{name}"]
        self.call("tacit", "import", "--as", "events", self.write_lines("log", events * 40))
        self.open_report()
        self.assertEqual(len(set(self.each(".machine text"))), 2)

    def test_what_refine_proved_is_marked(self) -> None:
        self.call("tacit-cc", INPUTS / "counter.c", "-o", "counter")
        self.call("tacit", "learn", "--", "./counter", "50")
        refined = self.json_of("refine", "./counter", "--entry", "step")
        self.open_report()
        self.follow("Refinement")
        statuses = [line["status"] for line in refined["invariants"]]
        self.assertEqual([row[0] for row in self.rows()], statuses)
        self.follow("counter.c")
        self.assertEqual(len(self.each(".claim .proved")), statuses.count("proved"))
        self.assertIn("proved", statuses)

    def test_the_outcomes_of_the_last_campaign(self) -> None:
        self.call("tacit-cc", "--tacit-inject", INPUTS / "counter.c", "-o", "counter")
        self.call("tacit", "learn", "--", "./counter", "50")
        self.call("tacit", "save")
        campaign = self.json_of("inject", "--faults", "12", "--", "./counter", "50")
        self.open_report()
        self.follow("Fault injection")
        outcomes = [campaign["outcomes"][it] for it in ("silent", "crash", "hang", "masked")]
        self.assertEqual(
            [row[2] for row in self.rows(".outcomes")],
            [f"{it['detected']} of {it['faults']}" for it in outcomes],
        )
        plain = [campaign["plain"]["outcomes"][it] for it in ("silent", "crash", "hang", "masked")]
        self.assertEqual(
            [row[-1] for row in self.rows(".outcomes")],
            [f"{it['detected']} of {it['faults']}" for it in plain],
        )
        self.assertIn(" ".join(campaign["flags"]), self.text())
        widths = self.each(".outcomes .bar", "it.getBoundingClientRect().width")
        for width, outcome in zip(widths, outcomes, strict=True):
            self.assertAlmostEqual(width / sum(widths), outcome["faults"] / 12, places=2)


if __name__ == "__main__":
    unittest.main()
