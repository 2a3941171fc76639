"""A made-up march to settle: a tree of policies, some powers, and a party of any size."""

from random import Random
from typing import Any

from turnledger.domain import kit

# Name, level, complexity, key skills, prerequisites, benefit, and whatever else it has.
_POLICIES: tuple[tuple[str, int, int, str, str, str, dict[str, Any]], ...] = (
    ("Survey the March", 3, 1, "nature perception endurance", "", "The maps can be trusted.", {}),
    ("Hold Court", 4, 2, "diplomacy insight history", "", "Petitioners go home content.", {"repeats": True}),
    ("Ride the Circuit", 4, 2, "endurance perception intimidate", "Survey the March", "The roads are quiet.",
     {"repeats": True}),
    ("Tavern Ears", 4, 1, "streetwise bluff insight", "", "Rumours arrive a day early.", {"secret": True}),
    ("Steward the Harvest", 3, 2, "nature diplomacy heal", "", "The barns are full.",
     {"unique": True, "repeats": True}),
    ("Town Charter", 4, 2, "history diplomacy religion", "", "The town may make its own laws.", {"unique": True}),
    ("Market Rights", 5, 2, "diplomacy streetwise insight", "Town Charter", "Traders come on every tenth day.",
     {"unique": True}),
    ("Mint", 7, 3, "arcana thievery history", "Market Rights", "The march strikes its own coin.",
     {"unique": True, "hard": 1}),
    ("Hospice", 5, 2, "heal religion nature", "Town Charter", "The sick have beds.", {"unique": True}),
    ("Salt Road", 5, 3, "athletics endurance nature", "Survey the March", "Wagons reach the coast in a week.",
     {"unique": True}),
    ("Toll Bridge", 6, 2, "athletics dungeoneering intimidate", "Salt Road", "Every wagon pays.", {"unique": True}),
    ("Reopen the Mine", 6, 3, "dungeoneering endurance perception", "Survey the March", "There is iron again.",
     {"unique": True}),
    ("Beacon Towers", 5, 2, "perception athletics arcana", "Survey the March", "No raid comes unannounced.",
     {"unique": True}),
    ("Marcher Keep", 8, 5, "athletics history intimidate dungeoneering", "Beacon Towers",
     "The border has a fortress.", {"unique": True, "hard": 2}),
    ("College of Stars", 7, 4, "arcana history religion", "Hold Court", "Scholars answer hard questions.",
     {"unique": True}),
)  # fmt: skip

_POWERS: tuple[dict[str, Any], ...] = (
    {"name": "Silver Tongue", "bonus": 4, "skills": ["diplomacy", "bluff", "streetwise"]},
    {"name": "Second Thoughts", "action": "free", "reroll": True},
    {"name": "Steady Hand", "usage": "at-will", "target": "ally", "bonus": 1, "duration": "start-of-next-turn"},
    {"name": "Work Song", "usage": "daily", "target": "all", "bonus": 2, "sustain": "minor",
     "skills": ["athletics", "endurance", "dungeoneering", "nature"]},
    {"name": "Owl's Patience", "usage": "daily", "bonus": 2, "duration": "encounter"},
    {"name": "Good Counsel", "action": "free", "aid_bonus": 4, "duration": "end-of-next-turn"},
    {"name": "Flash of Genius", "usage": "daily", "target": "ally", "bonus": 3, "duration": "save-ends"},
)  # fmt: skip

# An archetype's skills, and its ability.
_ARCHETYPES: dict[str, tuple[str, dict[str, Any]]] = {
    "Envoy": ("diplomacy insight bluff streetwise", {"name": "Call In Favours", "bonus": 5}),
    "Warden": ("nature perception endurance athletics", {"name": "Muster the Hundreds", "target": "all", "bonus": 2}),
    "Sage": ("arcana history religion heal", {"name": "Precedent", "reroll": True, "duration": "encounter"}),
}


def sample(actors: int, random: Random) -> dict[str, Any]:
    characters = []
    for number, name in zip(range(actors), kit.invented_names(random), strict=False):
        archetype = list(_ARCHETYPES)[number % len(_ARCHETYPES)]
        trained = [*_ARCHETYPES[archetype][0].split(), random.choice(("dungeoneering", "intimidate", "thievery"))]
        characters.append(
            {
                "name": name,
                "level": 4,
                "archetype": archetype,
                "skills": {skill: random.randint(7, 12) for skill in trained},
                "powers": [_POWERS[(number * 2 + step) % len(_POWERS)]["name"] for step in range(3)],
            }
        )
    policies = [
        {"name": name, "level": level, "complexity": complexity, "key_skills": skills.split(), "benefit": benefit}
        | ({"requires": [requires]} if requires else {})
        | more
        for name, level, complexity, skills, requires, benefit, more in _POLICIES
    ]
    for policy in policies:
        if policy.get("secret"):
            policy["confidants"] = [character["name"] for character in characters[:3]]
    abilities = [ability | {"archetype": archetype} for archetype, (_, ability) in _ARCHETYPES.items()]
    return {"name": "The Heron March", "character": characters, "policy": policies, "power": [*_POWERS, *abilities]}
