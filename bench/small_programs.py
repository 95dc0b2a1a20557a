"""Programs of about a hundred lines, in bench/small, that have many short tests."""

import shutil
from collections.abc import Callable
from pathlib import Path
from random import Random

from bench.process import Command, Usage, run, shell_line
from bench.project import HERE, Project

SOURCES = HERE / "small"
TESTS = 600


def loan(random: Random) -> str:
    limits = [(16, 75), (10, 70), (0, 25), (0, 50), (0, 72), (20, 100)]
    numbers = [random.randint(*it) for it in limits]
    numbers += [random.choice([0, 0, 0, 1, 1, 2, 3, 4]), random.randrange(3), random.randrange(2)]
    return " ".join(map(str, numbers))


def series(random: Random) -> str:
    start, slope = random.randint(-5, 60), random.choice([0, 0, 0, 0.5, -2, 3])
    noise = random.choice([0.3, 2, 2, 9])

    def reading(index: int) -> float:
        usual = round(2 * random.gauss(start + slope * index, noise)) / 2
        return random.choices([usual, usual * 3, -99, 700], [94, 4, 1, 0.3])[0]

    return " ".join(str(reading(it)) for it in range(random.randint(0, 14)))


def script(random: Random) -> str:
    def command() -> str:
        product = random.choices(range(4), [30, 20, 10, 1])[0]
        units = random.choices([str(random.randint(0, 20)), "2d"], [30, 1])[0]
        line = random.choices(
            [f"r {product} {units} {random.randint(0, 32)}", f"s {product} {units}",
             f"w {random.randint(0, 8)}", f"p {product} {random.randrange(3)}", "# a note",
             "z 0 0"],
            [40, 30, 15, 8, 1, 0.5])[0]
        return line.upper() if random.random() < 0.02 else line

    return "\n".join(command() for _ in range(random.randint(1, 9)))


INPUTS: dict[str, Callable[[Random], str]] = {"lending": loan, "readings": series, "stock": script}


class SmallProgram(Project):
    """The folder that holds its tree has its name."""

    own_files = ("*.c",)

    @property
    def program(self) -> Path:
        return self.tree / "bin" / self.tree.parent.name

    def prepare(self) -> None:
        """Leaves no stamp, so that each build starts afresh."""
        shutil.rmtree(self.tree, ignore_errors=True)
        shutil.copytree(SOURCES, self.tree)
        self.program.parent.mkdir()

    def compile(self) -> Usage:
        source = self.tree / f"{self.program.name}.c"
        return run([self.toolchain.cc, *self.toolchain.flags, source, "-lm", "-o", self.program])

    def tests(self) -> Command:
        return self.each("tests", self.document_runs(TESTS, seed=1))

    def document_runs(self, count: int, seed: int) -> list[str]:
        generate = INPUTS[self.program.name]
        texts = (generate(Random(f"{seed} {index}")) + "\n" for index in range(count))
        return [shell_line([self.program, self.write_input(str(index), text.encode())])
                for index, text in enumerate(texts)]
