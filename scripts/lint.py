"""Runs every linter on the repository, or on the folders named."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import layers
import unity

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
FOLDERS = [".ci", "bench", "examples", "hardware", "scripts", "src", "tests"]
# What these hold is input to tests, whose expectations name lines and columns.
SAMPLE_FOLDERS = [ROOT / "tests" / "lit"]
# A Node.js that is not Debian's own does not look where Debian's modules are.
ENVIRONMENT = {**os.environ, "NODE_PATH": "/usr/share/nodejs"}


@dataclass(frozen=True)
class Check:
    name: str
    command: list[str | Path]


def files_under(folders: list[Path]) -> list[Path]:
    return sorted(file for folder in folders for file in folder.rglob("*") if file.is_file())


def c_family(files: list[Path]) -> list[Path]:
    return [
        file
        for file in files
        if file.suffix in {".c", ".cpp", ".h"}
        and not any(file.is_relative_to(folder) for folder in SAMPLE_FOLDERS)
    ]


def quick_checks(files: list[Path]) -> Iterator[Check]:
    python = [file for file in files if file.suffix == ".py"]
    typed = [file for file in python if not file.is_relative_to(ROOT / "tests")]
    shell = [file for file in files if file.suffix == ".sh" or file.parent.name == ".ci"]
    scripts = [file for file in files if file.suffix == ".js"]
    verilog = [file for file in files if file.suffix == ".v"]
    for command, inputs in [
        (["clang-format-19", "--dry-run", "--Werror"], c_family(files)),
        (["flake8"], python),
        (["mypy", "--strict", f"--cache-dir={BUILD / 'lint' / 'mypy'}"], typed),
        (["shellcheck"], shell),
        (["verilator", "--lint-only", "-Wall", "--timing"], verilog),
        (["eslint", "--format=unix"], scripts),
        (["tsc", "--project"], [file for file in files if file.name == "tsconfig.json"]),
        (["scripts/lint_css.js"], [file for file in files if file.suffix == ".css"]),
    ]:
        if inputs:
            yield Check(command[0], [*command, *inputs])


def tidy_checks(files: list[Path]) -> Iterator[Check]:
    tidy = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    tidy.append(f"--header-filter=^{re.escape(str(ROOT))}/(src|tests)/")
    for unit in unity.units(ROOT, BUILD, set(files)):
        # The kernels are one text for all instruction sets, so one reading is enough.
        flags = [*unit.flags, "-DHWY_COMPILE_ONLY_STATIC"]
        yield Check(f"clang-tidy {unit.name}", [*tidy, unit.file, "--", *flags])


def report(name: str, passed: bool, output: str) -> bool:
    print(f"ok      {name}" if passed else f"FAILED  {name}\n{output}", flush=True)
    return passed


def run(check: Check) -> bool:
    result = subprocess.run(
        check.command, cwd=ROOT, env=ENVIRONMENT, capture_output=True, text=True, errors="replace"
    )
    return report(check.name, result.returncode == 0, result.stdout + result.stderr)


def folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=folder, metavar="FOLDER")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--no-tidy", action="store_true", help="leave out the slow linter")
    parser.add_argument("--reformat", action="store_true", help="only rewrite C and C++ layout")
    options = parser.parse_args()

    files = files_under(options.folders or [ROOT / name for name in FOLDERS])
    if options.reformat:
        return subprocess.run(["clang-format-19", "-i", *c_family(files)]).returncode

    wrong_includes = list(layers.violations(ROOT / "src"))
    results = [report("layers", not wrong_includes, "\n".join(wrong_includes))]
    checks = [*quick_checks(files), *([] if options.no_tidy else tidy_checks(files))]
    with ThreadPoolExecutor(options.jobs) as pool:
        results += pool.map(run, checks)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
