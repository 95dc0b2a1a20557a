"""What a benchmark is given, and what it gives back."""

import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bench.process import BenchError, Command, Usage, run
from bench.project import Project
from bench.projects import PROJECTS
from bench.toolchain import Tacit, Toolchain, clang

WORKLOADS = ("bzip2", "lua", "cjson", "tinyxml2")
TURNS_IN_A_REPEAT = 3
# Runs a command, then writes to $0 its CPU seconds, its peak kB and its parent's peak so far.
NOTE_PEAKS = 'command time -f "%U %S %M" -o "$0" "$@" && grep VmHWM /proc/$PPID/status >> "$0"'


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Iterable[Sequence[str]]
    """Printed as they come, so a generator shows progress."""


@dataclass(frozen=True)
class Learning:
    usage: Usage
    """Of the program and `tacit` together."""
    program_seconds: float
    program_bytes: int
    tacit_bytes: int
    profile: Path

    @property
    def peak_bytes(self) -> int:
        """An upper bound, as the pages that the two share count twice."""
        return self.program_bytes + self.tacit_bytes


@dataclass(frozen=True)
class Session:
    tacit: Tacit
    work: Path
    jobs: int = 1
    size: float = 1
    """Scales every workload. Published figures are at 1."""
    repeats: int = 3
    only_projects: Sequence[str] = ()

    def among(self, names: Iterable[str]) -> list[str]:
        """Those of `names` that the user has not left out."""
        return [name for name in names if not self.only_projects or name in self.only_projects]

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.size))

    def project(self, name: str, toolchain: Toolchain) -> Project:
        """Not built yet."""
        return PROJECTS[name](self.work / name / toolchain.name, toolchain, self.jobs)

    def built(self, name: str, toolchain: Toolchain) -> Project:
        project = self.project(name, toolchain)
        project.build()
        return project

    def native(self, name: str) -> Project:
        return self.built(name, clang())

    def instrumented(self, name: str) -> Project:
        return self.built(name, self.tacit.toolchain())

    def scratch(self, name: str) -> Path:
        """An empty folder, which stays for inspection until the name is used again."""
        folder = self.work / "scratch" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def fastest(self, measure: Callable[[], Usage]) -> Usage:
        """Other load on the machine only ever adds time, so the least is the best estimate."""
        return least(measure() for _ in range(self.repeats))

    def learn(self, name: str, command: Command, options: Command = ()) -> Learning:
        """Runs `command` once under `tacit learn`, into a new profile."""
        folder = self.scratch(name)
        peaks, profile = folder / "peaks", folder / "profile"
        runs: Command = ["--", "sh", "-c", NOTE_PEAKS, peaks, *command]
        usage = run(self.tacit.command("learn", profile, [*options, *runs]))
        user, system, *kilobytes = re.findall(r"[\d.]+", peaks.read_text())
        program, tacit = (int(it) * 1024 for it in kilobytes)
        # The kernel reports the larger peak of the two. If that is tacit's, it covers all its life.
        if usage.peak_bytes > program:
            tacit = usage.peak_bytes
        return Learning(usage, float(user) + float(system), program, tacit, profile)

    def in_turns(self, commands: Sequence[Command]) -> list[Usage]:
        """The least for each. A slow spell can outlast a whole series of short runs, so the
        commands alternate."""
        rounds = [[run(it) for it in commands] for _ in range(TURNS_IN_A_REPEAT * self.repeats)]
        return [least(it) for it in zip(*rounds)]

    def fastest_learning(self, name: str, command: Command, options: Command = ()) -> Learning:
        return self.learning_beside(name, command, [], options)[0]

    def learning_beside(self, name: str, command: Command, others: Sequence[Command],
                        options: Command = ()) -> tuple[Learning, list[Usage]]:
        """The fastest learning, and the least for each of `others`, which run in between."""
        once = replace(self, repeats=1)
        attempts, rounds = [], [once.in_turns(others)]
        for _ in range(self.repeats):
            attempts.append(self.learn(name, command, options))
            rounds.append(once.in_turns(others))
        fastest = min(attempts, key=lambda it: it.usage.cpu_seconds)
        return fastest, [least(it) for it in zip(*rounds)]


def least(usages: Iterable[Usage]) -> Usage:
    return min(usages, key=lambda it: it.cpu_seconds)


def slowdown(measured: Usage, native: Usage) -> str:
    """The ratio of CPU times, which means nothing unless both runs did the same work."""
    if measured.output != native.output:
        raise BenchError("the program's output differs from that of its native build")
    return ratio(measured.cpu_seconds, native.cpu_seconds)


def ratio(measured: float, base: float) -> str:
    value = measured / base
    return f"{value:.2f}×" if value < 10 else f"{value:.1f}×"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part:,} of {whole:,})" if whole else "none to count"


def seconds(value: float) -> str:
    return f"{value:.2f} s"


def megabytes(count: int) -> str:
    return f"{count / 1e6:.0f} MB"
