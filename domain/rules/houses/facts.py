"""What can happen, and what is rolled for."""

from functools import partial
from typing import Any

from turnledger.domain import kit
from turnledger.domain.kit import GM, PUBLIC, Weight

from .model import House, World
from .model.intents import attack_in

OFFENSIVE = kit.Purpose("offensive", sides=10, sign=-1, luck=-1)
DEFENSIVE = kit.Purpose("defensive", sides=10, sign=-1, luck=-1)
USE = kit.Purpose("use", sides=10, sign=-1, luck=-1)
PLAN = kit.Purpose("plan", sides=10, under=True, luck=-1)
PURPOSES = (OFFENSIVE, DEFENSIVE, USE, PLAN)

fact = kit.Facts()
public = partial(fact, seen=PUBLIC)
NEWS, TURNING_POINT = Weight.NEWS, Weight.TURNING_POINT
_INTENT = "[“{text}”][an attack on the {attacked} of {target}]"


def intent_figures(world: World, intent: str) -> dict[str, Any]:
    """The figures that name an intent in a sentence."""
    if attack := attack_in(intent):
        return {"attacked": attack.stat, "target": world.get(House, attack.target)}
    return {"text": intent}


_GAINS = " {type} turn with {stat} in week {week}, and gains {successes|success|successes} towards " + _INTENT
_BANKS = ".[ The bank for it stands at {banked}.]"
TURN_TAKEN = fact("turn_taken", "turn.roll", "{actor} takes its" + _GAINS + _BANKS)
TURN_REPEATED = fact("turn_repeated", "turn.repeat", "{actor} repeats its" + _GAINS + _BANKS)
NOT_REPEATED = fact("not_repeated", "turn.repeat", "{actor} cannot repeat its {type} turn in week {week}. {reason}")
IDLE = fact("idle", "turn.repeat", "{actor} takes no turn in week {week}.")
UNAIDED = fact("unaided", "allies", "{actor} goes without the help of {absent} in week {week}.")
WEIGHED = fact(
    "weighed",
    "intent.needs",
    "For " + _INTENT + ", the successes of {houses} come to {total}, against {needed} needed.",
    seen=GM,
    working=GM,
)
_SUCCEEDS = "An attack by {houses} on the {attacked} of {target} succeeds."
ATTACKED = public("attack_succeeded", "intent.attack", _SUCCEEDS, NEWS)
LANDED = public("attack_landed", "intent.attack", _SUCCEEDS)
"""For an attack that does damage, since the damage is then the news."""
ACHIEVED = fact("intent_succeeded", "intent.success", "The efforts of {houses} succeed: “{text}”", TURNING_POINT)
RESULT = fact("result", "intent.success", "Success for {houses} in " + _INTENT + ". What comes of it?")
DAMAGED = public(
    "damaged",
    "intent.damage",
    "Attacked by {houses}, {actor} sees its {stat} fall by {loss}, to {left}.",
    NEWS,
    working=PUBLIC,
)
CANCELLED = fact(
    "cancelled", "intent.cancel", "{actor} calls off " + _INTENT + "[, giving up {lost|success|successes}]."
)
DROPPED = fact("dropped", "intent.cancel", "{actor} drops whatever it had under way with or against {gone}.")
NEEDS_SET = fact("needs_set", "intent.needs", "{actor} needs {needed|success|successes} for " + _INTENT + ".")
NEEDS_FORESEEN = fact(
    "needs_foreseen",
    "intent.needs",
    "{actor} will need {needed|success|successes} for " + _INTENT + ", which it has not taken up so far.",
)
NEEDS_ASKED = fact(
    "needs_asked",
    "intent.needs",
    "How many successes does {actor} need for “{text}”? Rule: needs {actor} N: {text}",
    seen=GM,
)
USE_SUCCEEDED = fact("use_succeeded", "debt.use", "{actor} has used its {stat} for “{text}”. What comes of it?")
MONTH_RULED = fact("month_ruled", "turn.month", "By ruling, the {type} intent of {actor} {accord} the month.")
MONTH_PASSED = fact("month_passed", "turn.month", "The month ends, and with it the ruling on the intents of {actor}.")

USED = fact(
    "stat_used",
    "debt.use",
    "{actor} draws on its {stat} for “{text}”, and {result}[ with {successes|success|successes}]."
    "[ Its debt in that stat is {debt}.]",
    NEWS,
)
RECOVERED = fact("recovered", "debt.recover", "{actor} recovers {points} {stat}[, and still owes {debt}].")

MODIFIED = public("modifier_added", "stats.modifier", "{actor} takes {sum:+} to its {stat}: {text}.", NEWS)
UNMODIFIED = public("modifier_removed", "stats.modifier", "{actor} no longer has {sum:+} to its {stat}: {text}.", NEWS)
PLANNED = fact("planned", "stats.plan", "{actor} has a plan to raise its {stat}: “{text}”")
PLAN_FAILED = fact("plan_failed", "stats.plan", "The plan of {actor} to raise its {stat} comes to nothing.")
RAISED = public("stat_raised", "stats.plan", "{actor} raises its {stat} to {value}.", NEWS, working=PUBLIC)
RANKED = public("rank_changed", "stats.rank", "{actor} {way} to the rank of a {rank} house.", TURNING_POINT)
IMMUNE = public("immune", "stats.immune", "With no {stat} to lose, {actor} is immune to attacks on it.")
EXPOSED = public("exposed", "stats.immune", "With no stat at zero, {actor} is immune to nothing.")
