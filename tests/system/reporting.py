"""What the tests of `tacit report` share: one browser, and ways to read the page in it."""

import json

from harness import SystemTest

from bench.browser import chromium


class PageTest(SystemTest):
    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(chromium())

    def tearDown(self) -> None:
        trouble = self.browser.events_named(
            "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"
        )
        self.assertEqual(trouble, [])
        requests = self.browser.events_named("Network.requestWillBeSent")
        addresses = {it["request"]["url"] for it in requests} - {"data:,"}
        self.assertLessEqual(addresses, {(self.folder / "tacit.html").as_uri()})
        self.browser.events.clear()

    def open_report(self, *options: str) -> str:
        """Gives what the command said."""
        said = self.call("tacit", "report", *options).stderr
        self.browser.open(self.folder / "tacit.html")
        return said

    def each(self, selector: str, expression: str = "it.textContent") -> list:
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.browser.evaluate(f"{elements}.map(it => {expression})")

    def text(self, selector: str = "main") -> str:
        return self.each(selector)[0]

    def rows(self, selector: str = "main") -> list[list[str]]:
        return self.each(f"{selector} tbody tr", "[...it.cells].map(cell => cell.textContent)")

    def follow(self, label: str) -> None:
        """Goes where the navigation's link of that name leads."""
        links = dict(self.each("nav a", "[it.firstChild.textContent, it.hash]"))
        self.browser.visit(links[label])

    def first_line_beside(self, title: str) -> str:
        """The line of source that is level with the top of the card whose heading has `title`."""
        script = """[...it.closest(".piece").querySelectorAll(".line")]
            .find(line => line.getBoundingClientRect().bottom > it.getBoundingClientRect().top + 5)
            ?.textContent"""
        cards = self.each(".card", f"[it.firstChild.textContent, {script}]")
        [line] = (line for heading, line in cards if title in heading)
        return line
