"""The cache of parsed formulas spares the parser, and can never change what a formula means."""

import subprocess
import sys
from pathlib import Path

import pytest

from turnledger.domain.formulas.errors import Source
from turnledger.domain.formulas.syntax import GRAMMAR, Parser
from turnledger.projections import formula_cache
from turnledger.projections.cache_folders import FORMULAS
from turnledger.projections.formula_cache import caching_formulas

FORMULA = Source('max(hoard, "Dun Morrow".gold) * 2 >= 7')


@pytest.fixture
def file(stored_vale):
    return Path(f"{stored_vale.ledger.path}.cache", FORMULAS)


def parse(campaign, source=FORMULA, grammar=GRAMMAR):
    """What a new command makes of a formula, and whether it had to build the parser."""
    parser = Parser(grammar)
    with caching_formulas(campaign.ledger):
        return parser.parse(source), "_lark" in vars(parser)


def test_a_formula_is_parsed_once_and_the_file_is_private(stored_vale, file):
    node, built = parse(stored_vale)
    assert built
    assert parse(stored_vale) == (node, False)
    assert node.tokens == [">="]
    assert [part.text for part in node.parts] == ['max(hoard, "Dun Morrow".gold) * 2', "7"]
    assert not file.stat().st_mode & 0o077


def test_another_grammar_does_not_use_it(stored_vale):
    parse(stored_vale)
    node, _ = parse(stored_vale, grammar=GRAMMAR.replace("-> compare", "-> contrast"))
    assert node.kind == "contrast"


def test_a_damaged_file_is_made_again(stored_vale, file):
    node, _ = parse(stored_vale)
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    assert parse(stored_vale) == (node, True)
    assert parse(stored_vale) == (node, False)


def test_a_folder_that_others_can_write_is_passed_over(stored_vale, file, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caches"))
    parse(stored_vale)
    file.parent.chmod(0o777)
    assert parse(stored_vale)[1]
    assert list(tmp_path.glob(f"caches/turnledger/*/{FORMULAS}"))


def test_unused_formulas_give_way(stored_vale, monkeypatch):
    monkeypatch.setattr(formula_cache, "MOST_UNUSED", 1)
    for text in ("a + 1", "a + 2", "a + 3"):
        parse(stored_vale, Source(text))
    assert [parse(stored_vale, Source(text))[1] for text in ("a + 3", "a + 2", "a + 1")] == [False, False, True]


def test_dropping_the_caches_removes_it(stored_vale, file):
    parse(stored_vale)
    stored_vale.drop_caches()
    assert not file.parent.exists()


def test_a_second_command_on_a_rule_file_does_without_the_parser_unless_it_verifies(make):
    ledger = make("frontier").ledger.path
    command = [sys.executable, "-X", "importtime", "-m", "turnledger.commands.cli", "-L", ledger, "status"]
    first, second = (subprocess.run(command, capture_output=True, text=True, check=True) for _ in range(2))
    assert first.stdout == second.stdout
    assert "lark" in first.stderr
    assert "lark" not in second.stderr
    verify = subprocess.run([*command[:-1], "verify", "--rules"], capture_output=True, text=True, check=True)
    assert "lark" in verify.stderr
