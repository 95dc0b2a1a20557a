"""Small, seeded faults in C source."""

import re
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

TOKEN = re.compile(
    r"""/\*.*?\*/|//[^\n]*|^[ \t]*#(?:\\\n|[^\n])*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
    r"|[\w.]+|->|<<=?|>>=?|\+\+|--|&&|\|\||[-+<>=!|&]=?",
    re.DOTALL | re.MULTILINE,
)
SIMPLE_STATEMENT = re.compile(
    r"^[ \t]+((?!return\b)[\w*(][\w.>*()\[\]-]*(?: [-+|&]?= .*|\+\+|--|\(.*\)));$", re.MULTILINE
)
SWAPS = {
    "comparison": {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="},
    "arithmetic": {"+": "-", "-": "+", "+=": "-=", "-=": "+=", "++": "--", "--": "++",
                   "<<": ">>", ">>": "<<", "|": "&", "|=": "&="},
    "logic": {"&&": "||", "||": "&&", "!": ""},
    "constant": {"true": "false", "false": "true"},
}


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    kind: str
    start: int
    old: str
    new: str

    @contextmanager
    def applied_in(self, tree: Path) -> Iterator[None]:
        path = tree / self.file
        text = path.read_text("latin-1")
        try:
            end = self.start + len(self.old)
            path.write_text(text[: self.start] + self.new + text[end:], "latin-1")
            yield
        finally:
            path.write_text(text, "latin-1")


def changes_of(token: str) -> Iterator[tuple[str, str]]:
    yield from ((kind, swaps[token]) for kind, swaps in SWAPS.items() if token in swaps)
    if re.fullmatch(r"\d+|0x[\da-fA-F]+|'.+'", token):
        yield "constant", f"({token} + 1)"


def mutants_of(tree: Path, file: str, lines: Set[int]) -> list[Mutant]:
    """Every mutant on those lines. Some may not compile."""
    text = (tree / file).read_text("latin-1")
    edits = [
        (kind, token.start(), token[0], new)
        for token in TOKEN.finditer(text)
        for kind, new in changes_of(token[0])
    ]
    edits += [("deletion", it.start(1), it[1], "") for it in SIMPLE_STATEMENT.finditer(text)]
    mutants = (Mutant(file, text.count("\n", 0, edit[1]) + 1, *edit) for edit in edits)
    return [mutant for mutant in mutants if mutant.line in lines]
