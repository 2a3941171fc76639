"""The everyday English that players write orders in. A game's own words come from its forms and tables."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(text: str) -> list[list[str]]:
    return [[word.replace("_", " ") for word in line.split()] for line in text.strip().splitlines()]


ARTICLES = _words("a an the my our his her their its your some another this that these those one")

PREPOSITIONS = {
    "in": "in at on into within inside near across through along over",
    "to": "to towards toward into onto for against at on upon",
    "with": "with using alongside by via through",
    "from": "from",
    "for": "for behalf",
    "of": "of",
    "as": "as to",
    "under": "under with by",
}
"""Each preposition that a form may use, with those that a player may write in its place."""
LINKS = _words(" ".join(PREPOSITIONS.values()) + " about around beside behind before after until between")

COPULAS = _words("is are am be being been was were get gets getting")
ASKING = _words("can could should would shall will may is are do does did if what how when why who which")
SUBJECTS = _words("i we he she they it us me let lets")
ADVERBS = _words(
    "also then now just finally hereby again immediately first next too still simply promptly instead therefore "
    "please so personally herself himself ourselves myself both all once more up out off down back here there "
    "second third finally lastly additionally meanwhile actually ok okay yes oh well right definitely certainly today"
)
HELPING = _words("assisting helping commanding leading advising assisted helped led aided")
FILLERS = (
    HELPING
    | ARTICLES
    | LINKS
    | COPULAS
    | SUBJECTS
    | ADVERBS
    | _words(
        "and or but will shall going have has had do does like want would them him own same extra additional further "
        "put prepare arrange fund finance focus last "
        "worth total turn round season year month action order orders attempt try tries goes go keep keeps stay stays "
        "remain remains continue continues rate level point points time together who which"
    )
)
"""Words that may stand in an order without changing what it is."""

TITLES = _words(
    "sir lady lord dame king queen prince princess duke duchess count countess baron baroness earl jarl margrave "
    "marshal general captain admiral chancellor brother sister father mother abbot deacon doge vizier regent old "
    "house kingdom realm empire duchy republic league dominion saint port system systems service services"
)
"""Words that are often left out of a name."""

HEADING_WORDS = TITLES | _words(
    "turn round year month season spring summer autumn fall winter orders actions more secret revised updated new "
    "final for of the and post moves"
)
"""Words that may stand beside an actor's name in a heading."""

VERBS = _groups(
    """
    build construct erect raise found establish create set_up put_up lay_down lay dig open commission start begin
      new make add sink pave plant install launch construction creation work_on charter form organise organize
    recruit muster raise train levy enlist hire draft conscript call_up drill recruitment
    improve expand fix mend increase raise upgrade boost develop strengthen grow enlarge extend bolster build_up invest
      beef_up work_on reform repair expansion improvement
    give send pay gift donate transfer lend loan slip hand hand_over wire repay tribute
    attack invade hit strike raid assault conquer seize capture storm annex go_after target destroy sabotage
      undermine sack loot crush drain sap erode harass smear
      undercut weaken cripple wreck plunder ruin invasion take vs versus
    move march send sail relocate transfer deploy redeploy ride advance shift station head
    make declare wage
    guard garrison defend fortify protect
    hold host throw stage celebrate organise organize put_on declare have
    close shut shut_down end cancel sever cut cut_off break break_off terminate stop
    cancel drop abandon give_up call_off scrap stop halt
    disband dismiss stand_down demobilise demobilize discharge send_home
    dismiss fire sack let_go release
    engage hire employ take_on recruit
    grant appoint name make promote elevate give award install
    buy purchase import acquire pick_up procure
    sell sell_off export offload flog dump auction
    aid assist help back
    support back
    oppose block resist hinder obstruct against thwart counter
    contest challenge dispute
    quell keep_order suppress put_down pacify police
    pursue work_on advance push push_for further
    use activate invoke cast trigger pop
    spend use burn put allocate pay
    sustain maintain keep_up keep_going keep_running renew
    transfer hand hand_over pass give
    accept take receive
    learn study
    hasten hurry rush speed_up accelerate
    enforce declare impose
    set raise lower drop cut reduce increase put crank hike slash bump
    encourage attract invite
    agitate stir_up incite
    espionage spy spies
    enquiry inquiry enquire inquire investigate research look_into
    """.replace("\n      ", " ")
)
"""Verbs that players use for one another. A verb may be in several groups."""

LIGHT_VERBS = _words(
    "take takes make makes begin begins start starts new use uses using work put puts have target targeting"
)
"""Verbs that say little by themselves, as in `takes a census`."""
OTHER_DEEDS = _words(
    "burn raze demolish tear smash loot steal rob bless curse visit inspect tour admire pray decorate paint rename "
    "dedicate owe owes lose borrow demand request ask beg need needs lack lacks has have own owns "
    "love loves hate hates "
    "like likes mock mocks watch watches see sees "
    "remember remembers discuss mention mourn praise investigate spy"
)
"""Verbs that do to a thing what no order does, and so never stand in for the verb of one."""

SYNONYMS = VERBS + _groups(
    """
    troops units soldiers army armies regiments men forces
    festival feast games fair celebration
    diplomacy diplomatic envoys embassy ambassador negotiate talks emissary
    marketplace market bazaar
    road highway
    foodstores granary granaries
    sanitation sewers drains
    healthcare hospital
    offensive offence offense off
    defensive defence defense defend def
    medium normal moderate average middle med
    maximal maximum max
    minimal minimum min
    week wk w
    standard std
    turn round
    influence inf infl rp
    infantry inf foot footmen
    cavalry cav horse horsemen
    infrastructure infra
    administration admin bureaucracy
    military mil
    resources res
    population people pop
    colonists settlers
    lieutenant lt
    center centre
    """
)

IMPLIED = {"offensive": "attack", "defensive": "defend"}
"""Words that go without saying where a verb is used."""

IRREGULAR_PAST = {
    "built": "build",
    "held": "hold",
    "sold": "sell",
    "bought": "buy",
    "sent": "send",
    "gave": "give",
    "given": "give",
    "paid": "pay",
    "took": "take",
    "taken": "take",
    "made": "make",
    "spent": "spend",
    "laid": "lay",
    "struck": "strike",
    "dug": "dig",
    "sunk": "sink",
    "sank": "sink",
    "thrown": "throw",
    "begun": "begin",
    "threw": "throw",
    "lent": "lend",
    "went": "go",
    "began": "begin",
    "rode": "ride",
    "fought": "fight",
    "broke": "break",
}

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_TENS = "thirty forty fifty sixty seventy eighty ninety"
NUMBERS = (
    {word: number for number, word in enumerate(_SMALL.split())}
    | {word: 30 + 10 * number for number, word in enumerate(_TENS.split())}
    | {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "pair": 2, "couple": 2, "dozen": 12}
)
MULTIPLIERS = {"hundred": 100, "k": 1_000, "thousand": 1_000, "grand": 1_000, "million": 1_000_000}
MONEY = _words("gold coin coins money cash crowns silver")
