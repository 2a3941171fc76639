"""Each field, option and table at the ends of its range: the ruling is refused, or the game goes on."""

from random import Random

import pytest

from tests.campaigns import RULE_SETS
from tests.reliability import awkward
from tests.reliability.effort import EFFORT
from turnledger.commands import Campaign, Refusal
from turnledger.commands.samples import sample_setup
from turnledger.commands.turn_secrets import secret_source
from turnledger.domain import codec
from turnledger.domain.engine.view import View
from turnledger.domain.game import Game
from turnledger.domain.orders.filing import autofile

MIDDLING = {"1", "2", "7", "1000", "-1000", "1000000"}


def extreme_rulings(world, random):
    """Like parts of a table change together, so that whichever row the game reads is extreme."""
    alike = {}
    for start, shape in awkward.settings(world):
        alike.setdefault((id(shape), start.partition(".")[0]), (shape, []))[1].append(start)
    targets = list(alike.values())
    for kind in world.index.kinds.values():
        members = world.index.members[kind.cls]
        yield from ([awkward.create_ruling(kind, world, random)] for _ in range(6))
        yield from ([f"remove {member}"] for member in members[:3])
        for field in kind.fields.values():
            targets += [(field.shape, [f"set {member} {field.name}"]) for member in members[:1]]
    for shape, starts in targets:
        for value in [value for value in awkward.sample_values(shape, world, random) if value not in MIDDLING][:6]:
            yield [f"{start} {value}" for start in starts[:40]]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_after_any_ruling_that_is_accepted_turns_resolve_and_sheets_are_drawn(tmp_path, rules):
    with Campaign.create(tmp_path / "campaign.ledger", sample_setup(rules, 2), "extreme") as campaign:
        campaign.autoplay(6)
        history, random, accepted = campaign.history(), Random(EFFORT), 0
        rulings = list(extreme_rulings(history.world, random))
        for lines in random.sample(rulings, min(len(rulings), 30 * EFFORT)):
            print(lines[0])
            game = Game(campaign.rules, history.state())
            try:
                game.rule(lines, "testing")
            except Refusal:
                continue
            accepted += 1
            for _ in range(2):
                autofile(game.turn, everyone=True)
                game.play(secret_source("extreme"))
            codec.decode(codec.encode(game.unsaved()))
            view = View(game.turn, "gm")
            assert all(len(row) == len(sheet.columns) for sheet in game.rules.sheets(view) for row in sheet.rows)
            assert game.rules.picture(view)
    assert accepted > 10


def test_a_ruling_that_leaves_a_table_as_it_was_verifies_after_a_corrected_setup(tmp_path):
    setup = sample_setup("dominions", 1)
    with Campaign.create(tmp_path / "campaign.ledger", setup) as campaign:
        campaign.rule(f"table crowding.1.mood {campaign.rulebook().tables['crowding'][0]['mood']}", "as before")
        campaign.whatif("again", 0, setup=setup)
        assert campaign.on("again").verify(rules=True).ok
