"""Each rule in plain words, under the id that its outcomes cite. The rulebook, the manual and `why` show these."""

from turnledger.domain import kit, warfare

rule = kit.Statements()

rule(
    "experience",
    """{ee_per_exp} EE make one EXP, and EXP sets a character's level, from 0 to 9. A month of everyday life brings
    {everyday_ee} EE, and one of training {training_ee}. A successful adventure brings from {risks.minimal.award} to
    {risks.maximal.award}, by its risk.""",
    fields=("character.level",),
)
rule(
    "classes",
    """Level and prowess set how many class ranks a character may have. The first class must follow from the generic
    class. Ranks {bonus_action_ranks} each open a bonus action.""",
    fields=("character.class_ranks",),
)
rule(
    "proficiencies",
    """General points come from EXP and prowess. Each level adds {basic_points_per_level} basic point, for
    administration or enquiry only. No proficiency may pass mastery, which is {mastery_per_level} times the level.
    Nobody uses a proficiency without a point in it. One civil proficiency stacks across characters, up to the mastery
    of the highest-level character present. Martial proficiencies and spellcraft never stack.""",
    fields=("character.general_points", "character.basic_points", "character.mastery"),
)
rule(
    "actions.magic",
    """A realm spell or spell research needs a character with a point in the spellcraft. For mastery of a spellcraft,
    each class rank counts by its relevance to that kind of magic. The GM decides what a success does.""",
    fields=("character.divine_mastery", "character.primordial_mastery"),
)
rule(
    "hirelings",
    """A domain may have one hireling for every {court_per_hireling} GB of its court. From level 3 they draw pay, by
    level and prowess. When the court shrinks, the GM says who leaves.""",
    fields=("domain.max_hirelings", "character.pay"),
)
rule(
    "henchmen",
    """A regent may have one henchman for every {exp_per_henchman} EXP, rounded up. As a rule one of them may equal
    the regent's level, and the rest are lower. A hireling who is up to {henchman_leeway} above that can be appointed,
    and the GM is asked to confirm it. One who is higher still cannot.""",
    fields=("character.max_henchmen",),
)
rule(
    "posts",
    """An assistant has {character_actions} character action a turn, and posts allow up to {assistant_actions} actions
    in all. Administration needs the regent or a minister, and an aide serves only beside one. Martial service needs a
    martial title. General supersedes commander, and admiral supersedes commodore.""",
)
rule(
    "posts.lieutenant",
    """A lieutenant is a henchman. A domain has {lieutenant_actions} bonus lieutenant action a turn. It may be a realm
    action only if the lieutenant's class opens it, and then has {lieutenant_court_actions} court action. An action
    that the class opens costs {lieutenant_discount} GB less.""",
)
rule(
    "provinces",
    """Population sets a province's level and civilisation. Terrain sets its maximum level, growth multiplier, source
    potential and movement costs. Up to {secondary_terrains} secondary terrains modify the first three.""",
    fields=tuple(
        f"province.{name}" for name in ("level", "civilisation", "max_level", "growth_multiplier", "source_potential")
    ),
)
rule(
    "income.regency",
    """Provinces give their levels in regency, and law holdings give half. Each of a class's first five ranks adds a
    half in one species of holding, and two halves are a full share. By our default, a bloodline caps a season's gain,
    and {reserve_per_bloodline} times the bloodline caps the store.""",
    fields=("domain.regency_income",),
)

