"""Groups the build's sources into a few large files, for clang-tidy.

Nearly all of clang-tidy's time goes on the system's headers, which it reads once for each file.
"""

import json
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# A file that names this includes itself once for each instruction set, so it stands alone.
SELF_INCLUSION = "HWY_TARGET_INCLUDE"
TARGET = re.compile(r"CMakeFiles/([^/]+)\.dir/")
INCLUDE = re.compile(r'#include "(.+)"')
# The targets that are read together. Each folder has its own namespace, so their names stay apart.
# The first match counts. The libraries make several, because some checks take quadratic time.
BATCHES = {
    "unit-tests": re.compile(r"test_\w+"),
    "reasoning": re.compile(r"tacit_(annotate|check|diff|export|infer|logic)"),
    "recording": re.compile(r"tacit_(base|collect|driver|import|model|profile|spec|summary)"),
    "studies": re.compile(r"tacit_(inject|localize|refine|temporal)"),
    "libraries": re.compile(r"tacit_(?!pass|runtime)\w+"),
}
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


def compile_commands(root: Path, build: Path) -> Iterator[tuple[Path, str]]:
    """Each source with its command, whether the build compiles it alone or in a unity file."""
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        if file.parent.name != "Unity":
            yield file, entry["command"]
            continue
        # The fuzzers compile other folders' sources again, with flags of their own.
        home = root / file.parents[3].relative_to(build.resolve())
        for name in INCLUDE.findall(file.read_text()):
            source = Path(name).resolve()
            if source.parent == home:
                yield source, entry["command"]


def unit_name(root: Path, source: Path, command: str) -> str:
    if source.suffix != ".cpp" or SELF_INCLUSION in source.read_text(errors="replace"):
        return str(source.relative_to(root))
    target = TARGET.findall(command)[0]
    for batch, targets in BATCHES.items():
        if targets.fullmatch(target):
            return batch
    return str(source.parent.relative_to(root) / target)


def units(root: Path, build: Path, wanted: set[Path]) -> list[Unit]:
    """Writes the unity files for those of the `wanted` files that the build compiles."""
    commands = dict(compile_commands(root, build))
    groups: dict[str, list[Path]] = defaultdict(list)
    for source in sorted(wanted & commands.keys()):
        groups[unit_name(root, source, commands[source])].append(source)

    result = []
    # The largest go first, so that the cores finish together.
    for name, sources in sorted(groups.items(), key=lambda group: -len(group[1])):
        flags = dict.fromkeys(flag for file in sources for flag in parsing_flags(commands[file]))
        file = sources[0] if len(sources) == 1 else write_unity(build / "lint" / name, sources)
        result.append(Unit(name, file, [word for flag in flags for word in flag]))
    return result


def write_unity(folder: Path, sources: list[Path]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "unity.cpp"
    file.write_text("".join(f'#include "{source}" // NOLINT\n' for source in sources))
    return file
