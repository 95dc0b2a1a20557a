"""What Frama-C proves of the contracts that `tacit annotate --as acsl` writes."""

import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench import proving
from bench.process import Command, run
from bench.project import HERE
from bench.session import Session, Table, share

TEXTBOOK_STEPS = 1_500_000


def measure(session: Session) -> Table:
    return Table(
        "Learned contracts under WP and Z3, with no edit by hand",
        ["functions", "wholly proved", "goals proved", "not proved"],
        rows(session),
    )


def rows(session: Session) -> Iterator[Sequence[str]]:
    folder = session.scratch("proofs")
    shutil.copytree(proving.EXAMPLES, folder, dirs_exist_ok=True)
    files, steps = proving.EXAMPLE_FILES, proving.EXAMPLE_STEPS
    annotate(session, folder, files, ["exercise.c", "--tacit-skip=exercise.c"])
    yield row("examples/proofs", proving.goals(folder, files, proving.MUTANTS, steps))
    proving.mutate(folder)
    yield row("a mutant of each", proving.goals(folder, files, proving.MUTANTS, steps))

    folder = session.scratch("proofs-textbook")
    source = Path(shutil.copy(HERE / "drivers" / "textbook.c", folder))
    annotate(session, folder, [source], ["--tacit-skip=main", "--tacit-skip=between"])
    functions = re.findall(r"^/\* tacit end \*/\n[\w ]+ (\w+)\(", source.read_text(), re.MULTILINE)
    yield row("textbook.c", proving.goals(folder, [source], functions, TEXTBOOK_STEPS))


def annotate(session: Session, folder: Path, files: Command, extra: Command) -> None:
    tacit = session.tacit.program()
    run([session.tacit.program("tacit-cc"), *files, *extra, "-o", "program"], cwd=folder)
    run([tacit, "learn", "--", "./program"], cwd=folder)
    run([tacit, "annotate", "--as", "acsl", "--write", *files], cwd=folder)


def row(name: str, verdicts: dict[str, list[bool]]) -> Sequence[str]:
    proved = proving.proved(verdicts)
    every = [verdict for each in verdicts.values() for verdict in each]
    rest = ", ".join(function for function in verdicts if function not in proved)
    return [name, share(len(proved), len(verdicts)), share(sum(every), len(every)), rest or "none"]
