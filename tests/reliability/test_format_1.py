"""Ledgers that were written in format 1 open for ever. Today's rules need not give their results again."""

import gzip
import json
from decimal import Decimal
from pathlib import Path

import pytest

from tests.reliability.effort import RULE_SETS
from tests.reliability.workers import run
from turnledger.commands import Campaign

KEPT = Path(__file__).parent / "format-1"


def kept(name):
    (path,) = (path for path in (KEPT / name, KEPT / f"{name}.gz") if path.exists())
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_kept_ledger_opens_verifies_shows_the_same_state_and_plays_on(tmp_path, rules):
    expected, path = json.loads(kept(f"{rules}.state.json"), parse_float=Decimal), tmp_path / "campaign.ledger"
    with Campaign.import_(path, kept(f"{rules}.jsonl").splitlines()) as campaign:
        status = campaign.status()
        assert (status.branch, status.phases_done) == (expected["canon"], expected["phases_done"])
        assert {actor.id: actor.orders for actor in status.actors} == expected["orders"]
        for name, entities in expected["entities"].items():
            found = campaign.on(name).verify()
            assert (found.ok, found.head) == (True, expected["heads"][name])
            assert found.keyed_rolls and found.seals + found.old_seals > 4
            shown = json.loads(run(path, "show", "--json", "--branch", name)[1], parse_float=Decimal)["entities"]
            assert shown.keys() == entities.keys()
            # A later version may add fields.
            assert {key: {field: shown[key][field] for field in fields} for key, fields in entities.items()} == entities
        for words in (["report", "--as", "gm"], ["chronicle", "--as", "gm"], ["log", "--all"], ["resolve"], ["verify"]):
            assert run(path, *words)[0] == 0, words
