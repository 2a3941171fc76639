"""What was done to the record or its dice, which players are owed before any news."""

from collections.abc import Callable, Sequence

from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.schema.facts import RULED_LOCKED
from turnledger.domain.words import listed
from turnledger.projections.history import History
from turnledger.projections.sentences import Narrator


def campaign_notices(history: History, viewer: str) -> list[str]:
    """What holds for every turn of the branch."""
    notices = []
    if not history.line.is_canon:
        branch = f"the branch “{history.branch}”" if viewer == GM else "a side branch"
        notices.append(f"This is {branch}, and not canon.")
    if history.now.campaign["seed"] is not None:
        notices.append("This campaign is seeded, so anyone who has the seed can foresee its dice.")
    return notices


def turn_notices(turn: int, events: Sequence[ev.Event], narrator: Narrator) -> list[str]:
    """The notices in what a viewer sees of one turn."""
    notices, beacons = [], set[str]()
    for event in events:
        match event:
            case ev.Notice():
                notices.append(_notice(event, narrator.name_of))
            case ev.Unlocked():
                notices.append(f"The GM reopened the locked orders of turn {turn}: “{event.reason}”")
            case ev.Locked() if event.beacon_from:
                notices.append(f"Orders for turn {turn} were locked, with a beacon to come from “{event.beacon_from}”.")
            case ev.PhaseResolved() if event.beacon and event.beacon not in beacons:
                beacons.add(event.beacon)
                notices.append(f"The dice of turn {turn} were rolled with the beacon “{event.beacon}”.")
            case ev.Outcome() if event.kind == RULED_LOCKED.kind:
                notices.append(narrator.sentence(event))
    if thrown := sum(isinstance(event, ev.Roll) and event.source == "table" for event in events):
        rolls = "One roll" if thrown == 1 else f"{thrown:,} rolls"
        notices.append(f"{rolls} in turn {turn} used table dice, which no key can vouch for.")
    return notices


def _notice(notice: ev.Notice, name_of: Callable[[str], str]) -> str:
    details, reason = notice.details, f"“{notice.reason}”"
    if notice.kind == "undo":
        return f"The GM undid the command “{details['command']}” in turn {details['turn']}: {reason}"
    if notice.kind == "demotion":
        return f"This history stopped being canon: {reason}"
    flags = []
    if details["reroll"]:
        flags.append("Rolls that had been made were replaced with other dice.")
    if changed := [f"{name_of(actor)} in turn {turn}" for turn, actor in details["orders_changed"]]:
        flags.append(f"Orders were changed after they were locked or rolled for: {listed(changed)}.")
    start = f"turn {details['from_turn']}" if details["from_turn"] else "the setup"
    former = f"The head of the former history is {details['former_head']}."
    return " ".join([f"The GM replaced the history from {start} on ({reason}).", *flags, former])
