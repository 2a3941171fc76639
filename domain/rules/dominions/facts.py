"""What can happen in a season, how it is told, and what the dice are rolled for."""

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC, Fact, Purpose, Weight, replace

from .tables import Effect

EVENT = Purpose("event", 100, plain=True)
EVENT_SIZE = Purpose("event-size", plain=True)
EVENT_PICK = Purpose("event-pick", plain=True, luck=0)
EVENT_CHECK = Purpose("event-check", under=True, plain=True)
INITIATIVE = Purpose("initiative", seen=PUBLIC)
ROLL_OFF = Purpose("roll-off", seen=PUBLIC, plain=True)
HARDSHIP, DISCONTENT = Purpose("hardship"), Purpose("discontent")
WAR = Purpose("war", seen=PUBLIC)
DIPLOMACY, TRADE = Purpose("diplomacy"), Purpose("trade")
PURPOSES = EVENT, EVENT_SIZE, EVENT_PICK, EVENT_CHECK, INITIATIVE, ROLL_OFF, HARDSHIP, DISCONTENT, WAR, DIPLOMACY, TRADE

# The same purposes, where it is the low faces that favour the realm.
THEFT_SIZE = replace(EVENT_SIZE, luck=-1)
BOON_CHECK = replace(EVENT_CHECK, luck=-1)
RAID_CHECK = replace(EVENT_CHECK, under=False, luck=-1)

fact = kit.Facts()
NEWS, TURNING_POINT = Weight.NEWS, Weight.TURNING_POINT
_PAID = "[ for {cost} gold][, using {resources|resource|resources}]"


def _public(kind: str, rule: str, says: str, weight: Weight = NEWS) -> Fact:
    """Declares an outcome that everyone sees. What it cost, and which event lay behind it, stay private."""
    private = tuple(name for name in ("cost", "resources", "event", "price", "left", "why") if "{" + name in says)
    return fact(kind, rule, says, weight, seen=PUBLIC, private=private)


_IN_VAIN = "[, with {effect} effect]."
_EVENTS: dict[Effect, str] = {
    "barren": "{event} in {actor}[: nothing comes from {hexes} this season]" + _IN_VAIN,
    "drought": "{event} in {actor}[: the fields of {hexes} wither, and yield nothing this season]" + _IN_VAIN,
    "extra": "{event} in {actor}[: the yield rises by {size} a hex in {hexes}]" + _IN_VAIN,
    "find": "{event} in {actor}[: {hexes} yields {size} more this season]" + _IN_VAIN,
    "least": "{event} in {actor}[: the yield is at least {size} a hex in {hexes}]" + _IN_VAIN,
    "bumper": "{event} in {actor}[: the yield of {hexes} rises by {size}%]" + _IN_VAIN,
    "coasts": "{event} in {actor}: its coasts yield {size}% more this season.",
    "harvest": "{event} in {actor}: a hex of its choice yields {size} this season.",
    "spoilage": "{event} in {actor}[: it loses {loss|resource|resources} from store]" + _IN_VAIN,
    "ruin": "{event} strikes {actor}.",
    "flood": "{event} sweep the rivers of {actor}.",
    "disaster": "Disaster strikes {actor}: {event}.",
    "plague": "{event} breaks out in {actor}.",
    "upkeep": "{event} in {actor}: each base must be paid {size} gold this season, or be lost.",
    "immigrants": "{event} come to {actor}, looking for a place to settle.",
    "raiders": "{event} fall on the borders of {actor}[, at {hexes}].",
    "theft": "{event} in {actor}[: {loss} gold goes missing from the treasury]" + _IN_VAIN,
    "windfall": "{event} in {actor}: its taxes bring in {size}% more this season.",
    "trade": "{event} in {actor}: its trade earnings change by {size:+}% this season.",
    "desertion": "{event} in {actor}[: its army loses {loss|unit|units}]" + _IN_VAIN,
    "mercenaries": "{event} join {actor}, and add {size} to its strength for {seasons|season|seasons}.",
    "recruiting": "{event} in {actor}: recruiting costs {size}% less this season.",
    "discontent": "{event} in {actor}: the discontent roll takes a further {size:+} this season.",
    "ally": "{event} in {actor}: one roll of its choice takes {size:+} this season.",
    "capture": "{event} in {actor}: what it pays to capture any hex changes by {size:+} this season.",
    "conquest": "{event} in {actor}: what it pays to capture a rival's hex changes by {size:+} this season.",
    "war": "{event} in {actor}: its war rolls take {size:+} this season[, and its hexes cost rivals {defence} more].",
    "nothing": "{event} in {actor}.",
}
DRAWN = {effect: fact(f"event_{effect}", f"event.{effect}", says, NEWS) for effect, says in _EVENTS.items()}

