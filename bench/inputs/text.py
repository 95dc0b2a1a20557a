"""Words, prose, and damage to documents."""

from itertools import accumulate
from random import Random

LETTERS = "etaoinshrdlcumwfgypbvkjxqz"
LETTER_WEIGHTS = list(accumulate(range(len(LETTERS), 0, -1)))
BEYOND_ASCII = "éßλж€中\U0001f600"


def word(random: Random) -> str:
    return "".join(random.choices(LETTERS, cum_weights=LETTER_WEIGHTS, k=random.randint(1, 10)))


def phrase(random: Random, specials: str) -> str:
    """Words, now and then empty, long, or with some of `specials` between them."""
    parts = [word(random) for _ in range(random.choice([0, 1, 1, 1, 2, 3, 6, 40]))]
    for _ in range(random.choice([0, 0, 0, 1, 3])):
        parts.insert(random.randint(0, len(parts)), random.choice(specials + BEYOND_ASCII))
    return random.choice([" ", " ", ""]).join(parts)


def prose(seed: str, size: int) -> bytes:
    """Lines of words that follow Zipf's law, which compress about as well as English."""
    random = Random(seed)
    vocabulary = [word(random) for _ in range(8000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    result = bytearray()
    while len(result) < size:
        words = random.choices(vocabulary, cum_weights=weights, k=random.randint(4, 16))
        result += (" ".join(words).capitalize() + random.choice("...,?") + "\n").encode()
    return bytes(result[:size])


def damage(random: Random, document: bytes, syntax: bytes) -> bytes:
    """Cuts the document short, or drops, adds or repeats a little of it."""
    at = random.randrange(len(document) + 1)
    head, tail = document[:at], document[at:]
    return random.choice(
        [
            head,
            head + tail[random.randint(1, 4):],
            head + bytes([random.choice(syntax)]) + tail,
            head + bytes([random.randrange(256)]) + tail[1:],
            head + tail[: random.randint(1, 12)] + tail,
        ]
    )
