"""Our default tables for income, upkeep and actions. Of these, the source gives only the awards for risk."""

from decimal import Decimal

from msgspec import Struct

from turnledger.domain.kit import Count, Positive

from .characters import Generic, Gold, Prowess


class Risk(Struct, frozen=True):
    """The EE that a successful adventure brings, what its risk adds to the DC, and a failure's GB for each who went."""

    award: Count
    harder: int = 0
    ransom: Gold = Decimal(0)


def risks() -> dict[str, Risk]:
    return {
        "minimal": Risk(4),
        "low": Risk(12, 2, Decimal("0.5")),
        "medium": Risk(24, 4, Decimal(1)),
        "high": Risk(40, 6, Decimal(2)),
        "maximal": Risk(60, 7, Decimal(4)),
    }


class IncomeRate(Struct, frozen=True):
    """So many GB for so many levels."""

    gold: Gold
    levels: Positive


def income() -> dict[str, IncomeRate]:
    rich = dict.fromkeys(("manor", "temple", "guild", "trade"), IncomeRate(Decimal(2), 3))
    return {
        "province": IncomeRate(Decimal(1), 1),
        "law": IncomeRate(Decimal(1), 3),
        "source": IncomeRate(Decimal(0), 1),
        **rich,
    }


def regiment_upkeep() -> dict[str, Decimal]:
    return {"infantry": Decimal(1), "cavalry": Decimal(2)}


def regiment_strength() -> dict[str, int]:
    return {"infantry": 100, "cavalry": 160, "fleet": 100}


def size_upkeep() -> tuple[tuple[int, Decimal], ...]:
    rows = ((3, 1), (7, 2), (13, 3), (19, 4), (25, 5), (31, 7), (41, 10), (51, 20), (76, 30))
    return tuple((least, Decimal(gold)) for least, gold in rows)


class ActionRule(Struct, frozen=True):
    """The base DC and cost. To rule, the cost is for each new level or growth point. War and training roll nothing."""

    dc: int = 10
    cost: Gold = Decimal(1)


def actions() -> dict[str, ActionRule]:
    usual = (
        *("rule", "province rule", "create", "contest", "agitation", "diplomacy", "enquiry", "administration"),
        *("spell research", "realm spell", "engagement", "appointment", "muster", "adventure"),
    )
    free = ActionRule(0, Decimal(0))
    return {**dict.fromkeys(usual, ActionRule()), "espionage": ActionRule(dc=20), "war": free, "training": free}


class Recruit(Struct, frozen=True):
    """What a newly engaged hireling is, under the option `stock_recruits`."""

    prowess: Prowess = "expert"
    exp: Count = 4
    generic: Generic = "plebeian"
