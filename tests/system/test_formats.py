"""docs/formats.md lists the fields that each command's JSON really has."""

import itertools
import json
import re
import unittest
from collections.abc import Iterator
from fnmatch import fnmatch

from checking import edited
from harness import INPUTS, ROOT, SystemTest

REFERENCE = (ROOT / "docs" / "formats.md").read_text()
FARE = (INPUTS / "fare.c").read_text()


def documented(command: str) -> dict[str, set[str]]:
    """The fields of each place. An object that is keyed by the program's names has none."""
    section = REFERENCE.split(f"### {command}\n")[1].split("###")[0]
    rows = (re.findall(r"`([^`]+)`", cell) for cell in re.findall(r"(?m)^\| (`.*?)\|", section))
    cells = re.findall(r"(?m)^\| `.*?\|(.*?)\|", section)
    return {
        place: set(re.findall(r"`([^`]+)`", fields))
        for places, fields in zip(rows, cells, strict=True)
        for place in places
    }


def objects_in(value, place: str = ".") -> Iterator[tuple[str, set[str]]]:
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item, place)
    elif isinstance(value, dict):
        yield place, set(value)
        for key, part in value.items():
            yield from objects_in(part, f"{place}.{key}".lstrip("."))


class Formats(SystemTest):
    def assert_documented(self, command: str, *arguments: str) -> None:
        options = ["--format", "json", "-o", "out"]
        result = self.call("tacit", command, *options, *arguments, status=None)
        self.assertIn(result.returncode, (0, 1), result.stderr)
        document = json.loads((self.folder / "out").read_text())
        (self.folder / "out").unlink()
        self.assertEqual(document.pop("format"), 1)
        table = documented(command)
        objects = list(objects_in(document))
        self.assertGreater(len(objects), 1, command)
        for place, keys in objects:
            rows = [fields for name, fields in table.items() if fnmatch(place, name)]
            self.assertEqual(len(rows), 1, f"{command}: {place} needs one row")
            if fields := rows[0]:
                optional = {it[:-1] for it in fields if it.endswith("?")}
                always = {it for it in fields if not it.endswith("?")}
                self.assertEqual(keys - optional, always, f"{command}: {place}")

    def build(self, source: str, *flags: str) -> None:
        (self.folder / "fare.c").write_text(source)
        self.call("tacit-cc", *flags, "fare.c", "-o", "fare")

    def test_every_command_with_json_has_a_section(self) -> None:
        manual = self.call("tacit", "manual", "--as", "markdown").stdout.split("## tacit ")[1:]
        with_json = {it.split()[0] for it in manual if re.search(r"`--format [^`]*json", it)}
        self.assertEqual(set(re.findall(r"(?m)^### (\w+)", REFERENCE)), with_json)

    def test_the_documents_have_those_fields(self) -> None:
        self.build(FARE)
        cases = itertools.product([10, 30, 70], [3, 9, 25, 60], [0, 1])
        runs = self.write_lines("runs", (f"./fare {age} {km} {peak}" for age, km, peak in cases))
        self.call("tacit", "learn", "--record", "values,paths", "--each", runs, status=1)
        self.call("tacit", "save")
        self.assert_documented("show", "--all")
        self.assert_documented("why", "fare", "return > 0")
        self.assert_documented("localize")
        self.assert_documented("refine", "./fare", "--entry", "fare")
        self.assert_documented("doctor")
        self.build(FARE, "--tacit-inject")
        self.assert_documented("inject", "--faults", "4", "--", "./fare", "30", "9", "1")

        self.build(edited(FARE, ("-= 70", "-= 71")))
        self.assert_documented("check", "--each", runs)
        self.call("tacit", "learn", "--fresh", "--each", runs, status=1)
        self.assert_documented("diff", "tacit.spec", ".tacit")

        log = self.write_lines("log", ["open", "read", "close", "--"] * 40 + ["open", "read"])
        self.call("tacit", "import", "--as", "events", log)
        self.assert_documented("rules")


if __name__ == "__main__":
    unittest.main()
