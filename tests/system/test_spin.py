"""Spin holds models to the exported claims."""

import itertools
import re
import unittest

from harness import SystemTest

# The patterns, over the first event P and the second S.
EXPRESSIONS = {
    "Alternating": "(PS)*",
    "MultiEffect": "(PSS*)*",
    "MultiCause": "(PP*S)*",
    "EffectFirst": "S*(PS)*",
    "CauseFirst": "(PP*SS*)*",
    "OneCause": "S*(PSS*)*",
    "OneEffect": "S*(PP*S)*",
    "Response": "S*(PP*SS*)*",
    "AlwaysPrecedes": "(P[PS]*)?",
    "NeverFollowedBy": "S*P*",
}
# Each fault alone, and none.
WORDS = ("PSPS", "PSP", "PPS", "SPS", "PSS", "SSP")

# The verifier takes the word from its environment, so that one build serves them all.
PLAYER = """
c_code {{ const char *word(void) {{ return getenv("WORD"); }} }}
byte at, letter, chosen;
active proctype player() {{
  do
  :: c_code {{ now.letter = word()[now.at]; now.chosen = word()[9]; }};
     if
     :: letter == 'P' -> {first}
     :: letter == 'S' -> {second}
     :: else -> break
     fi;
     at++
  od
}}
"""

WORKERS = """
#include "rules.pml"
bool held[2];
active [2] proctype worker() {
  byte m;
  if :: m = 0 :: m = 1 fi;
  atomic { !held[m] -> held[m] = true; event_lock(m) }
  if
  :: FAULTY -> held[m] = false
  :: atomic { event_unlock(m); held[m] = false }
  fi
}
"""


class Spin(SystemTest):
    def export(self, kind: str, rules: list[str]) -> str:
        self.write_lines("tacit.spec", ["tacit spec 1", *(f"rule {it}" for it in rules)])
        self.call("tacit", "export", "--as", kind, "-o", "rules.pml")
        return (self.folder / "rules.pml").read_text()

    def build(self, model: str) -> None:
        self.write_lines("model.pml", [model])
        self.call("spin", "-a", "model.pml")
        self.call("gcc", "-O0", "-w", "-DNOREDUCE", "pan.c", "-o", "pan")

    def accepts(self, word: str = "", chosen: int = 0, *options: str) -> bool:
        told = {"WORD": f"{word:9}{chosen}"}
        output = self.call("./pan", "-a", "-w10", "-m999", *options, env=told).stdout
        return re.findall(r"errors: (\d+)", output) == ["0"]

    def test_formulas_mean_their_patterns(self) -> None:
        # Both names are Promela's own words.
        claims = self.export("ltl", [f"{it} init -> run per trace" for it in EXPRESSIONS])
        pulses = {"first": "init_ = true; init_ = false", "second": "run_ = true; run_ = false"}
        self.build(f"bool init_, run_;\n{PLAYER.format(**pulses)}\n{claims}")
        for (pattern, expression), word in itertools.product(EXPRESSIONS.items(), WORDS):
            accepted = self.accepts(word, 0, "-N", f"{pattern}_init_run_per_trace")
            self.assertEqual(accepted, bool(re.fullmatch(expression, word)), (pattern, word))

    def test_monitors_mean_their_patterns(self) -> None:
        # Each pattern has events of its own, and a digit after the word says which are played.
        monitors = self.export(
            "promela", [f"{it} `p{n} */` -> s{n} per thread" for n, it in enumerate(EXPRESSIONS)]
        )

        def play(event: str) -> str:
            cases = (
                f":: chosen == '{n}' -> event_{event}{n}()"
                for n in range(len(EXPRESSIONS))
            )
            return f"if {' '.join(cases)} fi"

        self.build(monitors + PLAYER.format(first=play("p"), second=play("s")))
        for (n, expression), word in itertools.product(enumerate(EXPRESSIONS.values()), WORDS):
            accepted = self.accepts(word, n)
            self.assertEqual(accepted, bool(re.fullmatch(expression, word)), (expression, word))

    def test_learned_rule_tells_a_faulty_model_from_a_correct_one(self) -> None:
        self.write_lines("log", ["lock a", "lock b", "unlock a", "unlock b"] * 20)
        self.call("tacit", "import", "--event-regex", r"(?P<event>\w+) (?P<object>\w)", "log")
        self.call("tacit", "export", "--as", "promela", "-o", "rules.pml")
        self.build(WORKERS.replace("FAULTY", "false"))
        self.assertTrue(self.accepts())
        self.build(WORKERS.replace("FAULTY", "m == 1"))
        self.assertFalse(self.accepts())
        self.assertTrue((self.folder / "model.pml.trail").exists())


if __name__ == "__main__":
    unittest.main()
