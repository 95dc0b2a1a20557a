"""Asks Frama-C's WP, with Z3, which functions keep their ACSL contracts."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from bench.process import BenchError, Command, run

EXAMPLES = Path(__file__).resolve().parents[1] / "examples" / "proofs"
EXAMPLE_FILES = ("scalars.c", "loops.c")
# Effort is limited in steps and CPU time, so a verdict does not depend on the machine's load.
EXAMPLE_STEPS = 400_000

# One slip for each example function: its text, and what the mutant has instead.
MUTANTS = {
    "clamp": ("if (value > high) return high;", "if (value > high) return low;"),
    "distance": ("a - b : b - a;", "a - b : a - b;"),
    "median": ("return a > c ? c : a;", "return a > c ? a : c;"),
    "to_inches": ("return 36 * length;", "return 35 * length;"),
    "saturating_add": ("return sum < a ?", "return sum <= a ?"),
    "order": ("*high = larger;", "*high = *low;"),
    "withdraw": ("if (amount > account->balance)", "if (amount >= account->balance)"),
    "push": ("[stack->top++] = value;", "[++stack->top] = value;"),
    "percent": ("clamp(value, 0, 100)", "clamp(value, -1, 100)"),
    "find": ("if (items[i] == wanted) return i;", "if (items[i] >= wanted) return i;"),
    "count_positive": ("int positive = 0;", "int positive = 1;"),
    "fill": ("i++) items[i] = value;", "i++) items[i + 1] = value;"),
    "multiply": ("product += a;", "product += i;"),
    "triangle": ("while (i < n) {", "while (i <= n) {"),
}


def mutate(folder: Path) -> None:
    """Changes every example function, and no contract. WP sees each function on its own."""
    texts = {name: (folder / name).read_text() for name in EXAMPLE_FILES}
    for function, (text, slip) in MUTANTS.items():
        if sum(it.count(text) for it in texts.values()) != 1:
            raise BenchError(f"the text to mutate in {function} is not there exactly once")
        texts = {name: it.replace(text, slip) for name, it in texts.items()}
    for name, text in texts.items():
        (folder / name).write_text(text)


def environment_for(folder: Path, cpu_seconds: int) -> dict[str, str]:
    """On a false goal Z3 can loop without counting steps, and outlive Frama-C. So it is limited."""
    configuration, limited = folder / "why3.conf", folder / "limited-z3"
    # Frama-C takes the working folder from the environment.
    settings = {"WHY3CONFIG": str(configuration), "PWD": str(folder)}
    limited.write_text(f'#!/bin/sh\nulimit -t {cpu_seconds}\nexec z3 "$@"\n')
    limited.chmod(0o755)
    if not configuration.exists():
        run(["why3", "config", "detect"], env=settings)
        found, text = f'"{shutil.which("z3")}"', configuration.read_text()
        if found not in text:
            raise BenchError(f"why3 did not find z3:\n{text}")
        configuration.write_text(text.replace(found, f'"{limited}"'))
    return settings


def goals(
    folder: Path, files: Command, functions: Iterable[str], steps: int
) -> dict[str, list[bool]]:
    """For each function, whether each of its goals was proved."""
    settings = environment_for(folder, cpu_seconds=1 + steps // 1_000_000)
    found: dict[str, list[bool]] = {name: [] for name in functions}
    limits = ["-wp-steps", str(steps), "-wp-timeout", "100", "-wp-par", "1"]
    command = ["frama-c", "-wp", "-wp-prover", "z3", *limits, "-wp-fct", ",".join(found), *files]
    output = run(command, cwd=folder, env=settings).output.decode()
    for goal, verdict in re.findall(r"Goal typed_(\w+) : (\w+)", output):
        owner = max((name for name in found if goal.startswith(f"{name}_")), key=len)
        found[owner].append(verdict == "Valid")
    if idle := [name for name, verdicts in found.items() if not verdicts]:
        raise BenchError(f"WP had nothing to prove of {', '.join(idle)}:\n{output}")
    return found


def proved(verdicts: dict[str, list[bool]]) -> list[str]:
    return [name for name, each in verdicts.items() if all(each)]
