"""How the chronicle tells these rules' outcomes."""

from turnledger.domain import kit, warfare

STORYTELLING = kit.Storytelling(
    fighting=(*warfare.FIGHTING, "armies_met", "invasion_unopposed"),
    wordings={
        **warfare.WORDINGS,
        "holding_ruled": (
            "{actor} strengthens its {species} in {province}.",
            "{actor} builds up its {species} in {province}.",
            "{actor} raises its {species} in {province} to level {level}.",
        ),
        "holding_created": (
            "{actor} founds a {species} holding in {province}.",
            "{actor} gains a foothold in the {species} of {province}.",
        ),
        "holding_contested": (
            "{actor} undermines the {species} of {other} in {province}.",
            "{other} loses ground to {actor} in the {species} of {province}.",
            "{actor} weakens the {species} of {other} in {province}.",
        ),
        "holding_destroyed": (
            "{actor} roots the {species} of {other} out of {province}.",
            "Nothing is left of the {species} of {other} in {province}, after the work of {actor}.",
        ),
        "province_ruled": (
            "{actor} fosters growth in {province}.",
            "{actor} draws settlers to {province}.",
            "{actor} brings new life to {province}.",
        ),
        "province_grew": (
            "{province} grows to {population} people.",
            "There are now {population} people in {province}.",
        ),
        "armies_met": (
            "The army of {actor} meets that of {other} in {province}.",
            "In {province}, {other} stands against the army of {actor}.",
        ),
        "mustered": ("{actor} musters {name} in {province}.", "{name} is raised in {province} for {actor}."),
    },
)
