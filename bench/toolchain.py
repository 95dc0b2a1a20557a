"""The compilers that projects are built with, and the `tacit` under test."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench.process import BenchError, Command, Usage, run


@dataclass(frozen=True)
class Toolchain:
    name: str
    cc: str
    cxx: str
    flags: tuple[str, ...]
    parts: tuple[Path, ...] = ()
    """The files whose change makes earlier builds stale."""

    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr(self).encode())
        for part in self.parts:
            digest.update(part.read_bytes())
        return digest.hexdigest()


def clang(flags: tuple[str, ...] = ("-O2",)) -> Toolchain:
    return Toolchain("clang", "clang-19", "clang++-19", flags)


@dataclass(frozen=True)
class Line:
    """One invariant that `tacit show` prints."""

    role: str
    when: str | None
    holds: str


@dataclass(frozen=True)
class Point:
    kind: str
    name: str
    file: str
    line: int
    samples: int
    lines: tuple[Line, ...] = field(repr=False)


@dataclass(frozen=True)
class Tacit:
    prefix: Path
    """A build tree or an installation."""

    def program(self, name: str = "tacit") -> Path:
        path = self.prefix / "bin" / name
        if not path.exists():
            raise BenchError(f"{path} does not exist; run `make` first")
        return path

    def toolchain(self, flags: tuple[str, ...] = ("-O2",)) -> Toolchain:
        cc, cxx = self.program("tacit-cc"), self.program("tacit-c++")
        parts = sorted(path for path in (self.prefix / "lib/tacit").rglob("*") if path.is_file())
        return Toolchain("tacit", str(cc), str(cxx), flags, (cc, *parts))

    def command(self, name: str, profile: Path, arguments: Command = ()) -> Command:
        return [self.program(), name, "--profile", profile, *arguments]

    def show(self, profile: Path) -> Usage:
        return run(self.command("show", profile, ["--format", "json"]))

    def points(self, profile: Path) -> list[Point]:
        return parse_points(self.show(profile).output)


def parse_points(document: bytes) -> list[Point]:
    return [parse_point(point) for point in json.loads(document)["points"]]


def parse_point(point: dict[str, Any]) -> Point:
    lines = tuple(Line(it["role"], it["when"], it["holds"]) for it in point["invariants"])
    return Point(
        point["kind"], point["name"], point["file"], point["line"], point["samples"], lines
    )
