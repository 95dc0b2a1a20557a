"""Seeded faults in real projects, each with the profile of the runs that show it."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bench.process import BenchError, Command, run, shell_line
from bench.seeding import FAMILIES, FLAGS, Seeded, commands_of, output_of, project_named, seeded_in
from bench.session import Session
from bench.small_programs import INPUTS
from bench.sources import source_tree

TUNING = ("cjson", "lua")
HELD_OUT = ("json-c", "tinyxml2")
SMALL = tuple(INPUTS)
EACH_FAMILY = 10
EACH_FAMILY_IF_SMALL = 3
LIMITS = "ulimit -t 1; ulimit -v 8000000; ulimit -f 2048; ulimit -c 0"


@dataclass(frozen=True)
class Fault:
    project: str
    seeded: Seeded
    folder: Path

    @property
    def family(self) -> str:
        return FAMILIES[self.seeded.mutant.kind]

    @property
    def profile(self) -> Path:
        return self.folder / "profile"

    @property
    def lone_failure(self) -> Path:
        """A profile of the passing runs and only the first failing one."""
        return self.folder / "lone-failure"


class Recorder:
    """Learns from the runs of a mutant. One passes if it prints what the released code does."""

    def __init__(self, session: Session, name: str, faults: Sequence[Fault]) -> None:
        self.session = session
        toolchain = replace(session.tacit.toolchain(FLAGS), name="tacit-faults")
        self.project = project_named(session, name, toolchain)
        # An interrupted recording may have left a mutant in place.
        was_built = (self.project.tree / ".toolchain").exists()
        for file in {it.seeded.mutant.file for it in faults if was_built}:
            released, own = source_tree(self.project.package) / file, self.project.tree / file
            if own.read_bytes() != released.read_bytes():
                shutil.copyfile(released, own)
        self.project.build()
        self.commands = commands_of(self.project)
        for index, command in enumerate(self.commands):
            if isinstance(output := output_of(command, self.project.tree), bytes):
                self.project.write_input(f"expected-{index}", output)

    @contextmanager
    def built_with(self, fault: Fault) -> Iterator[None]:
        with fault.seeded.mutant.applied_in(self.project.tree):
            self.project.compile()
            yield

    def learn(self, profile: Path, runs: Sequence[int], options: Command = ()) -> None:
        if not runs:
            return
        lines = (
            f"{LIMITS}; {shell_line(self.commands[it])} > out && cmp -s out inputs/expected-{it}"
            for it in runs
        )
        arguments = ["--record", "values,paths", *options, *self.project.each("runs", lines)]
        command = self.session.tacit.command("learn", profile, arguments)
        if (usage := run(command, self.project.tree, check=False)).status > 1:
            raise BenchError(usage.errors)

    def record(self, fault: Fault) -> None:
        shutil.rmtree(fault.folder, ignore_errors=True)
        first, *others = fault.seeded.failing
        with self.built_with(fault):
            self.learn(fault.lone_failure, [*fault.seeded.passing, first])
            shutil.copytree(fault.lone_failure, fault.profile)
            self.learn(fault.profile, others)
        (fault.folder / "complete").touch()


def faults_of(session: Session, name: str) -> list[Fault]:
    """Recorded once for each size, and kept in WORK/faults. Delete that to record them again."""
    each_family = session.scaled(EACH_FAMILY_IF_SMALL if name in SMALL else EACH_FAMILY)
    faults = [Fault(name, it, session.work / "faults" / f"{name}-{each_family}" / f"{index:03}")
              for index, it in enumerate(seeded_in(session, name, each_family))]
    if missing := [it for it in faults if not (it.folder / "complete").exists()]:
        recorder = Recorder(session, name, faults)
        for fault in missing:
            recorder.record(fault)
    return faults
