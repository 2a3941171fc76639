"""Three characters of level 4, and policies of level 5: DC 15, hard DC 22, aid DC 12."""

from tests.table import GameTable

KEY = ["diplomacy", "history", "insight", "nature"]


def policy(name, **fields):
    """A setup row for a policy."""
    return {"name": name, "level": 5, "complexity": 1, "key_skills": KEY} | fields


def march(*policies, power=None, options=None, tables=None, ilse=None, **more):
    """Builds the campaign. All have +10 in the key skills, Roads and Wells need 4 successes, and Ilse has `power`."""
    characters = [{"name": name, "level": 4, "skills": dict.fromkeys(KEY, 10)} for name in ("Ilse", "Orrin", "Tam")]
    powers = [] if power is None else [{"name": "Gift"} | power]
    characters[0] |= {"powers": [each["name"] for each in powers]} | (ilse or {})
    setup = {"name": "March", "rules": "kingdom", "options": options or {}, "tables": tables or {}}
    setup |= {"character": characters, "policy": [policy("Roads"), policy("Wells"), *policies], "power": powers}
    return GameTable(setup | more, dice="*/pursue/* = 5\n*/support/* = 10\n*/aid/* = 2")


def play(table, dice="", **orders):
    """Plays a round. Each character's orders are parted by semicolons."""
    for name, lines in orders.items():
        table.submit(lines.replace("; ", "\n"), name)
    table.resolve(dice)
    return table


def finish(table, *complexities, xp=0):
    """Plays a round at whose end Tam completes a new policy of each complexity."""
    for complexity in complexities or (1,):
        name = f"Errand {len(table.state.record)}"
        table.rule(
            f"create policy {name} level=1 complexity={complexity} xp={xp}",
            f"create undertaking policy={name} owner=Tam successes={2 + 2 * complexity}",
        )
    table.resolve()
    return table


def undertaking(name, owner="Ilse", **fields):
    """A setup row for an undertaking that is under way."""
    return {"policy": name, "owner": owner} | fields


def sheets(table, viewer="public"):
    """The rows of each of a viewer's report tables, by title."""
    return {sheet.title: sheet.rows for sheet in table.rules.sheets(table.view(viewer))}