rule(
    "income.gold",
    """Provinces pay {income.province.gold} GB for every {income.province.levels} level, law pays {income.law.gold} for
    every {income.law.levels}, and each other species but sources pays at its own rate (guilds {income.guild.gold} for
    every {income.guild.levels}). The sum is rounded down to {income_step} GB.""",
    ours=True,
    fields=("domain.gold_income",),
)
rule(
    "upkeep",
    """Each season a domain pays for its court, its hirelings, each regiment ({regiment_upkeep}, fleet {fleet_upkeep}),
    and the number of its provinces and holdings. Upkeep may leave a debt, but actions need gold in hand.""",
    ours=True,
    fields=("domain.upkeep",),
)
rule(
    "standings",
    "A domain's power is the sum of its province and holding levels. It only orders the standings.",
    ours=True,
    fields=("domain.power",),
)
rule(
    "court",
    """A domain has one court action for each GB of its court, and at least {least_court_actions}. Each further target
    of a realm action takes one, and adds {dc_per_further_target} to every DC in the action.""",
    ours=True,
)
rule(
    "actions",
    """A regent has {regent_actions} actions a season, one in each round, and {class_actions} bonus class action. In
    each round the domains act in order of a d20 plus the regent's level. The GM decides what successful diplomacy or
    a successful enquiry brings.""",
    ours=True,
)
rule(
    "actions.cost",
    """A check adds proficiency and one's own influence to a d20, whose faces 20 and 1 count as {natural_20} and
    {natural_1}. Most actions have a DC of {actions.create.dc} and cost {actions.create.cost} GB, win or lose. The DC
    falls by {half_law} where the domain holds half the law of the province, or by {full_law} where it holds all of it,
    except in ruling law.""",
    ours=True,
)
rule(
    "influence",
    """Influence is bought with regency, in bands of {influence_band} points that cost {influence_prices} a point. Only
    a province's owner and its holders may spend it there. Support adds to another's roll, and opposition to the DC.""",
    ours=True,
)
rule(
    "holdings.rule",
    """Raising a holding has a DC of {actions.rule.dc} plus the province's level and the new level. It costs
    {actions.rule.cost} GB for each level that the holding will have. A province has room for its own level in each
    species, and for sources its potential less that level.""",
    ours=True,
)
rule("holdings.create", "A new holding starts at level 0. The DC is {actions.create.dc}.", ours=True)
rule(
    "holdings.contest",
    """A contest has a DC of {actions.contest.dc} plus the target's level, and the contester adds its own level in that
    species there. Success takes one level, or ends a holding of level 0.""",
    ours=True,
)
rule(
    "growth",
    """Ruling a province costs {actions.province rule.cost} GB, and adds {dc_per_growth_point} to the DC, for each
    growth point sought. Autumn brings {autumn_growth} free. Reaching a level takes that level times the growth
    multiplier in points. Sources that no longer fit then lose levels, the highest first.""",
    ours=True,
)
rule(
    "actions.agitation",
    """Successful agitation in another's province costs its owner {agitation_gold} GB for each level of the province.
    The owner is not told who was behind it. In one's own province it brings {agitation_regency} regency for each
    level. In an ownerless one, or with the option agitation_effect off, the GM decides.""",
    ours=True,
)
rule(
    "actions.espionage",
    """Espionage has a DC of {actions.espionage.dc}. Success reports every other domain's regiments in the province,
    and its owner's treasury and regency. With the option espionage_effect off, the GM decides.""",
    ours=True,
)
rule(
    "actions.administration",
    """Successful administration collects a further {administration_percent}% of the season's gold income. With the
    option administration_effect off, the GM decides.""",
    ours=True,
)
rule(
    "actions.adventure",
    """Risk adds to an adventure's DC: {risks.minimal.harder} if minimal, {risks.low.harder} if low,
    {risks.medium.harder} if medium, {risks.high.harder} if high and {risks.maximal.harder} if maximal. A failure then
    costs {risks.minimal.ransom}, {risks.low.ransom}, {risks.medium.ransom}, {risks.high.ransom} or
    {risks.maximal.ransom} GB for each who went, in ransoms and healing.""",
    ours=True,
)
rule(
    "rulings.cede",
    "The GM may hand a province or a holding to a domain. A holding joins one that the domain has there already.",
    ours=True,
)
rule(
    "war.muster",
    """A regiment is mustered in a province of one's own, and a fleet in one with a sea lane. Their strength is:
    {regiment_strength}. Losses come off it, and one that stands in its domain's own province regains
    {regiment_recovery}% a season.""",
    ours=True,
)
rule("war.disband", "A regiment may be disbanded before the season's pay.", ours=True)
rule(
    "war.move",
    """Regiments have {movement_points} movement points a round, and pay the terrain's cost to enter a province. A sea
    lane costs {sea_lane_cost}, and each fleet carries {fleet_capacity} regiments along it. A march stops on meeting an
    enemy's army or entering an enemy's province. With the option battles off, only an army stops it, and the GM
    decides what follows.""",
    ours=True,
)
rule(
    "war.command",
    """Of an army's commanders, the best in each martial proficiency counts. Warcraft adds to the battle roll, command
    takes as many points off the percentage lost, and siegecraft adds to an assault. Fleets use the naval
    proficiencies, and regiments the terrestrial ones.""",
    ours=True,
)
rule(
    "war.terrain",
    """A province's terrain is worth half of what infantry pay to enter it by trail, less {open_terrain}. Its
    resistance to a siege is {resistance_per_level} for each of its levels.""",
    ours=True,
)
rule.update(warfare.STATEMENTS)
