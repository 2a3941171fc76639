import ast
import pickle
import re
from pathlib import Path

from turnledger.domain import hints
from turnledger.domain.errors import Refusal

ROOT = Path(hints.__file__).parents[1]


def test_each_front_words_a_hint_for_itself_or_leaves_it_out():
    refusal = pickle.loads(pickle.dumps(Refusal("No.", "Nothing was recorded.", hints.LIST_ORDERS.format(rules="x"))))
    assert refusal.hint == "Nothing was recorded. `turnledger rules x` lists the orders."
    assert hints.worded(refusal.hints, {hints.LIST_ORDERS: "See {rules}."}) == "Nothing was recorded. See x."
    assert hints.worded(refusal.hints, {}) == "Nothing was recorded."


def test_no_refusal_that_every_front_shows_names_a_command_or_an_option_in_plain_text():
    found = []
    for file in (file for layer in ("domain", "projections", "commands") for file in (ROOT / layer).rglob("*.py")):
        if {"cli", "web"} & set(file.relative_to(ROOT).parts):
            continue
        for call in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("Refusal", "Illegal", "Unsound"):
                texts = [str(node.value) for node in ast.walk(call) if isinstance(node, ast.Constant)]
                found += [(file.name, text) for text in texts if re.search(r"`turnledger |[ `]--[a-z]", text)]
    assert found == []
