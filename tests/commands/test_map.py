"""`map`: colours that keep their meaning."""

import re

from turnledger.commands import Campaign


def colours(svg):
    """The colour of each badge in the legend, by its name."""
    badge = r'stroke="(#\w+)" stroke-width="15"/><g[^>]*><text[^>]*>[^<]*</text></g><text[^>]*>([^<]*)<'
    return {name: colour for colour, name in re.findall(badge, svg)}


def test_a_realm_keeps_its_colour_when_another_joins_or_leaves(stored_vale):
    before = colours(stored_vale.map_svg())
    stored_vale.rule(["create realm Ash alignment=LG", "set 0201 owner Ash", "remove Aurel"], "A new age")
    after = colours(stored_vale.map_svg())
    assert after["Brand"] == before["Brand"] != after["Ash"]


def test_a_state_of_a_policy_has_one_colour_in_every_turn(tmp_path):
    with Campaign.create(tmp_path / "game.ledger", "examples/kingdom/setup.toml", "seed") as campaign:
        campaign.autoplay(6)
        pairs = {pair for turn in range(7) for pair in colours(campaign.map_svg(turn)).items()}
    assert sorted(name for name, _ in pairs) == ["complete", "locked", "under way", "unlocked"]
