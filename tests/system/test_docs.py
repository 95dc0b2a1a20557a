"""The docs are true: their sessions replay, and the commands and links in them exist."""

import itertools
import os
import re
import shlex
import shutil
import unittest
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, SystemTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Printed only if a command takes long.
PROGRESS = re.compile(r"[\d,]+ of [\d,]+ faults")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# What the argument parser says, as opposed to a command that misses its input.
WRONG_CALL = re.compile(r"unknown (command|option)|unexpected argument|cannot be '|takes (a|no) ")
PLACEHOLDER = re.compile(r"[$<]\([^)]*\)|\$\{?\w+\}?|\b[NSX]\b")


def session_of(page: Path) -> Iterator[tuple[str, str]]:
    """Each command of the page's console blocks, with what it is shown to print."""
    for language, text in BLOCK.findall(page.read_text()):
        if language == "console":
            yield from re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)


def pattern_of(shown: str) -> str:
    """`...` is any text, or alone any lines. Durations, sizes, addresses and spacing vary."""
    lines = (
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(" ".join(line.split())) + r"\n"
        for line in shown.splitlines()
    )
    pattern = "".join(lines).replace(re.escape("..."), ".*")
    pattern = re.sub(r"0x[0-9a-f]{4,}", "0x[0-9a-f]+", pattern)
    return re.sub(r"\d[\d,\\.]*\\ (s|kB)\b", r"[\\d,.]+ \1", pattern)


def commands_in(page: Path) -> Iterator[str]:
    """Its lines of shell, and its spans of code."""
    text = page.read_text()
    for language, block in BLOCK.findall(text):
        for line in block.replace("\\\n", " ").splitlines():
            if language == "sh" or line.startswith("$ "):
                yield line.removeprefix("$ ").strip()
    yield from (" ".join(it.split()) for it in re.findall(r"`([^`]+)`", BLOCK.sub("", text)))


def calls_of_tacit(line: str) -> Iterator[tuple[str, ...]]:
    plain = PLACEHOLDER.sub("1", line.replace("RUNS", "-- test").replace("\\|", "|"))
    words = shlex.shlex(plain, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    for _, group in itertools.groupby(words, lambda word: not word.strip("|&;<>()")):
        program, *arguments = group
        if program == "tacit" and arguments and arguments[0] != "COMMAND":
            yield tuple(arguments)


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


class Sessions(SystemTest):
    """Has a test for each page with a session, such as `test_tutorial`."""

    def replay(self, page: Path) -> None:
        for name in ("examples", "hardware"):
            shutil.copytree(ROOT / name, self.folder / name)
        session = list(session_of(page))
        script = "".join(f"{{ {command}\n}} 2>&1; printf '\\0%s\\0' $?\n" for command, _ in session)
        home = {**os.environ, "HOME": str(self.folder), "TMPDIR": str(self.folder)}
        results = self.call("bash", "-c", script, env=home).stdout.split("\0")
        self.assertEqual(len(results), 2 * len(session) + 1)
        for (command, shown), printed, status in zip(session, results[::2], results[1::2]):
            with self.subTest(command):
                # A command that is shown to print nothing may say what it likes, but must succeed.
                if not shown:
                    self.assertEqual(status, "0", printed)
                    continue
                lines = (it for it in printed.splitlines() if not PROGRESS.fullmatch(it))
                spaced = "".join(" ".join(line.split()) + "\n" for line in lines)
                self.assertTrue(re.fullmatch(pattern_of(shown), spaced), f"it printed\n{printed}")


for path in PAGES:
    if any(session_of(path)):
        name = f"test_{path.stem.lower().replace('-', '_')}"
        setattr(Sessions, name, lambda self, page=path: self.replay(page))


class Docs(SystemTest):
    def test_the_reference_of_commands_is_current(self) -> None:
        current = self.call("tacit", "manual", "--as", "markdown").stdout
        self.assertEqual((ROOT / "docs" / "commands.md").read_text(), current, "run make reference")

    def test_each_call_of_tacit_is_one_that_it_accepts(self) -> None:
        lines = [it for page in PAGES for it in commands_in(page) if "tacit " in it]
        lines = [it for it in lines if "[OPTIONS]" not in it]
        calls = {call for line in lines for call in calls_of_tacit(line)}
        self.assertGreater(len(calls), 50)
        # In an empty folder and with no PATH, a call stops once its arguments have been read.
        tacit, bare = shutil.which("tacit"), {"PATH": os.devnull}
        # The first line of a spec only looks like a call.
        for call in sorted(calls - {("spec", "1")}):
            with self.subTest(shlex.join(call)):
                said = self.call(tacit, *call, status=None, env=bare).stderr
                self.assertNotRegex(said, WRONG_CALL)

    def test_each_flag_target_and_benchmark_exists(self) -> None:
        text = "".join(page.read_text() for page in PAGES)
        commands = [it for page in PAGES for it in commands_in(page)]
        flags = self.call("tacit-cc", "--tacit-nonsense", status=2).stderr.split(";")[1]
        self.assertEqual(*(set(re.findall(r"--tacit-[a-z-]+", it)) for it in (text, flags)))
        targets = {it.split()[1] for it in commands if re.match(r"make [a-z]+( |$)", it)}
        # The last is a target of the reader's own project.
        self.assertLessEqual(
            targets, {*re.findall(r"(?m)^(\w+):", (ROOT / "Makefile").read_text()), "check"}
        )
        suites = {it.stem for it in (ROOT / "bench" / "suites").glob("[a-z]*.py")}
        named = set(re.findall(r"(?:bench run|bench ONLY=) ?([a-z_]+)", text))
        self.assertLessEqual(named, suites)

    def test_each_link_leads_somewhere_and_each_page_is_listed(self) -> None:
        for page in PAGES:
            prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / file if file else page
                with self.subTest(f"{page.name}: {file}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())


if __name__ == "__main__":
    unittest.main()
