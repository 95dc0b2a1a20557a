"""Reads Tacit's language as Z3 formulas.

Both tools mean a line to hold wherever its values exist, so each formula comes with the
conditions for that: no index out of range, and no field of a null reference.
"""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import z3  # type: ignore[import]

Term = Any
ARROW = "through__"
CONSTANTS = {"NULL": 0, "false": 0, "true": 1}
OPERATORS: dict[type, Callable[[Term, Term], Term]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Mod: lambda a, b: z3.If(a >= 0, a % b, -(-a % b)),
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Unreadable(Exception):
    """The line uses something that is not modelled here."""


def syntax(text: str) -> ast.expr:
    """Python's grammar reads what is left once C's spellings are replaced."""
    spellings = {"&&": " and ", "||": " or ", "!": "~", "->": f".{ARROW}", "$": "internal__"}
    spellings |= {"return": "return_", "~": "?"}
    pattern = r'"(?:\\.|[^"\\])*"|&&|\|\||!(?!=)|->|\$|~|\breturn\b'
    python: str = re.sub(pattern, lambda it: spellings.get(it[0], it[0]), text)
    try:
        return ast.parse(python, mode="eval").body
    except SyntaxError as error:
        raise Unreadable(text) from error


def truth(term: Term) -> Term:
    return term if z3.is_bool(term) else term != 0


def number(term: Term) -> Term:
    return z3.If(term, 1, 0) if z3.is_bool(term) else term


def text_value(text: str) -> Term:
    return z3.IntVal(int.from_bytes(b"\1" + text.encode(), "big"))


@dataclass(frozen=True)
class Reader:
    by_value: frozenset[str]
    time: str
    """`entry` or `exit`: what a name means outside `old`."""
    fixed: Callable[[Term, list[Term]], Term] | None = None
    """Decides `fixed(term)` under some assumptions."""
    dots_are_arrows: bool = False
    bound: frozenset[str] = frozenset()
    assumed: tuple[Term, ...] = ()
    defined: list[Term] = field(default_factory=list)

    def formula(self, text: str) -> Term:
        inner = replace(self, defined=[])
        claim = truth(inner.term(syntax(text)))
        return z3.Implies(z3.And(inner.defined), claim)

    def condition(self, text: str) -> Term:
        """Holds if the values exist and `text` is true."""
        inner = replace(self, defined=[])
        return z3.And(truth(inner.term(syntax(text))), *inner.defined)

    def term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(value=int(value)):
                return z3.IntVal(value)
            case ast.Constant(value=str(value)):
                return text_value(value)
            case ast.Name(id=name) if name in CONSTANTS:
                return z3.IntVal(CONSTANTS[name])
            case ast.Name(id=name) if name in self.bound:
                return z3.Int(name)
            case ast.Name() | ast.Attribute():
                return z3.Int(self.place(node))
            case ast.Subscript(value=array, slice=index):
                return self.element(array, number(self.term(index)))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -number(self.term(operand))
            case ast.UnaryOp(op=ast.Invert(), operand=operand):
                return z3.Not(truth(self.term(operand)))
            case ast.BoolOp(op=op, values=values):
                return self.joined(values, conjunction=isinstance(op, ast.And))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
                return OPERATORS[type(op)](number(self.term(left)), number(self.term(right)))
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                return OPERATORS[type(op)](number(self.term(left)), number(self.term(right)))
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self.call(name, arguments)
        raise Unreadable(ast.unparse(node))

    def joined(self, parts: list[ast.expr], conjunction: bool) -> Term:
        """A part need exist only if those before it leave the result open."""
        terms: list[Term] = []
        for part in parts:
            inner = replace(self, defined=[])
            reached = z3.And(terms) if conjunction else z3.Not(z3.Or(terms))
            terms.append(truth(inner.term(part)))
            self.defined.append(z3.Implies(reached, z3.And(inner.defined)))
        return z3.And(terms) if conjunction else z3.Or(terms)

    def call(self, name: str, arguments: list[ast.expr]) -> Term:
        match name, arguments:
            case "old" | "post", [inner]:
                return replace(self, time="entry" if name == "old" else "exit").term(inner)
            case "len", [array]:
                return self.length(self.place(array, whole=False))
            case "strcmp", [left, right]:
                # Only its being zero means anything here.
                return z3.If(self.term(left) == self.term(right), 0, z3.FreshInt() * 2 + 1)
            case "forall" | "exists", [ast.Name(id=index), low, high, body]:
                inner_reader = replace(self, bound=self.bound | {index}, defined=[])
                k, claim = z3.Int(index), truth(inner_reader.term(body))
                within = z3.And(self.term(low) <= k, k < self.term(high))
                self.defined.append(z3.ForAll(k, z3.Implies(within, z3.And(inner_reader.defined))))
                if name == "exists":
                    return z3.Exists(k, z3.And(within, claim))
                return z3.ForAll(k, z3.Implies(within, claim))
            case "implies", [condition, consequence]:
                premise = truth(self.term(condition))
                inner_reader = replace(self, assumed=(*self.assumed, premise))
                return z3.Implies(premise, truth(inner_reader.term(consequence)))
            case "fixed", [inner] if self.fixed:
                term = self.term(inner)
                return self.fixed(term, [*self.assumed, *self.defined])
        raise Unreadable(name)

    @staticmethod
    def length(place: str) -> Term:
        size = z3.Int("len " + re.sub(r"\.each\..*(?=@)", "", place))
        return z3.If(size < 0, 0, size)

    def element(self, array: ast.expr, index: Term) -> Term:
        place = self.place(array, whole=False)
        self.defined.append(z3.And(index >= 0, index < self.length(place)))
        return z3.Function(f"elements {place}", z3.IntSort(), z3.IntSort())(index)

    def place(self, node: ast.expr, whole: bool = True) -> str:
        """`name@time`. The elements behind a by-value parameter can change; it cannot."""
        match node:
            case ast.Call(func=ast.Name(id="old"), args=[inner]):
                return replace(self, time="entry").place(inner, whole)
            case ast.Name(id=name) if name == "return_" or name.startswith("internal__"):
                return f"{name}@exit"
            case ast.Name(id=name):
                return f"{name}@{'entry' if whole and name in self.by_value else self.time}"
            case ast.Attribute(value=owner, attr=name):
                if self.dots_are_arrows or name.startswith(ARROW):
                    self.defined.append(z3.Int(self.place(owner)) != 0)
                path, time = self.place(owner, whole=False).split("@")
                return f"{path}.{name.removeprefix(ARROW)}@{time}"
        raise Unreadable(ast.unparse(node))
