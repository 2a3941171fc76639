"""The kinds of outcome, and the purposes of rolls."""

from functools import partial

from turnledger.domain import warfare
from turnledger.domain.kit import PUBLIC, Facts, Purpose, Weight

fact = Facts(warfare.FACTS)
public = partial(fact, seen=PUBLIC)
NEWS, TURNING_POINT = Weight.NEWS, Weight.TURNING_POINT

INITIATIVE, TIE = Purpose("initiative"), Purpose("tie", sides=1_000_000, plain=True)
LOT = Purpose("lot", seen=PUBLIC, plain=True, luck=0)
RULE, CREATE, CONTEST = Purpose("rule"), Purpose("create"), Purpose("contest", seen=PUBLIC)
AGITATE, DIPLOMACY, ESPIONAGE = Purpose("agitate"), Purpose("diplomacy"), Purpose("espionage")
ENQUIRY, ADMINISTRATION = Purpose("enquiry"), Purpose("administration")
RESEARCH, SPELL = Purpose("spell-research"), Purpose("realm-spell")
ENGAGE, APPOINT, MUSTER, ADVENTURE = Purpose("engage"), Purpose("appoint"), Purpose("muster"), Purpose("adventure")
WARCRAFT = Purpose("warcraft", seen=PUBLIC)
PURPOSES = (
    *(INITIATIVE, TIE, RULE, CREATE, CONTEST, AGITATE, DIPLOMACY, ESPIONAGE, ENQUIRY, ADMINISTRATION, RESEARCH),
    *(SPELL, ENGAGE, APPOINT, MUSTER, ADVENTURE, WARCRAFT, LOT, *warfare.PURPOSES),
)

TAXED = fact("gold_collected", "income.gold", "{actor} collects {income} GB from its provinces and holdings.")
REGENCY = fact("regency_collected", "income.regency", "{actor} gathers {regency} regency.")
UPKEEP = {
    "court": fact("court_paid", "upkeep.court", "{actor} spends {cost} GB on its court."),
    "hirelings": fact("hirelings_paid", "upkeep.hirelings", "{actor} pays its hirelings {cost} GB."),
    "regiments": fact("regiments_paid", "upkeep.regiments", "{actor} pays its regiments {cost} GB."),
    "lands": fact("lands_kept", "upkeep.lands", "{actor} spends {cost} GB to keep up its provinces and holdings."),
}

ATTEMPTED = fact("attempted", "actions.cost", "{actor} spends {cost} GB[ and {regency} regency] to {aim}[, {result}].")
PLEDGED = fact("pledged", "influence", "{actor} stands ready to {side} {other} in {province} with {points} influence.")
SWAYED = fact("swayed", "influence", "{actor} spends {regency} regency to {side} {other} in {province}.")
UNCALLED = fact("pledge_lapsed", "influence", "{actor} keeps the influence that it had ready in {province}.")
RULED = public("holding_ruled", "holdings.rule", "{actor} raises its {species} in {province} to level {level}.", NEWS)
FOUNDED = public("holding_created", "holdings.create", "{actor} founds a {species} holding in {province}.", NEWS)
CONTESTED = public(
    "holding_contested",
    "holdings.contest",
    "{actor} contests the {species} of {other} in {province}, which falls to level {level}.",
    NEWS,
)
DESTROYED = public(
    "holding_destroyed", "holdings.contest", "{actor} roots the {species} of {other} out of {province}.", TURNING_POINT
)
SETTLED = public("province_ruled", "growth.rule", "{actor} brings {points|point|points} of growth to {province}.", NEWS)
HARVEST = public("autumn_growth", "growth.autumn", "Autumn brings {points|point|points} of growth to {provinces}.")
GREW = public(
    "province_grew",
    "growth.level",
    "{province} grows to level {level}, with {population} people.",
    TURNING_POINT,
    working=PUBLIC,
)
FADED = public(
    "source_faded",
    "growth.sources",
    "As {province} fills with people, the source of {actor} there fades to level {level}.",
    NEWS,
)
CEDED = public("ceded", "rulings.cede", "{asset} passes[ from {loser}] to {actor}.", TURNING_POINT)

