"""Building against war in `provinces`. Each realm has a capital and a march, and the marches lie in a ring."""

from typing import Any

from balancing.contest import Contest, Seat

RATINGS = {"wealth": 10, "infrastructure": 6, "administration": 6, "law": 6}


def setup(realms: list[str]) -> dict[str, Any]:
    provinces = []
    for realm, following in zip(realms, realms[1:] + realms[:1], strict=True):
        capital = {"population": 300, "manpower": 4, "river": True, "improvements": ["training center"]}
        march = {"population": 100, "neighbours": [f"{realm} capital", f"{following} march"]}
        provinces += [
            {"name": f"{realm} capital", "owner": realm, **RATINGS, **capital},
            {"name": f"{realm} march", "owner": realm, **RATINGS, **march},
        ]
    return {"rules": "provinces", "realm": [{"name": r, "treasury": 200_000} for r in realms], "province": provinces}


def build(seat: Seat) -> list[str]:
    """Raises the lower of Administration and Law in the capital, until they no longer hold Wealth back."""
    capital = seat.entities[f"{seat.me}-capital"]
    rating = min(("administration", "law"), key=lambda name: capital[name])
    if capital["owner"] != seat.me or capital[rating] >= capital["wealth"]:
        return []
    return [f"{seat.me} capital: expand {rating}"]


def arm(seat: Seat, soldiers: str, goal: str, wait_for: int) -> list[str]:
    """Trains each turn, and sends its units to a province once it has `wait_for` men."""
    units = seat.all("unit", owner=seat.me)
    orders = [f"{seat.me} capital: train {soldiers}"]
    if sum(unit["men"] for unit in units.values()) >= wait_for:
        waiting = [key for key, unit in units.items() if unit["location"] != goal and not unit["march_route"]]
        orders += [f"move {key} to {goal}" for key in waiting]
    return orders


def invade(seat: Seat, soldiers: str, wait_for: int) -> list[str]:
    """Goes for the next realm's march. If its own is lost, that is the only way out, and so it comes first."""
    own = f"{seat.me}-march"
    goal = f"{seat.next}-march" if seat.entities[own]["owner"] == seat.me else own
    return arm(seat, soldiers, goal, wait_for)


CONTESTS = [
    Contest(
        "provinces-war",
        24,
        setup,
        {
            "build, no army": build,
            "build and garrison": lambda seat: build(seat) + arm(seat, "500 men-at-arms", f"{seat.me}-march", 0),
            "rush with levies": lambda seat: build(seat) + invade(seat, "1000 levies", 2_000),
            "invade with elites": lambda seat: build(seat) + invade(seat, "200 elite soldiers", 1_600),
        },
        {"Population": lambda seat: seat["population"], "IM": lambda seat: seat["treasury"]},
    )
]
