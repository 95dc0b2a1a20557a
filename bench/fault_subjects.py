"""The programs that faults are injected into, and their inputs."""

import bz2
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from bench.inputs import json_documents, text
from bench.process import Command
from bench.sources import ROOT, source_tree

EXAMPLES = ROOT / "examples" / "faults"
BZIP2_FILES = "blocksort bzip2 bzlib compress crctable decompress huffman randtable".split()
PATTERN_ITEMS = [*"etaoins", ".", "[a-f]", "[aeiou]", "[^ ]", "[^a-m]", "[n-z]", " ", r"\."]


@dataclass(frozen=True)
class Subject:
    sources: Callable[[], Command]
    """The compiler's arguments."""
    arguments: Callable[[Random, Path], Command]
    """Writes one input to the path, and gives the arguments of a run on it."""
    workload: Callable[[Sequence[Command], Path], Sequence[Command]]
    """The work of those runs in a few long ones, whose time is not that of starting a process."""


def cjson_sources() -> Command:
    tree = source_tree("cjson")
    files = [tree / "cJSON.c", tree / "cJSON_Utils.c", ROOT / "bench/drivers/cjson.c"]
    return [f"-I{tree}", *files, "-lm"]


def cjson_run(random: Random, file: Path) -> Command:
    file.write_bytes(json_documents.small(str(random.random())))
    return [file]


def cjson_workload(runs: Sequence[Command], _: Path) -> Sequence[Command]:
    return [[each[-1] for each in runs] * 10]


def bzip2_sources() -> Command:
    tree = source_tree("bzip2")
    return ["-D_FILE_OFFSET_BITS=64", *(tree / f"{name}.c" for name in BZIP2_FILES)]


def bzip2_run(random: Random, file: Path) -> Command:
    words = [text.word(random) for _ in range(random.randint(5, 100))]
    content = " ".join(random.choices(words, k=random.randint(10, 300))).encode()
    level = random.randint(1, 9)
    if random.random() < 0.5:
        file.write_bytes(content)
        return [f"-c{level}", file]
    file.write_bytes(bz2.compress(content, level))
    return ["-dc", file]


def bzip2_workload(runs: Sequence[Command], _: Path) -> Sequence[Command]:
    modes = sorted({str(each[0]) for each in runs})
    return [[mode, *[file for own, file in runs if own == mode] * 4] for mode in modes]


def scheduler_run(random: Random, file: Path) -> Command:
    def command() -> str:
        new = f"new {random.randrange(3)} {random.randint(1, 30)}"
        tick = f"tick {random.randint(1, 8)}"
        other = f"{random.choice(['block', 'wake', 'raise', 'kill'])} {random.randrange(10)}"
        return random.choice([new, tick, other])

    file.write_text("".join(f"{command()}\n" for _ in range(random.randint(5, 80))))
    return [file]


def joined_inputs(runs: Sequence[Command], file: Path, times: int) -> Path:
    file.write_bytes(b"".join(Path(each[-1]).read_bytes() for each in runs) * times)
    return file


def scheduler_workload(runs: Sequence[Command], file: Path) -> Sequence[Command]:
    return [[joined_inputs(runs, file, 30)]]


def replacer_run(random: Random, file: Path) -> Command:
    items = (
        random.choice(PATTERN_ITEMS) + random.choice(["", "", "", "*", "+", "?"])
        for _ in range(random.randint(1, 4))
    )
    pattern = random.choice(["^", *[""] * 7]) + "".join(items) + random.choice(["$", *[""] * 7])
    lines = (
        " ".join(text.word(random) for _ in range(random.randint(0, 9))) + random.choice(".,?")
        for _ in range(random.randint(1, 8))
    )
    file.write_text("".join(f"{line}\n" for line in lines))
    return [pattern, random.choice(["", "<&>", "&&", text.word(random)]), file]


def replacer_workload(runs: Sequence[Command], file: Path) -> Sequence[Command]:
    joined_inputs(runs, file, 2)
    return [[*each[:2], file] for each in runs[:20]]


SUBJECTS = {
    "cjson": Subject(cjson_sources, cjson_run, cjson_workload),
    "bzip2": Subject(bzip2_sources, bzip2_run, bzip2_workload),
    "scheduler": Subject(lambda: [EXAMPLES / "scheduler.c"], scheduler_run, scheduler_workload),
    "replacer": Subject(lambda: [EXAMPLES / "replacer.c"], replacer_run, replacer_workload),
}
