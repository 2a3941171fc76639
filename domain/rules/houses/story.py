"""How the chronicle tells these rules' outcomes."""

from turnledger.domain import kit

STORYTELLING = kit.Storytelling(
    war="feud",
    fighting=("damaged",),
    wordings={
        "damaged": (
            "Attacked by {houses}, {actor} sees its {stat} fall to {left}.",
            "{actor} loses {stat} to the schemes of {houses}.",
            "A blow from {houses} brings the {stat} of {actor} down to {left}.",
            "{actor} suffers in its {stat} at the hands of {houses}.",
            "The work of {houses} leaves {actor} with only {left} in {stat}.",
        ),
        "attack_succeeded": (
            "An attack by {houses} on the {attacked} of {target} succeeds.",
            "{target} fails to guard its {attacked} against {houses}.",
        ),
        "stat_raised": (
            "{actor} raises its {stat} to {value}.",
            "{actor} strengthens its {stat}.",
            "{actor} brings its {stat} up to {value}.",
        ),
        "rank_changed": (
            "{actor} {way} to the rank of a {rank} house.",
            "The court now counts {actor} a {rank} house.",
        ),
        "intent_succeeded": ("The efforts of {houses} succeed: “{text}”", "It is done, by {houses}: “{text}”"),
    },
)
