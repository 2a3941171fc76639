"""How the chronicle tells battles and sieges."""

FIGHTING = (
    *("invaded", "battle_won", "army_weakened", "retreated", "surrendered", "too_weak_to_besiege"),
    *("siege_laid", "assault_failed", "siege_ended", "province_occupied", "province_annexed"),
)
WORDINGS = {
    "invaded": (
        "{actor} invades {province}[, held by {other}].",
        "The forces of {actor} cross into {province}.",
        "{actor} marches on {province}.",
    ),
    "battle_won": (
        "{actor} defeats the {forces} of {other} in {province}.",
        "In {province}, the {forces} of {other} gives way before {actor}.",
        "The battle of {province} goes to {actor}, against {other}.",
    ),
    "siege_laid": ("{actor} lays siege to {province}.", "{province} comes under siege by {actor}."),
    "assault_failed": (
        "{province} holds out against {actor}.",
        "The walls of {province} withstand {actor}.",
        "{actor} assaults {province} in vain.",
    ),
    "siege_ended": ("{actor} loses its hold on {province}.", "{province} is rid of the army of {actor}."),
    "province_occupied": (
        "{actor} storms {province}.",
        "{province} falls to {actor}.",
        "{actor} breaks into {province}.",
    ),
    "province_annexed": (
        "{actor} annexes {province}[ from {other}].",
        "{province} becomes part of {actor}[, and is lost to {other}].",
    ),
}
