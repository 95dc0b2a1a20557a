"""Groups the build's sources into one file per library or program, for clang-tidy.

Nearly all of clang-tidy's time goes on the headers, which such files share.
"""

import json
import re
import shlex
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

# A file that names this includes itself once for each instruction set, so it stands alone.
SELF_INCLUSION = "HWY_TARGET_INCLUDE"
TARGET = re.compile(r"CMakeFiles/([^/]+)\.dir/")
FLAGS_WITH_VALUE = {"-isystem", "-include"}
# Warnings are the build's business.
FLAG_PREFIXES = ("-I", "-D", "-std=", "-fno-")


@dataclass(frozen=True)
class Unit:
    name: str
    file: Path
    flags: list[str]


def parsing_flags(command: str) -> list[tuple[str, ...]]:
    """The flags of a compile command that affect how the source reads."""
    flags: list[tuple[str, ...]] = []
    words = iter(shlex.split(command))
    for word in words:
        if word == "-Xclang":  # CMake names a precompiled header this way.
            next(words)
        elif word in FLAGS_WITH_VALUE:
            flags.append((word, next(words)))
        elif word.startswith(FLAG_PREFIXES):
            flags.append((word,))
    return flags


def units(root: Path, build: Path, wanted: set[Path]) -> list[Unit]:
    """Writes the unity files for those of the `wanted` files that the build compiles."""
    database = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in database}
    groups: dict[str, list[Path]] = defaultdict(list)
    for source in sorted(wanted & commands.keys()):
        alone = source.suffix != ".cpp" or SELF_INCLUSION in source.read_text(errors="replace")
        part = source.name if alone else TARGET.findall(commands[source])[0]
        groups[str(source.parent.relative_to(root) / part)].append(source)

    result = []
    for name, sources in groups.items():
        flags = dict.fromkeys(flag for file in sources for flag in parsing_flags(commands[file]))
        file = sources[0] if len(sources) == 1 else write_unity(build / "lint" / name, sources)
        result.append(Unit(name, file, [word for flag in flags for word in flag]))
    return result


def write_unity(folder: Path, sources: list[Path]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "unity.cpp"
    file.write_text("".join(f'#include "{source}" // NOLINT\n' for source in sources))
    return file
