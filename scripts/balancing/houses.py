"""Attack and defence in `houses`. Each house starts with 6 in every stat, and attacks the next house."""

from typing import Any

from balancing.contest import Contest, Seat

STATS = ("resources", "influence", "military", "chi")


def setup(houses: list[str]) -> dict[str, Any]:
    return {"rules": "houses", "house": [{"name": house, **dict.fromkeys(STATS, 6)} for house in houses]}


def turns(seat: Seat, offensive: bool, defensive: str) -> list[str]:
    """Uses the two best stats. `defensive` is `guard`, or `attack` to aim the defensive turn at the rival too."""
    best, second = sorted(STATS, key=lambda stat: -seat[stat])[:2]
    rival = seat.entities[seat.next]
    target = max(STATS, key=lambda stat: rival[stat])
    attack = f"attack {seat.next} {target}" if rival[target] else "Wait"
    orders = [f"week 1 offensive {best}: {attack}"] if offensive else []
    return [*orders, f"week 2 defensive {second}: {attack if defensive == 'attack' else 'Guard the gates'}"]


CONTESTS = [
    Contest(
        "houses-stance",
        12,
        setup,
        {
            "attack twice": lambda seat: turns(seat, True, "attack"),
            "attack and guard": lambda seat: turns(seat, True, "guard"),
            "only guard": lambda seat: turns(seat, False, "guard"),
        },
        {"Power": lambda seat: seat["power"], "Attacks won": lambda seat: sum(seat["victories"].values())},
    )
]
