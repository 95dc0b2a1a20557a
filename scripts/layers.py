"""Rejects includes that go the wrong way between the folders of src/."""

import re
from collections.abc import Iterator
from pathlib import Path

# What each folder stands on. It may also use whatever those stand on.
STANDS_ON: dict[str, tuple[str, ...]] = {
    "base": (),
    "wire": (),
    "runtime": ("wire",),
    "driver": ("wire",),
    "model": ("base",),
    "logic": ("model",),
    "spec": ("model",),
    "instrument": ("wire", "spec"),
    "collect": ("wire", "model"),
    "import": ("model",),
    "summary": ("model",),
    "profile": ("summary",),
    "infer": ("summary", "logic"),
    "temporal": ("wire", "model"),
    "localize": ("collect", "profile", "infer", "check"),
    "check": ("spec", "logic", "summary"),
    "diff": ("spec", "logic"),
    "export": ("check", "infer"),
    "annotate": ("spec", "logic"),
    "refine": ("collect", "profile", "infer", "check", "instrument"),
    "inject": ("collect", "check"),
    "report": ("import", "temporal", "localize", "diff", "export", "annotate", "refine", "inject"),
    "html": ("report",),
    "cli": ("html", "driver"),
}

# The layout of a row is part of the vocabulary, unlike the rest of wire/.
OPEN_HEADERS = {"wire/row.h": "model"}

EVERYONE_MAY_USE = "base"

# Heavy libraries stay behind the folders that wrap them.
LIBRARY_FOLDERS = {
    "llvm/": {"instrument", "refine", "annotate"},
    "clang/": {"annotate"},
    "z3": {"logic", "refine"},
}

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def usable_by(folder: str) -> set[str]:
    return {folder}.union(*(usable_by(below) for below in STANDS_ON[folder]))


def objection(folder: str, header: str) -> str | None:
    """Why a file in `folder` may not include `header`."""
    if ".." in Path(header).parts:
        return f"name {header} by its path from src/"
    for prefix, folders in LIBRARY_FOLDERS.items():
        if header.startswith(prefix) and folder not in folders:
            return f"only {', '.join(sorted(folders))} may include {header}"
    owner = OPEN_HEADERS.get(header, "")
    target = header.split("/")[0]
    usable = usable_by(folder) | {EVERYONE_MAY_USE}
    if "/" in header and target in STANDS_ON and not usable & {target, owner}:
        return f"{folder} may not use {target}, so it may not include {header}"
    return None


def violations(source_root: Path) -> Iterator[str]:
    """Yields one message, in a compiler's style, for each wrong include."""
    for folder in sorted(path for path in source_root.iterdir() if path.is_dir()):
        if folder.name not in STANDS_ON:
            yield f"{folder}: give this folder its place in scripts/layers.py"
            continue
        for file in sorted(path for path in folder.rglob("*") if path.is_file()):
            for number, line in enumerate(file.read_text(errors="replace").splitlines(), 1):
                include = INCLUDE.match(line)
                if include and (reason := objection(folder.name, include[1])):
                    yield f"{file}:{number}: {reason}"
