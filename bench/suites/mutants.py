"""How many seeded faults `tacit check` catches, and how many of them the tests miss."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random

from bench.checking import Spec
from bench.mutation import Mutant, mutants_of
from bench.process import BenchError, Command, run, shell_line
from bench.project import Project
from bench.session import Session, Table, share
from bench.toolchain import clang

PARSERS = ("cjson", "json-c")
MUTANTS_EACH = 100
DOCUMENTS = 100
FLAGS = ("-O0", "-w")
# A mutant may loop or allocate for ever. CPU time is the same on a loaded machine.
CPU_SECONDS = 2
LIMITS: Command = ["prlimit", f"--cpu={CPU_SECONDS}", f"--as={4 << 30}", "--core=0"]


@dataclass(frozen=True)
class Verdict:
    mutant: Mutant
    changes_output: bool
    run_fails: bool
    violations: int
    loses_lines: bool
    """Whether a line that was checked no longer is, which `--strict` reports."""
    passes_tests: bool | None
    """Found out only if there are violations."""


def measure(session: Session) -> Table:
    return Table(
        f"Mutants on lines that the tests reach, run on {DOCUMENTS} documents",
        ["project", "mutants", "of those that change the output: break the spec",
         "or fail", "or leave a line unchecked",
         "break the spec but pass the project's tests"],
        (row(session, name) for name in session.among(PARSERS)),
    )


def row(session: Session, name: str) -> Sequence[str]:
    verdicts = list(Trial(session, name).verdicts(session.scaled(MUTANTS_EACH)))
    changing = [it for it in verdicts if it.changes_output]
    caught = [it for it in verdicts if it.violations]
    return [
        name,
        str(len(verdicts)),
        share(sum(it.violations > 0 for it in changing), len(changing)),
        share(sum(it.violations > 0 or it.run_fails for it in changing), len(changing)),
        share(
            sum(it.violations > 0 or it.run_fails or it.loses_lines for it in changing),
            len(changing),
        ),
        share(sum(bool(it.passes_tests) for it in caught), len(caught)),
    ]


def shell_lines(runs: Command) -> list[str]:
    """For the RUNS that `Project.tests` gives."""
    if runs[0] == "--each":
        return Path(runs[1]).read_text().splitlines()
    return [shell_line(["ctest", "--stop-on-failure", "--test-dir", runs[1]])]


class Trial:
    def __init__(self, session: Session, name: str) -> None:
        probed = replace(session.tacit.toolchain(FLAGS), name="tacit-mutants")
        covered = replace(clang((*FLAGS, "--coverage")), name="clang-mutants")
        self.probed, self.native = (session.project(name, it) for it in (probed, covered))
        # An interrupted trial may have left a mutant in place.
        self.probed.build(fresh=True)
        self.native.build(fresh=True)
        self.command = self.documents(self.probed)
        self.output = run(self.command).output
        self.spec = Spec.learned(session, f"mutants-{name}", ["--", *self.command])
        report, _ = self.spec.check(["--", *self.command])
        self.checked = report["checked"]
        if report["violations"]:
            raise BenchError(f"{name} breaks its spec unmutated; see {self.spec.folder}")

    @staticmethod
    def documents(project: Project) -> Command:
        """One run over them all."""
        return [*LIMITS, *project.document_batch(DOCUMENTS, seed=1)]

    def passes_tests(self) -> bool:
        lines = shell_lines(self.native.tests())
        self.forget_coverage()
        return all(run([*LIMITS, "sh", "-c", it], check=False).status == 0 for it in lines)

    def forget_coverage(self) -> None:
        for counts in self.native.tree.rglob("*.gcda"):
            counts.unlink()

    def lines_reached(self) -> dict[str, set[int]]:
        own = {it.name for glob in self.native.own_files for it in self.native.tree.glob(glob)}
        reached: dict[str, set[int]] = defaultdict(set)
        for counts in self.native.tree.rglob("*.gcda"):
            listing = run(["llvm-cov-19", "gcov", "--stdout", counts], cwd=counts.parent).output
            for part in listing.decode("latin-1").split("0:Source:")[1:]:
                file = Path(part.split("\n", 1)[0]).name
                if file in own and file.endswith(".c"):
                    reached[file] |= set(map(int, re.findall(r"^ *\d+: *(\d+):", part, re.M)))
        return reached

    def candidates(self) -> list[Mutant]:
        """On the lines that both the tests and the documents reach, in a seeded order."""
        if not self.passes_tests():
            raise BenchError(f"the tests in {self.native.tree} fail unmutated")
        tested = self.lines_reached()
        self.forget_coverage()
        run(self.documents(self.native))
        mutants = [
            mutant
            for file, lines in sorted(self.lines_reached().items())
            for mutant in mutants_of(self.native.tree, file, lines & tested[file])
        ]
        Random(1).shuffle(mutants)
        return mutants

    def judge(self, mutant: Mutant) -> Verdict | None:
        """None if it does not compile."""
        with mutant.applied_in(self.probed.tree):
            try:
                self.probed.compile()
            except BenchError:
                return None
            alone = run(self.command, check=False)
            # Checking a mutant that hangs would take many times its limit.
            patience = "10" if alone.cpu_seconds > CPU_SECONDS / 2 else "60"
            report, _ = self.spec.check(["--timeout", patience, "--", *self.command])
        violations, passes = len(report["violations"]), None
        if violations:
            with mutant.applied_in(self.native.tree):
                passes = self.passes_tests()
        fails = alone.status != 0
        changes = fails or alone.output != self.output
        return Verdict(mutant, changes, fails, violations, report["checked"] < self.checked, passes)

    def verdicts(self, count: int) -> Iterator[Verdict]:
        """Each is also written to verdicts.jsonl, beside the spec."""
        judged = filter(None, map(self.judge, self.candidates()))
        with (self.spec.folder / "verdicts.jsonl").open("w") as log:
            for _, verdict in zip(range(count), judged, strict=False):
                print(json.dumps(asdict(verdict)), file=log, flush=True)
                yield verdict
