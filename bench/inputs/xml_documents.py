"""XML documents."""

from random import Random
from xml.sax.saxutils import escape, quoteattr

from bench.inputs.text import damage, phrase, word

COMMON_NAMES = ["item", "id", "name", "value", "ns:part", "x-y.z", "_é"]
PROLOGS = ["", "", '<?xml version="1.0"?>\n', '\ufeff<?xml version="1.0" encoding="UTF-8"?>',
           "<!DOCTYPE list>\r\n", "<!-- generated -->\n"]


def name(random: Random) -> str:
    return random.choice(COMMON_NAMES) if random.random() < 0.5 else word(random)


def scalar(random: Random) -> str:
    return random.choice(
        [
            phrase(random, "<>&\"'\t\n"),
            str(random.randint(-50, 5000)),
            str(random.getrandbits(63)),
            f"{random.uniform(-100, 100):.3f}",
            hex(random.getrandbits(16)),
            random.choice(["true", "false", "TRUE"]),
        ]
    )


def leaf(random: Random) -> str:
    code = random.choice([65, 233, 0x20AC, 0x1F600])
    return random.choice(
        [
            escape(scalar(random)),
            escape(phrase(random, "<&\r\n")),
            f"{word(random)}&#{code};&#x{code:x};&apos;&quot;",
            f"<![CDATA[{phrase(random, '<&')}]]>",
            f"<!--{phrase(random, '<&')}-->",
        ]
    )


def element(random: Random, depth: int, space: str) -> str:
    tag = name(random)
    names = dict.fromkeys(name(random) for _ in range(random.choice([0, 0, 1, 2, 3, 7])))
    opening = " ".join([tag, *(f"{it}={quoteattr(scalar(random))}" for it in names)])
    children = [
        element(random, depth - 1, space) if depth > 0 and random.random() < 0.7 else leaf(random)
        for _ in range(random.choice([0, 1, 1, 2, 3, 6]))
    ]
    if not children and random.random() < 0.7:
        return f"<{opening}/>"
    return f"<{opening}>{space}{space.join(children)}</{tag}>"


def small(seed: str) -> bytes:
    """One in four is damaged, and a few nest deeply."""
    random = Random(seed)
    body = element(random, random.randint(0, 4), random.choice(["", " ", "\n  ", "\r\n\t"]))
    nesting = random.choice([15, 60, 120]) if random.random() < 0.03 else 0
    document = (random.choice(PROLOGS) + "<a>" * nesting + body + "</a>" * nesting).encode()
    return damage(random, document, b"<>/&;=\"'!?#") if random.random() < 0.25 else document


def large(seed: str, records: int) -> bytes:
    random = Random(seed)
    lines = (element(random, 1, " ") for _ in range(records))
    return ("<list>" + "\n".join(lines) + "</list>").encode()
