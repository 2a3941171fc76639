"""Each rule in plain words, under the id that its outcomes cite. The rulebook, the manual and `why` show these."""

from turnledger.domain import kit, warfare

rule = kit.Statements()

rule(
    "caps",
    """Ratings run from 1 to {top_rating}, or to the cap of a quality. Manpower is at most one for every
    {population_per_manpower} of Population. Wealth, Administration and Law above {rating_per_infrastructure} times
    Infrastructure are lost for good.""",
)
rule(
    "ratings",
    """Improvements add their bonuses to Administration and Law. Guard posts and a messenger service each count
    {posts_with_messengers} times when both are there. Wealth above either rating earns nothing.""",
    fields=("province.effective_administration", "province.effective_law", "province.effective_wealth"),
)
rule(
    "life-quality",
    """Life-Quality is the sum of Wealth, Infrastructure, Administration and Law, divided by {life_quality_divisor} and
    rounded down. Improvements, qualities and martial law then change it.""",
    fields=("province.life_quality",),
)
rule(
    "income.tax",
    """A province pays {tax_rate} IM for each point of effective Wealth, times its Population less its Manpower.
    Qualities such as a trade center change that by a percentage.""",
    fields=("province.tax",),
)
rule(
    "income.expenses",
    """A province costs {military_expenses} IM for each point of Manpower. For each point of Population it costs
    {administration_expenses} times its Administration, {law_expenses} times its Law and {infrastructure_expenses}
    times its Infrastructure. The upkeep of its improvements comes on top.""",
    fields=("province.expenses",),
)
rule("income.other", "Businesses, holy sites and works add to a province's income.", fields=("province.other_income",))
rule(
    "income.upkeep",
    """A realm pays for its spies abroad, and any upkeep that the GM has set for forces. Its income is all that its
    provinces bring in, less their expenses and this upkeep.""",
    fields=("realm.upkeep", "realm.income"),
)
rule(
    "business",
    """A business starts at size 1, and each expansion adds 1. It earns its size times its profitability times
    {business_income} IM. The GM sets the profitability.""",
)
rule("holy-site", "A holy site earns what the GM says it does.")
rule(
    "project",
    """A province has one action a turn. It has one more for economy or government at Administration
    {extra_action_rank}, and one more for law enforcement or the military at Law {extra_action_rank}. A hero has one.
    Each action adds {progress_dice.count}d{progress_dice.sides} to a project, which takes effect once it has the
    progress that it needs. A hero's quality, a school or an institute adds {bonus_dice.count}d{bonus_dice.sides}.""",
)
rule("project.aid", "A province must work on its own projects. Other provinces and heroes may add their actions.")
rule(
    "project.start",
    """A project's cost is paid when it starts. A bard's lyre takes {lyre_discount}% off the cost of construction.
    Titan tools take {titan_discount}% off a project that is all construction, and multiply its progress by
    {titan_progress}.""",
)
rule(
    "goal", "A goal of the GM's own has the effects that the GM gave it. If it has none, the GM says what comes of it."
)
rule("hero.combat", "Beside its own action, a hero may join one combat of another expedition. The GM settles it.")
rule(
    "espionage",
    """An outpost has one intrigue action in its own province. A base has a second for anywhere, and in its owner's
    province adds to Administration and Law.""",
)
rule(
    "manpower",
    """Recruiting adds {manpower_dice.count}d{manpower_dice.sides} to Manpower, and as much again for every
    {population_per_manpower_die} of Population. A point of Manpower is {men_per_manpower} men, who are in use for as
    long as they serve in a unit or a crew.""",
    fields=("province.manpower_in_use",),
)
rule(
    "martial-law",
    """Martial law needs {martial_law_soldiers} soldiers for each point of Population, or fewer with more actions. It
    advances both Administration and Law at no cost, up to {martial_law_cap_percent}% of the top rating. Each turn of it
    costs {martial_law_penalty} Life-Quality, of which {martial_law_recovery} comes back in each turn afterwards.""",
)
rule(
    "immigration",
    """Immigration draws {immigration_dice.count}d{immigration_dice.sides} Population, plus the Life-Quality here, less
    that of the source. Each point costs {immigration_cost} IM, and {immigration_construction} IM of construction.""",
)
rule("slavery", "A realm may move Population freely out of a province that practises slavery.")
rule(
    "population",
    "Population changes by migration, losses and goals. A realm's is the sum of its provinces'.",
    fields=("realm.population", "realm.provinces"),
)
rule(
    "colony",
    """A colony starts on empty land with every statistic at 0, and locks one action of its parent. Its expected Wealth
    is hidden. Unless the GM has set that, it is {wealth_dice.count}d{wealth_dice.sides}, and a trade colony's is
    multiplied by {colonies.trade.wealth}.""",
)
rule(
    "colony.ratings",
    """While it is a colony, it borrows {colonies.trade.ratings}% of its parent's Administration and Law, or
    {colonies.military.ratings}% if it is military. A Yeoman counts as a parent with {yeoman_statistics} in each.""",
)
rule("colony.settlers", "A yeoman colony draws {settler_dice.count}d{settler_dice.sides} Population a turn.")
rule(
    "colony.self-sufficient",
    """A colony with at least 1 in every statistic may be declared self-sufficient. Borrowed ratings count towards
    that, and then fall to 1 unless its own are higher. It takes its expected Wealth, up to the caps.""",
)
rule(
    "colony.collapse",
    """A colony must stand alone once it outgrows its parent province or loses its support. If a statistic is still 0,
    it is destroyed. One that outgrows a Yeoman stays a colony until it can stand.""",
)
rule(
    "colony.tribute",
    """Only a trade colony pays tax, as tribute. In each turn that it has people, its Wealth grows by
    {tribute_wealth_growth} towards its expected Wealth, as far as the caps allow.""",
    ours=True,
)
rule(
    "military",
    """A training center trains a set number of each type of soldier a turn, and militia need none. A shipyard works on
    one ship at a time, and supports {ships_per_shipyard}. A military action multiplies the work of one by {haste}.""",
)
rule(
    "military.losses",
    """Manpower is destroyed with the men who use it. Every {men_per_manpower} men lost cost their home province a
    point of Manpower and of Population.""",
)
rule(
    "military.conquest",
    """When a province changes hands, the forces raised there take their Manpower with them, to the province of their
    realm that has most room. Men for whom it has no room go home.""",
    ours=True,
)
rule(
    "military.move",
    """A force has {movement_points} movement points a turn, and takes the quickest route that avoids enemy land.
    Entering a province on foot costs {march_cost} divided by its Infrastructure plus 1, rounded up. Troops cross the
    sea only aboard ships, which go as many provinces a turn as their slowest's speed. A march stops on meeting an
    enemy. With the option battles off, a move within the realm is free, and any other is put to the GM.""",
    ours=True,
)
rule(
    "war.strength",
    """Unless the GM has given a type its own strength, a soldier counts for: {soldier_strength}. A ship counts for its
    row of ship_roles, times the share of its crew that is left, and sinks below {least_crew}% of it. The best tactics
    among a fleet's ships add to its roll, for boarding by galleys or the speed of sloops.""",
    ours=True,
)
rule(
    "war.command",
    """A hero who leads a force adds {hero_command} to battles and assaults, or {famous_command} if a famous leader.
    Every {specialists_per_point} specialists add 1 to an assault and take 1 off the percentage lost, up to
    {most_specialist_points}.""",
    ours=True,
)
rule(
    "war.terrain",
    """A river is worth {defence_bonuses.river} to the defender, and guard posts {defence_bonuses.guard posts}. A
    wilderness, with Infrastructure below {wilderness_below}, is worth {defence_bonuses.wilderness}. A province's
    resistance to a siege is {resistance_per_population} for each point of Population.""",
    ours=True,
)
rule.update(warfare.STATEMENTS)
