"""What the tests of `tacit check` share: a program, its spec, and edited copies of the program."""

import json
import re

from harness import INPUTS, SystemTest

SHOP = (INPUTS / "shop.c").read_text()


def edited(source: str, *edits: tuple[str, str]) -> str:
    for old, new in edits:
        if old not in source:
            raise ValueError(f"the source has no {old!r}")
        source = source.replace(old, new)
    return source


def function(name: str) -> str:
    """Its definition in the shop."""
    return re.search(rf"^\w.* {name}\(.*\n(?: .*\n)+}}\n", SHOP, re.MULTILINE)[0]


def with_body(name: str, body: str) -> tuple[str, str]:
    heading = function(name).splitlines()[0]
    return function(name), f"{heading}\n  {body}\n}}\n"


def renamed(name: str, **names: str) -> tuple[str, str]:
    """Gives variables of one function other names, all at once."""
    return function(name), re.sub(r"\w+", lambda word: names.get(word[0], word[0]), function(name))


class ShopTest(SystemTest):
    """Starts with the shop built, and its spec saved."""

    def setUp(self) -> None:
        super().setUp()
        self.spec = self.folder / "tacit.spec"
        self.build(SHOP)
        self.output = self.call("tacit", "learn", "--", "./shop").stdout
        self.call("tacit", "save")

    def build(self, source: str, name: str = "shop.c", *more: str) -> None:
        (self.folder / name).write_text(source)
        self.call("tacit-cc", name, *more, "-o", "shop")

    def check(self, *options: str, status: int | None, runs=("--", "./shop")) -> dict:
        command = ["tacit", "check", "--format", "json", "-o", "report.json", *options, *runs]
        self.last = self.call(*command, status=status)
        return json.loads((self.folder / "report.json").read_bytes())

    def add_to_spec(self, text: str) -> None:
        self.spec.write_text(f"{self.spec.read_text()}\n{text}\n")
