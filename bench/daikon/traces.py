"""Where the traces are, and what Daikon printed for them."""

import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.process import BenchError
from bench.sources import ROOT

FOLDER = ROOT.parent / "shared/daikon-traces"
RULE = "=" * 75


@dataclass(frozen=True)
class Printed:
    owner: str
    tag: str
    """Such as `ENTER`, `EXIT12` or `EXIT;condition="return == true"`."""
    text: str


def files(name: str) -> list[Path]:
    found = sorted([*FOLDER.glob(f"{name}.decls"), *FOLDER.glob(f"{name}.dtrace*")])
    if not found:
        raise BenchError(f"{FOLDER} lacks the trace {name}; see docs/measurements.md")
    return found


def printed(name: str) -> Iterator[Printed]:
    report = (FOLDER / f"{name}.daikon.txt").read_text().removesuffix("Exiting Daikon.\n")
    for section in report.split(RULE + "\n")[1:]:
        heading, *lines = section.splitlines()
        owner, tag = heading.split(":::")
        yield from (Printed(owner, tag, line) for line in lines if line)


def parameters(name: str) -> dict[str, frozenset[str]]:
    """The variables that each method's entry declares as parameters."""
    text = "\n".join(
        (gzip.decompress(it.read_bytes()) if it.suffix == ".gz" else it.read_bytes()).decode()
        for it in files(name)
    )
    marks = r"(?m)^(\w+)\n.* # isParam=true|variable (\w+)\n(?:    .*\n)*?    flags is_param"
    return {
        owner.replace("\\_", " "): frozenset(old or new for old, new in re.findall(marks, body))
        for owner, body in re.findall(r"(?:DECLARE\n|ppt )(.*):::ENTER\n((?:.+\n)*)", text)
    }
