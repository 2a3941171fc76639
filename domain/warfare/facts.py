"""The rules of battles and sieges in plain words, with their outcomes and rolls."""

from functools import partial

from turnledger.domain.kit import PUBLIC, Facts, Purpose, Statements, Weight

STATEMENTS = rule = Statements()
FACTS = fact = Facts()
public = partial(fact, seen=PUBLIC)
NEWS, TURNING_POINT = Weight.NEWS, Weight.TURNING_POINT

BATTLE, ASSAULT = PURPOSES = Purpose("battle", seen=PUBLIC), Purpose("assault", seen=PUBLIC)

rule(
    "war.battle",
    """When a march ends where an enemy has forces, ships fight ships and then troops fight troops. Each side rolls a
    d20, and adds its share of {war.strength_points} points by strength and what its commander gives. The defender
    adds the terrain on land, and wins a tie. The defender is the province's owner, or else whoever was there first.
    With several enemies, the winner goes on to fight the next.""",
    ours=True,
)
INVADED = public("invaded", "war.battle", "Forces of {actor} invade {province}, held by {other}.", NEWS)
ARRAYED = fact("army_arrayed", "war.battle", "{actor} brings a strength of {strength} to the battle in {province}.")
BATTLE_WON = public(
    "battle_won",
    "war.battle",
    "{actor} defeats the {forces} of {other} in {province}, by {ours} to {theirs}.",
    TURNING_POINT,
)

rule(
    "war.losses",
    """The winner of a battle loses {war.winner_losses}% of each force. The loser loses {war.loser_losses}%, and
    {war.losses_per_margin}% more for each point that it lost by. The stronger side's losses are multiplied by its
    enemy's strength over its own.""",
    ours=True,
)
ARMY_WEAKENED = fact("army_weakened", "war.losses", "{actor} loses {percent}% of its {forces} in {province}.", NEWS)

rule(
    "war.retreat",
    """The loser falls back to the next province that has no enemy forces or enemy owner, preferring one of its own.
    A force with nowhere to go surrenders, and is destroyed.""",
    ours=True,
)
RETREATED = fact("retreated", "war.retreat", "{force} falls back from {province} to {refuge}.", NEWS)
SURRENDERED = fact("surrendered", "war.retreat", "{force} has no way out of {province}, and surrenders.", NEWS)

rule(
    "war.siege",
    """Troops that end a march in an enemy's or an ownerless inhabited province, and hold the field, besiege it. They
    need at least {war.least_besiegers}% of its resistance in strength. In each later round they assault it with a
    d20, their share of {war.strength_points} points against that resistance, their siegecraft, and
    {war.siege_bonus_per_round} for each assault that failed. They need {war.siege_difficulty} plus the terrain. A
    failure costs them {war.siege_losses}% of each force.""",
    ours=True,
)
TOO_WEAK = fact(
    "too_weak_to_besiege",
    "war.siege",
    "{actor} has a strength of {strength} in {province}, and needs {needed} to besiege it.",
    NEWS,
)
BESIEGED = public("siege_laid", "war.siege", "{actor} lays siege to {province}.", NEWS)
HELD_OUT = public("assault_failed", "war.siege", "{province} holds out against {actor}.", NEWS)
SIEGE_ENDED = public("siege_ended", "war.siege", "{actor} loses its hold on {province}.", NEWS)

rule(
    "war.occupation",
    """A successful assault occupies a province. Its owner gets no tax from it, and can raise no forces there. If it
    fell in turn T, it passes to the occupier at the end of turn T + {war.occupation_turns}. A siege or an
    occupation ends at once if the army leaves, is beaten or grows too weak.""",
    ours=True,
)
OCCUPIED = public("province_occupied", "war.occupation", "{actor} storms {province}, and occupies it.", TURNING_POINT)
ANNEXED = public("province_annexed", "war.occupation", "{actor} annexes {province}[ from {other}].", TURNING_POINT)
