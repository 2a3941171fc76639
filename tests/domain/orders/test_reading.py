"""A plug-in keeps the words and stored names that it had before they became common ones."""

from typing import Annotated

import pytest

from tests.courts import courts, play, refused, treaties
from turnledger.domain import kit
from turnledger.domain.kit import Mark, replace
from turnledger.domain.schema.facts import ASKED


class OwnOrder(kit.Order, frozen=True, kw_only=True):
    actions = 0

    def run(self, turn, actor):
        turn.ask(ASKED, actor, text=type(self).__name__)


class Offer(OwnOrder, frozen=True, tag="offer"):
    syntax = "offer {gift} to {god}: {prayer}"
    gift: Annotated[str, Mark.NAME]
    god: Annotated[str, Mark.NAME]
    prayer: str


class Hedge(OwnOrder, frozen=True, tag="if"):
    syntax = "if attacked: hold else flee"


class Fast(OwnOrder, frozen=True, tag="for"):
    syntax = "for {number} turns: fast"
    number: int


class Treaty(kit.Entity, frozen=True, tag="treaty"):
    ink: int = 0


def with_own(**parts):
    table = courts()
    table.rules = replace(table.rules, **{name: (*getattr(table.rules, name), *more) for name, more in parts.items()})
    return table


@pytest.mark.parametrize(
    ("line", "form"),
    [("offer wine to Brand: peace", "Offer"), ("if attacked: hold else flee", "Hedge"), ("for 2 turns: fast", "Fast")],
)
def test_a_rule_sets_own_form_wins_over_a_common_one(line, form):
    table = with_own(orders=[Offer, Hedge, Fast])
    play(table, aurel=line)
    assert ([each.figures["text"] for each in table.outcomes("asked")], treaties(table)) == ([form], {})
    assert table.state.standing == []


def test_a_rule_set_with_a_treaty_of_its_own_keeps_it_and_still_has_letters():
    table = with_own(entities=[Treaty])
    table.rule("create treaty Old Scroll ink=3")
    refused(table, "not an order of these rules", aurel="offer Pact to Brand: peace")
    play(table, aurel="tell Brand: Hello")
    assert (table["Old Scroll"].ink, len(table.outcomes("letter_delivered"))) == (3, 1)