BASE_LOST = _public("base_lost", "event", "{actor} loses {bases|base|bases} in {hex}[ ({event})].")
STRUCTURE_LOST = _public("structure_lost", "event", "{actor} loses its {structure} in {hex}[ ({event})].")
RAIDED = _public("raided", "event.raiders", "Raiders tear {hex} from {actor}.", TURNING_POINT)
SETTLED = _public("settled", "event", "Newcomers to {actor} raise {bases|base|bases} in {hex}.")
ABANDONED = _public("base_abandoned", "event", "{actor} abandons a base in {hex}.")
HEX_CHOSEN = fact("hex_chosen", "event", "{event} in {actor}: the choice falls on {hex}.")
ANSWER_UNUSED = fact("answer_unused", "event", "{actor} has not drawn {event}, so its answer is not needed.")
FAVOUR_CHOSEN = fact("favour_chosen", "event.ally", "{actor} turns its ally's help to the {roll} roll.")
UPKEEP = fact("upkeep_paid", "event.upkeep", "{actor} pays {cost} gold to keep {bases|base|bases}.")
MERCENARIES_LEFT = fact("mercenaries_left", "event.mercenaries", "Mercenaries leave the service of {actor}.", NEWS)

ORDER_SET = _public("initiative_set", "initiative", "The realms act in this order: {realms}.", Weight.ROUTINE)
PLACED = fact("initiative_place", "initiative", "{actor} acts in place {place} of {realms}.")
GATHERED = fact("resources_gathered", "resources", "{actor} has {resources|resource|resources} for the season.")
SEASON_ENDED = fact(
    "season_ended",
    "resources.storage",
    "{actor} ends the season[ with {stored|resource|resources} in store]"
    "[, leaving {unused|resource|resources} unused for want of a warehouse].",
)

RELIEF = fact("relief_paid", "hardship.relief", "{actor} spends {cost} gold on relief.")
HARDSHIP_EASED = fact("hardship_eased", "hardship", "Hardship in {actor} eases to {hardship}.")
HARDSHIP_STRUCK = fact(
    "hardship_struck",
    "hardship",
    "{actor} has a hard season, with a restless people and no recruits[; hardship rises to {hardship}].",
    NEWS,
)

TAX_SET = fact("tax_set", "treasury.tax", "{actor} sets its taxes to {rate}.")
TAXED = fact("tax_collected", "treasury.tax", "{actor} collects {income} gold in {rate} taxes.")
TRADED = fact("trade_earned", "treasury.trade", "{actor} earns {income} gold from trade with {partner}.")
MAINTAINED = fact("maintenance_paid", "treasury.maintenance", "{actor} pays its troops {cost} gold.")
DISBANDED = fact("disbanded", "army.disband", "{actor} disbands {units|unit|units}.", NEWS)

QUELLING = fact("quelling", "discontent.quell", "{actor} sets {units|unit|units} to keep order.")
CALMED = fact("calm_kept", "discontent", "The people of {actor} are calm[, and discontent eases to {discontent}].")
UNREST = fact(
    "unrest_grew",
    "discontent",
    "Discontent in {actor} rises to {discontent}, after {failures|season|seasons in a row} of unrest.",
    NEWS,
)
ANARCHY = _public("anarchy_began", "anarchy", "{actor} collapses into anarchy.", TURNING_POINT)
ANARCHY_LASTS = fact("anarchy_lasts", "anarchy", "Anarchy goes on in {actor}, with discontent at {discontent}.", NEWS)
DESERTED = fact("army_deserted", "anarchy.damage", "{actor} loses {units|unit|units} to desertion.", NEWS)
LOOTED = fact("treasury_looted", "anarchy.damage", "Mobs carry off {loss} gold from the treasury of {actor}.", NEWS)
SECEDED = _public("hex_seceded", "anarchy.damage", "{hex} breaks away from {actor}.", TURNING_POINT)
ORDER_RESTORED = _public("anarchy_ended", "anarchy", "Order returns to {actor}.", TURNING_POINT)

