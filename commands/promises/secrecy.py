"""Promises about secrets: no output leaks one, and nothing that a viewer gets depends on one."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from turnledger.commands import Campaign, Refusal
from turnledger.commands.promises.fixtures import (
    CampaignFactory,
    PromiseFixtures,
    actors_of,
    events_of,
    submit_suggestions,
)
from turnledger.commands.promises.outputs import Words, printed, reads, without_head
from turnledger.commands.samples import sample_setup
from turnledger.domain import events as ev
from turnledger.domain.audience import GM, PUBLIC, sees
from turnledger.domain.filter import seen_by
from turnledger.domain.game import Game
from turnledger.domain.schema.entities import kind_name
from turnledger.domain.schema.shapes import Shape

MARKER = "quixotry"


def _confide(campaign: Campaign, actor: str) -> None:
    """Puts the marker in everything that is between one actor and the GM."""
    campaign.submit(f"more orders for {actor}\nask: {MARKER} order\nevery turn: ask: {MARKER} standing\n# {MARKER}")
    campaign.rule(f"set {actor} motto {MARKER} field", f"{MARKER} ruling", to=actor)
    campaign.roll("d6", f"{MARKER} roll", to=actor)
    campaign.note(f"{MARKER} note", to=actor)
    campaign.note(f"{MARKER} taken back", to=actor)
    campaign.undo(f"{MARKER} undo")
    for question in campaign.status().questions:
        if question.actor == actor and MARKER in question.text:
            campaign.rule(f"answer: {MARKER} answer", f"{MARKER} settled", answers=question.id)


def _other_value(shape: Shape, held: Any, game: Game) -> Iterator[object]:
    if shape.sort in ("whole", "decimal"):
        yield from (Decimal(held or 0) + step for step in (1000, 3, 1, -1))
    elif shape.sort == "bool":
        yield not held
    elif shape.choice:
        yield from (word for word in game.turn.words(shape.choice).values() if word != held)
    elif shape.sort == "text":
        yield f"{MARKER} {held}"
    elif held:
        yield "none"


def _unseen_rulings(campaign: Campaign, viewer: str) -> Iterator[str]:
    """Changes each field that is hidden from a viewer, in a few entities of each kind, unless that shows elsewhere."""
    history, kept = campaign.history(), list[str]()
    game = Game(campaign.rules, history.state())
    for kind in history.world.index.kinds.values():
        for field in kind.fields.values():
            hidden = [e for e in history.world.all(kind.cls) if not sees(viewer, kind.audience(e, field.seen))]
            for entity in hidden[:2] if field.origin == "kept" else ():
                held = game.state.record.get(entity.id, {}).get(field.name)
                for value in list(_other_value(field.shape, held, game))[:4]:
                    line = f"set {entity.id} {field.name} {value}"
                    with suppress(Refusal):
                        game.rule([line], "testing")
                        if not any(seen_by(viewer, event) for event in game.unsaved()):
                            kept.append(line)
                            yield line
                            break
                    game = Game(campaign.rules, history.state())
                    game.rule(kept, "testing")


class SecrecyPromises(PromiseFixtures):
    def _with_motto(self, make: CampaignFactory) -> Campaign:
        setup = sample_setup(self.rules, 3)
        kind = kind_name(make(setup=setup).rules.actor)
        return make(2, setup | {"fields": {kind: {"motto": {"type": "text", "audience": "owner"}}}})

    def test_a_marker_in_private_words_reaches_no_rival_and_no_secret_reaches_anyone(
        self, make: CampaignFactory
    ) -> None:
        campaign = self._with_motto(make)
        actor, rival = actors_of(campaign)[:2]
        _confide(campaign, actor)
        campaign.rule(f"modify {actor}/* 1", f"{MARKER} modifier", to=actor)
        campaign.autoplay(1)
        _confide(campaign, actor)
        campaign.whatif(
            "other", 3, f"orders for {actor}\nask: {MARKER} instead", rulings=f"set {actor} motto {MARKER}s"
        )
        events = events_of(campaign)
        rolls = [event.id for event in events if isinstance(event, ev.Roll) and event.id.startswith(("3/", "4/"))]
        asked: list[Words] = [
            *reads(campaign, actor, 3),
            *(("audit", roll) for roll in [*rolls[:2], *rolls[-2:], f"3/gm/free/{actor}", "3/gm/fre"]),
            *(("diff", "main", "other", flag) for flag in ("--all", "--json")),
            *(("why", actor, field) for field in ("motto", "moto")),
            ("chart", f"{actor}.motto"),
            ("show", MARKER[:-1]),
            ("log", "--all"),
        ]
        secrets = [event.dice.secret for event in events if isinstance(event, ev.TurnOpened)]
        secrets += [entry.nonce for entry in campaign.history().entries()]
        for viewer in (PUBLIC, rival):
            for words in asked:
                text = printed(campaign, *words, "--as", viewer)
                assert [word for word in (MARKER, *secrets) if word in text] == [], (viewer, words)
        for viewer in (actor, GM):
            text = "".join(printed(campaign, command, "--as", viewer) for command in ("report", "log", "proof"))
            assert all(f"{MARKER} {what}" in text for what in ("order", "standing", "ruling", "note", "answer"))
            assert [secret for secret in secrets if secret in text] == []

    def test_what_a_rival_reads_is_the_same_whether_or_not_another_has_confided_in_the_gm(
        self, make: CampaignFactory
    ) -> None:
        plain, confided = self._with_motto(make), self._with_motto(make)
        actor, rival = actors_of(plain)[:2]
        for turn in (3, 4):
            for campaign in (plain, confided):
                submit_suggestions(campaign)
            _confide(confided, actor)
            for campaign in (plain, confided) if turn == 3 else ():
                campaign.resolve()
        for words in reads(plain, actor, 3):
            a, b = (without_head(each, printed(each, *words, "--as", rival)) for each in (plain, confided))
            assert a == b, words

    def test_checks_suggestions_and_reports_do_not_change_with_what_is_hidden(self, make: CampaignFactory) -> None:
        campaign = make(8)
        actor, rival = actors_of(campaign)[:2]
        submit_suggestions(campaign)
        # Everybody's old orders, so that every kind is checked, and many are refused for some cause.
        tried = {event.text: event.form for event in events_of(campaign) if isinstance(event, ev.OrderGiven)}
        few = [text for form in set(tried.values()) for text in [t for t in tried if tried[t] == form][-3:]]

        def answers() -> list[str]:
            found = [campaign.suggest(rival), printed(campaign, "check", "-", stdin=campaign.suggest(rival))]
            found.append(printed(campaign, "check", "-", stdin="".join(f"orders for {rival}\n{t}\n" for t in few)))
            for words in (("status",), ("report",), ("show", "--json"), ("map",), ("show", actor)):
                found.append(without_head(campaign, printed(campaign, *words, "--as", rival)))
            return found

        before = answers()
        campaign.rule(list(_unseen_rulings(campaign, rival)), "testing")
        for now, then in zip(answers(), before, strict=True):
            assert now == then
