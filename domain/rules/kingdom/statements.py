"""Each rule in plain words, under the id that its outcomes cite. The rulebook, the manual and `why` show these."""

from turnledger.domain import kit

rule = kit.Statements()

rule(
    "rounds",
    """In each round a character has {standard_actions} standard actions and {minor_actions} minor action. Powers take
    effect first, then aid, and then every check at once.""",
)
rule(
    "actions.point",
    """A character starts each building phase with {starting_action_points} action point, and may spend
    {action_points_per_round} a round. It buys {actions_per_action_point} more standard action, or the ability of the
    character's archetype.""",
)
rule(
    "policies.begin",
    """A policy belongs to whoever begins it. Several characters may each run their own, unless it is unique. Any ally
    may work on another's, by naming its owner.""",
)
rule(
    "policies.check",
    """To pursue a policy is a standard action and a skill check. To support one is a minor action, at
    -{support_penalty}. A character uses a skill once a round on each policy. A skill that is not a key skill brings
    that character one success on it, and then never serves there again.""",
)
rule(
    "policies.complete",
    """A policy needs {base_successes} successes, plus {successes_per_complexity} for each point of complexity. Its DC
    is the moderate one for its level, unless it has its own. A character's standing is the number of open policies
    completed.""",
    ours=True,
    fields=("policy.needed", "policy.check_dc", "policy.hard_dc", "character.completed"),
)
rule("policies.unlock", "Completing a policy opens those that require it, for its owner.")
rule("policies.transfer", "As a minor action, an owner may hand a policy to an ally who accepts it.")
rule(
    "policies.failure",
    "A failed check only wastes the action. With the option failure_limit, that many failures restart the policy.",
    ours=True,
)
rule("policies.repeat", "A policy that repeats starts afresh each time that it is completed.", ours=True)
rule("policies.secret", "A secret policy is known only to its confidants and to those who work on it.", ours=True)
rule(
    "aid",
    """Aid is a minor action, and a check with the ally's skill. Its DC is {aid_dc} plus the policy's level divided by
    {aid_level_divisor}. Success adds {aid_bonus} to the ally's check. By our reading, aid adds at most {aid_limit} in
    all.""",
    fields=("policy.aid_dc",),
)
rule("powers", "A power takes its own kind of action, and takes effect before any check of that round.")
rule(
    "powers.duration",
    """A power that lasts a turn ends with this round, and one that lasts to the end of the next turn ends with the next
    round. One that lasts an encounter ends with it. A save ends a power on a d20 of {save_dc} or more.""",
)
rule("powers.sustain", "A sustained power must be sustained in each round. A minor action serves for a move action.")
rule(
    "powers.reset",
    "Encounter powers are ready again after each encounter, and daily powers after every {encounters_per_day}.",
)
rule("rituals", "A player says which ritual is used, how and why. The GM says what comes of it.")
rule(
    "encounters",
    """A round in which any policy is completed ends an encounter. With the option encounter, it instead takes
    {complexity_per_encounter} points of complexity, or {encounter_xp} XP.""",
)
rule(
    "milestones",
    """Every {encounters_per_milestone} encounters are a milestone, at which each character gains
    {action_points_per_milestone} action point.""",
)
rule("adventure", "An adventure ends the building phase. Action points, powers and encounters then start afresh.")
rule("story", "Any order may end in the player's own words, which reports and the chronicle keep.", ours=True)
