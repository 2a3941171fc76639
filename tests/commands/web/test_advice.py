"""The pages reword advice by matching its words, so each match must still find the sentence that it is for."""

import ast
from functools import cache
from pathlib import Path

import pytest

from turnledger.commands.web import advice

ROOT = Path(advice.__file__).parents[2]


def texts(node):
    """The string literals under a node, with `X` for whatever an f-string fills in. A docstring can be help."""
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr(parts):
            yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in parts)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from texts(child)


@cache
def messages():
    files = [file for layer in ("domain", "projections", "commands") for file in (ROOT / layer).rglob("*.py")]
    shared = [file for file in files if not {"cli", "web", "promises"} & set(file.relative_to(ROOT).parts)]
    return [text for file in shared for text in texts(ast.parse(file.read_bytes()))]


@pytest.mark.parametrize(("sign", "words"), advice._HINTS.items())
def test_each_hint_for_a_page_replaces_one_that_is_given(sign, words):
    assert any(words in advice.hint_for(text) for text in messages() if sign in text)


@pytest.mark.parametrize("pattern", [pattern for pattern, _ in advice._PHRASES], ids=lambda each: each.pattern)
def test_each_reworded_phrase_is_one_that_is_said(pattern):
    assert any(map(pattern.search, messages()))
