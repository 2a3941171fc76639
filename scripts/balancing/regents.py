"""Adventures, and uses of a season, in `regents`. Each domain has two provinces of level 4, in a ring."""

from functools import partial
from typing import Any

from balancing.contest import Contest, Seat

RISKS = ("minimal", "low", "medium", "high", "maximal")


def setup(domains: list[str]) -> dict[str, Any]:
    rows: dict[str, list[dict[str, Any]]] = {kind: [] for kind in ("domain", "character", "province", "holding")}
    for domain, following in zip(domains, domains[1:] + domains[:1], strict=True):
        rows["domain"].append({"name": domain, "treasury": 10, "court": 2})
        regent = {"name": f"{domain} regent", "role": "regent", "prowess": "expert", "generic": "plebeian", "exp": 6}
        rows["character"].append(regent | {"domain": domain})
        for name, neighbour in (("west", f"{domain} east"), ("east", f"{following} west")):
            land = {"owner": domain, "terrain": "plains", "population": 40_000, "neighbours": [neighbour]}
            rows["province"].append(land | {"name": f"{domain} {name}"})
            rows["holding"] += [
                {"domain": domain, "province": f"{domain} {name}", "species": species, "level": 1}
                for species in ("law", "manor", "guild", "temple")
            ]
    return {"rules": "regents", **rows}


def adventure(risk: str, seat: Seat) -> list[str]:
    return [f"adventure {risk}"] * 3


def rule_holdings(seat: Seat) -> list[str]:
    """Raises its three lowest holdings, with some influence."""
    lowest = sorted(seat.all("holding", domain=seat.me).values(), key=lambda holding: holding["level"])[:3]
    return [f"rule {holding['species']} in {holding['province']} influence 3" for holding in lowest]


def conquer(seat: Seat) -> list[str]:
    """Musters three regiments, and then takes the next domain's provinces one after the other."""
    army = seat.all("regiment", domain=seat.me)
    if len(army) < 3:
        return [f"muster infantry in {seat.me}-east"] * (3 - len(army))
    goals = [key for key in (f"{seat.next}-west", f"{seat.next}-east") if seat.entities[key]["owner"] != seat.me]
    marches = [key for key, regiment in army.items() if goals and regiment["province"] != goals[0]]
    if not marches:
        return rule_holdings(seat)
    return [f"war: move {', '.join(marches)} to {goals[0]}", *rule_holdings(seat)[:2]]


def garrison(seat: Seat) -> list[str]:
    """Keeps three regiments on the side from which it can be attacked, and otherwise rules its holdings."""
    missing = 3 - len(seat.all("regiment", domain=seat.me))
    return ([f"muster infantry in {seat.me}-west"] * missing + rule_holdings(seat))[:3]


def gold(seat: Seat) -> float:
    return float(seat["treasury"])


CONTESTS = [
    Contest(
        "regents-adventure",
        12,
        setup,
        {risk: partial(adventure, risk) for risk in RISKS},
        {"EE": lambda seat: seat.entities[f"{seat.me}-regent"]["ee"], "GB": gold},
    ),
    Contest(
        "regents-season",
        12,
        setup,
        {
            "conquer": conquer,
            "garrison and rule": garrison,
            "rule holdings": rule_holdings,
            "administer": lambda seat: ["administration"] * 3,
            "agitate": lambda seat: [f"agitate in {seat.next}-west"] * 3,
        },
        {"Power": lambda seat: seat["power"], "GB": gold},
    ),
]
