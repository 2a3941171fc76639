"""Makes the ledger that a rule set must open for ever: `python -m tests.reliability.format-1.make RULES...`.

Version 0.1 ran it. It never replaces a ledger: if one no longer opens, the fault is in the code.
"""

import sys
import tempfile
from pathlib import Path

from tests.reliability.kept_ledgers import save_ledger
from turnledger.commands import Campaign
from turnledger.commands.promises.fixtures import actors_of, faces_of, submit_suggestions
from turnledger.commands.samples import sample_setup

HERE = Path(__file__).parent


def play(campaign):
    first, second = actors_of(campaign)
    campaign.autoplay(4)
    campaign.fork("aside", 3)
    campaign.on("aside").autoplay(1)
    campaign.rule([f"set {first} name Ærø’s Own", f"modify {second}/* 2 for 3 turns: a comet"], "Omens", public=True)
    submit_suggestions(campaign)
    campaign.submit(f"more orders for {second}\nevery turn: ask: What news?")
    campaign.lock("the lottery")
    campaign.resolve(beacon="4 8 15")
    campaign.undo("Too soon")
    campaign.resolve()
    campaign.rule("answer: None.", "Asked", answers=[q.id for q in campaign.status().questions if "news" in q.text][-1])
    campaign.whatif("corrected", 5, rulings="option question_turns 6", dice=table_dice(campaign, 5))
    campaign.promote("corrected", "A slip", reroll=True)
    campaign.note("A quiet word.", to=first)
    campaign.roll("4d6kh3", "a foundling", public=True)
    submit_suggestions(campaign)
    campaign.resolve(through=campaign.rules.phases[0].name)


def table_dice(campaign, turn):
    rolls = list(faces_of(campaign, turn, turn).items())[:1]
    return "\n".join(f"{roll.partition('/')[2]} = {'1 ' * len(faces)}" for roll, faces in rolls)


if __name__ == "__main__":
    for rules in sys.argv[1:]:
        if any(HERE.glob(f"{rules}.*")):
            sys.exit(f"There is a ledger of {rules} already.")
        with (
            tempfile.TemporaryDirectory() as folder,
            Campaign.create(Path(folder, "campaign.ledger"), sample_setup(rules, 2), "format 1") as campaign,
        ):
            play(campaign)
            save_ledger(campaign, HERE / rules)
