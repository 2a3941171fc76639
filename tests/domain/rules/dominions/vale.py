"""A small map for tests. Aurel has 49 people and 10 resources; Brand has 29 and 11.

0101 plains, Aurel's capital, 3 bases   0201 hill, Aurel            0301 mountain        0401 plains, Brand's capital
0102 forest, Aurel                      0202 river plains, Aurel    0302 forest, Brand   0402 hill with a mine, Brand
"""

from tests.table import GameTable

QUIET = "*/event = 50\n*/initiative = 5\naurel/initiative = 15\n*/hardship = 20\n*/discontent = 20"
BRAND_FIRST = "brand/initiative = 20"
GOLD = 1_000_000
HEXES = {
    "0101": {"terrain": "plains", "owner": "Aurel", "bases": 3},
    "0102": {"terrain": "forest", "owner": "Aurel"},
    "0201": {"terrain": "hill", "owner": "Aurel"},
    "0202": {"terrain": "plains", "owner": "Aurel", "river": True},
    "0301": {"terrain": "mountain"},
    "0302": {"terrain": "forest", "owner": "Brand"},
    "0401": {"terrain": "plains", "owner": "Brand", "bases": 1},
    "0402": {"terrain": "hill", "owner": "Brand", "structures": ["mine"]},
}
ROUTE = [{"first": "Aurel", "second": "Brand"}]
PEAK = {"0301": {"owner": "Aurel"}}
PAVED = {each: {"road": True} for each in ("0101", "0201", "0301", "0401")}


def vale(hexes=None, brand=None, city=(), season="spring", setup=None, **aurel):
    """Builds the campaign. `hexes` changes hexes, `city` lists the capital's structures, and the rest is Aurel's."""
    changes = hexes or {}
    rows = {each: {"id": each} | HEXES.get(each, {}) | changes.get(each, {}) for each in HEXES | changes}
    rows["0101"].setdefault("structures", list(city))
    realms = [
        {"name": "Aurel", "alignment": "LG", "capital": "0101", "treasury": GOLD} | aurel,
        {"name": "Brand", "alignment": "NE", "capital": "0401", "treasury": GOLD} | (brand or {}),
    ]
    whole = {"name": "Vale", "rules": "dominions", "options": {"start": season}, "realm": realms}
    return GameTable(whole | {"hex": list(rows.values())} | (setup or {}), QUIET)


def play(table, orders="", dice="", brand=""):
    """Files Aurel's orders, and Brand's, and resolves the season."""
    for realm, text in (("Aurel", orders), ("Brand", brand)):
        if text:
            table.submit(text, realm)
    table.resolve(dice)
    return table


def figures(table, kind, name, realm="aurel"):
    """One figure of each of a realm's outcomes of a kind, as bare values."""
    found = [outcome.figures[name] for outcome in table.outcomes(kind) if outcome.actor == realm]
    return [each["="] if isinstance(each, dict) else each for each in found]


def gathered(table):
    """The resources that Aurel had for the last season."""
    return figures(table, "resources_gathered", "resources")[0]


def spent(table):
    """The gold and resources that Aurel's actions took."""
    lines = [e for e in table.outcomes() if e.actor == "aurel" and {"cost", "resources"} <= e.figures.keys()]
    return sum(e.figures["cost"]["="] for e in lines), sum(e.figures["resources"] for e in lines)
