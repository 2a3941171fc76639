"""A calendar for games whose turn is a season. The year begins in spring."""

from typing import Literal, TypeAlias, get_args

from turnledger.domain.schema.ruleset import BaseOptions, Date

Season: TypeAlias = Literal["spring", "summer", "autumn", "winter"]
SEASONS: tuple[Season, ...] = get_args(Season)


class SeasonOptions(BaseOptions, frozen=True, kw_only=True):
    """The options of a game whose turn is a season.

    `start` and `year` date turn 1, even in a game that moves in later.
    """

    start: Season = "spring"
    year: int = 1


def season_of(options: SeasonOptions, turn: int) -> Season:
    return SEASONS[(SEASONS.index(options.start) + turn - 1) % 4]


def season_date(options: SeasonOptions, turn: int) -> Date:
    year = options.year + (SEASONS.index(options.start) + turn - 1) // 4
    return Date(f"{season_of(options, turn).capitalize()}, year {year}", f"Year {year}")
