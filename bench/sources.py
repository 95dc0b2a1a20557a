"""Gets Debian's source packages, from the mirror that this machine already uses."""

import fcntl
import os
import sys
import tempfile
from pathlib import Path

from bench.process import BenchError, run

ROOT = Path(__file__).resolve().parents[1]


def cache_folder() -> Path:
    return Path(os.environ.get("TACIT_BENCH_SOURCES", ROOT / "build" / "sources")).resolve()


def source_tree(package: str) -> Path:
    """The package, unpacked and with Debian's patches. Build in a copy, not in there."""
    tree = cache_folder() / package
    if not tree.is_dir():
        tree.parent.mkdir(parents=True, exist_ok=True)
        with (tree.parent / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not tree.is_dir():
                download(package, tree)
    return tree


def download(package: str, tree: Path) -> None:
    print(f"getting Debian's source of {package}", file=sys.stderr)
    apt = private_apt(tree.parent / ".apt")
    with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
        run([*apt, "update"])
        run([*apt, "source", "--only-source", package], cwd=Path(scratch))
        next(path for path in Path(scratch).iterdir() if path.is_dir()).rename(tree)


def private_apt(state: Path) -> list[str]:
    """An apt-get that knows source packages, needs no root and leaves the system's lists alone."""
    (state / "lists" / "partial").mkdir(parents=True, exist_ok=True)
    (state / "sources.list").write_text(source_list())
    settings = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": state / "lists",
        "Dir::Cache": state,
    }
    return ["apt-get", *(f"-o{name}={value}" for name, value in settings.items())]


def source_list() -> str:
    line = "deb-src $(REPO_URI) $(RELEASE) main"
    selection = ["Created-By: Packages", "Origin: Debian", "Component: main"]
    lines = run(["apt-get", "indextargets", "--format", line, *selection]).output.decode()
    if not lines.strip():
        raise BenchError("apt knows no Debian mirror; run `apt-get update` as root first")
    return "".join(sorted(set(lines.splitlines(keepends=True))))
