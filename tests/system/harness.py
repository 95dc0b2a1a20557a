"""What the system tests share. They find Tacit's programs on PATH."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INPUTS = Path(__file__).resolve().parent / "Inputs"
EXAMPLES = ROOT / "examples"
RING = EXAMPLES / "ring"
# Seconds. Only a hang comes near it, however loaded the machine.
PATIENCE = 120


class SystemTest(unittest.TestCase):
    """Gives each test an empty folder, in which its commands run."""

    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def call(self, *command, status: int | None = 0, **options) -> subprocess.CompletedProcess:
        """Runs a command, which must end with `status` unless that is None."""
        result = subprocess.run(
            command,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=PATIENCE,
            **options,
        )
        if status is not None:
            self.assertEqual(result.returncode, status, f"{command}\n{result.stderr}")
        return result

    def start(self, *command, **options) -> subprocess.Popen:
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        process = subprocess.Popen(command, cwd=self.folder, **quiet, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def write_lines(self, name: str, lines) -> str:
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))
        return name

    def build_ring(self) -> None:
        self.call("tacit-cc", "-O2", RING / "ring.c", RING / "ring_test.c", "-o", "ring_test")

    def build_counter(self) -> None:
        self.call("tacit-cc", "-O2", INPUTS / "counter.c", "-o", "counter")

    def points(self, *arguments) -> list[dict]:
        return json.loads(self.call("tacit", "show", "--format", "json", *arguments).stdout)[
            "points"
        ]

    def steps_recorded(self) -> int:
        """The calls of counter.c's `step` that the profile holds."""
        return sum(point["samples"] for point in self.points("step"))
