"""The one filter between the ledger and whoever is reading it."""

from typing import Any

from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.audience import GM, PUBLIC, sees

UNEXPLAINED = "changed"
"""The kind of what is left of an outcome when a viewer may see some of its changes, and not the rest of it."""
_ANNOUNCED = (ev.Locked, ev.Unlocked, ev.PhaseResolved, ev.TurnClosed, ev.ResolveAsked, ev.Scheduled)


def seen_by(viewer: str, event: ev.Event) -> ev.Event | None:
    """What a viewer may see of a stored event, if anything. Not even the GM is shown a turn's secret."""
    if isinstance(event, ev.Outcome):
        return _outcome(viewer, event)
    if isinstance(event, ev.Roll):
        return _roll(viewer, event) if sees(viewer, event.audience) else None
    if isinstance(event, _ANNOUNCED):
        return event
    if isinstance(event, ev.TurnOpened | ev.DiceSet):
        return replace(event, dice=replace(event.dice, secret="", table={}), reserved=[])
    if isinstance(event, ev.Amended):
        return event if viewer == GM else replace(event, source=None, orders=[])
    if isinstance(event, ev.Founded):
        return replace(event, seed=None) if viewer == GM else None
    if isinstance(event, ev.TableDice | ev.Attributed):
        return event if viewer == GM else None
    if not sees(viewer, event.actor if isinstance(event, ev.BlockFiled) else event.audience):
        return None
    if isinstance(event, ev.Notice) and not sees(viewer, event.readers):
        return replace(event, reason="", readers=GM)
    if isinstance(event, ev.RollAsked) and viewer != GM:
        return _roll_asked(viewer, event)
    if isinstance(event, ev.Ruled) and viewer != GM:
        return replace(event, acts=[], answers=None, asked="", lapsed={}, rolls={})
    return event


def _roll_asked(viewer: str, asked: ev.RollAsked) -> ev.RollAsked:
    """A call for a roll as a viewer sees it.

    Only the GM sees its stakes; of its questions, others see just the beacon.
    """
    answers = asked.answers and replace(asked.answers, questions={}, told=asked.answers.asker)
    asked = replace(asked, success=None, failure=None, answers=answers)
    return (
        asked
        if sees(viewer, asked.formula_audience)
        else replace(asked, notation="a hidden formula", formula_audience=GM)
    )


def _causes(viewer: str, causes: dict[str, str] | None) -> dict[str, str] | None:
    return causes and {cause: audience for cause, audience in causes.items() if sees(viewer, audience)}


def _without_hidden_terms(viewer: str, roll: ev.Roll, formula: ev.RollFormula) -> ev.Roll:
    """A roll without the terms that a viewer may not see.

    The faces and the verdict stay; a side of a check that has a hidden term is dropped whole, so that its chance cannot
    be worked out.
    """
    hidden = [part for part, audience in formula.private.items() if not sees(viewer, audience)]
    formula = replace(formula, private={}, hidden=hidden, text="" if "text" in hidden else formula.text)
    if "total" in hidden:
        roll, formula = replace(roll, total=None, modifiers={}, luck=0), replace(formula, working=None, outline="")
    if "target" in hidden:
        roll, formula = replace(roll, target=None, target_terms=None), replace(formula, outline="")
    return replace(roll, formula=formula)


def _roll(viewer: str, roll: ev.Roll) -> ev.Roll:
    if roll.formula and roll.formula.private:
        roll = _without_hidden_terms(viewer, roll, roll.formula)
    if sees(viewer, roll.working):
        return replace(roll, causes=_causes(viewer, roll.causes)) if roll.causes else roll
    total = sum(roll.modifiers.values())
    return replace(roll, modifiers={"modifiers": total} if total else {}, target_terms=None, causes=None)


def _outcome(viewer: str, outcome: ev.Outcome) -> ev.Outcome | None:
    changes = outcome.changes and [change for change in outcome.changes if sees(viewer, change.audience)]
    if viewer == GM:
        return outcome if len(changes) == len(outcome.changes) else replace(outcome, changes=changes)
    is_seen = sees(viewer, outcome.audience)
    if not (is_seen or changes):
        return None
    causes = _causes(viewer, outcome.causes)
    if not is_seen:
        return ev.Outcome(changes, UNEXPLAINED, "", outcome.phase, "", viewer, {}, PUBLIC, causes)
    figures = outcome.figures
    if private := outcome.private:
        figures = {
            name: figure for name, figure in figures.items() if name not in private or sees(viewer, private[name])
        }
    if not sees(viewer, outcome.working):
        figures = {
            name: _without_working(each) if type(each) in (dict, list) else each for name, each in figures.items()
        }
    return replace(outcome, changes=changes, figures=figures, causes=causes, private=None)


def _without_working(figure: Any) -> Any:
    if isinstance(figure, list):
        return [_without_working(item) for item in figure]
    return {"=": figure["="], "steps": []} if isinstance(figure, dict) and "=" in figure else figure


def audiences_of(event: ev.Event) -> list[str]:
    """Every audience that learns something from an event."""
    if isinstance(event, ev.Outcome):
        return [event.audience, *(change.audience for change in event.changes)]
    if isinstance(event, (*_ANNOUNCED, ev.Amended)):
        return [PUBLIC]
    if isinstance(event, ev.RollAsked) and event.answers:
        return [event.audience, event.answers.told]
    return [event.actor if isinstance(event, ev.BlockFiled) else getattr(event, "audience", GM)]
