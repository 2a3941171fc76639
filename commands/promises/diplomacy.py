"""Promises about letters, treaties and conditional orders, which every rule set has."""

from decimal import Decimal
from typing import Any

import pytest

from turnledger.commands import Campaign, Refusal
from turnledger.commands.promises.fixtures import (
    CampaignFactory,
    PromiseFixtures,
    actors_of,
    digest_of,
    events_of,
    submit_suggestions,
)
from turnledger.commands.promises.outputs import printed, reads, without_head
from turnledger.domain import events as ev
from turnledger.domain.audience import PUBLIC
from turnledger.domain.orders.diplomacy.breaches import victims_of
from turnledger.domain.registry import rule_set
from turnledger.domain.rulings.judgements import Judgement
from turnledger.domain.schema import diplomacy_facts as facts
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.facts import ASKED, ORDER_FAILED
from turnledger.projections.orders import order_fates

MARKER = "quixotry"


def _add(campaign: Campaign, actor: str, *lines: str) -> None:
    campaign.submit("\n".join([f"More orders for {actor}", *lines]))


def _outcomes(campaign: Campaign, *kinds: str, first: int = 0) -> list[ev.Outcome]:
    return [event for event in events_of(campaign, first) if isinstance(event, ev.Outcome) and event.kind in kinds]


def _tribute(campaign: Campaign) -> str:
    return "; we pay 1 a turn" if campaign.rules.treasury else ""


def _first_attack(campaign: Campaign) -> tuple[int, str, str] | None:
    """The turn, the giver and the victim of the first hostile order that ran, from the second turn on."""
    history = campaign.history()
    for turn in range(2, history.open_turn) if campaign.rules.hostile else ():
        world = history.view("gm", turn - 1)
        for fate in order_fates(events_of(campaign, turn, turn)).values():
            actor = world.get(Actor, fate.order.actor)
            if fate.status == "done" and (victims := victims_of(world, actor, world.index.load_order(fate.order))):
                return turn, actor.id, victims[0]
    return None


