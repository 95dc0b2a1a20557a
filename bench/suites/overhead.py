"""The cost of `tacit learn`, and of an instrumented program on its own."""

from collections.abc import Sequence

from bench.session import WORKLOADS, Session, Table, megabytes, seconds, slowdown


def measure(session: Session) -> Table:
    return Table(
        "Learning from every call and iteration, against the native -O2 build",
        ["project", "native CPU", "without tacit", "under learn", "of that, in the program",
         "native memory", "under learn"],
        (row(session, name) for name in session.among(WORKLOADS)),
    )


def row(session: Session, name: str) -> Sequence[str]:
    plain = session.native(name).workload(session.size)
    instrumented = session.instrumented(name).workload(session.size)
    learning, (native, alone) = session.learning_beside(
        f"overhead-{name}", instrumented, [plain, instrumented]
    )
    return [
        name,
        seconds(native.cpu_seconds),
        slowdown(alone, native),
        slowdown(learning.usage, native),
        f"{learning.program_seconds / learning.usage.cpu_seconds:.0%}",
        megabytes(native.peak_bytes),
        megabytes(learning.peak_bytes),
    ]
