"""The simulation, with players who deal with each other and a GM who sets deadlines, amends rules and restores."""

from datetime import timedelta

from tests.reliability import awkward
from tests.reliability.checkers import MARKER, SHARED_MARKER
from tests.reliability.simulation import Simulation, step
from turnledger.commands import Campaign
from turnledger.commands.intake import Message
from turnledger.commands.promises.fixtures import actors_of
from turnledger.domain.registry import shipped_rule_file
from turnledger.domain.rulings.judgements import Judgement
from turnledger.projections.orders import fates_in_turn

HOUSE_RULE = """
[actions.pray{number}]
write = "pray {number} times"
check = "2d6 vs 7"
do = "say: {{me}} prays."

[kinds.shrine{number}]
level = 1
"""


def orders_in_force(campaign):
    """What taking back a paste must put back. The ids of the orders, and lapsed ones' phases, may differ."""
    now = campaign.history().now
    orders = sorted((o.actor, o.secret, o.text, o.standing, o.turns) for own in now.orders.values() for o in own)
    return orders, now.filed, {key: memory for key, memory in now.messages.items() if memory.keys}


class FullSimulation(Simulation):
    def __init__(self):
        super().__init__()
        self.backups = []

    def add_orders(self, actor, *lines):
        return self.do("submit", "\n".join([f"more orders for {actor}", *lines]))

    def answer_offers(self, random, verbs):
        for actor in actors_of(self.campaign):
            known = self.campaign.treaties(viewer=actor)
            for treaty in (*known.offers, *known.in_force):
                self.add_orders(actor, f"{random.choice(verbs)} treaty {treaty.name}")

    @step
    def deal_in_secret(self, random):
        one, other = random.sample([self.confidant, self.partner], 2)
        terms = awkward.treaty_terms(self.world, random)
        self.add_orders(one, f"offer {SHARED_MARKER} {random.randrange(3)} to {other}: secret; {terms}")
        self.add_orders(other, f"tell {one}: {SHARED_MARKER}")
        self.add_orders(self.confidant, f"story: {MARKER}")
        self.do("resolve")
        self.answer_offers(random, ["accept"])

    @step
    def deal_in_the_open(self, random):
        actors = actors_of(self.campaign)
        for one in actors:
            others = ", ".join(random.sample(actors, random.randint(1, min(2, len(actors)))))
            self.add_orders(one, f"offer Pact to {others}: {awkward.treaty_terms(self.world, random)}")
        self.do("resolve", hold=random.random() < 0.2)
        self.answer_offers(random, ["accept", "accept", "accept", "decline", "withdraw", "break"])

    @step
    def give_verdicts(self, random):
        lines = [line for block in self.do("suggest", self.confidant) for line in block.splitlines()[1:-1]]
        self.do("submit", "\n".join(f'if "{MARKER}": {line}' for line in lines), self.confidant)
        self.do("lock")
        verdicts = [
            Judgement(question=each.id, verdict=random.random() < 0.7) for each in self.campaign.desk().conditions
        ]
        self.do("apply_desk", verdicts)

    @step
    def send_a_mail_twice(self, random):
        mail = [Message("mail", self.acceptable_block(random), sent_at=self.now, id=self.new_name())]
        if any(done.receipts for done in self.do("submit", mail)):
            self.do(*random.choice([("resolve",), ("note", "Meanwhile.")]))
            assert not any(done.receipts for done in self.do("submit", mail))

    @step
    def take_back_a_paste(self, random):
        before = self.campaign.history().now.orders
        mail = [Message("mail", self.acceptable_block(random), id=self.new_name())]
        if any(done.receipts for done in self.do("submit", mail)) and self.do("undo", "a wrong paste", orders=True):
            assert self.campaign.history().now.orders == before
            assert self.do("submit", mail)[0].receipts

    @step
    def take_back_pastes_after_other_commands(self, random):
        before = orders_in_force(self.campaign)
        known = {paste.entry for paste in self.campaign.undoable_orders()}
        for _ in range(random.randint(1, 3)):
            self.do("submit", [Message("mail", self.acceptable_block(random), id=self.new_name())])
            self.do(*random.choice([("note", "Meanwhile."), ("roll", "d20", "luck")]))
        while pastes := [paste.entry for paste in self.campaign.undoable_orders() if paste.entry not in known]:
            assert self.do("undo", "a wrong paste", random.choice(pastes), orders=True)
        assert orders_in_force(self.campaign) == before

    @step
    def take_back_any_paste(self, random):
        self.do("submit", self.acceptable_block(random))
        if random.random() < 0.5:
            self.do("resolve", through=random.choice(self.campaign.status().phases_left or [""]))
        if pastes := self.campaign.undoable_orders():
            self.do("undo", "a wrong paste", random.choice(pastes).entry, orders=True)

    @step
    def correct_one_order(self, random):
        history = self.campaign.history()
        fates = fates_in_turn(history, history.turn(self.any_turn(random), open_too=True))
        if orders := [fate.order for fate in fates.values() if fate.status != "replaced"]:
            old = random.choice(orders)
            for found in self.do("correct_order", old.id, random.choice(["", "ask: Why?", "every turn: ask: Why?"])):
                self.dropped = True
                random.choice([self.switch_branch, self.promote, str])(found.b)

    @step
    def whatif_with_other_verdicts(self, random):
        turn = self.campaign.history().open_turn
        self.add_orders(self.confidant, f'if "{MARKER}": ask: Is it so?')
        self.do("resolve")
        if self.do("whatif", name := self.new_name(), turn, verdicts={MARKER: random.random() < 0.7}):
            random.choice([self.switch_branch, self.promote])(name)

    @step
    def check_with_stakes(self, random):
        words, options = self.random_message(random)
        formula = f"2d6 + {awkward.formula(self.world, random)} vs {awkward.formula(self.world, random)}"
        success = awkward.numeric_ruling(self.world, random, "margin")
        self.do("roll", formula, words, success=success, failure=self.ruling(random), **options)

    @step
    def answer_in_private(self, random):
        self.add_orders(self.confidant, "ask: Is all well?")
        self.do("resolve", hold=random.random() < 0.5)
        for question in self.campaign.desk().questions:
            if question.id.endswith(f"/{self.confidant}/asked"):
                answer = f"answer: {MARKER}"
                command = random.choice([("rule", answer), ("roll", "d6 vs 4")])
                stakes = {"success": answer, "failure": answer} if command[0] == "roll" else {}
                self.do(*command, "asked and answered", public=random.random() < 0.5, answers=question.id, **stakes)

    @step
    def keep_a_schedule(self, random):
        self.caller = random.choice(["", "Morgan"])
        self.do("set_deadline", "in 2 days", "UTC", "2d", random.choice(["lock", "resolve"]))
        for _ in range(3):
            self.do(*random.choice([("extend_deadline", self.confidant, "24h"), ("resume_deadline",), ("status",)]))
            self.now += timedelta(hours=random.choice([13, 49]))
            self.do("tick")

    @step
    def change_the_rules(self, random):
        path = self.folder / f"{self.new_name()}.toml"
        start = shipped_rule_file(self.rules_name) or f'name = "house"\nextends = "{self.rules_name}"\n'
        path.write_text(start + HOUSE_RULE.format(number=random.choice(["two", "three"])), encoding="utf-8")
        if random.random() < 0.6:
            self.do("amend", path, "a house rule")
        elif self.do("whatif", name := self.new_name(), self.any_turn(random), rules=path):
            random.choice([self.switch_branch, self.promote])(name)
        self.add_orders(self.confidant, random.choice(["every turn: ", ""]) + "pray two times")

    @step
    def back_up_or_restore(self, random):
        path = self.campaign.ledger.path
        if not self.backups or random.random() < 0.4:
            self.campaign.backup(backup := self.folder / self.new_name())
            self.backups.append((backup, self.campaign.on(None).show(), set(self.acknowledged), self.dice.rerolls))
            return
        backup, shown, acknowledged, rerolls = random.choice(self.backups)
        self.say(f"restore({backup.name!r})")
        self.acknowledged = set(acknowledged)
        if rerolls != self.dice.rerolls:
            self.dice.forget()  # The backup has the dice from before a promotion that changed them.
        self.campaign.close()
        Campaign.restore(path, backup, "a bad week")
        self.campaign = Campaign.open(path)
        assert self.campaign.show() == shown
