"""Garbles good input, and checks that whatever reads it gives a result or a refusal."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from tests.reliability.effort import hypothesis_settings
from turnledger.commands import Refusal

PIECES = [
    *"\n\r\t\0 \"'“”’\\/*#=:;,.-+|[]{}<>&@~_%\ufeff\u200b\u0336\u202e\x85²٣½İß𝟗",
    *("orders for ", "every turn: ", "end\n", "[quote]", "[/quote]", "~~", "none", "turn ", "true", "nan", "inf"),
    *("0", "-1", "1e999999999", "1e-999999999", "9" * 30, "9" * 5000, "0x" + "f" * 5000, "1,000", "0.1234567"),
    *("[]", "{}", "[[1]]", "{a=1}", '[""]', '{"" = 1}', "[1, 'a']", "null", "[" * 600, "\\ud800"),
    *("gm", "public", "id", "kind", "1979-05-27"),
]  # fmt: skip
randoms = st.randoms(use_true_random=True)


def garbled(text, random, more_pieces=()):
    """A good text with a few pieces put in, cut out, repeated or swapped for a value."""
    for _ in range(random.choice([1, 1, 2, 4])):
        at = random.randint(0, len(text))
        stop = at + random.choice([0, 0, 1, 3, 12])
        if random.random() < 0.5:
            mark = random.choice([" ", "=", "= ", ": ", ","])
            at = text.find(mark, at) + len(mark)
            stop = min(text.find(end, at) % (len(text) + 1) for end in random.choice(["\n", " \n", ",\n"]))
        pieces = more_pieces if more_pieces and random.random() < 0.7 else PIECES
        text = text[:at] + random.choice([*pieces, "", text[at:stop] * 2]) + text[stop:]
    return text


def fuzz(test):
    """Decorates a test to run on many random inputs, ignoring refusals.

    Each of Hypothesis's examples seeds 15 inputs, because drawing an example costs more than trying one.
    """

    def run(*args):
        @hypothesis_settings(6)
        @given(randoms)
        def many(random):
            for _ in range(15):
                with suppress(Refusal):
                    test(*args, random)

        many()

    return run
