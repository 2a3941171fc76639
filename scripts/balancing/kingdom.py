"""Uses of the minor action in `kingdom`. Each character has a repeating policy, and pursues it twice a round."""

from typing import Any

from balancing.contest import Contest, Seat

SKILLS = {"diplomacy": 9, "history": 9, "nature": 9}


def setup(characters: list[str]) -> dict[str, Any]:
    return {
        "rules": "kingdom",
        "character": [{"name": name, "level": 4, "skills": SKILLS, "powers": ["Focus"]} for name in characters],
        "policy": [{"name": "Duty", "level": 5, "complexity": 2, "key_skills": list(SKILLS), "repeats": True}],
        "power": [{"name": "Focus", "action": "minor", "usage": "encounter", "bonus": 4}],
    }


def work(seat: Seat, minor: str) -> list[str]:
    return [f"pursue Duty for {seat.me} with {skill}" for skill in ("diplomacy", "history")] + [minor]


def support(seat: Seat) -> list[str]:
    return work(seat, f"support Duty for {seat.me} with nature")


CONTESTS = [
    Contest(
        "kingdom-minor-action",
        24,
        setup,
        {
            "support": support,
            "power when ready": lambda seat: support(seat) if seat["spent"] else work(seat, "use Focus"),
            "aid a neighbour": lambda seat: work(seat, f"aid {seat.next} with diplomacy"),
        },
        {"Policies completed": lambda seat: seat["completed"]},
    )
]
