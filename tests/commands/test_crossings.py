"""Where two features meet."""

import pytest

from turnledger.commands import Refusal
from turnledger.projections.formats import write

HOUSE_RULES = """
name = "house"
extends = "dominions"
[actions.{verb}]
write = "{verb}"
do = "say: {{me}} is devout."
"""


@pytest.fixture
def amend(stored_vale, tmp_path):
    """Gives the vale one action more than `dominions` has, in place of any earlier one."""

    def with_action(verb):
        (tmp_path / "house.toml").write_text(HOUSE_RULES.format(verb=verb), encoding="utf-8")
        stored_vale.amend(tmp_path / "house.toml", "A house rule")

    return with_action


@pytest.mark.parametrize("line", ["pray", "tax low else pray"])
def test_an_order_that_an_amendment_did_away_with_is_marked_in_the_report_and_the_editor(stored_vale, amend, line):
    amend("pray")
    stored_vale.submit(line, "Aurel")
    amend("fast")
    assert f"# No longer possible: {line}." in write(stored_vale.report_document(viewer="aurel"))
    assert stored_vale.order_list("Aurel").rows[0].problems


def test_same_as_last_turn_names_the_order_that_an_amendment_did_away_with(stored_vale, amend):
    amend("pray")
    stored_vale.submit("pray", "Aurel")
    stored_vale.resolve()
    amend("fast")
    with pytest.raises(Refusal, match='"pray", from last turn'):
        stored_vale.submit("same as last turn", "Aurel")


def test_the_receipt_lists_what_same_as_last_turn_leaves_out(stored_vale):
    stored_vale.submit("tax low\ntell Brand: Hello", "Aurel")
    stored_vale.resolve()
    [receipt] = stored_vale.submit("same as last turn", "Aurel").receipts
    assert (receipt.understood, receipt.not_repeated, receipt.ignored) == (["tax low"], ["tell Brand: Hello"], [])
