"""Ledgers of every format open for ever. Today's rules need not give their results again."""

import json
import re
from decimal import Decimal
from pathlib import Path

import pytest

from tests.reliability.kept_ledgers import event_layout, read_saved
from tests.reliability.workers import run
from turnledger.commands import Campaign
from turnledger.ledger_store import FORMAT

FORMAT_1 = [f"format-1/{rules}" for rules in ("dominions", "houses", "kingdom", "provinces", "regents")]
FORMAT_2 = ["format-2/courts", "format-2/rule-file", "format-2/corrections"]
NEW_IN_FORMAT_2 = {"alternative", "amended", "by", "deadline", "judged"}


@pytest.mark.parametrize("ledger", FORMAT_1 + FORMAT_2)
def test_a_kept_ledger_opens_verifies_shows_the_same_state_and_plays_on(tmp_path, ledger):
    expected, path = json.loads(read_saved(f"{ledger}.state.json"), parse_float=Decimal), tmp_path / "campaign.ledger"
    with Campaign.import_(path, read_saved(f"{ledger}.jsonl").splitlines()) as campaign:
        status = campaign.status()
        assert (status.branch, status.phases_done) == (expected["canon"], expected["phases_done"])
        assert {actor.id: actor.orders for actor in status.actors} == expected["orders"]
        for name, entities in expected["entities"].items():
            found = campaign.on(name).verify()
            assert (found.ok, found.head) == (True, expected["heads"][name])
            assert found.keyed_rolls and found.seals + found.old_seals > (4 if ledger in FORMAT_1 else 2)
            shown = json.loads(run(path, "show", "--json", "--branch", name)[1], parse_float=Decimal)["entities"]
            assert shown.keys() == entities.keys()
            # A later version may add fields.
            assert {key: {field: shown[key][field] for field in fields} for key, fields in entities.items()} == entities
        for words in (["report", "--as", "gm"], ["chronicle", "--as", "gm"], ["log", "--all"], ["resolve"], ["verify"]):
            assert run(path, *words)[0] == 0, words


def test_the_kept_ledgers_hold_every_kind_of_event_that_format_2_added():
    entries = (json.loads(line) for ledger in FORMAT_2 for line in read_saved(f"{ledger}.jsonl").splitlines())
    assert {event[0] for entry in entries if entry.get("branch") for event in entry["payload"]} >= NEW_IN_FORMAT_2


def test_no_event_or_field_is_added_without_a_new_format():
    """An older reader drops a trailing field without a word, so only the format's number can stop it."""
    assert event_layout() == json.loads(read_saved(f"format-{FORMAT}/layout.json")), (
        "Raise FORMAT, and keep a ledger of it."
    )


@pytest.mark.parametrize(("name", "fields"), event_layout().items())
def test_the_manual_gives_the_fields_of_each_event_in_their_order(name, fields):
    page = (Path(__file__).parents[2] / "docs" / "events.md").read_text(encoding="utf-8")
    (row,) = re.findall(rf"^\| `{name}` \|.*", page, re.M)
    assert f"`{', '.join(fields[1:] if fields[0] == 'id' and name != 'roll' else fields)}`" in row
