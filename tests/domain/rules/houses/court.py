"""A small court for the tests. Unless a test says otherwise, every die shows 10."""

from tests.table import GameTable
from turnledger.domain import events as ev

STATS = ("resources", "influence", "military", "chi")
HOUSES = {"Ash": (7, 6, 5, 4), "Birch": (6, 6, 6, 6), "Cedar": (5, 5, 5, 5), "Dove": (9, 8, 3, 2)}


def court(options=None, tables=None, **changes):
    """Builds the campaign, with attacks left to the GM. `changes` are fields by house, as in `ash={"chi": 0}`."""
    houses = [
        {"name": name, **dict(zip(STATS, stats, strict=True)), **changes.get(name.lower(), {})}
        for name, stats in HOUSES.items()
    ]
    options = {"attack_damage": 0} | (options or {})
    setup = {"name": "Court", "rules": "houses", "options": options, "tables": tables or {}, "house": houses}
    return GameTable(setup, dice="* = 10")


def play(table, dice="", through="", **orders):
    """Files the orders of each house named, and resolves the month."""
    for house, text in orders.items():
        table.submit(text, house)
    table.resolve(dice, through)
    return table


def use(table, line, face):
    """Makes an intra-turn roll with a die thrown beforehand."""
    game = table._game()
    _, house, stat = line.partition(":")[0].lower().split()
    roll_id = game.state.next_id(f"{game.state.turn}/{house}/use/{stat}")
    game.emit(ev.TableDice(game.state.next_id(f"{game.state.turn}/gm/dice"), {roll_id: [face]}))
    table._keep(game)
    table.rule(line)
    return table.rolls()[roll_id.partition("/")[2]]


def modifier(stat, amount, reason="Fortune"):
    """A setup row for a temporary modifier."""
    return {"stat": stat, "amount": amount, "reason": reason}


def attack_succeeded(table):
    """Whether an attack succeeded in the last step."""
    return any(outcome.rule == "intent.attack" for outcome in table.outcomes())


def totals_and_targets(table):
    """The total and the number needed, for each attempt of the last step."""
    return [(each.figures["total"]["="], each.figures["needed"]["="]) for each in table.outcomes("weighed")]
