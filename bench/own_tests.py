"""A parser's own tests one by one, so that a change to a line rebuilds only those that reach it."""

import json
import re
import shlex
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from bench.process import BenchError, Command, run, shell_line
from bench.project import Project

Lines = dict[str, set[int]]
"""By the name of the file."""

# A mutant may loop or allocate for ever. CPU time is the same on a loaded machine.
CPU_SECONDS = 1
LIMITS: Command = ["prlimit", f"--cpu={CPU_SECONDS}", f"--as={4 << 30}", "--core=0"]


@dataclass(frozen=True)
class Test:
    command: str
    """For the shell."""
    target: str | None
    """What Ninja must rebuild, if the test has its own copy of the library's code."""
    reached: Lines = field(default_factory=dict, compare=False)


def listed_tests(runs: Command) -> list[Test]:
    """For the RUNS that `Project.tests` gives."""
    if runs[0] == "--each":
        return [Test(it, None) for it in Path(runs[1]).read_text().splitlines()]
    listing = json.loads(run(["ctest", "--show-only=json-v1", "--test-dir", runs[1]]).output)
    tests = []
    for test in listing["tests"]:
        folder = next(it["value"] for it in test["properties"] if it["name"] == "WORKING_DIRECTORY")
        command = f"cd {shlex.quote(folder)} && {shell_line(test['command'])}"
        tests.append(Test(command, str(Path(test["command"][0]).relative_to(runs[1]))))
    return tests


class OwnTests:
    def __init__(self, project: Project) -> None:
        """`project` has been built with --coverage."""
        self.project = project
        self.tests = listed_tests(project.tests())
        for test in self.tests:
            test.reached.update(self.lines_reached(["sh", "-c", test.command]))

    def lines_reached(self, command: Command) -> Lines:
        """Of the project's own C files. The command must pass."""
        tree = self.project.tree
        for counts in tree.rglob("*.gcda"):
            counts.unlink()
        run(command)
        own = {it.name for glob in self.project.own_files for it in tree.glob(glob)}
        listing = run(["llvm-cov-19", "gcov", "--stdout", *tree.rglob("*.gcda")], cwd=tree).output
        reached: Lines = defaultdict(set)
        for part in listing.decode("latin-1").split("0:Source:")[1:]:
            file = Path(part.split("\n", 1)[0]).name
            if file in own and file.endswith(".c"):
                reached[file] |= set(map(int, re.findall(r"^ *\d+: *(\d+):", part, re.M)))
        return reached

    def reaching(self, file: str, line: int) -> list[Test]:
        return [it for it in self.tests if line in it.reached.get(file, ())]

    def passes(self, test: Test) -> bool:
        """On the sources as they now are. The libraries must be up to date."""
        if test.target:
            try:
                run(["ninja", test.target], cwd=self.project.tree / "build")
            except BenchError:
                return False
        return run([*LIMITS, "sh", "-c", test.command], check=False).status == 0

    def all_pass(self, file: str, line: int) -> bool:
        """After a change to that line. The test that last failed goes first the next time."""
        self.project.compile()
        failed = next((it for it in self.reaching(file, line) if not self.passes(it)), None)
        if failed:
            self.tests.sort(key=lambda it: it != failed)
        return failed is None
