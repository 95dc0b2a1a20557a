"""`tacit report`, read in headless Chromium."""

import json
import shlex
import unittest
from urllib.parse import unquote
from xml.etree import ElementTree

from checking import edited
from harness import RING
from reporting import PageTest

METER = """\
int clamp(int n) {
  if (n > 100) return 100;
  if (n < -1000) return -1000;
  return n;
}
long huge(long n) { return n + 9007199254740993; }
int unused(int n) { return n / 2; }
int main(void) {
  for (int i = 0; i < 200; i++) clamp(i), huge(2 * i);
  return 0;
}
"""
HOSTILE = "</script><img src=x onerror=alert(1)><!-- \"é'ß\" & 日本"


class Report(PageTest):
    def build(self, source: str = METER, name: str = "meter.c") -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(source)
        self.call("tacit-cc", name, "-o", "meter")

    def learn(self, *arguments: str) -> None:
        self.build(*arguments)
        self.call("tacit", "learn", "--", "./meter")

    def check_a_slip(self, source: str) -> None:
        self.call("tacit", "save")
        self.build(source)
        self.call("tacit", "check", "--", "./meter", status=1)

    def test_every_line_that_show_prints_stands_beside_its_function(self) -> None:
        self.build_ring()
        self.call("tacit", "learn", "--", "./ring_test")
        self.open_report()
        self.follow("ring.c")
        source = (RING / "ring.c").read_text().splitlines()
        self.assertEqual(self.each(".line"), source)
        points = self.points("ring.c")
        self.assertEqual(len(points), 5)
        counts = self.each(".card", "it.querySelectorAll('.claim').length")
        for point, claims in zip(points, counts, strict=True):
            self.assertEqual(claims, len(point["invariants"]))
            self.assertEqual(self.first_line_beside(point["name"]), source[point["line"] - 1])

    def test_a_line_is_found_and_its_evidence_opened_by_keyboard(self) -> None:
        self.learn()
        self.open_report()
        self.browser.press("/", *"RETURN == 100")
        self.assertEqual(self.each(".hits a")[0], "when n > 100: ensures return == 100")
        self.browser.press("Enter")
        self.assertEqual(self.text(":focus h3"), "int clamp(int n)")
        for _ in range(10):
            self.browser.press("Tab")
            if "return == 100" in self.text(":focus"):
                break
        self.browser.press("Enter")
        self.assertIn("Held on 99 calls of 200", self.text(".evidence"))
        given, returned = self.rows(".evidence")
        self.assertEqual(returned, ["return", "100", "100", "100", "100"])
        self.assertEqual((given[0], given[-1]), ("n", "101 to 199"))
        self.assertTrue(all(100 < int(n) < 200 for n in given[1:-1]), given)
        self.browser.press("j")
        self.assertEqual(self.text(":focus h3"), "long huge(long n)")
        self.browser.press("/", *"(no such [thing")
        self.assertIn("Nothing matches", self.text())

    def test_coverage_counts_what_never_ran(self) -> None:
        self.learn()
        self.open_report()
        self.assertEqual(self.rows()[-1][:4], ["meter.c", "3 of 4", "5 of 6", "5 of 6"])
        self.follow("meter.c")
        self.assertEqual(
            self.each(".line .branch[title]", "it.title")[:2],
            ["true 99 times, false 101 times", "true 0 times, false 101 times"],
        )
        self.assertEqual(self.text(".card.idle h3"), "unused")

    def test_the_last_check_shows_beside_code_that_has_moved(self) -> None:
        self.learn()
        self.check_a_slip("\n" * 7 + edited(METER, ("740993", "740995")))
        self.call("tacit", "learn", "--outcome", "fail", "--", "./meter", status=None)
        self.assertIn("meter.c changed", self.open_report())
        self.assertIn("huge breaks a postcondition", self.text())
        self.assertIn("return = 9007199254740995", self.text(".violation"))
        self.follow("meter.c")
        self.assertEqual(self.first_line_beside("int clamp"), "int clamp(int n) {")
        self.assertIn("9007199254740993", self.text(".claim.broken"))

        self.build()
        self.call("tacit", "check", "--", "./meter")
        self.open_report()
        self.follow("Violations")
        self.assertIn("None was broken", self.text())

    def test_a_check_needs_no_profile_and_may_be_read_from_another_folder(self) -> None:
        self.learn()
        self.check_a_slip(edited(METER, ("return 100", "return 99")))
        for shard in self.folder.glob(".tacit/*.shard"):
            shard.unlink()
        (self.folder / "elsewhere").mkdir()
        self.folder /= "elsewhere"
        self.open_report("--profile", "../.tacit")
        self.assertIn("return 99", self.text(".excerpt"))

    def test_absent_data_is_explained(self) -> None:
        self.assertIn("no profile", self.call("tacit", "report", status=2).stderr)
        self.learn()
        (self.folder / ".tacit" / "last-check.json").write_text('{"format": 1, "viol')
        self.assertIn("'tacit check' is damaged", self.open_report())
        for view, command in [
            ("Violations", "tacit check"),
            ("Suspicious lines", "--record all"),
            ("Screeners", "--record all"),
            ("Rules", "order"),
            ("Fault injection", "tacit inject"),
        ]:
            self.follow(view)
            self.assertIn(command, self.text(".absent pre"))

    def test_source_that_is_gone_moved_or_withheld(self) -> None:
        self.learn(METER, "src/meter.c")
        (self.folder / "src").rename(self.folder / "attic")
        self.assertIn("no source for src/meter.c", self.open_report())
        self.follow("meter.c")
        self.assertEqual(self.each(".line"), [])
        self.assertIn("return == 100", self.text())
        self.assertNotIn("warning", self.open_report("--source", "attic"))
        self.follow("meter.c")
        self.assertEqual(self.each(".line"), METER.splitlines())
        withheld = self.call("tacit", "report", "--source", "attic", "--no-source", "-o", "-")
        self.assertNotIn("n / 2", withheld.stdout)

    def test_a_long_file_is_built_as_it_is_read(self) -> None:
        self.learn(METER.replace("int unused", "int filler;\n" * 6000 + "int unused"))
        self.open_report()
        self.follow("meter.c")
        self.assertNotIn("int main", self.text())
        self.browser.evaluate("main.scrollTop = main.scrollHeight")
        self.browser.press("Escape")
        self.browser.press("Escape")
        self.assertIn("int main", self.text())

    def test_a_file_opens_at_its_first_function_and_not_at_its_licence(self) -> None:
        self.learn("// A licence.\n" * 60 + "\n" + METER)
        self.open_report()
        self.follow("meter.c")
        self.assertLess(self.each(".card", "it.getBoundingClientRect().top")[0], 300)
        self.browser.visit("file/0/30")
        self.assertTrue(self.each(".line.target", "it.checkVisibility()")[0])

    def test_a_violation_shows_its_own_function_and_values_as_the_code_has_them(self) -> None:
        source = "int upper(char file) { return file - 32; }\n" + edited(
            METER, ("clamp(i),", "upper('a' + i % 26),")
        )
        self.learn(source)
        self.check_a_slip(edited(source, ("- 32", "- 31")))
        self.open_report()
        self.assertIn("file = 'a'", self.text(".violation"))
        self.assertEqual(len(self.each(".excerpt .line")), 1)
        self.browser.evaluate("fill(main, notices(['aBuf went unchecked']))")
        self.assertIn("aBuf", self.text())

    def test_a_narrow_window_shows_the_content_and_needs_no_sideways_scrolling(self) -> None:
        self.learn()
        self.addCleanup(self.browser.resize, 1360, 860)
        self.browser.resize(400, 800)
        self.open_report()
        for view in ("Overview", "meter.c"):
            self.follow(view)
            self.assertLess(self.each("h1", "it.getBoundingClientRect().top")[0], 270)
            self.assertEqual(self.each("html", "it.scrollWidth"), [400])

    def test_the_theme_follows_the_system(self) -> None:
        self.learn()
        self.open_report()
        shades = r"[it.backgroundColor, it.color].map(rgb => +rgb.match(/\d+/))"
        for theme, is_dark in [("dark", True), ("light", False)]:
            self.browser.prefer(theme)
            [(paper, ink)] = self.each("body", f"(it = getComputedStyle(it), {shades})")
            self.assertEqual((paper < 64, ink > 192), (is_dark, is_dark))

    def test_markup_quotes_and_other_alphabets_stay_text_in_every_format(self) -> None:
        file, function = "a \"é'</script>ß.c", "größe"
        run = f"./meter {shlex.quote(HOSTILE)}"
        source = f"// {HOSTILE}\n{METER}".replace("clamp", function)
        self.learn(source, file)
        self.call("tacit", "save")
        self.build(edited(source, ("return 100", "return 99")), file)
        documents = {}
        runs = self.write_lines("runs", [run])
        for kind in ["json", "sarif", "junit"]:
            command = ["tacit", "check", "--format", kind, "--each", runs]
            documents[kind] = self.call(*command, status=1).stdout

        violation = json.loads(documents["json"])["violations"][0]
        self.assertEqual([violation[it] for it in ("file", "name", "run")], [file, function, run])
        self.assertEqual(self.points(function)[0]["file"], file)
        result = json.loads(documents["sarif"])["runs"][0]["results"][0]
        [place] = result["locations"]
        self.assertEqual(unquote(place["physicalLocation"]["artifactLocation"]["uri"]), file)
        self.assertEqual(place["logicalLocations"][0]["fullyQualifiedName"], function)
        self.assertIn(run, result["message"]["text"])
        case = ElementTree.fromstring(documents["junit"]).find(".//failure/..")
        self.assertEqual(case.get("classname"), file)
        self.assertIn(function, case.get("name"))
        self.assertIn(run, case.find("failure").text)

        self.open_report("--title", HOSTILE)
        self.assertEqual(self.text("h1"), HOSTILE)
        for text in (file, function, run):
            self.assertIn(text, self.text(".violation"))
        self.browser.press("/", *"<img", "Enter")
        self.assertEqual(self.text("h1"), file)
        self.assertEqual(self.text(".line"), f"// {HOSTILE}")
        self.assertEqual((len(self.each("script")), self.each("img")), (2, []))


if __name__ == "__main__":
    unittest.main()
