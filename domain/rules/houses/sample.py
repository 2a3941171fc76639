"""A campaign of any size that runs with no GM: a die judges plans, and projects have their numbers."""

from random import Random
from typing import Any

from turnledger.domain import kit

from .autoplayer import PROJECTS
from .tables import STATS, Options

_QUALITIES = "Amber Patient Gilded Serene Vigilant Radiant Frugal Lofty Tranquil Prudent Verdant Dutiful"
_PURSUITS = "Harvest Counsel Lantern Passage Accord Bastion Orchard Ledger Ceremony Tide Pavilion Remedy"
_FORTUNES = (("resources", 1, "A silk monopoly"), ("military", -1, "Troops on the frontier"), ("chi", 1, "A good omen"))


def sample(actors: int, random: Random) -> dict[str, Any]:
    qualities, pursuits = (random.sample(words.split(), 12) for words in (_QUALITIES, _PURSUITS))
    names, families = [" ".join(pair) for pair in zip(qualities, pursuits, strict=True)], kit.invented_names(random)
    months = [
        {"name": month.name, "favours": [STATS[number % 4]], "opposes": [STATS[(number + 2) % 4]]}
        for number, month in enumerate(Options().months)
    ]
    return {
        "name": "The Lantern Court",
        "options": {"plan_chance": 5, "months": months},
        "house": [_house(names[n] if n < len(names) else next(families), random) for n in range(actors)],
    }


def _house(name: str, random: Random) -> dict[str, Any]:
    stats = [random.randint(7, 9), random.randint(5, 7), random.randint(4, 5), random.randint(2, 4)]
    order = random.sample(STATS, len(STATS))
    house: dict[str, Any] = {"name": name, **dict(zip(order, stats, strict=True))}
    house["needs"] = {project: random.randint(5, 8) for project in PROJECTS[order[1]]}
    if random.random() < 0.4:
        house["modifiers"] = [dict(zip(("stat", "amount", "reason"), random.choice(_FORTUNES), strict=True))]
    return house
