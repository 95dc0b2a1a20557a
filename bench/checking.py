"""Saves specs and checks runs against them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.process import BenchError, Command, Usage, describe_failure, run
from bench.session import Session

Report = dict[str, Any]


@dataclass(frozen=True)
class Spec:
    session: Session
    folder: Path
    learning: Usage

    @staticmethod
    def learned(session: Session, name: str, runs: Command) -> "Spec":
        folder = session.scratch(name)
        profile = folder / "profile"
        learning = run(session.tacit.command("learn", profile, ["-j", str(session.jobs), *runs]))
        run(session.tacit.command("save", profile, ["-o", folder / "tacit.spec"]))
        return Spec(session, folder, learning)

    def check(self, runs: Command) -> tuple[Report, Usage]:
        report = self.folder / "report.json"
        spec = self.folder / "tacit.spec"
        options: Command = ["--format", "json", "-o", report, "-j", str(self.session.jobs)]
        command = self.session.tacit.command(
            "check", self.folder / "profile", ["--spec", spec, *options, *runs]
        )
        usage = run(command, check=False)
        if usage.status not in (0, 1):
            raise BenchError(describe_failure(command, None, usage))
        return json.loads(report.read_bytes()), usage
