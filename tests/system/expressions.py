"""Evaluates contracts over integers, independently of Tacit's own parser and evaluator."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

TOKEN = re.compile(r"\s*(0x[0-9a-fA-F]+|\w+|->|&&|\|\||<<|>>|[<>=!]=|\S)")
CAST = re.compile(r"(u?)int(\d+)_t")
CONSTANTS = {"NULL": 0, "false": 0, "true": 1}


def divide(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


# From the loosest to the tightest.
LEVELS = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"<<": operator.lshift, ">>": operator.rshift},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": divide, "%": lambda a, b: a - divide(a, b) * b},
]
BINARY = {symbol: function for level in LEVELS for symbol, function in level.items()}
UNARY = {"-": operator.neg, "!": operator.not_, "~": operator.invert}
FUNCTIONS = {"min": min, "max": max}


@dataclass(frozen=True)
class Node:
    kind: str
    text: str = ""
    operands: tuple["Node", ...] = ()


class Parser:
    def __init__(self, text: str) -> None:
        self.tokens = [*TOKEN.findall(text), ""]

    def take(self, token: str) -> bool:
        return self.tokens[0] == token and self.tokens.pop(0) == token

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise SyntaxError(f"expected {token!r} before {self.tokens}")

    def expression(self) -> Node:
        condition = self.binary(0)
        if not self.take("?"):
            return condition
        then = self.expression()
        self.expect(":")
        return Node("choice", "", (condition, then, self.expression()))

    def binary(self, level: int) -> Node:
        if level == len(LEVELS):
            return self.unary()
        left = self.binary(level + 1)
        while self.tokens[0] in LEVELS[level]:
            left = Node("binary", self.tokens.pop(0), (left, self.binary(level + 1)))
        return left

    def unary(self) -> Node:
        token = self.tokens.pop(0)
        if token in UNARY:
            return Node("unary", token, (self.unary(),))
        if token == "*":
            return Node("name", "*" + self.unary().text)
        if token == "&":
            return Node("address", self.unary().text)
        if token == "(" and CAST.fullmatch(self.tokens[0]):
            target = self.tokens.pop(0)
            self.expect(")")
            return Node("cast", target, (self.unary(),))
        if token == "(":
            inner = self.expression()
            self.expect(")")
            return inner
        return Node("number", token) if token[0].isdigit() else self.name_or_call(token)

    def name_or_call(self, name: str) -> Node:
        if self.take("->"):
            return Node("name", f"{name}->{self.tokens.pop(0)}")
        if not self.take("("):
            return Node("number", str(CONSTANTS[name])) if name in CONSTANTS else Node("name", name)
        arguments = [self.expression()]
        while self.take(","):
            arguments.append(self.expression())
        self.expect(")")
        return Node("call", name, tuple(arguments))


def parse(text: str) -> Node:
    parser = Parser(text)
    node = parser.expression()
    parser.expect("")
    return node


# Maps what an expression can name, such as `a`, `*p`, `s->x` and `&g`, to its value.
State = dict[str, int]
Evaluator = Callable[[State, State], int]


def wrap(value: int, type_name: str) -> int:
    unsigned, bits = CAST.fullmatch(type_name).groups()
    lowest = 0 if unsigned else -(2 ** (int(bits) - 1))
    return (value - lowest) % 2 ** int(bits) + lowest


def evaluator(node: Node) -> Evaluator:
    """A function of the present state and of the one that `old` refers to."""
    text, parts = node.text, [evaluator(operand) for operand in node.operands]
    match node.kind, parts:
        case "number", []:
            value = int(text, 0)
            return lambda now, old: value
        case "name", []:
            return lambda now, old: now[text]
        case "address", []:
            return lambda now, old: now[f"&{text}"]
        case "unary", [a]:
            return lambda now, old: UNARY[text](a(now, old))
        case "cast", [a]:
            return lambda now, old: wrap(a(now, old), text)
        case "binary", [a, b]:
            return lambda now, old: BINARY[text](a(now, old), b(now, old))
        case "choice", [condition, a, b]:
            return lambda now, old: (a if condition(now, old) else b)(now, old)
        case "call", [a] if text == "old":
            return lambda now, old: a(old, old)
    return lambda now, old: FUNCTIONS[text](part(now, old) for part in parts)
