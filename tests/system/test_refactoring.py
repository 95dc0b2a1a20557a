"""A change that keeps behaviour raises no alarm, and leaves nearly all of the spec checked."""

import unittest

from checking import SHOP, ShopTest, edited, function, renamed, with_body

LEAST_SHARE_CHECKED = 0.95

REFACTORINGS = {
    "lines shifted": [("#include <stdio.h>", "\n" * 40 + "#include <stdio.h>")],
    "function moved": [(function("clamp"), "int clamp(int, int, int);\n"),
                       ("static int between", function("clamp") + "static int between")],
    "parameters renamed": [renamed("clamp", value="x", low="least", high="most")],
    "pointer parameter renamed": [renamed("push", s="stack", item="top")],
    "parameters reordered": [("total(const int* prices, int n)", "total(int n, const int* prices)"),
                             ("total(prices, between(0, 6))", "total(between(0, 6), prices)")],
    "loop's locals renamed": [renamed("total", sum="result", i="at")],
    "loop's locals' names exchanged": [renamed("total", sum="i", i="sum")],
    "branches reordered": [with_body("grade_of", """if (score < 50) return LOW;
        return score < 80 ? MIDDLE : HIGH;""")],
    "single exit": [with_body("clamp", """int result = value;
        if (value < low) result = low; else if (high < value) result = high;
        return result;""")],
    "switch to if": [with_body("bonus", """if (grade == MIDDLE) return 10 + pay;
        return grade == HIGH ? pay + pay : 0;""")],
    "guard inverted": [with_body("push", """if (s->size != s->capacity) {
        s->items[s->size++] = item; return 0; } return -1;""")],
    "De Morgan": [("if (express && weight > 0) return units + 25;\n  return units + 5;",
                   "if (!express || weight <= 0) return units + 5;\n  return units + 25;")],
    "function extracted": [with_body("order", "if (*a > *b) exchange(a, b);"),
                           ("void order", """static void exchange(int* x, int* y) {
        int t = *x; *x = *y; *y = t; }\nvoid order""")],
    "function inlined": [("clamp(weight, 1, 30)", "weight < 1 ? 1 : weight > 30 ? 30 : weight")],
    "variable extracted": [with_body("pop", """int top = s->size - 1;
        if (top < 0) return 0; *item = s->items[top]; s->size = top; return 1;""")],
    "for to while": [("for (int i = 0; i < n; i++) sum += prices[i];",
                      "int i = 0; while (i < n) { sum = prices[i] + sum; ++i; }")],
    "loop added before another": [("  int sum = 0;\n", """  int sum = 0;
        for (int i = 0; i < n; i += 2) if (prices[i] < 0) abort();\n""")],
    "enumerators reordered": [("LOW, MIDDLE, HIGH", "HIGH, LOW, MIDDLE")],
    "fields reordered": [("  int size;\n  int capacity;\n", "  int capacity;\n  int size;\n"),
                         ("{0, 3,", "{3, 0,"), ("{0, 8,", "{8, 0,")],
    "type widened": [("int sell(int count, int price)", "long sell(long count, long price)")],
    "made static and const": [("int clamp(int value,", "static int clamp(const int value,")],
}

# These leave lines of the function with nothing, or with two things, to stand for.
LOSSY = {
    "total": ("int i = 0; i < n; i++", "int i = n - 1; i >= 0; i--"),
    "order": renamed("order", a="b", b="a"),
    "digits": with_body("digits", 'return snprintf(NULL, 0, "%u", number);'),
}

STATED_RENAMES = {
    "rename function grade_of to rate": ("grade_of", "rate"),
    "rename field capacity to room": ("capacity", "room"),
    "rename variable sales to sold": ("sales", "sold"),
    "rename function clamp to limit": ("clamp", "limit"),
}


class Refactoring(ShopTest):
    def expect_quiet(self, least_share: float = LEAST_SHARE_CHECKED) -> dict:
        report = self.check(status=None)
        self.assertEqual(self.last.stdout, self.output, "the edit has changed the behaviour")
        self.assertEqual(report["violations"], [])
        self.assertEqual(self.last.returncode, 0)
        lines = report["checked"] + len(report["unchecked"])
        self.assertGreater(lines, 40)
        self.assertGreaterEqual(report["checked"] / lines, least_share, report["unchecked"])
        return report

    def test_edits_that_need_no_word_in_the_spec(self) -> None:
        for name, edits in REFACTORINGS.items():
            with self.subTest(name):
                self.build(edited(SHOP, *edits))
                self.expect_quiet()

    def test_what_cannot_be_carried_is_unchecked_and_the_rest_is_not(self) -> None:
        for name, edit in LOSSY.items():
            with self.subTest(name):
                self.build(edited(SHOP, edit))
                unchecked = self.expect_quiet(least_share=0.9)["unchecked"]
                self.assertEqual({it["name"] for it in unchecked}, {name})

    def test_a_file_is_renamed_and_split(self) -> None:
        (self.folder / "count.c").write_text(function("digits"))
        source = edited(SHOP, (function("digits"), "int digits(unsigned);\n"))
        self.build(source, "store.c", "count.c")
        self.expect_quiet(least_share=1)

    def test_stated_renames(self) -> None:
        self.build(edited(SHOP, *STATED_RENAMES.values()))
        reasons = " ".join(it["why"] for it in self.check(status=0)["unchecked"])
        self.assertIn("rename function grade_of to", reasons)
        self.assertIn("'capacity'", reasons)
        self.add_to_spec("\n".join(STATED_RENAMES))
        self.expect_quiet(least_share=1)

    def test_a_carried_line_still_catches_a_slip(self) -> None:
        edits = [renamed("total", sum="result", i="at"), ("result += prices", "result -= prices")]
        added = REFACTORINGS["loop added before another"]
        self.build(edited(SHOP, *added, ("sum += prices", "sum -= prices")))
        self.assertEqual(self.check(status=1)["violations"][0]["name"], "total")
        self.add_to_spec("rename variable sum to result in total\nrename variable i to at in total")
        self.build(edited(SHOP, *edits))
        self.assertEqual(self.check(status=1)["violations"][0]["name"], "total")


if __name__ == "__main__":
    unittest.main()
