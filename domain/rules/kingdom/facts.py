"""What can happen in a round, and what is rolled for."""

from functools import partial

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC, Weight, replace

NEWS, TURNING_POINT = Weight.NEWS, Weight.TURNING_POINT


class PolicyRolls(Struct, frozen=True):
    """One kind of roll on a policy: made in the open, or seen by the roller alone if the policy is secret."""

    open: kit.Purpose
    secret: kit.Purpose

    def of(self, secret: bool) -> kit.Purpose:
        return self.secret if secret else self.open


def _dice(name: str, plain: bool = False, luck: int = 1) -> PolicyRolls:
    secret = kit.Purpose(name, plain=plain, luck=luck)
    return PolicyRolls(replace(secret, seen=PUBLIC, working=PUBLIC), secret)


PURSUE, SUPPORT, AID, REROLL, ROLL_OFF = map(_dice, ("pursue", "support", "aid", "reroll", "roll-off"))
TIE_BREAK = _dice("tie-break", plain=True, luck=0)
# A save ends a boon as readily as a hindrance, so no face is the lucky one.
SAVE = kit.Purpose("save", seen=PUBLIC, working=PUBLIC, luck=0)
PURPOSES = (*(dice.open for dice in (PURSUE, SUPPORT, AID, REROLL, ROLL_OFF, TIE_BREAK)), SAVE)

FACTS = kit.Facts()
fact = partial(FACTS, seen=PUBLIC, working=PUBLIC)

STORY = fact("story", "story", "{actor}[, on {subject}]: “{text}”", NEWS)

POINT_SPENT = fact("action_point_spent", "actions.point", "{actor} spends an action point to do more this round.")
POINT_LACKING = fact("action_point_lacking", "actions.point", "{actor} must do without the extra action.")

POWER_USED = fact("power_used", "powers.use", "{actor} uses {power}[ on {ally}][: {effect}].")
ABILITY_USED = fact(
    "ability_used", "powers.archetype", "{actor} spends an action point on {power}[ for {ally}][: {effect}].", NEWS
)
POWER_ASKED = fact("power_asked", "powers.use", "The GM is to say what comes of {actor}'s {power}[: “{text}”].", NEWS)
RITUAL = fact("ritual", "rituals", "{actor} performs the ritual {ritual}[, as a {action} action]: “{text}”", NEWS)
SUSTAINED = fact("power_sustained", "powers.sustain", "{actor} sustains {power}.")
FADED = fact("power_ended", "powers.duration", "{actor}'s {power}[ on {ally}] comes to an end.")
POWERS_RESET = fact("powers_reset", "powers.reset", "The party's {usage} powers are ready again.")

AIDED = fact("aided", "aid", "{actor} aids {ally} with {skill} on {policy}, for {bonus:+}.")
AID_MISSED = fact("aid_missed", "aid", "{actor} tries in vain to aid {ally} with {skill} on {policy}.")
CLEARED = fact("round_cleared", "rounds", "What {actor} did not use this round lapses.", seen=kit.OWN)

BEGUN = fact(
    "policy_begun", "policies.begin", "{actor} takes up {policy}[, winning a roll-off against {rivals}].", NEWS
)
ADVANCED = fact(
    "policy_advanced",
    "policies.check",
    "{actor} advances {policy}[ for {owner}] with {skill}: {successes} of {needed}[, with {spare} to spare]"
    "[, and {hard_successes} of {hard} hard].[ {barred} is no key skill, and will not serve again.]",
)
SET_BACK = fact(
    "check_failed",
    "policies.check",
    "{actor} gets nowhere on {policy}[ for {owner}] with {skill}[: failure {failures} of {limit}].",
)
COLLAPSED = fact(
    "policy_failed",
    "policies.failure",
    "After {failures|failure|failures}, {actor}'s work on {policy} collapses and must start over.",
    NEWS,
)
COMPLETED = fact("policy_completed", "policies.complete", "{actor} completes {policy}.[ {benefit}]", TURNING_POINT)
REPEATED = fact("policy_repeated", "policies.repeat", "{actor} completes {policy} again ({times} in all).", NEWS)
UNLOCKED = fact("policy_unlocked", "policies.unlock", "{actor} may now take up {policy}.")
TRANSFERRED = fact("policy_transferred", "policies.transfer", "{actor} hands {policy} over to {receiver}.", NEWS)
INVOLVED = fact("involved", "policies.secret", "{actor} is in on the secret of {policy}.", seen=kit.OWN)
SECRECY_SET = fact("secrecy_set", "policies.secret", "{actor}'s work on {policy} is now {state}.", NEWS)

BANKED = fact("banked", "encounters", "The party has {banked} of {needed} towards an encounter.", seen=kit.GM)
ENCOUNTER_ENDED = fact("encounter_ended", "encounters", "Encounter {encounters} of this building phase ends.")
MILESTONE = fact(
    "milestone",
    "milestones",
    "The party reaches milestone {milestones}[, and everyone gains {points|action point|action points}].",
    NEWS,
)
ADVENTURE = fact(
    "adventure",
    "adventure",
    "The party sets out on an adventure, and a new building phase follows[: “{text}”].",
    TURNING_POINT,
)
GRANTED = fact("power_granted", "powers.grant", "{actor} learns {power}.", NEWS)
PARTY_FORMED = fact("party_formed", "setup", "The party gathers.")
