"""Rewrites Daikon's lines in Tacit's language.

Two functions are added to it: `post(e)` undoes an `old` around it, and `fixed(e)` says that `e`
has one value, whichever that is.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

ARRAY = r"((?:orig\()?[\w.:]+\[\](?:\.\w+(?:\(\))?)?\)?)"
ORDER = r"(==|!=|<=|>=|<|>)"


@dataclass(frozen=True)
class Translation:
    kind: str
    claim: str | None
    """None for a line that has no translation."""


def scalar(text: str) -> str:
    text = re.sub(r"([\w.]+(?:\[\])?)\.class\b", r'"\1"', text)
    text = re.sub(r'\[\](?!")(\.?)', lambda it: ".each." if it[1] else "", text)
    for daikon, tacit in (("::", ""), ("()", ""), ("orig(", "old("), ("size(", "len(")):
        text = text.replace(daikon, tacit)
    text = re.sub(r"\bnull\b", "NULL", text)
    # The formulas have no types, so a truth is any number but zero.
    text = text.replace(" == true", " != 0")
    if found := re.fullmatch(rf"(.*(?:GetType|ToString)\)?) {ORDER} (.*)", text):
        return f"strcmp({found[1]}, {found[3]}) {found[2]} 0"
    return text


def length(array: str) -> str:
    # The fields of an array's elements have the array's length.
    return f"len({scalar(re.sub(r'(?<=])[.][A-Za-z]+([(][)])?', '', array))})"


def each(array: str, body: str) -> str:
    return f"forall(k, 0, {length(array)}, {body})"


def one_of(subject: str, values: str) -> str:
    return " || ".join(f"{subject} == {scalar(value)}" for value in values.split(", "))


def listed(array: str, values: str) -> str:
    items = [value for value in values.split(", ") if value]
    items = [it if re.fullmatch(r"-?\d+|null", it) else f'"{it}"' for it in items]
    parts = [f"{scalar(array)}[{k}] == {scalar(it)}" for k, it in enumerate(items)]
    return " && ".join([f"{length(array)} == {len(items)}", *parts])


def listed_among(array: str, lists: str) -> str:
    return " || ".join(f"({listed(array, it)})" for it in re.findall(r"\[(.*?)\]", lists))


def matched(left: str, right: str, index: str = "k") -> str:
    pairs = each(left, f"{scalar(left)}[k] == {scalar(right)}[{index}]")
    return f"{length(left)} == {length(right)} && {pairs}"


def member(value: str, array: str) -> str:
    return f"exists(k, 0, {length(array)}, {scalar(array)}[k] == {scalar(value)})"


def ordered(array: str, order: str) -> str:
    name = scalar(array)
    return f"forall(k, 0, {length(array)} - 1, {name}[k] {order} {name}[k + 1])"


def fixed_elements(array: str, size: str) -> str:
    items = (f"{scalar(array)}[{k}]" for k in range(int(size)))
    parts = (f"{item} != NULL && fixed({item})" for item in items)
    return " && ".join([f"{length(array)} == {size}", *parts])


ONE_VALUE = "and has only one value, of length"
FORMS: list[tuple[str, str, Callable[..., str]]] = [
    (
        "array contents",
        rf"{ARRAY} contains only nulls {ONE_VALUE} (\d+)",
        lambda array, size: listed(array, ", ".join(["null"] * int(size))),
    ),
    ("one identity", rf"{ARRAY} contains no nulls {ONE_VALUE} (\d+)", fixed_elements),
    ("one identity", r"(\S+) has only one value", lambda it: f"fixed({scalar(it)})"),
    ("array contents", rf"{ARRAY} == \[(.*)\]", listed),
    ("array contents", rf"{ARRAY} one of {{ (.*) }}", listed_among),
    ("two arrays", rf"{ARRAY} == {ARRAY}", matched),
    (
        "two arrays",
        rf"{ARRAY} is the reverse of {ARRAY}",
        lambda left, right: matched(left, right, f"{length(left)} - 1 - k"),
    ),
    ("sortedness", rf"{ARRAY} sorted by {ORDER}", ordered),
    ("membership", rf"(\S+) in {ARRAY}", member),
    (
        "all elements",
        rf"{ARRAY} elements one of {{ (.*) }}",
        lambda array, values: each(array, one_of(f"{scalar(array)}[k]", values)),
    ),
    (
        "all elements",
        rf"{ARRAY} elements {ORDER} (\S+)",
        lambda array, order, it: each(array, f"{scalar(array)}[k] {order} {scalar(it)}"),
    ),
    ("set of values", r"(\S+) one of { (.*) }", lambda it, values: one_of(scalar(it), values)),
    ("one element", rf"(?=.*\[[^]])(\S+ {ORDER} \S+)", lambda line, _: scalar(line)),
    ("scalars", rf"(\S+(?: [-+*%] \S+)* {ORDER} \S+)", lambda line, _: scalar(line)),
]


def translate(line: str) -> Translation:
    if found := re.fullmatch(r"\((.*)\)  (<?==>)  \((.*)\)", line):
        left, right = translate(found[1]), translate(found[3])
        if left.claim is None or right.claim is None:
            return Translation(right.kind, None)
        claim = f"implies({left.claim}, {right.claim})"
        converse = f" && implies({right.claim}, {left.claim})" if found[2] == "<==>" else ""
        return Translation(right.kind, claim + converse)
    for kind, pattern, rewrite in FORMS:
        if found := re.fullmatch(pattern, line):
            about_classes = "GetType()" in line or "ToString()" in line
            return Translation("class names" if about_classes else kind, rewrite(*found.groups()))
    return Translation("other", None)
