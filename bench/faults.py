"""Seeded faults in real projects, each with the profile of the runs that show it."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random

from bench.inputs import lua_programs
from bench.mutation import Mutant, mutants_of
from bench.process import BenchError, Command, run, shell_line
from bench.project import Project
from bench.projects import Lua
from bench.session import Session
from bench.toolchain import clang

TUNING = ("cjson", "lua")
HELD_OUT = ("json-c", "tinyxml2")
FAMILIES = {"constant": "wrong constant", "comparison": "wrong condition",
            "logic": "wrong condition", "arithmetic": "wrong operator", "deletion": "omitted code"}
EACH_FAMILY = 10
RUNS = 80
# The runs from here on are also learned without their verdicts, for one fault in so many.
TRAINING_RUNS = 50
JUDGED_EVERY = 4
RUNS_IN_A_SAVE = 8
FLAGS = ("-O0", "-w")
# A run takes about a millisecond. Each that hangs costs seconds under `learn`, so few are kept.
HANG_SECONDS = 0.05
BATCH_SECONDS = 0.4
MOST_HANGS = 1
LIMITS = "ulimit -t 1; ulimit -v 8000000; ulimit -f 2048; ulimit -c 0"


@dataclass(frozen=True)
class Fault:
    project: str
    mutant: Mutant
    folder: Path
    """Holds `profile`, and perhaps `unjudged`, in which each run after the training ones failed."""

    @property
    def family(self) -> str:
        return FAMILIES[self.mutant.kind]


def commands_of(project: Project) -> list[list[str]]:
    """For the tree's folder, so that the program prints the same in every tree."""
    if isinstance(project, Lua):
        seeds = map(str, range(RUNS))
        scripts = (project.write_input(f"{it}.lua", lua_programs.small(it)) for it in seeds)
        commands = [[str(project.interpreter), str(it)] for it in scripts]
    else:
        commands = [shlex.split(it) for it in project.document_runs(RUNS, seed=1)]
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
    """Finds the mutants that some runs show and others do not, and learns from those runs."""

    def __init__(self, session: Session, name: str) -> None:
        self.session, self.name = session, name
        # Lua's makefile links without the flags.
        linker = "clang-19 --coverage" if name == "lua" else "clang-19"
        covered = replace(clang((*FLAGS, "--coverage")), name="clang-faults", cc=linker)
        self.native = session.project(name, covered)
        self.probed = session.project(
            name, replace(session.tacit.toolchain(FLAGS), name="tacit-faults"))
        for project in (self.native, self.probed):
            # An interrupted trial may have left a mutant in place.
            project.build(fresh=True)
            self.commands = commands_of(project)
        self.expected = [output_of(it, self.native.tree) for it in self.commands]
        for index, output in enumerate(self.expected):
            if isinstance(output, bytes):
                self.probed.write_input(f"expected-{index}", output)
        # The released code fails on a few documents.
        self.usable = [index for index, it in enumerate(self.expected) if isinstance(it, bytes)]
        self.batch = batch_of(self.native, [self.commands[it] for it in self.usable])
        self.expected_together = output_of(self.batch, self.native.tree, BATCH_SECONDS)

    def learn(self, profile: Path, runs: Sequence[int], options: Command = ()) -> None:
        lines = (
            f"{LIMITS}; {shell_line(self.commands[it])} > out && cmp -s out inputs/expected-{it}"
            for it in runs
        )
        arguments = ["--record", "values,paths", *options, *self.probed.each("runs", lines)]
        usage = run(self.session.tacit.command("learn", profile, arguments), self.probed.tree,
                    check=False)
        if usage.status > 1:
            raise BenchError(usage.errors)

    def candidates(self) -> list[Mutant]:
        """On the lines that the runs reach, in a seeded order."""
        covered = self.native
        for command in self.commands:
            subprocess.run(command, cwd=covered.tree, capture_output=True)
        reached: dict[str, set[int]] = defaultdict(set)
        for counts in covered.tree.rglob("*.gcda"):
            listing = run(["llvm-cov-19", "gcov", "--stdout", counts], cwd=counts.parent).output
            for part in listing.decode("latin-1").split("0:Source:")[1:]:
                file = counts.parent / part.split("\n", 1)[0]
                if covered.owns(str(file)) and file.suffix in (".c", ".cpp"):
                    lines = map(int, re.findall(r"^ *\d+: *(\d+):", part, re.M))
                    reached[str(file.resolve().relative_to(covered.tree))] |= set(lines)
        mutants = [mutant for file, lines in sorted(reached.items())
                   for mutant in mutants_of(self.native.tree, file, lines)]
        Random(1).shuffle(mutants)
        return mutants

    def runs_showing(self, mutant: Mutant) -> list[int]:
        """The runs to learn from. None unless the mutant compiles, and some fail and some pass."""
        tree = self.native.tree
        with mutant.applied_in(tree):
            try:
                self.native.compile()
            except BenchError:
                return []
            together = output_of(self.batch, tree, BATCH_SECONDS)
            if together == self.expected_together:
                return []
            outcomes, hangs = set(), []
            for index in self.usable:
                output = output_of(self.commands[index], tree)
                outcomes.add(output == self.expected[index])
                hangs += [index] if output == -signal.SIGPROF else []
                # Only a batch that ended is sure to have no run that hangs.
                if len(outcomes) == 2 and isinstance(together, bytes):
                    break
        return [it for it in self.usable if it not in hangs[MOST_HANGS:] and len(outcomes) == 2]

    def record(self, mutant: Mutant, runs: Sequence[int], folder: Path, judged: bool) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        later = [it for it in runs if it >= TRAINING_RUNS]
        with mutant.applied_in(self.probed.tree):
            self.probed.compile()
            self.learn(folder / "profile", [it for it in runs if not judged or it not in later])
            if judged and later:
                shutil.copytree(folder / "profile", folder / "trained")
                shutil.copytree(folder / "profile", folder / "unjudged")
                # A save keeps the calls of only a few failing runs.
                for first in range(0, len(later), RUNS_IN_A_SAVE):
                    batch = later[first:first + RUNS_IN_A_SAVE]
                    self.learn(folder / "unjudged", batch, ["--outcome", "fail"])
                self.learn(folder / "profile", later)
        (folder / "fault.json").write_text(json.dumps({"mutant": asdict(mutant)}))

    def seed(self, folder: Path, each_family: int) -> None:
        """Goes on after the last fault in `folder`."""
        earlier, candidates = list(stored(self.name, folder)), self.candidates()
        taken = Counter(it.family for it in earlier)
        done = [it.mutant for it in earlier]
        # Lua seeds its hashes by addresses, so the lines that it reaches can differ a little.
        start = candidates.index(done[-1]) if done and done[-1] in candidates else 0
        for mutant in candidates[start:]:
            if mutant in done or taken[FAMILIES[mutant.kind]] >= each_family:
                continue
            if runs := self.runs_showing(mutant):
                index = taken.total()
                judged = self.name in HELD_OUT and index % JUDGED_EVERY == 0
                self.record(mutant, runs, folder / f"{index:03}", judged)
                taken[FAMILIES[mutant.kind]] += 1


def stored(name: str, folder: Path) -> Iterator[Fault]:
    for path in sorted(folder.glob("*/fault.json")):
        notes = json.loads(path.read_text())
        yield Fault(name, Mutant(**notes["mutant"]), path.parent)


def faults_of(session: Session, name: str) -> list[Fault]:
    """Recorded once for each size, and kept in WORK/faults. Delete that to record them again."""
    each_family = session.scaled(EACH_FAMILY)
    folder = session.work / "faults" / f"{name}-{each_family}"
    if not (folder / "complete").exists():
        Seeder(session, name).seed(folder, each_family)
        (folder / "complete").touch()
    return list(stored(name, folder))
