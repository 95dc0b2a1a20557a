"""The cost of a --tacit-paths build, while it records and on its own."""

from collections.abc import Sequence
from dataclasses import replace

from bench.session import WORKLOADS, Session, Table, seconds, slowdown


def measure(session: Session) -> Table:
    return Table(
        "A --tacit-paths build against the native -O2 build",
        ["project", "native CPU", "without tacit", "under learn"],
        (row(session, name) for name in session.among(WORKLOADS)),
    )


def row(session: Session, name: str) -> Sequence[str]:
    toolchain = session.tacit.toolchain()
    light = replace(toolchain, name="tacit-paths", flags=(*toolchain.flags, "--tacit-paths"))
    plain = session.native(name).workload(session.size)
    traced = session.built(name, light).workload(session.size)
    learning, (native, alone) = session.learning_beside(
        f"paths-{name}", traced, [plain, traced], ["--record", "paths"]
    )
    ratios = [slowdown(alone, native), slowdown(learning.usage, native)]
    return [name, seconds(native.cpu_seconds), *ratios]
