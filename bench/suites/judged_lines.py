"""How many of a random hundred lines are true, and how many are useful.

The labels in bench/labels/lines.tsv are model-labelled, against the source. The sample is the
lines with the smallest hashes, so that it changes only where the output does. Lines that have no
label yet are written to unlabelled.tsv in the benchmark's scratch folder.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bench.process import run
from bench.session import Session, Table, share

NAMES = ("cjson", "tinyxml2", "json-c")
DOCUMENTS = 2000
SAMPLE = 100
# Change it after tuning on a sample's lines, or the shares flatter the tuning.
SALT = b"2"
LABELS = Path(__file__).parent.parent / "labels/lines.tsv"
VERDICTS = ("useful", "idle", "false", "unlabelled")


def printed_lines(session: Session, name: str) -> Iterator[str]:
    project = session.instrumented(name)
    profile = session.scratch(f"judged-{name}") / "profile"
    documents = project.document_runs(session.scaled(DOCUMENTS), seed=1)
    for runs in (project.tests(), project.each("documents", documents)):
        run(session.tacit.command("learn", profile, ["-j", str(session.jobs), *runs]))
    for point in session.tacit.points(profile):
        for line in point.lines if project.owns(point.file) else ():
            guard = f"when {line.when}: " if line.when else ""
            yield f"{name}\t{point.name}\t{line.role} {guard}{line.holds}"


def measure(session: Session) -> Table:
    lines = {line for name in session.among(NAMES) for line in printed_lines(session, name)}
    sample = sorted(lines, key=lambda it: hashlib.sha256(SALT + it.encode()).digest())[:SAMPLE]
    rows = (it.split("\t", 1) for it in LABELS.read_text().splitlines() if not it.startswith("#"))
    labels = {line: verdict for verdict, line in rows}
    unlabelled = "".join(f"?\t{it}\n" for it in sorted(sample) if it not in labels)
    (session.scratch("judged") / "unlabelled.tsv").write_text(unlabelled)
    counts = Counter(labels.get(line, "unlabelled") for line in sample)
    return Table(
        f"A random {len(sample)} of {len(lines):,} lines, model-labelled",
        ["true and useful", "true but idle", "false", "not labelled yet"],
        [[share(counts[verdict], len(sample)) for verdict in VERDICTS]],
    )
