"""Small rule files, compiled from text, for tests of the language."""

from textwrap import dedent

import pytest

from tests.table import GameTable
from turnledger.domain.errors import Refusal
from turnledger.domain.events import RuleSource
from turnledger.domain.rulefile.compiler import compile_rules

REALMS = """
[kinds.realm]
gold = 10
fame = { start = 1, min = 0, max = 9, seen = "public" }
"""


def compiled(text, top=""):
    """Compiles a rule file. `REALMS` is put before the text, unless that declares its own kind `realm`."""
    text = dedent(text)
    return compile_rules(
        RuleSource("game.toml", f"{top}\n{text}" if "[kinds.realm]" in text else f"{top}{REALMS}{text}")
    )


def play(text, top="", **entities):
    """A campaign in memory of the realms Aurel and Brand, under the rules of a text."""
    return GameTable(
        {"name": "Test", "rules": compiled(text, top), "realm": [{"name": "Aurel"}, {"name": "Brand"}]} | entities
    )


def mistakes(text, top=""):
    """The problems for which a rule file is refused."""
    with pytest.raises(Refusal) as caught:
        compiled(text, top)
    return caught.value.problems


def step(*lines, keys=""):
    """The TOML of a step called `test`, which runs these lines."""
    body = "\n".join(lines)
    return f'[steps.test]\n{keys}\ndo = """\n{body}\n"""\n'
