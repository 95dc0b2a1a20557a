"""How much of a real project's spec ACSL can say, and whether Frama-C reads the result."""

import os
import re
from collections.abc import Sequence

from bench.process import BenchError, Command, run
from bench.session import Session, Table, share
from bench.suites.annotated import FLAGS, SOURCES

PROJECTS = ("cjson", "bzip2")


def measure(session: Session) -> Table:
    return Table(
        "Each project with the spec learned from its tests as ACSL",
        ["project", "lines written", "functions with assigns", "loops with assigns", "Frama-C"],
        (row(session, name) for name in session.among(PROJECTS)),
    )


def row(session: Session, name: str) -> Sequence[str]:
    project = session.built(name, session.tacit.toolchain(FLAGS))
    profile = session.scratch(f"acsl-{name}") / "profile"
    run(session.tacit.command("learn", profile, project.tests()))

    sources = SOURCES[name]
    files = sorted(file for glob in sources.globs for file in project.tree.glob(glob))
    macros = [flag for flag in sources.flags if flag.startswith("-D")]
    arguments: Command = ["--as", "acsl", "--write", "--list", *files, "--", *sources.flags]
    originals = {file: (file.read_bytes(), file.stat()) for file in files}
    try:
        said = run(session.tacit.command("annotate", profile, arguments), cwd=project.tree).errors
        text = "".join(file.read_text(errors="replace") for file in files)
        frama: Command = ["frama-c", f"-cpp-extra-args={' '.join(macros)}", *files]
        parsed = run(frama, cwd=project.tree, check=False)
    finally:
        # The build stays up to date for other benchmarks.
        for file, (content, status) in originals.items():
            file.write_bytes(content)
            os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))

    summary = re.search(r"^wrote ([\d,]+) [^;\n]*(?:; left out ([\d,]+))?", said, re.MULTILINE)
    if not summary:
        raise BenchError(f"tacit annotate gave no summary:\n{said}")
    written, omitted = (int(it.replace(",", "")) for it in summary.groups("0"))
    return [
        name,
        share(written, written + omitted),
        framed("assigns", text, said),
        framed("loop assigns", text, said),
        "reads it" if parsed.status == 0 else f"fails: {parsed.output.decode()[-300:]}",
    ]


def framed(clause: str, text: str, said: str) -> str:
    found = len(re.findall(rf"^\s*(?:/\*@ )?{clause} ", text, re.MULTILINE))
    return share(found, found + said.count(f"left out '{clause}'"))
