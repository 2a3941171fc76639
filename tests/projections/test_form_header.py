"""The header of a report's form names its actor in a way that reads back."""

from types import SimpleNamespace

import pytest

from turnledger.domain.orders.blocks import find_blocks
from turnledger.projections.report.form import _header


@pytest.mark.parametrize("name", ["Aurel", "The Free Cities", "End", "Orders for Me", "Turnip", "Good Turn", "For"])
def test_a_plain_name_reads_back(name):
    (block,) = find_blocks(_header(SimpleNamespace(id="realm", name=name), 3, adding=False), "").blocks
    assert (block.actor, block.turn, block.lines, block.problems) == (name, 3, [], [])


@pytest.mark.parametrize("name", ["The Turn", "Last Week", "Aurel: the Golden", "Turn 9", "Aurel "])
def test_the_id_stands_for_a_name_that_would_not(name):
    assert _header(SimpleNamespace(id="realm", name=name), 3, adding=False) == "Orders for realm, turn 3"
