"""JSON documents."""

import json
from random import Random

from bench.inputs.text import damage, phrase, word

COMMON_KEYS = ["id", "name", "Name", "value", "items", "a/b", "m~n", ""]
EDGE_NUMBERS = ["0", "-0", "0.0", "2147483647", "-2147483648", "4294967296", "1e308", "5e-324",
                "9223372036854775807", "-9223372036854775808", "18446744073709551615"]


def number(random: Random) -> str:
    return random.choice(
        [
            str(random.randint(0, 20)),
            str(random.randint(-1000, 1000)),
            str(random.getrandbits(random.randint(1, 62))),
            f"{random.uniform(-1000, 1000):.{random.randint(1, 12)}f}",
            f"{random.randint(-9, 9)}{random.choice(['e', 'E+', 'e-'])}{random.randint(0, 30)}",
            random.choice(EDGE_NUMBERS),
        ]
    )


def string(random: Random) -> str:
    return json.dumps(phrase(random, '"\\/\b\f\n\r\t\x01'), ensure_ascii=random.random() < 0.5)


def key(random: Random) -> str:
    return json.dumps(random.choice(COMMON_KEYS) if random.random() < 0.3 else word(random))


def value(random: Random, depth: int, space: str) -> str:
    if depth == 0 or random.random() < 0.25:
        literal = random.choice(["true", "false", "null"])
        return random.choices([number(random), string(random), literal], weights=[2, 2, 1])[0]
    width = random.choice([0, 1, 2, 3, 4, 6, 40 if depth == 1 else 2])
    items = [value(random, depth - 1, space) for _ in range(width)]
    if random.random() < 0.5:
        return f"[{space}" + f",{space}".join(items) + "]"
    return "{" + ",".join(f"{space}{key(random)}:{space}{item}" for item in items) + space + "}"


def small(seed: str) -> bytes:
    """One in four is damaged, and a few are odd in other ways."""
    random = Random(seed)
    body = value(random, random.randint(1, 4), random.choice(["", "", " ", "\n\t", "\r\n  "]))
    nesting = random.choice([20, 31, 33, 200, 1100])
    odd = ["\ufeff" + body, f"/* note */ {body} // end", "[" * nesting + body + "]" * nesting]
    document = (random.choice(odd) if random.random() < 0.06 else body).encode()
    return damage(random, document, b'{}[]",:\\-.eu') if random.random() < 0.25 else document


def large(seed: str, records: int) -> bytes:
    random = Random(seed)
    lines = (
        f'{{"id": {index}, "name": {string(random)}, "detail": {value(random, 1, " ")}}}'
        for index in range(records)
    )
    return ("[" + ",\n".join(lines) + "]").encode()
