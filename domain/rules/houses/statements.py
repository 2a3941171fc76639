"""Each rule in plain words, under the id that its outcomes cite. The rulebook, the manual and `why` show these."""

from turnledger.domain import kit

from .tables import STATS

rule = kit.Statements()

rule(
    "stats",
    """A house has four stats, each from 0 to {highest_stat}. Its current stat adds its temporary modifiers, and takes
    off its debt. Its power is the sum of the four, and only orders the standings.""",
    fields=("house.power", *(f"house.current_{stat}" for stat in STATS)),
)
rule(
    "stats.rank",
    "A house with no stat at zero is major. With one it is minor, and with more it is vulnerable.",
    fields=("house.rank",),
)
rule("stats.immune", "One stat at zero is immune to attacks. Any further ones are not.")
rule(
    "stats.plan",
    """No turn can raise a house's own stat. That takes a plan, which adds {plan_gain} if it succeeds. The GM judges
    plans, unless the option plan_chance leaves them to a die.""",
)
rule(
    "turn.roll",
    """Each month a house takes an offensive and a defensive turn, with different stats. Its successes are the current
    stat, plus the turn table, less a d{die}, and never below 0. The table for an offensive turn is: {offensive}. For a
    defensive turn it is: {defensive}.""",
)
rule(
    "turn.repeat",
    """A turn with the same week, type, stat and intent as last month's is static, and any other is dynamic. By our
    reading, a house that sends no turn repeats last month's, each until its intent succeeds or is cancelled.""",
)
rule("turn.month", "An intent may correspond to the month or oppose it, by the calendar or by the GM's ruling.")
rule(
    "intent.needs",
    """An attack needs as many successes as the target's current stat, and at least {least_needed}. The GM is asked
    what any other intent needs. A bank that is already large enough succeeds as soon as the GM gives the number.""",
)
rule(
    "intent",
    """Successes that fall short are banked for their intent, up to the size of the stat. So a house alone brings at
    most {total_multiple} times its stat to one intent. The GM says what a success brings.""",
    fields=("house.banked",),
)
rule("intent.cancel", "A house may give up a bank at any time, and must then earn it again.")
rule(
    "allies",
    """Houses with the same intent may pool their successes. The largest total counts in full, the second by half, the
    third by a third, and so on. An ally with any success adds at least {least_share}.""",
)
rule(
    "debt.use",
    """Outside its turns, a house may roll a d{die} against a current stat, and needs {use_needs} success. Win or lose,
    that stat takes {use_debt} point of debt.""",
)
rule("debt.recover", "A stat recovers {recovery} point of debt after each full turn that uses it.")
rule(
    "intent.damage",
    """A successful attack takes {attack_damage} from the stat at the end of the week. With the option attack_damage at
    0, or against a stat of zero, the GM says what it does.""",
    ours=True,
)
rule(
    "intent.defence",
    """A defensive turn that is no attack guards the house for as long as it is kept up. Its bank, divided by
    {defence_divisor} and rounded down, adds to what every attack on the house needs. An intent that starts with defend,
    guard or protect asks for nothing more, so the GM is not asked what it needs. The option defence_effect turns this
    off.""",
    ours=True,
)
