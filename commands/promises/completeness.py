"""Promises that a rule set is complete: its orders read back, its outcomes have words, and a game can move in."""

from pathlib import Path
from typing import Any

from turnledger.commands import Campaign
from turnledger.commands.promises.fixtures import (
    CampaignFactory,
    PromiseFixtures,
    actors_of,
    events_of,
    submit_suggestions,
)
from turnledger.commands.samples import sample_setup, starter_setup
from turnledger.domain import events as ev
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.engine.view import View
from turnledger.domain.filter import UNEXPLAINED, seen_by
from turnledger.domain.orders.reading import read_order
from turnledger.domain.schema.diplomacy_facts import DIPLOMACY
from turnledger.domain.schema.facts import COMMON
from turnledger.domain.schema.forms import form_name
from turnledger.domain.worlds import load_world
from turnledger.projections.sentences import HIDDEN, Narrator


class CompletenessPromises(PromiseFixtures):
    def test_the_autoplayer_gives_every_kind_of_order(self, long: Campaign) -> None:
        given = {event.form for event in events_of(long) if isinstance(event, ev.OrderGiven)}
        assert {form_name(form) for form in long.rules.orders} - given == set()

    def test_every_order_reads_back_from_its_text(self, long: Campaign) -> None:
        history = long.history()
        for turn in range(1, self.long_turns + 1):
            world = load_world(long.rules, history.state(turn - 1))
            for order in events_of(long, turn, turn):
                if isinstance(order, ev.OrderGiven):
                    read = read_order(View(world, order.actor), order.text).bare()
                    assert read == world.index.load_order(order).bare(), order.text

    def test_what_check_accepts_resolve_understands(self, make: CampaignFactory) -> None:
        typed, played = make(), make(6)
        for _ in range(6):
            typed.check("".join(typed.suggest(actor) for actor in actors_of(typed)))
            submit_suggestions(typed)
            typed.resolve()
        assert typed.show().entities == played.show().entities

    def test_every_outcome_has_a_whole_sentence_for_all_who_see_it(self, long: Campaign) -> None:
        narrator = Narrator(long.rules, long.history().now.name_of)
        assert not long.rules.facts.keys() & (COMMON.keys() - DIPLOMACY.keys())
        for event in events_of(long):
            if isinstance(event, ev.Outcome):
                for viewer in {GM, PUBLIC, event.actor, *event.audience.split(",")} - {""}:
                    seen = seen_by(viewer, event)
                    if isinstance(seen, ev.Outcome) and seen.kind != UNEXPLAINED:
                        sentence = narrator.sentence(seen)
                        assert HIDDEN not in sentence, (viewer, seen.kind)
                        assert "{" not in sentence

    def test_every_roll_has_a_declared_purpose_and_an_id_of_its_own(self, long: Campaign) -> None:
        rolls = [event for event in events_of(long) if isinstance(event, ev.Roll)]
        assert {roll.purpose for roll in rolls} <= {purpose.name for purpose in long.rules.purposes}
        assert len({roll.id for roll in rolls}) == len(rolls) > 0

    def test_every_audience_gets_its_sheets_picture_and_warnings(self, long: Campaign) -> None:
        history, rules = long.history(), long.rules
        for viewer in (GM, PUBLIC, *actors_of(long)):
            view = history.view(viewer)
            for sheet in rules.sheets(view) if rules.sheets else ():
                assert all(len(row) == len(sheet.columns) for row in sheet.rows)
            assert not rules.picture or rules.picture(view)
            assert long.status(viewer).turn == self.long_turns + 1
        assert set(rules.standings) <= history.world.index.kinds[rules.actor].fields.keys()

    def test_the_starter_setup_plays_with_and_without_orders(self, make: CampaignFactory, tmp_path: Path) -> None:
        (tmp_path / "setup.toml").write_text(starter_setup(self.rules), encoding="utf-8")
        campaign = make(3, tmp_path / "setup.toml")
        for _ in range(3):
            campaign.resolve()
        assert (campaign.differences, campaign.show().turn) == ([], 6)

    def test_a_sample_of_one_actor_plays(self, make: CampaignFactory) -> None:
        assert len(actors_of(make(5, sample_setup(self.rules, 1)))) == 1

    def test_a_running_game_moves_in_and_plays_on_as_the_original_does(self, make: CampaignFactory) -> None:
        original = make(10)
        book, shown = original.rulebook(), original.show()
        setup: dict[str, Any] = {"name": shown.campaign, "rules": self.rules, "turn": 11}
        setup["retired"] = list(original.history().now.campaign["retired"])
        for entity_id, fields in shown.entities.items():
            setup.setdefault(fields["kind"], []).append({"id": entity_id, **fields})
        moved = make(setup=setup | {"options": book.options, "tables": book.tables})
        assert moved.differences == []
        assert moved.show().entities == shown.entities
        for _ in range(5):
            original.autoplay(1)
            moved.autoplay(1)
            assert moved.show().entities == original.show().entities

    def test_a_player_is_renamed_and_another_leaves(self, make: CampaignFactory) -> None:
        campaign = make(6)
        first, second = actors_of(campaign)[:2]
        submit_suggestions(campaign)
        campaign.rule([f"set {first} name New Name", f"remove {second}"], "players change")
        campaign.autoplay(6)
        campaign.submit("orders for new name\nask: Do you know me?")
        assert campaign.show(first).entities[first]["name"] == "New Name"
        assert second not in actors_of(campaign)
        campaign.verify(rules=True)
