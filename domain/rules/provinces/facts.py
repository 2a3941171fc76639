"""What can happen, how it is told, and what dice are rolled for."""

from functools import partial

from turnledger.domain import kit, warfare
from turnledger.domain.kit import GM, PUBLIC, Purpose, Weight

NEWS, TURNING_POINT = Weight.NEWS, Weight.TURNING_POINT
fact = kit.Facts(warfare.FACTS)
public = partial(fact, seen=PUBLIC)

PROGRESS = Purpose("progress", 6, 2)
MANPOWER = Purpose("manpower", 4)
IMMIGRATION = Purpose("immigration", 6, 2)
SETTLERS = Purpose("settlers", 4)
WEALTH = Purpose("wealth", 6, 2, seen=GM)
CLAIM = Purpose("claim", seen=PUBLIC, plain=True, luck=0)
ORIGIN = Purpose("origin", seen=GM, plain=True, luck=0)
PURPOSES = (PROGRESS, MANPOWER, IMMIGRATION, SETTLERS, WEALTH, CLAIM, ORIGIN, *warfare.PURPOSES)

_WORK = "“{work}”[ in {province}]"
STARTED = fact("project_started", "project.start", f"{{actor}} starts on {_WORK}[, and pays {{cost}} IM].")
TAKEN_UP = fact("project_taken_up", "martial-law", f"{{actor}} takes over {_WORK} from the army[, for {{cost}} IM].")
ADVANCED = fact(
    "project_advanced", "project.progress", f"Work on {_WORK} gains {{progress}}, and stands at {{done}} of {{needed}}."
)
AID_SENT = fact("aid_sent", "project.aid", f"{{helper}} offers {{progress}} progress towards {_WORK}.")
AIDED = fact(
    "aid_received",
    "project.aid",
    f"Help from {{ally}} adds {{progress}} to {_WORK}, which stands at {{done}} of {{needed}}.",
    NEWS,
)
CANCELLED = fact("project_cancelled", "project.cancel", f"{{actor}} gives up {_WORK}.")
LAPSED = fact("project_lapsed", "project.cancel", "“{work}” can no longer be finished, and is given up.")
FINISHED = fact("project_finished", "project.finish", f"{{actor}} completes {_WORK}[: {{effects}}].", NEWS)
CLOSED = fact("project_closed", "project.finish", f"{{actor}} completes {_WORK}.")
FOUGHT = fact("combat_asked", "hero.combat", "{hero} joins the fighting on “{work}”. What comes of it?", NEWS)
UNDECIDED = fact("result_asked", "goal", f"What comes of {_WORK}, which {{actor}} has completed?", NEWS)
SABOTAGED = fact("province_struck", "goal", "Foreign hands are at work in {province}: {effects}.", NEWS)
BUILT = public("built", "project.finish", "{actor} finishes its {work} in {province}.", TURNING_POINT)
OPENED = public("business_opened", "business", "{actor} opens {work} in {province}.", TURNING_POINT)
RAISED = fact("work_raised", "goal", "The work on “{work}” is finished in {province}.", TURNING_POINT)
QUALITY_CHANGED = public("quality_changed", "goal", "{province} {change} the quality {quality}.", NEWS)
RECRUITED = fact("recruited", "manpower", "Recruiting in {province} adds {recruits} to its manpower.", NEWS)
EXPANDED = public(
    "business_expanded", "business", "{actor} enlarges {business}[ to size {size}].", NEWS, private=("size",)
)
LISTED = fact("improvement_listed", "setup", "{province} starts with its {work}.")
PLANTED = fact("spies_planted", "espionage", "{actor} sets up an espionage {level} in {province}.", NEWS)
CAPPED = fact("capped", "caps", "The {field} of {province} is brought from {before} to {after}, its limit.", NEWS)
HANDED_OVER = public("business_passed", "business", "{business} changes hands with {province}.")

UNDER_MARTIAL_LAW = fact(
    "martial_law", "martial-law", "{province} is under martial law, which now costs it {penalty} Life-Quality.", NEWS
)
RECOVERED = fact(
    "recovered", "martial-law", "{province} recovers from martial law[; {penalty} of the penalty is left]."
)
IMMIGRATED = public(
    "immigrated",
    "immigration",
    "{province} draws {people},000 people from {source}[, at a cost of {cost} IM].",
    NEWS,
    private=("cost",),
)
SETTLED = public("settlers_came", "colony.settlers", "{people},000 settlers leave {source} for {province}.", NEWS)
REPOPULATED = public("population_changed", "population", "The population of {province} {way} by {people},000.", NEWS)
DEPORTED = public("slaves_moved", "slavery", "{actor} moves {people},000 slaves from {source} to {province}.", NEWS)

