"""Chooses the faults to localize: mutants of real projects that fail some runs and pass others."""

import json
import os
import re
import shlex
import signal
import subprocess
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random

from bench.inputs import lua_programs
from bench.mutation import Mutant, mutants_of
from bench.process import BenchError, run, shell_line
from bench.project import Project
from bench.projects import Lua, TinyXml2
from bench.session import Session
from bench.small_programs import INPUTS, TESTS, SmallProgram
from bench.toolchain import Toolchain, clang

FAMILIES = {"constant": "wrong constant", "comparison": "wrong condition",
            "logic": "wrong condition", "arithmetic": "wrong operator", "deletion": "omitted code"}
RUNS = 80
FLAGS = ("-O0", "-w")
# A run takes about a millisecond. Each that hangs costs seconds under `learn`, so few are kept.
HANG_SECONDS = 0.05
BATCH_SECONDS = 0.4
MOST_HANGS = 1
FRUITLESS_TRIALS = 60
MOST_FAILING_SMALL_TESTS = TESTS // 20


@dataclass(frozen=True)
class Seeded:
    mutant: Mutant
    passing: tuple[int, ...]
    failing: tuple[int, ...]
    """Indexes into the project's runs, as they went in a build without probes."""


class SharedTinyXml2(TinyXml2):
    """The driver is linked once, so it would never see a mutant of the static library."""

    options = ("BUILD_SHARED_LIBS=ON",)


def project_named(session: Session, name: str, toolchain: Toolchain) -> Project:
    kind = SmallProgram if name in INPUTS else SharedTinyXml2 if name == "tinyxml2" else None
    if kind is None:
        return session.project(name, toolchain)
    return kind(session.work / name / toolchain.name, toolchain, session.jobs)


def commands_of(project: Project) -> list[list[str]]:
    """For the tree's folder, so that the program prints the same in every tree."""
    if isinstance(project, Lua):
        seeds = map(str, range(RUNS))
        scripts = (project.write_input(f"{it}.lua", lua_programs.small(it)) for it in seeds)
        commands = [[str(project.interpreter), str(it)] for it in scripts]
    else:
        count = TESTS if isinstance(project, SmallProgram) else RUNS
        commands = [shlex.split(it) for it in project.document_runs(count, seed=1)]
    return [[str(Path(word).relative_to(project.tree)) for word in it] for it in commands]


def batch_of(project: Project, commands: Sequence[Sequence[str]]) -> list[str]:
    """The same work in one process."""
    if isinstance(project, Lua):
        return [commands[0][0], "-e", " ".join(f"dofile'{it[1]}'" for it in commands)]
    return [commands[0][0], *(it[1] for it in commands)]


def output_of(command: Sequence[str], tree: Path, seconds: float = HANG_SECONDS) -> bytes | int:
    """The status, unless it is 0. Writes no counts of coverage."""

    def limit_time() -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds)

    done = subprocess.run(command, cwd=tree, env={"GCOV_PREFIX": os.devnull}, preexec_fn=limit_time,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    return done.returncode or done.stdout


class Seeder:
    """Tries mutants on a build without probes."""

    def __init__(self, session: Session, name: str) -> None:
        # Lua's makefile links without the flags.
        linker = "clang-19 --coverage" if name == "lua" else "clang-19"
        covered = replace(clang((*FLAGS, "--coverage")), name="clang-faults", cc=linker)
        self.project = project_named(session, name, covered)
        self.most_failing = MOST_FAILING_SMALL_TESTS if name in INPUTS else RUNS
        # An interrupted trial may have left a mutant in place.
        self.project.build(fresh=True)
        self.commands, tree = commands_of(self.project), self.project.tree
        self.expected = [output_of(it, tree) for it in self.commands]
        # The released code fails on a few documents.
        self.usable = [index for index, it in enumerate(self.expected) if isinstance(it, bytes)]
        for index in self.usable:
            # It would fail under every mutant, and make a harmless one look like a fault.
            if output_of(self.commands[index], tree) != self.expected[index]:
                raise BenchError(f"`{shell_line(self.commands[index])}` has a varying output")
        self.batch = batch_of(self.project, [self.commands[it] for it in self.usable])
        self.expected_together = output_of(self.batch, tree, BATCH_SECONDS)

    def candidates(self) -> list[Mutant]:
        """On the lines that the runs reach, in a seeded order."""
        tree = self.project.tree
        for command in self.commands:
            subprocess.run(command, cwd=tree, capture_output=True)
        reached: dict[str, set[int]] = defaultdict(set)
        for counts in tree.rglob("*.gcda"):
            listing = run(["llvm-cov-19", "gcov", "--stdout", counts], cwd=counts.parent).output
            for part in listing.decode("latin-1").split("0:Source:")[1:]:
                file = counts.parent / part.split("\n", 1)[0]
                if self.project.owns(str(file)) and file.suffix in (".c", ".cpp"):
                    lines = map(int, re.findall(r"^ *\d+: *(\d+):", part, re.M))
                    reached[str(file.resolve().relative_to(tree))] |= set(lines)
        mutants = [mutant for file, lines in sorted(reached.items())
                   for mutant in mutants_of(tree, file, lines)]
        Random(1).shuffle(mutants)
        return mutants

    def trial(self, mutant: Mutant) -> Seeded | None:
        """None unless the mutant compiles, and some runs fail and some pass."""
        tree = self.project.tree
        with mutant.applied_in(tree):
            try:
                self.project.compile()
            except BenchError:
                return None
            if output_of(self.batch, tree, BATCH_SECONDS) == self.expected_together:
                return None
            passing: list[int] = []
            failing: list[int] = []
            hangs = 0
            for index in self.usable:
                output = output_of(self.commands[index], tree)
                hangs += output == -signal.SIGPROF
                if output == self.expected[index]:
                    passing.append(index)
                elif output != -signal.SIGPROF or hangs <= MOST_HANGS:
                    failing.append(index)
                if len(failing) + max(0, hangs - MOST_HANGS) > self.most_failing:
                    return None
        return Seeded(mutant, tuple(passing), tuple(failing)) if passing and failing else None

    def seed(self, each_family: int) -> list[Seeded]:
        found: list[Seeded] = []
        taken: Counter[str] = Counter()
        for tried, mutant in enumerate(self.candidates()):
            if tried == FRUITLESS_TRIALS and not found:
                raise BenchError(f"no mutant shows in {self.project.tree}; is it ever linked in?")
            if taken[FAMILIES[mutant.kind]] < each_family and (seeded := self.trial(mutant)):
                found.append(seeded)
                taken[FAMILIES[mutant.kind]] += 1
        return found


def seeded_in(session: Session, name: str, each_family: int) -> list[Seeded]:
    """The search does not depend on Tacit, so WORK/seeded keeps its result."""
    file = session.work / "seeded" / f"{name}-{each_family}.json"
    if not file.exists():
        found = Seeder(session, name).seed(each_family)
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps([asdict(it) for it in found]))
    return [Seeded(Mutant(**it["mutant"]), tuple(it["passing"]), tuple(it["failing"]))
            for it in json.loads(file.read_text())]
