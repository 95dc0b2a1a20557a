"""How many seeded faults `tacit check` catches, and how many of them the tests miss."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from random import Random

from bench.checking import Spec
from bench.mutation import Mutant, mutants_of
from bench.own_tests import LIMITS, OwnTests
from bench.process import BenchError, Command, run
from bench.project import Project
from bench.session import Session, Table, share
from bench.toolchain import clang

PARSERS = ("cjson", "json-c")
MUTANTS_EACH = 100
DOCUMENTS = 100
FLAGS = ("-O0", "-w")
# Inference was tuned on the mutants of seed 2, so the figures come from another.
SEED = 3


@dataclass(frozen=True)
class Verdict:
    mutant: Mutant
    changes_output: bool
    run_fails: bool
    violations: int
    passes_tests: bool | None
    """Found out only if `check` has caught it."""

    @property
    def caught(self) -> bool:
        """Whether `tacit check` ends with status 1."""
        return self.violations > 0 or self.run_fails


def measure(session: Session) -> Table:
    return Table(
        f"Mutants on lines that the tests reach, run on {DOCUMENTS} documents",
        ["project", "mutants", "of those that change the output: caught", "break a line",
         "only fail the run", "of those whose run also passes: caught",
         "of all that are caught: pass the own tests"],
        rows(session),
    )


def rows(session: Session) -> Iterator[Sequence[str]]:
    names = session.among(PARSERS)
    everything: list[Verdict] = []
    for name in names:
        verdicts = list(Trial(session, name).verdicts(session.scaled(MUTANTS_EACH)))
        everything += verdicts
        yield row(name, verdicts)
    if len(names) > 1:
        yield row("both", everything)


def row(name: str, verdicts: Sequence[Verdict]) -> Sequence[str]:
    changing = [it for it in verdicts if it.changes_output]
    silent = [it for it in changing if not it.run_fails]
    caught = [it for it in verdicts if it.caught]
    return [
        name,
        str(len(verdicts)),
        share(sum(it.caught for it in changing), len(changing)),
        share(sum(it.violations > 0 for it in changing), len(changing)),
        share(sum(it.run_fails and it.violations == 0 for it in changing), len(changing)),
        share(sum(it.caught for it in silent), len(silent)),
        share(sum(bool(it.passes_tests) for it in caught), len(caught)),
    ]


class Trial:
    def __init__(self, session: Session, name: str) -> None:
        # An interrupted trial may have left a mutant in place, so both builds are fresh.
        covered = replace(clang((*FLAGS, "--coverage")), name="clang-mutants")
        self.native = session.project(name, covered)
        self.native.build(fresh=True)
        self.tests = OwnTests(self.native)

        # As in the recipe for CI, the build records all that the spec names. At first it is empty.
        recorded = session.scratch(f"mutants-{name}-recorded") / "tacit.spec"
        recorded.write_text("tacit spec 1\n")
        probed = session.tacit.toolchain((*FLAGS, f"--tacit-spec={recorded}"))
        self.probed = session.project(name, replace(probed, name="tacit-mutants"))
        self.probed.build(fresh=True)
        self.command = self.documents(self.probed)
        self.output = run(self.command).output
        self.spec = Spec.learned(session, f"mutants-{name}", ["--", *self.command])
        recorded.write_bytes((self.spec.folder / "tacit.spec").read_bytes())
        self.probed.compile()
        if self.spec.check(["--", *self.command])[0]["violations"]:
            raise BenchError(f"{name} breaks its spec unmutated; see {self.spec.folder}")

    @staticmethod
    def documents(project: Project) -> Command:
        """One run over them all."""
        return [*LIMITS, *project.document_batch(DOCUMENTS, seed=1)]

    def candidates(self, seed: int) -> list[Mutant]:
        """On the lines that both the tests and the documents reach, in a seeded order."""
        mutants = [
            mutant
            for file, lines in sorted(self.tests.lines_reached(self.documents(self.native)).items())
            for mutant in mutants_of(self.native.tree, file, lines)
            if self.tests.reaching(file, mutant.line)
        ]
        Random(seed).shuffle(mutants)
        return mutants

    def judge(self, mutant: Mutant) -> Verdict | None:
        """None if it does not compile."""
        with mutant.applied_in(self.probed.tree):
            try:
                self.probed.compile()
            except BenchError:
                return None
            alone = run(self.command, check=False)
            report, _ = self.spec.check(["--", *self.command])
        fails = alone.status != 0
        changes = fails or alone.output != self.output
        verdict = Verdict(mutant, changes, fails, len(report["violations"]), None)
        if not verdict.caught:
            return verdict
        with mutant.applied_in(self.native.tree):
            return replace(verdict, passes_tests=self.tests.all_pass(mutant.file, mutant.line))

    def verdicts(self, count: int) -> Iterator[Verdict]:
        """Each is also written to verdicts.jsonl, beside the spec."""
        with (self.spec.folder / "verdicts.jsonl").open("w") as log:
            for verdict in islice(filter(None, map(self.judge, self.candidates(SEED))), count):
                print(json.dumps(asdict(verdict)), file=log, flush=True)
                yield verdict
