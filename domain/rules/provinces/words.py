"""The names of actions, statistics, goals and improvements, and the other ways that players spell them."""

from typing import Annotated, Any, TypeAlias

from turnledger.domain.kit import Choice

PROVINCE_ACTIONS = ("economy", "government", "law enforcement", "military", "colonization")
HERO_ACTIONS = ("research", "intrigue", "diplomacy", "expedition")
ACTIONS = PROVINCE_ACTIONS + HERO_ACTIONS
RATINGS = ("wealth", "infrastructure", "administration", "law")
STATISTICS = ("population", "manpower", *RATINGS)
EXTRA_ACTIONS = {f"{action.replace(' ', '_')}_actions": action for action in ACTIONS}
LASTING = frozenset(("life_quality", "administration_bonus", "law_bonus", "tax_percent", "income", *EXTRA_ACTIONS))
"""Effects that hold for as long as a work stands. The others happen once, when it is completed."""

RECRUIT, MARTIAL_LAW = "increase manpower", "enforce martial law"
EXPANSIONS = {"administration": "expand administration", "law": "expand law enforcement"}
NEW_BUSINESS, MORE_BUSINESS = "create manufacturing business", "expand manufacturing business"
INSTITUTE = "establish higher learning institution"
ESPIONAGE = {"outpost": "establish espionage outpost", "base": "establish espionage base"}
IMPROVEMENTS = {
    "orphanages": "establish orphanages",
    "public schools": "establish public schools",
    "healthcare services": "establish healthcare services",
    "sanitation systems": "construct sanitation systems",
    "guard posts": "construct guard posts",
    "messenger service": "establish messenger service",
    "shipyard": "construct shipyard",
    "training center": "construct training center",
}
BUILDS = {goal: improvement for improvement, goal in IMPROVEMENTS.items()}
FACILITIES = ("shipyard", "training center")

_OTHER_NAMES = {
    "orphanage": "orphanages",
    "public school": "public schools",
    "schools": "public schools",
    "school": "public schools",
    "healthcare": "healthcare services",
    "healthcare service": "healthcare services",
    "sanitation": "sanitation systems",
    "sanitation system": "sanitation systems",
    "guard post": "guard posts",
    "training centre": "training center",
    "training facility": "training center",
    "training centers": "training center",
    "training centres": "training center",
    "shipyards": "shipyard",
    "messenger services": "messenger service",
    "orphanage system": "orphanages",
}
_BUILT = {
    **IMPROVEMENTS,
    **{other: IMPROVEMENTS[name] for other, name in _OTHER_NAMES.items()},
    **{prefix + level: goal for level, goal in ESPIONAGE.items() for prefix in ("", "espionage ")},
    **dict.fromkeys(("higher learning institution", "institution", "institute"), INSTITUTE),
    **dict.fromkeys(("manufacturing business", "business"), NEW_BUSINESS),
}
_RAISED = {
    "manpower": RECRUIT,
    "infrastructure": "improve infrastructure",
    "law enforcement": EXPANSIONS["law"],
    **EXPANSIONS,
}
GOAL_SPELLINGS = {
    **{
        f"{verb} {article}{noun}": goal
        for noun, goal in _BUILT.items()
        for verb in ("establish", "construct", "build", "create")
        for article in ("", "a ", "an ")
    },
    **{f"{verb} {noun}": goal for noun, goal in _RAISED.items() for verb in ("increase", "improve", "expand")},
    "expand business": MORE_BUSINESS,
    "martial law": MARTIAL_LAW,
}
STANDARD_GOALS = Choice(lambda tables: tables.goals, GOAL_SPELLINGS)
_CENTRES = {f"{kind} centre": f"{kind} center" for kind in ("trade", "major trade", "cultural", "major cultural")}

ActionType: TypeAlias = Annotated[str, Choice(lambda _: ACTIONS, {"colonisation": "colonization"})]
ANY_INSTITUTE = "higher learning institution"
_ENTITY_SPELLINGS = {
    **{level: f"espionage {level}" for level in ESPIONAGE},
    **dict.fromkeys(("institute", "institution", "higher learning"), ANY_INSTITUTE),
    "business": "manufacturing business",
}


def _listed(tables: Any) -> tuple[str, ...]:
    """The improvements that a setup may list for a province, and that then become entities."""
    institutes = (f"{focus} institute" for focus in tables.focuses)
    return "espionage outpost", "espionage base", "manufacturing business", *institutes


Listed: TypeAlias = Annotated[str, Choice(_listed)]
Improvement: TypeAlias = Annotated[
    str,
    Choice(lambda tables: (*IMPROVEMENTS, *_listed(tables), ANY_INSTITUTE), BUILDS | _OTHER_NAMES | _ENTITY_SPELLINGS),
]
Facility: TypeAlias = Annotated[str, Choice(lambda _: FACILITIES, _OTHER_NAMES)]
QualityName: TypeAlias = Annotated[
    str, Choice(lambda tables: tables.qualities, _CENTRES | {"centre of learning": "center of learning"})
]
ColonyType: TypeAlias = Annotated[str, Choice(lambda tables: tables.colonies)]
SoldierType: TypeAlias = Annotated[
    str,
    Choice(
        lambda tables: tables.soldiers,
        {"militias": "militia", "levy": "levies", "man-at-arms": "men-at-arms", "specialist": "specialists"}
        | dict.fromkeys(("elite", "elites", "elite soldier"), "elite soldiers"),
    ),
]
Requirement: TypeAlias = Annotated[
    str,
    Choice(lambda t: (*STATISTICS, "life_quality", "coastal", "river", "water", *IMPROVEMENTS, *t.qualities)),
]
Effect: TypeAlias = Annotated[str, Choice(lambda t: (*STATISTICS, "treasury", *sorted(LASTING), *t.qualities))]
