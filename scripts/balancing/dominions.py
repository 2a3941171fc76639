"""Tax policies in `dominions`. Each realm has a column of eight plains, and orders nothing but its tax."""

from typing import Any

from balancing.contest import Contest, Seat


def setup(realms: list[str]) -> dict[str, Any]:
    hexes = [
        {"id": f"{column:02}{row:02}", "terrain": "plains", "owner": realm, "bases": 1 if row == 1 else 0}
        for column, realm in enumerate(realms, start=1)
        for row in range(1, 9)
    ]
    return {"rules": "dominions", "realm": [{"name": r, "alignment": "N", "military": 2} for r in realms], "hex": hexes}


def watchful(seat: Seat) -> list[str]:
    """Taxes hard while the people are calm, and lightly after any failed discontent roll."""
    if seat["failures"]:
        return ["tax low"]
    return ["tax high" if seat["discontent"] <= 10 else "tax medium"]


CONTESTS = [
    Contest(
        "dominions-tax",
        40,
        setup,
        {
            "always low": lambda seat: ["tax low"],
            "always medium": lambda seat: ["tax medium"],
            "always high": lambda seat: ["tax high"],
            "watchful": watchful,
        },
        {"Gold": lambda seat: seat["treasury"], "Population": lambda seat: seat["population"]},
    )
]
