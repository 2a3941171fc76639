"""A made-up campaign of any size: a grid of provinces, four to a domain."""

from collections.abc import Iterator
from math import isqrt
from random import Random
from typing import Any

from turnledger.domain import kit

from .tables import Tables

_TERRAINS = ("plains", "plains", "prairie", "woods", "hills", "forest", "heath", "uplands", "moor", "low mountains")
_CALLINGS = ("priest", "noble", "wizard", "guilder", "templar", "druid", "paladin", "bard", "fighter", "mystic")
_CORNERS = ((0, 0), (1, 0), (0, 1), (1, 1))
_Row = dict[str, Any]


def sample(actors: int, random: Random) -> dict[str, Any]:
    tables, names, across = Tables(), kit.invented_names(random), isqrt(actors - 1) + 1
    domains = [next(names) for _ in range(actors)]
    grid: dict[tuple[int, int], _Row] = {}
    people, regiments = list[_Row](), list[_Row]()
    for number, domain in enumerate(domains):
        x, y = 2 * (number % across), 2 * (number // across)
        for right, down in _CORNERS:
            grid[x + right, y + down] = _province(tables, next(names), domain, random)
        people += _people(tables, domain, number, names, random)
        regiments += [
            {"name": f"{domain} {title}", "domain": domain, "province": grid[x, y]["name"], "arm": "infantry"}
            for title in ("Guard", "Levy")
        ]
    holdings = []
    for (x, y), province in grid.items():
        beside = [grid[place] for place in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)) if place in grid]
        province["neighbours"] = [other["name"] for other in beside]
        level = tables.province_level_at(province["population"])
        own, foreign = random.sample(("manor", "temple", "guild", "trade"), 2)
        stakes = ((province, "law", (level + 1) // 2), (province, own, level - 1), (random.choice(beside), foreign, 1))
        holdings += [
            {"domain": holder["owner"], "province": province["name"], "species": species, "level": levels}
            for holder, species, levels in stakes
        ]
    return {
        "name": "The Sundered Marches",
        "options": {"stock_recruits": True},
        "domain": [{"name": name, "treasury": random.randint(8, 16), "regency": 10, "court": 4} for name in domains],
        "province": list(grid.values()),
        "holding": holdings,
        "character": people,
        "regiment": regiments,
    }


def _province(tables: Tables, name: str, owner: str, random: Random) -> _Row:
    level = random.randint(2, 4)
    return {
        "name": name,
        "owner": owner,
        "terrain": random.choice(_TERRAINS),
        "secondary": [random.choice(("marsh", "highlands", "ancient forest"))] if random.random() < 0.25 else [],
        "population": tables.province_levels[str(level)].population,
        "growth": random.randint(0, 6 * level),
        "route": random.choice(("trail", "road", "road", "highway")),
    }


def _people(tables: Tables, domain: str, number: int, names: Iterator[str], random: Random) -> list[_Row]:
    """A regent with a rank and some points to spend, a henchman, and a hireling."""
    calling = _CALLINGS[number % len(_CALLINGS)]
    row = tables.classes[calling]
    regent = {
        "name": f"{random.choice(('Duke', 'Duchess', 'Count', 'Countess'))} {next(names)}",
        "role": "regent",
        "prowess": "heroic",
        "exp": random.randint(10, 14),
        "generic": row.prerequisite,
        "classes": {calling: 3},
        "third_rank": {calling: random.choice(row.choice)} if row.choice else {},
        "bloodline": random.randint(20, 40),
        "proficiencies": {
            "law rule": 3,
            "administration": 2,
            f"{'divine' if row.divine else 'primordial'} spellcraft": 1,
        },
    }
    henchman = {"name": next(names), "role": "henchman", "exp": 7, "proficiencies": {"terrestrial warcraft": 3}}
    hireling = {"name": next(names), "role": "hireling", "exp": 5, "proficiencies": {"guild rule": 2}}
    return [
        {"domain": domain, "prowess": "expert", "generic": "plebeian"} | each for each in (regent, henchman, hireling)
    ]