_COMPLETES = "{actor} completes the {structure} in {hex}" + _PAID + "."
BUILT = _public("structure_built", "build.structure", _COMPLETES)
LANDMARK_BUILT = _public("landmark_built", "build.structure", _COMPLETES, TURNING_POINT)
ROADS = _public("roads_built", "build.roads", "{actor} lays a road through {hexes}" + _PAID + ".")
TOWN_FOUNDED = _public("town_founded", "build.base", "{actor} founds a town in {hex}" + _PAID + ".", TURNING_POINT)
BASE_BUILT = _public("base_built", "build.base", "{actor} adds a base to its town in {hex}" + _PAID + ".")
CAPITAL_MOVED = _public("capital_moved", "capital", "{actor} moves its capital to {hex}" + _PAID + ".", TURNING_POINT)
FESTIVAL = _public("festival_held", "festival", "{actor} holds {festival} festivities" + _PAID + ".")
BOUGHT = fact("resources_bought", "resources.buy", "{actor} buys {number|resource|resources}" + _PAID + ".")
SOLD = fact("resources_sold", "resources.sell", "{actor} sells {resources|resource|resources} for {income} gold.")

RECRUITED = fact("recruited", "army.recruit", "{actor} raises its army to {military|unit|units}" + _PAID + ".", NEWS)
GUARDED = _public("guard_placed", "army.guard", "{actor} posts a guarding army in {hex}" + _PAID + ".")
MARCHED = _public("war_made", "war", "{actor} marches on {hex}" + _PAID + ".", Weight.ROUTINE)
ANNEXED = _public("hex_annexed", "war.capture", "{actor} claims the {terrain} of {hex}[ for {price} capture points].")
CONQUERED = _public(
    "hex_conquered",
    "war.capture",
    "{actor} takes the {terrain} of {hex} from {loser}[, destroying its {guard}][, for {price} capture points].",
    TURNING_POINT,
)
REPELLED = _public(
    "advance_halted",
    "war.capture",
    "The army of {actor} is halted before {hex}[, held by {holder}]"
    "[: it needs {price} capture points][, and has {left}].[ {why}]",
)
OUT_OF_REACH = fact("advance_cut_off", "war.reach", "The army of {actor} cannot reach one of its targets. {why}", NEWS)
CAPITAL_FLED = _public("capital_relocated", "capital", "The court of {actor} settles in {hex}.", TURNING_POINT)
FELL = _public("realm_fell", "war.fall", "{actor} has lost its last land, and is no more.", TURNING_POINT)

ROUTE_OPENED = _public("route_opened", "trade.open", "{actor} opens a trade route with {partner}" + _PAID + ".")
ROUTE_REFUSED = fact("route_refused", "trade.open", "{actor} spends {cost} gold seeking trade with {partner}, in vain.")
ROUTE_CLOSED = _public("route_closed", "trade.close", "{actor} closes its trade route with {partner}.")
ROUTE_BROKEN = _public("route_broken", "trade.close", "The trade route between {actor} and {partner} falls out of use.")
ROUTE_CUT = _public("route_cut", "war.trade", "War ends the trade between {actor} and {partner}.")
WARMED = fact(
    "relations_improved",
    "diplomacy",
    "The envoys of {actor} bring its rating with {partner} down to {rating}" + _PAID + ".",
    NEWS,
    private=("cost", "resources"),
)
REBUFFED = fact("envoys_rebuffed", "diplomacy", "{actor} spends {cost} gold courting {partner}, in vain.")
