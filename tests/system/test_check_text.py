"""The text of `tacit check` stays short when much is wrong."""

import unittest

from checking import ShopTest


class Text(ShopTest):
    def test_many_failed_runs_are_counted(self) -> None:
        runs = self.write_lines("runs", ["./shop", *(f"exit {n}" for n in range(1, 14))])
        text = self.call("tacit", "check", "--each", runs, status=1).stdout
        self.assertEqual(text.count("the run failed"), 10)
        self.assertIn("3 more runs failed", text)

    def test_the_unchecked_lines_of_a_function_are_told_once_for_each_reason(self) -> None:
        self.build("int f(int n) { return n; }\nint main(void) { return f(0); }\n")
        lines = ["when n == 1: return == 1", "gone == 1", "when n == 2: return == 2"]
        self.spec.write_text("\n  ensures ".join(["tacit spec 1\nfunction f", *lines]))
        text = self.call("tacit", "check", "--", "./shop").stdout
        self.assertIn("2 lines of f not checked: its condition never held", text)
        self.assertEqual(len(text.splitlines()), 2)


if __name__ == "__main__":
    unittest.main()