class DiplomacyPromises(PromiseFixtures):
    def _with_treaties(self, make: CampaignFactory, turns: int = 0) -> Campaign:
        if not rule_set(self.rules).has_treaties or facts.LETTER.kind in rule_set(self.rules).facts:
            pytest.skip("The rule set has letters or treaties of its own.")
        return make(turns)

    def test_letters_and_a_secret_treaty_change_nothing_that_an_outsider_reads(self, make: CampaignFactory) -> None:
        plain, plotting = self._with_treaties(make), make()
        one, other, outsider = actors_of(plain)[:3]
        plots = [
            (one, f"tell {other}: {MARKER}", f'offer {MARKER} pact to {other}: secret; "{MARKER} promise"'),
            (other, f"accept treaty {MARKER} pact", f"offer {MARKER} bid to {one}: peace"),
        ]
        for actor, *lines in plots:
            suggestions = "".join(plain.suggest(each) for each in actors_of(plain))
            for campaign in (plain, plotting):
                campaign.submit(suggestions)
            _add(plotting, actor, *lines)
            for campaign in (plain, plotting):
                campaign.resolve()
        assert [treaty.name for treaty in plotting.treaties(viewer=other).in_force] == [f"{MARKER} pact"]
        assert [letter.text for letter in plotting.letters(other)] == [MARKER]
        assert f"{MARKER} promise" in printed(plotting, "report", "--as", one)
        asked = [*reads(plain, one, 2), ("treaties",), ("letters",), ("show", "treaty"), ("show", f"{MARKER} pac")]
        for viewer in (PUBLIC, outsider):
            for words in asked:
                a, b = (without_head(each, printed(each, *words, "--as", viewer)) for each in (plain, plotting))
                assert a == b, words
            assert plain.treaties_svg(viewer=viewer) == plotting.treaties_svg(viewer=viewer)
        probe = f"orders for {outsider}\noffer {MARKER} pact to {one}: peace\nbreak treaty {MARKER} pact"
        assert printed(plain, "check", "-", stdin=probe) == printed(plotting, "check", "-", stdin=probe)

    def test_crossing_offers_and_answers_do_not_depend_on_who_submits_first(self, make: CampaignFactory) -> None:
        campaigns = self._with_treaties(make), make()
        one, other = actors_of(campaigns[0])[:2]
        turns: list[list[tuple[str, ...]]] = [
            [(one, f"offer A to {other}: peace", f"offer B to {other}: peace"), (other, f"offer A to {one}: peace")],
            [(one, f"offer B to {other}: peace; for 2 turns"), (other, "accept treaty B")],
        ]
        for blocks in turns:
            for campaign, step in zip(campaigns, (1, -1), strict=True):
                for actor, *lines in blocks[::step]:
                    _add(campaign, actor, *lines)
                campaign.resolve()
        assert digest_of(campaigns[0]) == digest_of(campaigns[1])
        treaties = campaigns[0].treaties(viewer=one)
        assert ([each.name for each in treaties.in_force], [each.name for each in treaties.offers]) == (["A"], ["B"])

    def test_a_what_if_that_drops_an_acceptance_takes_the_treaty_its_payments_and_its_breach(
        self, make: CampaignFactory, long: Campaign
    ) -> None:
        attack = _first_attack(long)
        turn, attacker, victim = attack or (2, actors_of(long)[0], actors_of(long)[1])
        campaign = self._with_treaties(make, turn - 2)
        submit_suggestions(campaign)
        _add(campaign, attacker, f"offer Pact to {victim}: peace{_tribute(campaign)}")
        campaign.resolve()
        for given in events_of(long, turn, turn):
            if isinstance(given, ev.OrderGiven):
                _add(campaign, given.actor, given.text)
        if treasury := campaign.rules.treasury:
            held = Decimal(campaign.show(attacker).entities[attacker][treasury.field])
            campaign.rule(f"set {attacker} {treasury.field} {max(held, Decimal(0)) + 1:f}", "the first payment")
        _add(campaign, victim, "accept treaty Pact")
        acceptance = campaign.history().now.orders[victim][-1].id
        campaign.resolve()
        kinds = [fact.kind for fact in (facts.MADE, facts.PAID, facts.BREACHED, facts.BREACHED_UNSEEN)]
        happened = {outcome.kind.removesuffix("_unseen") for outcome in _outcomes(campaign, *kinds)}
        assert happened == {kinds[0], *kinds[1:2] * bool(treasury), *kinds[2:3] * bool(attack)}
        assert campaign.verify(rules=True).ok
        campaign.whatif("unsigned", turn, drop=[acceptance])
        unsigned = campaign.on("unsigned")
        assert (_outcomes(unsigned, *kinds), unsigned.treaties().in_force) == ([], [])

    def test_a_condition_decides_between_alternatives_of_every_kind_of_order(self, make: CampaignFactory) -> None:
        """An order behind a true `if`, or after the `else` of a false one, does just what it does alone."""
        plain, guarded, fallen_back = campaigns = [make() for _ in range(3)]
        forms = ("{}", "if 1 = 1: {}", "if 1 = 2: {0}\nelse {0}")
        for _ in range(4):
            blocks = [plain.suggest(actor).splitlines() for actor in actors_of(plain)]
            for campaign, form in zip(campaigns, forms, strict=True):
                for header, *lines, _end in blocks:
                    campaign.submit("\n".join([header, *map(form.format, lines[:3]), *lines[3:]]))
                campaign.resolve()
        assert guarded.show().entities == plain.show().entities == fallen_back.show().entities
        assert len(_outcomes(fallen_back, ORDER_FAILED.kind)) == len(_outcomes(plain, ORDER_FAILED.kind))
        assert fallen_back.verify(rules=True).ok

    def test_a_false_condition_runs_nothing_and_a_timed_order_stops(self, make: CampaignFactory) -> None:
        idle, doubtful = make(), make()
        for actor in actors_of(idle):
            header, *lines, _end = idle.suggest(actor).splitlines()
            idle.submit(header)
            doubtful.submit("\n".join([header, *(f"if 1 = 2: {line}" for line in lines)]))
        for campaign in (idle, doubtful):
            _add(campaign, actor, "for 2 turns: ask: Well?")
            for _ in range(3):
                campaign.resolve()
        assert idle.show().entities == doubtful.show().entities
        assert len(_outcomes(idle, ASKED.kind)) == 2

    def test_a_verdict_stays_with_the_gm_until_the_report(self, make: CampaignFactory) -> None:
        campaigns = {verdict: make() for verdict in (True, False)}
        actor = actors_of(campaigns[True])[0]
        read: dict[bool, list[Any]] = {}
        for verdict, campaign in campaigns.items():
            _add(campaign, actor, 'if "the omens are good": ask: Yes?', "else ask: No?")
            campaign.lock()
            [condition] = campaign.desk().conditions
            campaign.apply_desk([Judgement(question=condition.id, verdict=verdict)])
            asked = [("status",), ("report",), ("log", "--turn", "1")]
            read[verdict] = [without_head(campaign, printed(campaign, *words, "--as", actor)) for words in asked]
            campaign.resolve()
            assert [each.figures["text"] for each in _outcomes(campaign, ASKED.kind)] == ["Yes?" if verdict else "No?"]
            report = " ".join(printed(campaign, "report", "--as", actor).split())
            assert f"the GM said {'yes' if verdict else 'no'}" in report
            assert campaign.verify(rules=True).ok
        assert read[True] == read[False]

    def test_a_condition_cannot_name_a_field_that_is_hidden_from_its_writer(self, make: CampaignFactory) -> None:
        campaign = make()
        actor, rival = actors_of(campaign)[:2]
        with pytest.raises(Refusal, match="npc"):
            campaign.check(f'orders for {actor}\nif "{rival}".npc: ask: Is anyone there?')
