"""How many flipped bits a spec detects on inputs that it was not made from, and at what cost."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

from bench.fault_subjects import SUBJECTS
from bench.process import BenchError, Command, run, shell_line
from bench.session import Session, Table, ratio

FAULTS = 2000
RUNS_IN_EACH_HALF = 400
ROUNDS_IN_A_REPEAT = 3
BUDGET = "1.3"
HARMS = ("silent", "hang", "crash")
# The spec and the further flags of each build with checks.
BUILDS: dict[str, tuple[str, list[str]]] = {
    "saved": ("saved.spec", []),
    "saved, --tacit-harden": ("saved.spec", ["--tacit-harden"]),
    "hardened": ("hardened.spec", []),
    "selected": ("selected.spec", []),
}

Report = dict[str, Any]


class Study:
    """One program, with half of its inputs for training and half for the campaigns."""

    def __init__(self, session: Session, name: str) -> None:
        self.session = session
        self.subject = SUBJECTS[name]
        self.folder = session.work / "injection" / name
        (self.folder / "inputs").mkdir(parents=True, exist_ok=True)
        count = session.scaled(RUNS_IN_EACH_HALF)
        self.runs = [
            self.subject.arguments(Random(f"{name} {index}"), self.folder / "inputs" / str(index))
            for index in range(2 * count)
        ]
        self.held_out = self.runs[count:]
        for half, runs in (("training", self.runs[:count]), ("held-out", self.held_out)):
            lines = (shell_line(["./injected", *arguments]) + "\n" for arguments in runs)
            (self.folder / half).write_text("".join(lines))

    def build(self, name: str, *flags: str) -> Path:
        compiler = str(self.session.tacit.program("tacit-cc")) if flags else "clang-19"
        run([compiler, "-O2", "-w", *flags, *self.subject.sources(), "-o", name], cwd=self.folder)
        return self.folder / name

    def tacit(self, command: str, *arguments: str) -> bytes:
        whole = self.session.tacit.command(command, self.folder / "profile", arguments)
        return run(whole, cwd=self.folder).output

    def each(self, half: str) -> Sequence[str]:
        return ["-j", str(self.session.jobs), "--each", half]

    def campaign(self, spec: str, half: str, *options: str) -> Report:
        size = ["--faults", str(self.session.scaled(FAULTS)), "--format", "json", "--all"]
        output = self.tacit("inject", "--spec", f"{spec}.spec", *size, *options, *self.each(half))
        (self.folder / f"{spec}-{half}.json").write_bytes(output)
        report: Report = json.loads(output)
        return report

    def make_specs(self) -> None:
        self.build("injected", "--tacit-inject")
        self.tacit("learn", "--fresh", *self.each("training"))
        (self.folder / "saved.spec").unlink(missing_ok=True)
        self.tacit("save", "-o", "saved.spec")
        self.tacit("harden", "--spec", "saved.spec", "-o", "hardened.spec", *self.each("training"))
        self.campaign("hardened", "training", "--budget", BUDGET, "--select", "selected.spec")

    def held_out_reports(self) -> dict[str, Report]:
        """By build. The campaign of a saved spec gives its rates without the flag too."""
        saved, hardened, selected = (
            self.campaign(spec, "held-out", "--seed", "2")
            for spec in ("saved", "hardened", "selected")
        )
        return dict(zip(BUILDS, (saved | saved["plain"], saved, hardened, selected), strict=True))

    def overheads(self) -> dict[str, str]:
        """Of real builds with `--tacit-enforce`. They take turns, so other load hits all alike."""
        programs = {"native": self.build("native")}
        for number, (name, (spec, flags)) in enumerate(BUILDS.items()):
            programs[name] = self.build(f"checked{number}", f"--tacit-enforce={spec}", *flags)
        workload = self.subject.workload(self.held_out, self.folder / "workload")
        times: dict[str, list[float]] = {name: [] for name in programs}
        outputs = set()
        for _ in range(ROUNDS_IN_A_REPEAT * self.session.repeats):
            for name, program in programs.items():
                seconds, output = timed(program, workload)
                times[name].append(seconds)
                outputs.add(output)
        if len(outputs) != 1:
            raise BenchError("a build with checks prints something else than the native one")
        return {name: ratio(min(times[name]), min(times["native"])) for name in BUILDS}


def timed(program: Path, workload: Sequence[Command]) -> tuple[float, bytes]:
    usages = [run([program, *each], env={"TACIT_ON_VIOLATION": "log"}) for each in workload]
    return sum(it.cpu_seconds for it in usages), b"".join(it.output for it in usages)


def detections(report: Report) -> int:
    return sum(report["outcomes"][harm]["detected"] for harm in HARMS)


def rate(tally: Report) -> str:
    return f"{tally['rate']:.0%} of {tally['faults']}" if tally["faults"] else "none"


def mean_rate(reports: Sequence[Report], harm: str) -> str:
    rates = [it["outcomes"][harm]["rate"] for it in reports if it["outcomes"][harm]["faults"]]
    return f"{sum(rates) / len(rates):.0%}" if rates else "none"


def rows(session: Session) -> Iterator[Sequence[str]]:
    reports: dict[str, list[Report]] = {build: [] for build in BUILDS}
    for name in session.among(SUBJECTS):
        study = Study(session, name)
        study.make_specs()
        overheads = study.overheads()
        own = study.held_out_reports()
        for build, report in own.items():
            reports[build].append(report)
            correlation = report["path_coverage"]["correlation"] if build == "saved" else None
            yield [
                name,
                build,
                *(rate(report["outcomes"][harm]) for harm in HARMS),
                f"{report['false_alarms']['rate']:.1%}",
                f"{detections(report) / max(detections(own['hardened']), 1):.0%}",
                f"{report['overhead']:.2f}×",
                overheads[build],
                "" if correlation is None else f"{correlation:.2f}",
            ]
    for build, each in reports.items():
        if each:
            alarms = sum(it["false_alarms"]["rate"] for it in each) / len(each)
            means = (mean_rate(each, harm) for harm in HARMS)
            yield ["mean", build, *means, f"{alarms:.1%}", "", "", "", ""]


def measure(session: Session) -> Table:
    return Table(
        f"Faults detected, of {session.scaled(FAULTS):,} on held-out inputs",
        ["program", "spec", *HARMS, "false alarms", "of hardened", "estimated", "timed"]
        + ["rank corr."],
        rows(session),
    )
