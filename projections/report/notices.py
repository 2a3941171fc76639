"""Notices: what was done to the record or its dice, which players are told before any news."""

from collections.abc import Callable, Iterator, Sequence

from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.schema.facts import RULED_LOCKED
from turnledger.domain.words import listed
from turnledger.projections.branches import last_notice
from turnledger.projections.dice.beacons import beacon_sources, doubt_about, exact_text, source_text
from turnledger.projections.history import History
from turnledger.projections.sentences import Narrator


def campaign_notices(history: History, viewer: str) -> list[str]:
    """The notices that hold for every turn of the branch."""
    notices = []
    if not history.log.is_canon:
        branch = f"the branch “{history.branch}”" if viewer == GM else "a side branch"
        notices.append(f"This is {branch}, and not canon.")
        for promotion in [each for each in history.log.catalogue.promotions if each.old == history.branch][-1:]:
            demotion = last_notice(history, history.log.at(promotion.old_position))
            notices.append(f"This history stopped being canon: “{demotion.reason}”")
    if history.now.campaign["seed"] is not None:
        notices.append("This campaign is seeded, so anyone who has the seed can foresee its dice.")
    return notices


def promotion_notices(history: History, turns: range) -> list[str]:
    """On canon, the promotions that rewrote any of some turns, less those that the turns' own events tell of.

    They come from the catalogue, since a promotion's notice lies in a later turn, or on a branch that is canon no more.
    """
    log, notices = history.log, []
    for promotion in log.catalogue.promotions if log.is_canon else ():
        entry = log.store.entry(promotion.new, promotion.new_position)
        notice = last_notice(history, entry)
        if notice.kind == "promotion" and notice.details["from_turn"] < turns.stop and turns.start <= entry.turn:
            own = history.inputs(entry.turn, entry.turn) if entry.turn in turns else ()
            told = [event.details for event in own if isinstance(event, ev.Notice)]
            if notice.details not in told:
                notices.append(f"In turn {entry.turn}: {_promotion_text(notice, history.now.name_of)}")
    return notices


def turn_notices(turn: int, events: Sequence[ev.Event], narrator: Narrator) -> list[str]:
    """The notices in what a viewer sees of one turn."""
    notices, promised = [], list[str]()
    for event in events:
        match event:
            case ev.Outcome():
                notices += [narrator.sentence(event)] if event.kind == RULED_LOCKED.kind else []
            case ev.Notice(kind="undo"):
                notices.append(_undo_text(event))
                promised += filter(None, [event.details.get("beacon_from")])
            case ev.Notice(kind="promotion"):
                notices.append(_promotion_text(event, narrator.name_of))
            case ev.Notice(kind="restore"):
                notices.append(_restore_text(event))
            case ev.Notice(kind="beacon"):
                notices += _drand_flags(turn, event, narrator.name_of)
            case ev.Unlocked():
                notices.append(f"The GM reopened the locked orders of turn {turn}: “{event.reason}”")
            case ev.Locked() if source := event.beacon_from:
                promised.append(source)
                notices.append(f"Orders for turn {turn} were locked, with a beacon to come from {source_text(source)}.")
    notices += _beacon_notices(turn, events, promised)
    if thrown := sum(isinstance(event, ev.Roll) and event.source == "table" for event in events):
        rolls = "One roll" if thrown == 1 else f"{thrown:,} rolls"
        notices.append(f"{rolls} in turn {turn} used table dice, which no key can vouch for.")
    return notices


def _beacon_notices(turn: int, events: Sequence[ev.Event], promised: list[str]) -> Iterator[str]:
    sources = beacon_sources(events)
    for beacon, source in sources.items():
        origin = doubt_about(beacon, source) or f"It is from {source_text(source)}."
        yield f"The dice of turn {turn} were rolled with the beacon “{exact_text(beacon)}”. {origin}"
    unused = [source for source in dict.fromkeys(promised) if source not in sources.values()]
    if unused and any(isinstance(event, ev.TurnClosed) for event in events):
        yield from (f"Turn {turn} did not use the beacon promised from {source_text(each)}." for each in unused)


def _drand_flags(turn: int, notice: ev.Notice, name_of: Callable[[str], str]) -> Iterator[str]:
    if changed := notice.details.get("orders_changed"):
        names = listed([name_of(actor) for actor in changed])
        yield f"Orders for turn {turn} were changed after its drand round was out: {names}."
    if notice.details.get("late"):
        yield (
            f"The lock's hash had not gone out to every player when the drand round of turn {turn} was due, "
            "so it does not show that the orders were fixed before the dice could be known."
        )


def _undo_text(notice: ev.Notice) -> str:
    undid = f"The GM undid the command “{notice.details['command']}” in turn {notice.details['turn']}"
    if notice.details["command"] == "submit":
        undid = f"The GM took back orders that had been recorded for turn {notice.details['turn']}"
    return f"{undid}: “{notice.reason}”" if notice.reason else f"{undid}."


def _restore_text(notice: ev.Notice) -> str:
    details, reason = notice.details, f" (“{notice.reason}”)" if notice.reason else ""
    if "former_turn" not in details:
        return (
            f"The GM restored a backup from turn {details['turn']}{reason}, as the ledger was lost or unreadable. "
            "Whatever was recorded after the backup is gone, and any later turn is played on new dice."
        )
    promoted = f"Turn {details['turn']} keeps the dice that a promotion had given it. " * ("new_secret" in details)
    return (
        f"The GM restored a backup from turn {details['turn']}{reason}, when play had reached turn "
        f"{details['former_turn']}. Whatever was recorded after the backup is gone, but the dice stand. "
        f"{promoted}The head of the former history is {details['former_head']}."
    )


def _promotion_text(notice: ev.Notice, name_of: Callable[[str], str]) -> str:
    details, flags = notice.details, []
    if details["reroll"]:
        flags.append("Rolls that had been made were replaced with other dice.")
    if changed := [f"{name_of(actor)} in turn {turn}" for turn, actor in details["orders_changed"]]:
        flags.append(f"Orders were changed after they were locked or rolled for: {listed(changed)}.")
    if details.get("new_rules"):
        flags.append("The rules have changed since those turns were first played, and that changed results too.")
    start = f"turn {details['from_turn']}" if details["from_turn"] else "the setup"
    former = f"The head of the former history is {details['former_head']}."
    return " ".join([f"The GM replaced the history from {start} on (“{notice.reason}”).", *flags, former])
