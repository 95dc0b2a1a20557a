"""What refinement makes of functions of real projects, from their own builds."""

import shutil
from collections.abc import Iterator, Sequence

from bench.process import Command, run
from bench.project import Project
from bench.refining import COUNTS, refine
from bench.session import Session, Table, seconds

# From arithmetic to parsers and linked lists.
ENTRIES = {
    "cjson": (
        "ensure add_item_to_array cJSON_strdup utf16_literal_to_utf8 buffer_skip_whitespace "
        "skip_utf8_bom parse_hex4 update_offset suffix_object cJSON_GetArraySize cJSON_New_Item "
        "cJSON.c:get_array_item cJSON.c:compare_double cJSON_IsNumber cJSON_IsString"
    ),
    "bzip2": "mmed3 bsW bsPutUInt32 bsPutUChar bsFinishWrite isempty_RL BZ2_hbAssignCodes",
}
DOCUMENTS = 200
SECONDS_EACH = 60


def measure(session: Session) -> Table:
    return Table(
        "Refinement of real functions, each from the same profile and with no assumption",
        ["project", "entry", *COUNTS, "findings", "CPU time", "ended at"],
        (row for name in session.among(ENTRIES) for row in rows(session, name)),
    )


def program_and_runs(name: str, project: Project) -> tuple[Command, Command]:
    if name == "cjson":
        batch = project.document_batch(DOCUMENTS, seed=1)
        return batch[:1], ["--", *batch]
    workload = project.workload(size=0.02)
    return workload[:1], ["--", *workload]


def rows(session: Session, name: str) -> Iterator[Sequence[str]]:
    program, runs = program_and_runs(name, session.instrumented(name))
    folder = session.scratch(f"refined-{name}")
    run(session.tacit.command("learn", folder / "learned", runs))
    for entry in ENTRIES[name].split():
        profile = shutil.copytree(folder / "learned", folder / entry)
        limit = f"--time-limit={session.scaled(SECONDS_EACH)}"
        result = refine(session.tacit, profile, [*program, "--entry", entry, limit])
        yield [
            name,
            f"`{entry}`",
            *result.counts,
            str(len(result.report["findings"])),
            seconds(result.usage.cpu_seconds),
            "fixed point" if result.report["fixed_point"] else "time limit",
        ]
