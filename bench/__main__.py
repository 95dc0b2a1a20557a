"""Measures Tacit on real projects, which it gets from Debian's source packages."""

import argparse
import importlib
import os
import pkgutil
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

from bench import suites
from bench.process import BenchError, Command, shell_line
from bench.projects import PROJECTS
from bench.session import Session, Table
from bench.sources import ROOT
from bench.toolchain import Tacit, Toolchain


def benchmarks() -> dict[str, ModuleType]:
    names = (module.name for module in pkgutil.iter_modules(suites.__path__))
    return {name: importlib.import_module(f"{suites.__name__}.{name}") for name in names}


def print_table(table: Table) -> None:
    """As Markdown, ready for the docs."""
    widths = [max(len(column), 9) for column in table.columns]
    print(f"\n### {table.title}\n")
    for rows in ([table.columns, ["-" * width for width in widths]], table.rows):
        for row in rows:
            cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
            print(f"| {' | '.join(cells)} |", flush=True)


def run_benchmarks(options: argparse.Namespace) -> int:
    known = benchmarks()
    if unknown := [name for name in options.names if name not in known]:
        raise BenchError(f"there is no benchmark {unknown[0]}; choose from {', '.join(known)}")
    tacit = Tacit(options.tacit)
    session = Session(
        tacit, options.work, options.jobs, options.size, options.repeats, options.project
    )
    if options.size != 1:
        print(f"Workloads are {options.size:g} times their usual size.")
    status = 0
    for name in options.names or known:
        try:
            print_table(known[name].measure(session))
        except BenchError as error:
            print(f"{name} failed: {error}", file=sys.stderr)
            status = 1
    return status


def learn_project(options: argparse.Namespace) -> int:
    session = Session(Tacit(options.tacit), options.work, options.jobs)
    project = session.built(options.name, session.tacit.toolchain(options.flags))
    batches: list[Command] = [] if options.no_tests else [project.tests()]
    if options.documents:
        lines = project.document_runs(options.documents, options.seed)
        batches.append(project.each("documents", lines))
    if options.workload:
        batches.append(["--", *project.workload(options.workload)])

    profile = options.profile or options.work / options.name / "profile"
    if not options.profile:
        shutil.rmtree(profile, ignore_errors=True)
    status = 0
    for runs in batches:
        command = session.tacit.command("learn", profile, ["-j", str(options.jobs), *runs])
        print(shell_line(command), file=sys.stderr)
        status |= subprocess.run(command, stdout=subprocess.DEVNULL).returncode
    print(f"Read it with: {shell_line(session.tacit.command('show', profile))}")
    return 1 if status else 0


def build_project(options: argparse.Namespace) -> int:
    toolchain = Toolchain(Path(options.cc).name, options.cc, options.cxx, options.flags)
    project = Session(Tacit(options.tacit), options.work, options.jobs).project(
        options.name, toolchain
    )
    project.build(fresh=True)
    print(f"Built in {project.tree}; its tests are the runs: {shell_line(project.tests())}")
    return 0


def absolute(text: str) -> Path:
    return Path(text).resolve()


def parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    add = common.add_argument
    add("--tacit", type=absolute, default=ROOT / "build", help="Tacit's build tree")
    add("--work", type=absolute, default=ROOT / "build/bench", help="for builds and profiles")
    add("-j", "--jobs", type=int, default=os.cpu_count())

    one = argparse.ArgumentParser(add_help=False, parents=[common])
    one.add_argument("name", choices=PROJECTS)
    one.add_argument(
        "--flags", type=lambda it: tuple(shlex.split(it)), default="-O2", help="as --flags=-O0"
    )

    top = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    run = commands.add_parser("run", parents=[common], help="run benchmarks")
    run.set_defaults(action=run_benchmarks)
    run.formatter_class = argparse.RawDescriptionHelpFormatter
    run.epilog = "\n".join(f"{name:14}{it.__doc__}" for name, it in benchmarks().items())
    add = run.add_argument
    add("names", nargs="*", metavar="BENCHMARK", help="the default is all")
    add("--project", action="append", choices=PROJECTS, default=[], help="only on this project")
    add("--size", type=float, default=1, help="scale the workloads, as by 0.05 for a quick look")
    add("--repeats", type=int, default=3, help="take the least time of this many")

    learn = commands.add_parser("learn", parents=[one], help="learn from a project's tests")
    learn.set_defaults(action=learn_project)
    add = learn.add_argument
    add("--no-tests", action="store_true", help="leave out the project's own tests")
    add("--documents", type=int, metavar="N", help="add N runs on generated documents")
    add("--seed", type=int, default=1, help="of the documents")
    add("--workload", type=float, metavar="SIZE", help="add the workload; 1 is its usual size")
    add("--profile", type=absolute, help="add to this, instead of replacing WORK/NAME/profile")

    build = commands.add_parser("build", parents=[one], help="build a project with any compiler")
    build.set_defaults(action=build_project)
    build.add_argument("--cc", default="clang-19")
    build.add_argument("--cxx", default="clang++-19")
    return top


def main() -> int:
    options = parser().parse_args()
    try:
        status: int = options.action(options)
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    return status


if __name__ == "__main__":
    sys.exit(main())
