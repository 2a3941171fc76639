"""Each rule in plain words, under the id that its outcomes cite. The rulebook, the manual and `why` show these."""

from turnledger.domain import kit

rule = kit.Statements()

rule(
    "land",
    """A realm's population is that of its hexes' terrain, plus {base_population} for each base. Its resources are the
    yield of its hexes, where a hex structure replaces the yield of the terrain.""",
    fields=("realm.hexes", "realm.bases", "realm.population", "realm.resources"),
)
rule(
    "event",
    """Each season a realm rolls a d100 on that season's column of the event table. Low rolls are penalties, high rolls
    are boons, and most bring nothing.""",
)
rule("initiative", "The realms take their turns in order of a d20 plus wisdom.")
rule(
    "resources",
    """In a season a realm can spend its yield and what it has in store. Its Resource Limit is its normal yield, plus
    {structures.warehouse.size} for each warehouse. By our reading, each warehouse also keeps that many for the next
    season.""",
    fields=("realm.resource_limit",),
)
rule(
    "resources.buy",
    """A resource costs {buying_price} gold. With the option limit_caps_purchases, bought resources count towards the
    Resource Limit, so a realm cannot buy beyond it.""",
)
rule("resources.sell", "A resource sells for {selling_price} gold.")
rule(
    "hardship",
    """Hardship starts at {hardship_start}. Each season a realm rolls a d20 against it, with +1 for every {relief_step}
    gold of relief. A success takes {hardship_easing} off a hardship above {hardship_eases_above}. After a failure the
    realm cannot recruit that season, and its discontent roll is {hardship_unrest} harder.""",
)
rule(
    "treasury.tax",
    """Each point of population pays {tax.low.gold} gold at low taxes, {tax.medium.gold} at medium and {tax.high.gold}
    at high.""",
)
rule(
    "treasury.trade",
    """A trade route pays {trade_gold} gold for each point by which the two realms' rating is below {trade_ceiling}. A
    road between the capitals multiplies that by {road_factor}.""",
)
rule("treasury.maintenance", "Each unit of military strength costs {maintenance} gold a season.")
rule(
    "discontent",
    """Discontent starts at {discontent_start}. Each season a realm rolls a d20 against it. The roll takes
    {tax.low.mood} for low taxes or {tax.high.mood} for high, and from {crowding.1.mood} at a population of
    {crowding.1.population} to {crowding.5.mood} at {crowding.5.population}. It gains {quelling_bonus} for each unit
    that keeps order and {structures.temple.size} for each temple, as well as last season's festivals and this season's
    boon or penalty. A success takes {discontent_easing} off a discontent above {discontent_eases_above}. A failure
    adds {discontent_rise}, and {failures_to_anarchy} failures in a row bring anarchy.""",
)
rule(
    "anarchy",
    """In anarchy a realm has no taxes, trade, maintenance or actions. Each further failed discontent roll takes
    {anarchy_easing} off discontent, down to {discontent_start}. A success restores order, with discontent at
    {discontent_start}.""",
    ours=True,
)
rule(
    "anarchy.damage",
    """When anarchy begins, {anarchy_secessions} hex breaks away, the furthest from the capital first. In that season
    and in each that anarchy lasts, {anarchy_desertion} unit deserts and mobs loot {anarchy_looting}% of the treasury.
    Turning the option anarchy_damage off leaves this to the GM.""",
    ours=True,
)
rule(
    "build.structure",
    """A structure has a price in gold and resources, and a library takes {structures.library.size}% off the gold. To
    have several of one city structure, the Resource Limit must cover the resources of them all.""",
)
rule("build.base", "A base costs {base.gold} gold and {base.resources} resources. A hex holds {most_bases}.")
rule("build.roads", "A road costs {road.gold} gold a hex, and one action lays up to {roads_per_action}.")
rule(
    "capital",
    """Moving the capital to another base costs {capital_move.gold} gold and {capital_move.resources} resources. By our
    reading, a realm that loses its capital takes its largest town instead.""",
)
rule(
    "festival",
    """A festival adds to next season's discontent roll. For each point of population, a simple one costs
    {festivals.simple.gold} gold and adds {festivals.simple.mood}, an impressive one {festivals.impressive.gold} for
    {festivals.impressive.mood}, and an elaborate one {festivals.elaborate.gold} for {festivals.elaborate.mood}.""",
)
rule(
    "army.recruit",
    """A new unit costs {recruit.resources} resources, and {recruit.gold} gold for each unit that the realm has. A realm
    may have one unit for every {people_per_unit} of population, rounded up.""",
)
rule("army.guard", "A guarding army takes one unit, {guard.gold} gold and {guard.resources} resources.")
rule("army.disband", "A realm may send units home before it pays their maintenance.", ours=True)
rule(
    "war",
    """War costs {war.gold} gold and {war.resources} resource for each unit. A d20 plus the units that are not keeping
    order gives the capture points, which buy neighbouring hexes.""",
)
rule(
    "war.capture",
    """A hex costs the capture points of its terrain, plus {capture_river} for a river, {capture_base} for a base,
    {capture_guard} for a guard and {capture_rival} if it is another realm's. Hexes are bought in the order listed, and
    one that is too dear or out of reach is passed over.""",
)
rule(
    "trade.open",
    "Opening a route costs {route.gold} gold, and takes a d20 that reaches the rating which the two realms share.",
)
rule("trade.close", "Either end may close a route. An attack by one on the other closes it too.", ours=True)
rule(
    "diplomacy",
    """Two realms' alignments set their rating. For {embassy.gold} gold, a d20 that reaches the rating lowers it by
    {diplomacy_gain}.""",
)
