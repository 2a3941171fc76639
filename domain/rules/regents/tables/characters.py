"""The source's tables of levels, classes, proficiencies and posts."""

from decimal import Decimal
from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Struct

from turnledger.domain.kit import Count, Range

Gold: TypeAlias = Annotated[Decimal, Range(0)]
Prowess: TypeAlias = Literal["common", "adept", "expert", "heroic"]
Generic: TypeAlias = Literal["aristocrat", "cleric", "plebeian", "magician"]
Species: TypeAlias = Literal["law", "manor", "temple", "guild", "trade", "source"]
Magic: TypeAlias = Literal["divine", "primordial"]
Family: TypeAlias = Literal[
    "civil", "administration", "enquiry", "agitation", "espionage", "martial", "divine", "primordial"
]
Half: TypeAlias = Literal["law", "manor", "temple", "guild", "trade", "source", "chosen", "other"]
BonusAction: TypeAlias = Literal[
    "diplomacy", "war", "agitation", "espionage", "spell research",
    "law contest", "manor contest", "temple contest", "guild contest", "trade contest", "source contest",
]  # fmt: skip
SPECIES: tuple[Species, ...] = get_args(Species)
PROWESSES: tuple[Prowess, ...] = get_args(Prowess)


class MartialSkills(Struct, frozen=True):
    """The names of the two proficiencies that serve in one element."""

    command: str
    warcraft: str


LAND_SKILLS = MartialSkills("terrestrial command", "terrestrial warcraft")
NAVAL_SKILLS = MartialSkills("naval command", "naval warcraft")
SIEGECRAFT = "siegecraft"


class CharacterLevel(Struct, frozen=True):
    """A character level: the EXP that reaches it and, by prowess, the class ranks allowed and a hireling's pay."""

    name: str
    exp: Count
    ranks: dict[str, Count]
    pay: dict[str, Gold]


def levels() -> dict[str, CharacterLevel]:
    rows = (
        ("raw",        0, (0, 0, 0, 0), "0    0     0   0"),
        ("green",      1, (0, 0, 0, 1), "0    0     0   0"),
        ("able",       3, (0, 0, 0, 2), "0    0     0   0"),
        ("veteran",    6, (0, 0, 1, 3), "0.5  0.75  1   1.25"),
        ("crack",     10, (0, 0, 2, 4), "1    1.5   2   2.5"),
        ("epic",      15, (0, 1, 3, 5), "1.5  2.25  3   3.75"),
        ("legendary", 21, (0, 2, 4, 6), "2    3     4   5"),
        ("fabulous",  28, (1, 3, 5, 7), "3    4.5   6   7.5"),
        ("mythical",  36, (2, 4, 6, 8), "4    6     8   10"),
        ("paramount", 45, (3, 5, 7, 9), "5    7.5   10  12.5"),
    )  # fmt: skip
    return {
        str(level): CharacterLevel(
            name,
            exp,
            dict(zip(PROWESSES, ranks, strict=True)),
            dict(zip(PROWESSES, map(Decimal, pay.split()), strict=True)),
        )
        for level, (name, exp, ranks, pay) in enumerate(rows)
    }


def first_general_point() -> dict[str, int]:
    return {"heroic": 1, "expert": 3, "adept": 6, "common": 10}


class CharacterClass(Struct, frozen=True):
    """A specific class. `halves` is the species that each rank gives half regency from.

    In it, `chosen` is whichever of `choice` the character picked, and `other` is the one passed over.
    """

    prerequisite: Generic
    bonus_actions: tuple[BonusAction, BonusAction, BonusAction]
    halves: tuple[Half, ...]
    choice: tuple[Species, Species] | None = None
    divine: Gold = Decimal(0)
    primordial: Gold = Decimal(0)


def classes() -> dict[str, CharacterClass]:
    quarter, half, most, full = Decimal("0.25"), Decimal("0.5"), Decimal("0.75"), Decimal(1)
    return {
        "bard": CharacterClass("aristocrat", ("diplomacy", "spell research", "manor contest"),
            ("manor", "manor", "source", "law", "source"), primordial=half),
        "noble": CharacterClass("aristocrat", ("war", "diplomacy", "law contest"),
            ("manor", "law", "chosen", "manor", "other"), ("source", "temple"), quarter, quarter),
        "templar": CharacterClass("aristocrat", ("diplomacy", "agitation", "manor contest"),
            ("manor", "manor", "temple", "law", "temple"), divine=half),
        "priest": CharacterClass("cleric", ("agitation", "diplomacy", "temple contest"),
            ("temple", "temple", "manor", "law", "manor"), divine=full),
        "paladin": CharacterClass("cleric", ("war", "agitation", "law contest"),
            ("temple", "law", "chosen", "temple", "other"), ("manor", "guild"), divine=most),
        "mystic": CharacterClass("cleric", ("agitation", "espionage", "temple contest"),
            ("temple", "temple", "guild", "law", "guild"), divine=full),
        "guilder": CharacterClass("plebeian", ("espionage", "agitation", "guild contest"),
            ("guild", "guild", "temple", "law", "temple"), divine=half),
        "fighter": CharacterClass("plebeian", ("war", "espionage", "law contest"),
            ("guild", "law", "chosen", "guild", "other"), ("temple", "source"), quarter, quarter),
        "rogue": CharacterClass("plebeian", ("espionage", "spell research", "guild contest"),
            ("guild", "guild", "source", "law", "source"), primordial=half),
        "wizard": CharacterClass("magician", ("spell research", "espionage", "source contest"),
            ("source", "source", "guild", "law", "guild"), primordial=full),
        "ranger": CharacterClass("magician", ("war", "spell research", "law contest"),
            ("source", "law", "chosen", "source", "other"), ("guild", "manor"), primordial=most),
        "druid": CharacterClass("magician", ("spell research", "diplomacy", "source contest"),
            ("source", "source", "manor", "law", "manor"), primordial=full),
    }  # fmt: skip


def proficiencies() -> dict[str, Family]:
    """Each proficiency's family. A GM adds variations, such as a field of lore, under the family of their action."""
    civil = [f"{species} rule" for species in SPECIES if species != "source"]
    civil += [f"{species} {action}" for species in SPECIES for action in ("creation", "contest")]
    civil += ["province rule", "diplomacy", "engagement", "appointment", "muster"]
    martial = (NAVAL_SKILLS.command, NAVAL_SKILLS.warcraft, SIEGECRAFT, LAND_SKILLS.command, LAND_SKILLS.warcraft)
    families: dict[str, Family] = dict.fromkeys(civil, "civil")
    families.update(dict.fromkeys(martial, "martial"))
    families.update(administration="administration", enquiry="enquiry", agitation="agitation", espionage="espionage")
    families.update({"divine spellcraft": "divine", "primordial spellcraft": "primordial"})
    return families


class Position(Struct, frozen=True):
    """A position. An aide works under its `superior`, or else any minister; a martial title gives way to it."""

    duty: Literal["lieutenant", "minister", "aide", "martial"]
    superior: str | None = None


MINISTERS = ("castellan", "chancellor", "purser", "quartermaster", "seneschal")


def posts() -> dict[str, Position]:
    return {
        "lieutenant": Position("lieutenant"),
        **{minister: Position("minister") for minister in ("minister", *MINISTERS)},
        "aide": Position("aide"),
        **{f"{minister}'s aide": Position("aide", minister) for minister in MINISTERS},
        "general": Position("martial"),
        "admiral": Position("martial"),
        "commander": Position("martial", "general"),
        "commodore": Position("martial", "admiral"),
    }
