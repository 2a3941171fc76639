"""A made-up campaign: realms along a coast, each with a capital, two more provinces, and wild land."""

from random import Random
from typing import Any

from turnledger.domain import kit

_GOALS = (
    {"name": "Charter a Market", "action": "economy", "progress": 20, "cost": 60_000, "effects": {"wealth": 1}},
    {
        "name": "Raise an Aqueduct",
        "action": "government",
        "progress": 30,
        "construction": 150_000,
        "upkeep": 1_000,
        "requires": {"infrastructure": 6},
        "effects": {"life_quality": 2},
    },
    {"name": "Hold a Fair", "action": "economy", "progress": 15, "cost": 40_000, "effects": {"treasury": 45_000}},
    {"name": "Study the Tides", "action": "research", "progress": 60, "effects": {"treasury": 80_000}},
    {"name": "Salvage a Wreck", "action": "expedition", "progress": 40, "effects": {"treasury": 20_000}},
    {"name": "Stir Up Bandits", "action": "intrigue", "progress": 25, "cost": 15_000, "effects": {"law": -1}},
    {"name": "Corner a Market", "action": "intrigue", "progress": 25, "cost": 15_000, "effects": {"wealth": -1}},
)
_HEROES = (
    {"qualities": ["organizer", "lawgiver"]},
    {"qualities": ["business prodigy"]},
    {"qualities": ["bard"], "equipment": ["lyre of building"]},
    {"qualities": ["architect", "famous leader"]},
    {"qualities": ["elusive shadow", "researcher"]},
    {"qualities": ["diplomat"], "equipment": ["titan tools"]},
)
_QUALITIES = ("slavery", "cultural center", "slavery", "backwater", "center of learning", "trade center")


def sample(actors: int, random: Random) -> dict[str, Any]:
    names = kit.invented_names(random)
    rows: dict[str, list[dict[str, Any]]] = {
        kind: [] for kind in ("realm", "province", "hero", "institute", "business", "unit")
    }

    def province(name: str, owner: str, people: int, level: int, **more: Any) -> dict[str, Any]:
        ratings = {rating: level + random.randint(0, 2) for rating in ("administration", "law")}
        stats = {"population": people, "manpower": people // 80, "wealth": level + random.randint(1, 3), **ratings}
        return {"name": name, "owner": owner, "infrastructure": level // 2 + 2, **stats, **more}

    border: list[str] = []
    for number in range(actors):
        realm, capital, vale, march, wild = (next(names) for _ in range(5))
        rows["realm"].append({"name": realm, "treasury": random.randint(6, 10) * 100_000})
        built = ["public schools", "shipyard", "training center"]
        quality = [_QUALITIES[number % len(_QUALITIES)]]
        rows["province"] += [
            province(
                capital, realm, random.randint(32, 52) * 10, 10, coastal=True, improvements=built, neighbours=border
            ),
            province(vale, realm, random.randint(18, 28) * 10, 7, river=True, qualities=quality, neighbours=[capital]),
            province(march, realm, random.randint(6, 12) * 10, 4, neighbours=[capital, vale, wild]),
            {"name": wild, "coastal": True},
        ]
        border = [march, vale]
        rows["hero"].append({"name": next(names), "owner": realm, **_HEROES[number % len(_HEROES)]})
        rows["institute"].append({"province": capital, "focus": random.choice(("economics", "law"))})
        rows["business"].append({"name": f"{vale} Mills", "province": vale, "profitability": random.randint(5, 9)})
        guard = {"type": "men-at-arms", "men": 1_200 if number % 2 else 3_000, "home": capital, "location": march}
        rows["unit"].append({"name": f"{march} Guard", "owner": realm, **guard})
    return {"name": "The Long Coast", "goal": [dict(goal) for goal in _GOALS], **rows}
