"""A contest between strategies, and how it is played and scored."""

import tempfile
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

from turnledger.commands import Campaign

Entities = Mapping[str, Mapping[str, Any]]
"""Every entity's fields by its id, as `show --json` gives them."""


@dataclass(frozen=True)
class Seat:
    """One player: its actor's id, the id of the next actor round the table, and the state that it sees."""

    me: str
    next: str
    turn: int
    entities: Entities

    def __getitem__(self, field: str) -> Any:
        return self.entities[self.me][field]

    def all(self, kind: str, **where: Any) -> dict[str, Mapping[str, Any]]:
        wanted = {"kind": kind, **where}.items()
        return {key: fields for key, fields in self.entities.items() if wanted <= fields.items()}


@dataclass(frozen=True)
class Contest:
    """Actors with equal starts, each of which plays one strategy. `setup` takes their ids."""

    name: str
    turns: int
    setup: Callable[[list[str]], dict[str, Any]]
    strategies: Mapping[str, Callable[[Seat], list[str]]]
    measures: Mapping[str, Callable[[Seat], float]]


Scores = dict[str, dict[str, float]]
"""The result of one game: by strategy, its value on each measure."""


def play(contest: Contest, run: int) -> Scores:
    """Plays one game. The run's number seeds the dice, and shuffles the seats."""
    names = list(contest.strategies)
    Random(run).shuffle(names)
    actors = [f"seat-{letter}" for letter in "abcdefgh"[: len(names)]]
    setup = {"name": contest.name, **contest.setup(actors)}
    with tempfile.TemporaryDirectory() as folder, Campaign.create(Path(folder, "game"), setup, str(run)) as campaign:

        def seats(turn: int) -> dict[str, Seat]:
            entities = campaign.show().entities
            following = actors[1:] + actors[:1]
            return {
                name: Seat(me, other, turn, entities) for name, me, other in zip(names, actors, following, strict=True)
            }

        for turn in range(1, contest.turns + 1):
            blocks = [[f"orders for {s.me}", *contest.strategies[name](s), "end"] for name, s in seats(turn).items()]
            campaign.submit("\n".join(line for block in blocks for line in block))
            campaign.resolve()
        final = seats(contest.turns)
    return {name: {label: float(of(seat)) for label, of in contest.measures.items()} for name, seat in final.items()}


def outright_wins(games: list[Scores]) -> Counter[str]:
    """How often each strategy did at least as well as every other on every measure, and better on one."""

    def beats(ours: dict[str, float], theirs: dict[str, float]) -> bool:
        return ours != theirs and all(ours[label] >= theirs[label] for label in ours)

    return Counter(
        name
        for game in games
        for name in game
        if all(beats(game[name], game[other]) for other in game if other != name)
    )


def table(contest: Contest, games: list[Scores]) -> str:
    """A Markdown table: each strategy's mean on each measure, the games in which it led, and its outright wins."""
    wins = outright_wins(games)
    rows = [["Strategy", *contest.measures, "Won outright"], ["---"] * (len(contest.measures) + 2)]
    for name in contest.strategies:
        cells = []
        for label in contest.measures:
            led = sum(game[name][label] == max(each[label] for each in game.values()) for game in games)
            cells.append(f"{mean(game[name][label] for game in games):,.0f} (led {led})")
        rows.append([name, *cells, str(wins[name])])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