FOUNDED = public(
    "colony_founded",
    "colony.found",
    "{actor} founds a {type} colony in {province}, supported by {parent}.",
    TURNING_POINT,
)
SURVEYED = fact("colony_surveyed", "colony.wealth", "The expected Wealth of {province} is {wealth}.", seen=GM)
RATINGS_BORROWED = fact(
    "ratings_borrowed", "colony.ratings", "{province} borrows Administration {administration} and Law {law}."
)
PROSPERED = fact("colony_prospered", "colony.tribute", "Trade raises the Wealth of {province} to {wealth}.")
FREED = public(
    "colony_self_sufficient",
    "colony.self-sufficient",
    "{province} becomes self-sufficient[, as {cause}].",
    TURNING_POINT,
)
COLLAPSED = public(
    "colony_collapsed",
    "colony.collapse",
    "The colony of {province} must fend for itself, as {cause}, and falls into chaos[ for want of {lacking}].",
    TURNING_POINT,
    private=("lacking",),
)

HASTENED = fact("hastened", "military.hasten", "A {facility} in {province} works in haste this turn.")
RESTED = fact("haste_ended", "military.hasten", "The haste in {province} ends.", seen=GM)
TRAINED = fact("trained", "military.train", "{province} adds {men} {type} to {unit}[, for {cost} IM].", NEWS)
LAID_DOWN = fact("ship_laid_down", "military.ships", "{province} lays down {ship}[, for {cost} IM].")
WORKED_ON = fact("ship_worked_on", "military.ships", "{ship} needs {left|more turn|more turns} in the shipyard.")
LAUNCHED = fact("ship_launched", "military.ships", "{ship} is launched in {province}.", NEWS)
MOVED = fact("moved", "military.move", "{unit} moves to {province}.")
MARCHED = fact(
    "march_asked", "military.move", "{actor} sends {unit} to {province}, outside the realm. What happens?", NEWS
)
OFF_THE_MAP = fact(
    "route_asked",
    "military.move",
    "{actor} sends {unit} to {province}, but the map gives one end of the way no neighbours. Does it get there?",
)
SET_OUT = fact("set_out", "military.move", "{actor} orders {forces} to {province}[ under {hero}].")
UNDER_WAY = fact(
    "under_way",
    "military.move",
    "{actor} has {forces} on the way to {province}[, with {points} movement points saved].",
)
ENTERED = fact(
    "entered", "military.move", "{actor} moves {forces} into {province}, for {cost|movement point|movement points}."
)
HALTED = fact("halted", "military.move", "{actor} halts {forces} in {province}.[ {reason}]")
REHOMED = fact(
    "force_rehomed",
    "military.conquest",
    "{unit} loses its home, and now draws on {province}[, which gains {points} manpower].[ {released} men leave.]",
    NEWS,
)
DISBANDED = fact(
    "force_disbanded", "military.conquest", "With {province} lost, there is no room for {unit}, and it disbands.", NEWS
)
MANPOWER_LEFT = fact("manpower_left", "military.conquest", "{points} manpower leaves {province} with its old army.")
MEN_LOST = fact("losses", "military.losses", "{unit} loses {men|man|men}[, and has {left} left].", NEWS)
DESTROYED = fact("destroyed", "military.losses", "{unit} is destroyed, with the last {men} of its men.", TURNING_POINT)

TAXED = fact("tax_collected", "income.tax", "{province} pays {tax} IM in tax.")
SPENT = fact("expenses_paid", "income.expenses", "{province} costs {expenses} IM to run.")
EARNED = fact("other_income", "income.other", "{province} brings in {income} IM besides tax.")
KEPT_UP = fact("upkeep_paid", "income.upkeep", "{actor} pays {upkeep} IM for its forces and its spies abroad.")
PROFIT_ASKED = fact("profitability_asked", "business", "What is the profitability of {business}? Until then it is 0.")
HOLY_ASKED = fact("holy_income_asked", "holy-site", "What is the holy income of {province}? Until then it is 0.")
PROVISIONAL = fact("counted_as_nothing", "income.other", "{source} counts for nothing until the GM rules.", seen=GM)