AGITATED = fact("agitated", "actions.agitation", "{actor} stirs up the people of {province}[ (“{text}”)].", NEWS)
TREATED = fact("treated", "actions.diplomacy", "The envoys of {actor} win a hearing from {other}: “{text}”", NEWS)
SPIED = fact("spied", "actions.espionage", "The spies of {actor} succeed in {province}[: “{text}”].", NEWS)
ENQUIRED = fact("enquired", "actions.enquiry", "An enquiry by {actor} bears fruit: “{text}”", NEWS)
ADMINISTERED = fact(
    "administered", "actions.administration", "The officers of {actor} see their work done[: “{text}”].", NEWS
)
RALLIED = fact(
    "people_rallied", "actions.agitation", "{actor} rallies {province}, for {regency} regency[ (“{text}”)].", NEWS
)
UNREST = fact("unrest", "actions.agitation", "Unrest in {province} costs {actor} {loss} GB.", NEWS)
SPIES_REPORTED = fact(
    "spies_reported",
    "actions.espionage",
    "The spies of {actor} find {found} in {province}.[ {books}.][ Their errand was: “{text}”]",
    NEWS,
)
ARREARS_COLLECTED = fact(
    "arrears_collected", "actions.administration", "The officers of {actor} bring in {gain} GB[: “{text}”].", NEWS
)
RESEARCHED = fact("researched", "actions.magic", "{actor} makes headway with a spell: “{text}”", NEWS)
CAST = fact("spell_cast", "actions.magic", "{actor} casts a realm spell: “{text}”", NEWS)

COURT = fact("court_set", "court", "{actor} sets its court at {court} GB a season.")
IDLED = fact("hirelings_idled", "hirelings.limit", "The court of {actor} has no room for {people}.")
WHO_LEAVES = fact(
    "who_leaves",
    "hirelings.limit",
    "{actor} has {surplus|hireling|hirelings} too many for its court. Who leaves?",
    NEWS,
)
RECALLED = fact("hirelings_recalled", "hirelings.limit", "The court of {actor} has room for {people} again.")
SOUGHT = fact(
    "recruit_found",
    "hirelings.engage",
    "{actor} engages {name}, who joins it as a hireling once the GM creates the character.",
    NEWS,
)
ENGAGED = fact("engaged", "hirelings.engage", "{actor} engages {name} as a hireling.", NEWS)
WHO_CAME = fact("who_came", "hirelings.engage", "{person} joins {actor} as a plain recruit. Is there more to them?")
APPOINTED = fact("appointed", "posts.lieutenant", "{person} becomes a lieutenant of {actor}.", NEWS)
OUTRANKS = fact(
    "henchman_outranks",
    "henchmen",
    "{person} is of level {level}, and the next henchman of {actor} would as a rule be of level {usual} at most. "
    "Does the appointment stand?",
)
GRANTED = fact("granted", "posts.grant", "{actor} makes {person} its {post}.", NEWS)
DISMISSED = fact("dismissed", "hirelings.dismiss", "{actor} dismisses {person}.", NEWS)
LEARNED = fact("learned", "proficiencies", "{person} reaches +{points} in {proficiency}.")
ADVANCED = fact(
    "advanced", "classes", "{person} reaches rank {rank} as a {calling}[, choosing regency from {species}].", NEWS
)
EARNED = fact("experience_earned", "experience", "{person} gains {ee} EE from {source}.")
LIVED = fact(
    "month_passed",
    "experience",
    "The {month} month passes for {actor}[, and everyday life brings {ee} EE to {people}].",
)
RECKONED = fact("experience_reckoned", "experience", "{person} now has {exp} EXP, from {ee} EE.")
LEVELLED = fact("level_reached", "experience.level", "{person} is now {title}, at level {level}.", NEWS)
ADVENTURED = fact("adventured", "actions.adventure", "An adventure of {risk} risk ends in triumph for {people}.", NEWS)
RANSOMED = fact("adventure_failed", "actions.adventure", "{actor} pays {cost} GB to bring {people} home.", NEWS)

MUSTERED = fact("mustered", "war.muster", "{actor} musters {name} in {province}.", NEWS)
DISBANDED = fact("disbanded", "war.disband", "{actor} disbands {regiment}.")
SET_OUT = fact("set_out", "war.move", "{actor} orders {regiments} to {province}[ under {commander}][, for {cost} GB].")
MARCHED = fact(
    "marched", "war.move", "{actor} marches {regiment} toward {province}: {points} of {cost} movement points."
)
ENTERED = fact(
    "entered", "war.move", "{actor} moves {regiment} into {province}, for {cost|movement point|movement points}."
)
HALTED = fact("halted", "war.move", "{actor} halts {regiment} in {province}. {reason}")
MET = public(
    "armies_met",
    "war.battle",
    "The army of {actor} meets that of {other} in {province}, with warcraft {ours} against {theirs}.",
    NEWS,
)
UNOPPOSED = public(
    "invasion_unopposed", "war.move", "The army of {actor} enters {province}, held by {other}, and meets no army.", NEWS
)
REGIMENT_WEAKENED = fact("regiment_weakened", "war.losses", "{regiment} has now lost {lost}% of its strength.")
REGIMENT_DESTROYED = fact("regiment_destroyed", "war.losses", "{regiment} is destroyed.", NEWS)
REINFORCED = fact("regiment_reinforced", "war.muster", "{regiment} takes in recruits[, and is still {lost}% short].")
