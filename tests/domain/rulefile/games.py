"""Small rule files, compiled from text, for tests of the language."""

from textwrap import dedent

import pytest

from tests.table import Table
from turnledger.domain.errors import Refusal
from turnledger.domain.events import RuleSource
from turnledger.domain.rulefile.compiler import compile_rules

REALMS = """
[kinds.realm]
gold = 10
fame = { start = 1, min = 0, max = 9, seen = "public" }
"""


def compiled(text, top=""):
    """The rules of a text, which gets the usual realms first unless it declares its own."""
    text = dedent(text)
    return compile_rules(
        RuleSource("game.toml", f"{top}\n{text}" if "[kinds.realm]" in text else f"{top}{REALMS}{text}")
    )


def play(text, top="", **entities):
    """A campaign of Aurel and Brand under such rules."""
    return Table(
        {"name": "Test", "rules": compiled(text, top), "realm": [{"name": "Aurel"}, {"name": "Brand"}]} | entities
    )


def mistakes(text, top=""):
    with pytest.raises(Refusal) as caught:
        compiled(text, top)
    return caught.value.problems


def step(*lines, keys=""):
    body = "\n".join(lines)
    return f'[steps.test]\n{keys}\ndo = """\n{body}\n"""\n'
