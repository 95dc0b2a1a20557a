"""Runs commands, and measures what they and all their descendants use."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
TAIL_LINES = 25


class BenchError(Exception):
    """A failure to report without a stack trace."""


@dataclass(frozen=True)
class Usage:
    status: int
    cpu_seconds: float
    wall_seconds: float
    peak_bytes: int
    """Of the largest single process."""
    output: bytes
    errors: str


def shell_line(command: Command) -> str:
    return shlex.join(map(str, command))


def run(
    command: Command,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    check: bool = True,
) -> Usage:
    """Runs `command` to its end, with `env` added to the environment."""
    with tempfile.TemporaryDirectory() as scratch:
        output, errors, peak = (Path(scratch, name) for name in ("output", "errors", "peak"))
        # A child of this process would count this process's memory as its own peak.
        measured: Command = ["time", "--quiet", "--format=%M", f"--output={peak}", *command]
        start = time.perf_counter()
        with output.open("wb") as out, errors.open("wb") as err:
            process = subprocess.Popen(
                measured,
                cwd=cwd,
                env=environment(env or {}),
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )
        _, status, resources = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        usage = Usage(
            status=process.returncode,
            cpu_seconds=resources.ru_utime + resources.ru_stime,
            wall_seconds=time.perf_counter() - start,
            peak_bytes=int(peak.read_text()) * 1024,
            output=output.read_bytes(),
            errors=errors.read_text(errors="replace"),
        )
    if check and usage.status != 0:
        raise BenchError(describe_failure(command, cwd, usage))
    return usage


def environment(extra: Mapping[str, str]) -> dict[str, str]:
    # The settings of a `make` that started us are not meant for other projects' makefiles.
    inherited = {k: v for k, v in os.environ.items() if k not in {"MAKEFLAGS", "MAKELEVEL"}}
    return {**inherited, **extra}


def describe_failure(command: Command, cwd: Path | None, usage: Usage) -> str:
    lines = usage.output.decode(errors="replace").splitlines() + usage.errors.splitlines()
    heading = f"`{shell_line(command)}` in {cwd or '.'} ended with status {usage.status}"
    return "\n".join([heading, *(line[:300] for line in lines[-TAIL_LINES:])])
