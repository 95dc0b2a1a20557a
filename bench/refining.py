"""Runs `tacit refine`, for the benchmarks of refinement."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.process import BenchError, Command, Usage, describe_failure, run
from bench.toolchain import Tacit


@dataclass(frozen=True)
class Refinement:
    usage: Usage
    report: dict[str, Any]

    @property
    def counts(self) -> list[str]:
        """Under `COUNTS`."""
        lines = self.report["invariants"]
        original = sum(it["original"] and it["status"] == "refuted" for it in lines)
        return [
            str(self.report["before"]),
            f"{original} + {self.report['refuted'] - original}",
            *(str(self.report[key]) for key in ("after", "proved", "likely", "inputs")),
        ]


COUNTS = ["lines before", "refuted: of those + later", "lines after", "proved", "likely", "inputs"]


def refine(tacit: Tacit, profile: Path, arguments: Command) -> Refinement:
    command = tacit.command("refine", profile, [*arguments, "--format", "json"])
    usage = run(command, check=False)
    # Status 1 says that an input crashed.
    if usage.status not in (0, 1):
        raise BenchError(describe_failure(command, None, usage))
    return Refinement(usage, json.loads(usage.output))
