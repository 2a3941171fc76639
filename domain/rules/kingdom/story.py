"""How the chronicle tells these rules' outcomes."""

from turnledger.domain import kit

STORYTELLING = kit.Storytelling(
    works=(
        kit.LongWork(
            ("actor", "policy"),
            begins=("policy_begun",),
            goes_on=("policy_failed", "policy_transferred"),
            ends=("policy_completed", "policy_repeated"),
        ),
    ),
    wordings={
        "story": ("{actor} speaks[ of {subject}][: “{text}”].", "{actor} has this to say[ on {subject}][: “{text}”]."),
        "ritual": (
            "{actor} performs the ritual {ritual}[: “{text}”].",
            "{actor} holds the rite of {ritual}[: “{text}”].",
        ),
        "ability_used": (
            "{actor} calls on {power}[ for {ally}].",
            "{actor} turns to {power}[ for the sake of {ally}].",
            "{actor} brings {power} to bear[ for {ally}].",
        ),
        "policy_begun": (
            "{actor} takes up {policy}[, ahead of {rivals}].",
            "{actor} sets to work on {policy}[, before {rivals} can].",
            "{policy} becomes the task of {actor}[, and not of {rivals}].",
        ),
        "policy_failed": (
            "{actor}'s work on {policy} collapses, and must start over.",
            "{policy} goes badly wrong for {actor}, who has to begin again.",
        ),
        "policy_completed": (
            "{actor} completes {policy}.[ {benefit}]",
            "{policy} is achieved, thanks to {actor}.[ {benefit}]",
            "{actor} sees {policy} through.[ {benefit}]",
        ),
        "policy_repeated": ("{actor} completes {policy} again.", "{actor} sees to {policy} once more."),
        "policy_transferred": (
            "{actor} hands {policy} over to {receiver}.",
            "{receiver} takes {policy} on from {actor}.",
        ),
        "milestone": ("The party reaches a milestone.", "The party can count another milestone."),
    },
)
