"""What the benchmarks need to know of a real project, and how one is built."""

import shlex
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from bench.process import BenchError, Command, Usage, run, shell_line
from bench.sources import source_tree
from bench.toolchain import Toolchain

HERE = Path(__file__).resolve().parent


class Project(ABC):
    """A private copy of a Debian source package, in `tree`, and the toolchain that builds it."""

    package: ClassVar[str]
    own_files: ClassVar[tuple[str, ...]]
    """Globs for the names of the product's files, as opposed to its tests'."""

    def __init__(self, tree: Path, toolchain: Toolchain, jobs: int = 1) -> None:
        self.tree = tree
        self.toolchain = toolchain
        self.jobs = jobs

    def build(self, fresh: bool = False) -> Usage:
        """Brings the build up to date. Returns the cost of compiling, without configuring."""
        stamp = self.tree / ".toolchain"
        if fresh or not stamp.exists() or stamp.read_text() != self.toolchain.fingerprint():
            self.prepare()
        return self.compile()

    def prepare(self) -> None:
        """Starts again from the package's sources, and compiles nothing."""
        shutil.rmtree(self.tree, ignore_errors=True)
        shutil.copytree(source_tree(self.package), self.tree, symlinks=True)
        self.configure()
        (self.tree / ".toolchain").write_text(self.toolchain.fingerprint())

    def configure(self) -> None:
        """Prepares a fresh copy of the sources."""

    @abstractmethod
    def compile(self) -> Usage:
        """Builds the product, or what is stale of it."""

    @abstractmethod
    def tests(self) -> Command:
        """Builds the project's tests, and returns them as the RUNS of `tacit learn`."""

    def workload(self, size: float = 1, length: int = 1) -> Command:
        """One long run: `length` different inputs in a row, each `size` times the usual."""
        raise BenchError(f"{self.package} has no workload")

    def document_runs(self, count: int, seed: int) -> list[str]:
        """Shell commands, each of which processes one generated document."""
        raise BenchError(f"{self.package} has no generator of documents")

    def document_batch(self, count: int, seed: int) -> Command:
        """The same documents in one run."""
        commands = [shlex.split(line) for line in self.document_runs(count, seed)]
        return [commands[0][0], *(command[-1] for command in commands)]

    @property
    def flags(self) -> str:
        return shlex.join(self.toolchain.flags)

    def owns(self, file: str) -> bool:
        """Whether a file is the project's own code, as against its tests or our driver."""
        path = Path(file)
        return path.parent.name != "drivers" and any(map(path.match, self.own_files))

    def make(self, *arguments: str | Path) -> Usage:
        return run(["make", f"-j{self.jobs}", *arguments], cwd=self.tree)

    def write_input(self, name: str, content: bytes) -> Path:
        path = self.tree / "inputs" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return path

    def each(self, name: str, lines: Iterable[str]) -> Command:
        """Shell commands as the RUNS of `tacit learn`."""
        return ["--each", self.write_input(name, "".join(f"{it}\n" for it in lines).encode())]


class ParserProject(Project):
    """A library built by CMake, which a driver of ours feeds with documents."""

    options: ClassVar[tuple[str, ...]] = ()
    libraries: ClassVar[tuple[str, ...]]
    driver_source: ClassVar[str]

    @abstractmethod
    def document(self, seed: str) -> bytes:
        """A small document, which may be invalid."""

    @abstractmethod
    def large_document(self, seed: str, size: float) -> bytes:
        """A valid one, for a workload."""

    @property
    def binaries(self) -> Path:
        return self.tree / "build"

    def configure(self) -> None:
        settings = [
            f"CMAKE_C_COMPILER={self.toolchain.cc}",
            f"CMAKE_CXX_COMPILER={self.toolchain.cxx}",
            f"CMAKE_C_FLAGS={self.flags}",
            f"CMAKE_CXX_FLAGS={self.flags}",
            # So that the project adds no optimisation level of its own.
            "CMAKE_BUILD_TYPE=None",
            *self.options,
        ]
        run(["cmake", "-GNinja", "-Bbuild", *(f"-D{it}" for it in settings)], cwd=self.tree)

    def compile(self) -> Usage:
        return run(["ninja", f"-j{self.jobs}", *self.libraries], cwd=self.binaries)

    def tests(self) -> Command:
        run(["ninja", f"-j{self.jobs}"], cwd=self.binaries)
        return ["--ctest", self.binaries]

    def workload(self, size: float = 1, length: int = 1) -> Command:
        files = [
            self.write_input(f"large-{index}", self.large_document(f"large {index}", size))
            for index in range(length)
        ]
        return [self.driver(), *files]

    def document_runs(self, count: int, seed: int) -> list[str]:
        driver = self.driver()
        files = (
            self.write_input(f"document-{seed}-{index}", self.document(f"{seed} {index}"))
            for index in range(count)
        )
        return [shell_line([driver, file]) for file in files]

    def driver(self) -> Path:
        source, program = HERE / "drivers" / self.driver_source, self.binaries / "driver"
        newest = max(file.stat().st_mtime for file in source.parent.iterdir())
        if not program.exists() or program.stat().st_mtime < newest:
            compiler = self.toolchain.cxx if source.suffix == ".cpp" else self.toolchain.cc
            paths = [f"-I{self.tree}", f"-I{self.binaries}", f"-L{self.binaries}"]
            link = [f"-Wl,-rpath,{self.binaries}", *(f"-l{it}" for it in self.libraries), "-lm"]
            run([compiler, *self.toolchain.flags, *paths, source, *link, "-o", program])
        return program
