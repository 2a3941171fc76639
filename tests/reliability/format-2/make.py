"""Makes the ledgers of format 2, which must open for ever: `python -m tests.reliability.format-2.make`.

Between them they hold every kind of event that format 2 added. It never replaces them. If one no longer opens, the
fault is in the code.
"""

import json
import tempfile
from datetime import timedelta
from pathlib import Path

from tests.drand import REAL_ROUND, REAL_SIGNATURE, Clock
from tests.reliability.kept_ledgers import event_layout, save_ledger
from turnledger.commands import Campaign
from turnledger.commands.intake import Message

HERE = Path(__file__).parent
COURTS = """
name = "Two Courts"
rules = "dominions"
realm = [
  { name = "Aurel", alignment = "LG", treasury = 500_000, handles = ["north_wind"] },
  { name = "Brand", alignment = "LN", treasury = 50_000 },
]
hex = [
  { id = "0101", terrain = "plains", owner = "Aurel", bases = 1 },
  { id = "0201", terrain = "plains", owner = "Brand", bases = 1 },
  { id = "0301", terrain = "hill" },
]
"""
FIRST_ORDERS = """
Orders for Aurel
story: The queen counts her barns.
tell Brand: Here is the loan.
offer Winter Loan to Brand: peace; we pay 90,000; they pay 35,000 a turn; for 3 turns
for 3 turns: give 1,000 to Brand
action: Send envoys to the clans.
End
Secret orders for Aurel
if "Brand marches north": tax high else tax low
End
"""
DESK = """
== 1/aurel/acted
check: 4d6kh3 + 1d4 + Aurel.wisdom vs 8
effect: add Aurel treasury -1d6 * 1000
success: add Aurel military 1 for 5 turns
success news: The clans swear to Aurel.
failure answer: They keep the silver.
"""
GAME = """
name = "tides"
about = "Crews fish."
seen = "public"

[numbers]
difficulty = 7

[kinds.crew]
fish = { start = 0, min = 0 }

[actions.trawl]
write = ["trawl"]
check = "2d6 vs difficulty"
success = "add 2 to fish"
"""
CREWS = 'name = "Tides"\nrules = "game.toml"\ncrew = [{ name = "Gull" }, { name = "Tern" }]\n'


def play_courts(folder):
    """Diplomacy, conditions, a schedule, drand, the desk, a co-GM, an undo and a restore. It ends in a held turn."""
    (folder / "setup.toml").write_text(COURTS, encoding="utf-8")
    path, clock = folder / "campaign.ledger", Clock()
    with Campaign.create(path, folder / "setup.toml", "format 2") as opened:
        campaign = opened.acting_as("Mira", clock)
        campaign.set_deadline(clock.now + timedelta(days=1), "Europe/London", every="7d")
        campaign.extend_deadline("Brand", "24h")
        campaign.submit([Message("thread", FIRST_ORDERS, sent_at=clock.now, author="north_wind", id="post 1")])
        campaign.lock()
        campaign.apply_desk(campaign.desk_file().replace("\nverdict: ", "\nverdict: yes"))
        campaign.lock(f"drand:{REAL_ROUND}")
        clock.advance(minutes=6)
        campaign.resolve(beacon=REAL_SIGNATURE, hold=True)
        campaign.apply_desk(DESK, close=True)

        campaign.submit("accept Winter Loan\nproclaim: Peace in our time.\nask: What news?", "Brand")
        campaign.rule(["field realm piety integer public", "add every realm piety 2"], "A new faith", public=True)
        campaign.note("The old king is dead.", public=True, headline=True)
        campaign.note("A quiet word.", to=["Aurel", "Brand"])
        campaign.undo("Not yet")
        campaign.join("Cinder", {"alignment": "CN"}, land=["0301"])
        campaign.backup(folder / "backup.ledger")
        campaign.resolve()
    Campaign.restore(path, folder / "backup.ledger", "The disk failed")
    with Campaign.open(path) as campaign:
        campaign.resolve()
        campaign.submit("same as last turn", "Brand")
        campaign.resolve(hold=True)
    return path


def play_rule_file(folder):
    """A game from a rule file that is amended, and a what-if under other rules."""
    (folder / "game.toml").write_text(GAME, encoding="utf-8")
    (folder / "setup.toml").write_text(CREWS, encoding="utf-8")
    with Campaign.create(folder / "campaign.ledger", folder / "setup.toml", "format 2") as campaign:
        for _ in range(2):
            campaign.submit("Orders for Gull\ntrawl\nOrders for Tern\ntrawl")
            campaign.resolve()
        campaign.submit("trawl", "Gull")
        (folder / "game.toml").write_text(GAME.replace("add 2 to fish", "add 3 to fish"), encoding="utf-8")
        campaign.amend(folder / "game.toml", "Richer seas")
        campaign.resolve()
        campaign.whatif("richer", 1, rules=folder / "game.toml")
    return folder / "campaign.ledger"


def play_corrections(folder):
    """A setup with retired names, pastes that are taken back, and a what-if with a verdict. It ends in mid-turn."""
    (folder / "setup.toml").write_text(f'retired = ["Old Aurel"]{COURTS}', encoding="utf-8")
    with Campaign.create(folder / "campaign.ledger", folder / "setup.toml", "format 2") as campaign:
        campaign.submit('every turn: tax low\nif "Brand marches north": ask: Where?', "Aurel")
        campaign.resolve()
        for turn in (2, 3):
            campaign.submit([Message("mail", "ask: What news?", sent_at=Clock().now, id=f"right {turn}")], "Brand")
            campaign.submit([Message("mail", "Orders for Aurel\ntax high\nOrders for Brand\nrelief 5", id="wrong")])
            campaign.note("A comet")
            campaign.undo("Last week's post", orders=True)
            if turn == 2:
                campaign.resolve()
        campaign.whatif("marched", 1, verdicts={"Brand marches north": True})
    return folder / "campaign.ledger"


if __name__ == "__main__":
    for name, play in (("courts", play_courts), ("rule-file", play_rule_file), ("corrections", play_corrections)):
        if (HERE / f"{name}.state.json").exists():
            continue
        with tempfile.TemporaryDirectory() as folder, Campaign.open(play(Path(folder))) as campaign:
            save_ledger(campaign, HERE / name)
    if not (HERE / "layout.json").exists():
        lines = (f"{json.dumps(name)}: {json.dumps(fields)}" for name, fields in event_layout().items())
        (HERE / "layout.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
