"""Simulates a GM and players who run random commands in any order, and checks the campaign after each."""

import shutil
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.reliability import awkward, checkers
from tests.reliability.checkers import MARKER, SHARED_MARKER
from turnledger.commands import Campaign, Refusal
from turnledger.commands.promises.fixtures import actors_of, digest_of, events_of
from turnledger.commands.samples import sample_setup
from turnledger.domain import events as ev
from turnledger.domain.rulings.judgements import Consequences, Judgement
from turnledger.ledger_store.transfer import Exporter

randoms = st.randoms(use_true_random=True)


def step(act):
    """Makes an action into a Hypothesis rule, after which every checker runs."""

    def checked(self, random):
        act(self, random)
        campaign = self.campaign
        checkers.folding_gives_the_live_state(campaign)
        checkers.nothing_is_a_float(campaign)
        checkers.the_turn_can_be_resolved(campaign)
        checkers.outputs_print_and_keep_secrets(campaign, self.confidant, self.partner, random)
        checkers.nobody_looks_ahead(campaign)
        checkers.every_beacon_was_promised(campaign)
        self.dice.check(campaign.on(None))

    checked.__name__ = act.__name__
    return rule(random=randoms)(checked)


class Simulation(RuleBasedStateMachine):
    """A state machine of the commands that shape a history. `full_simulation.py` adds the other commands."""

    rules_name = ""
    say = staticmethod(note)

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.campaign, self.dropped, self.caller = None, False, ""
        self.dice, self.acknowledged, self.made = checkers.DiceHistory(), set(), 0
        self.now = datetime(2030, 1, 1, tzinfo=UTC)

    @initialize(random=randoms)
    def found(self, random):
        actors, seed = random.randint(1, 4), str(random.randrange(1000))
        more = random.choice([{}, {}, {"retired": ["Old Kingdom", "Pact"]}])
        self.say(f"sample_setup({self.rules_name!r}, {actors}, {seed!r}) | {more!r}, seed={seed!r}")
        setup = sample_setup(self.rules_name, actors, seed) | more
        self.campaign = Campaign.create(self.folder / "0.ledger", setup, seed)
        self.confidant, self.partner = (actors_of(self.campaign) * 2)[:2]
        self.do("autoplay", random.choice([0, 1, 3, 8]))

    def teardown(self):
        try:
            if self.campaign:
                with self.campaign as campaign:
                    checkers.every_branch_verifies(campaign)
                    assert all(campaign.ledger.find(head) for head in self.acknowledged)
        finally:
            shutil.rmtree(self.folder)

    def heads(self):
        return {name: self.campaign.on(name).head for name in self.campaign.ledger.branches()}

    def do(self, command, *args, **options):
        """Runs a command, and returns a list of its result. If it is refused, checks that nothing was written."""
        self.say(f"{command}(*{args!r}, **{options!r})")
        before = self.heads()
        try:
            result = getattr(self.campaign.acting_as(self.caller, lambda: self.now), command)(*args, **options)
        except Refusal as refusal:
            self.say(f"  refused: {refusal.problems[0]}")
            assert self.heads() == before
            return []
        self.acknowledged.add(self.campaign.head)
        return [result]

    @property
    def world(self):
        return self.campaign.history().world

    def new_name(self):
        self.made += 1
        return f"b{self.made}"

    def any_turn(self, random):
        return max(0, self.campaign.history().open_turn - random.choice([0, 0, 1, 1, 2, 3, 99]))

    def random_message(self, random):
        """Some words and the options that address them. They hold the marker only if they are private."""
        options = random.choice([{}, {"public": True}, {"to": random.choice(actors_of(self.campaign))}])
        secret = options in ({}, {"to": self.confidant})
        return f"{random.choice(awkward.TEXTS)} {MARKER if secret else ''}", options

    def ruling(self, random):
        """Any ruling but one on a secret treaty, which might publish it."""
        line = random.choice([awkward.ruling, awkward.ruling, awkward.numeric_ruling])(self.world, random)
        return self.ruling(random) if SHARED_MARKER in line else line

    def block(self, random, actor=None):
        """The header and the lines of a random block of orders, which may well be refused."""
        world = self.world
        actor = actor or random.choice(world.actors()).id
        lines = [line for line in self.campaign.suggest(actor).splitlines()[1:-1] if random.random() < 0.7]
        for _ in range(random.choice([0, 0, 1, 1, 2])):
            lines.append(awkward.random_line(random.choice(list(world.index.forms.values())), world, random))
        if actor == self.confidant and random.random() < 0.4:
            lines.append(f"{random.choice(['ask', 'action'])}: {MARKER}")
        random.shuffle(lines)
        lines = [
            awkward.with_typo(line, random) if random.random() < 0.05 and MARKER not in line else line for line in lines
        ]
        words = MARKER if actor == self.confidant else "the wind turns"
        block = []
        for line in lines:
            if SHARED_MARKER in line:
                continue
            if random.random() < 0.25:
                line = awkward.with_condition(line, random.choice(lines), world, random, words)
            elif random.random() < 0.25:
                line = f"every turn: {line}"
            block.append(line)
        if random.random() < 0.15:
            block.append("same as last turn")
        more = "more " if random.random() < 0.3 else ""
        secret = "secret " if random.random() < 0.15 else ""
        return f"{more}{secret}orders for {actor}", block

    def acceptable_block(self, random, actor=None):
        """A block without the lines that would get it refused, so that odd orders reach the rules."""
        header, lines = self.block(random, actor)
        kept = []
        for line in lines:
            try:
                self.campaign.check("\n".join([header, *kept, line]))
                kept.append(line)
            except Refusal:
                continue
        return "\n".join([header, *kept, "end\n"])

    def table_dice(self, random, events):
        rolls = [event for event in events if isinstance(event, ev.Roll)]
        return "\n".join(
            f"{roll.id.partition('/')[2]} = " + f"{random.choice([1, roll.sides])} " * len(roll.faces)
            for roll in random.sample(rolls, min(len(rolls), random.randint(1, 3)))
        )

    @step
    def send_anything(self, random):
        header, lines = self.block(random)
        text = "\n".join([header, *lines])
        checked = self.do("check", text)
        assert self.do("submit", text) == checked

    @step
    def send_what_is_legal(self, random):
        self.do("submit", "".join(self.acceptable_block(random) for _ in range(3)), skip_bad=True)

    @step
    def resolve(self, random):
        hold = random.choice([False, False, True, "questions"])
        self.do("resolve", beacon=random.choice(["", "", "", "lottery 7"]), hold=hold)

    @step
    def resolve_in_part(self, random):
        through = random.choice(self.campaign.status().phases_left or [""])
        self.do("resolve", through=through, beacon=random.choice(["", "", "lottery 7", "lottery 8"]))

    @step
    def resolve_with_table_dice(self, random):
        history = self.campaign.history()
        self.do("resolve", dice=self.table_dice(random, events_of(self.campaign, history.resolved, history.resolved)))

    @step
    def autoplay(self, random):
        self.do("autoplay", random.randint(1, 2))

    @step
    def lock_or_unlock(self, random):
        if self.campaign.status().locked:
            self.do("unlock", "late orders")
        else:
            self.do("lock", random.choice(["", "", "the lottery"]))

    @step
    def make_rulings(self, random):
        for _ in range(4):
            reason, options = self.random_message(random)
            lines = [self.ruling(random) for _ in range(random.choice([1, 1, 1, 2]))]
            self.do(
                "rule", [awkward.with_typo(x, random) if random.random() < 0.1 else x for x in lines], reason, **options
            )

    @step
    def answer(self, random):
        for question in self.campaign.status().questions[:1]:
            words = random.choice(["answer: No.", self.ruling(random)])
            self.do("rule", words, "settled", answers=question.id)

    @step
    def judge_at_the_desk(self, random):
        def stake():
            return Consequences(effects=[self.ruling(random)] * random.randint(0, 1), news="So it goes.")

        self.do("submit", f"ask: {MARKER}", self.confidant)
        self.do("resolve", hold=True)
        for question in self.campaign.desk().questions[:3]:
            shown_to = random.choice(["actor", "public", "gm"])
            formula = f"2d6 + {awkward.formula(self.world, random)} vs {awkward.formula(self.world, random)}"
            check = Judgement(question=question.id, check=formula, success=stake(), failure=stake(), shown_to=shown_to)
            self.do("apply_desk", [check], close=random.random() < 0.3)

    @step
    def note_or_roll(self, random):
        words, options = self.random_message(random)
        notation = random.choice(["d20", "4d6kh3", "d1", "0d6", "100d100-5"])
        self.do(*random.choice([("note", words), ("roll", notation, words)]), **options)

    @step
    def undo(self, random):
        for _ in range(random.choice([1, 1, 2, 3])):
            self.do("undo", "a slip")

    @step
    def fork(self, random):
        if self.do("fork", name := self.new_name(), self.any_turn(random)) and random.random() < 0.7:
            self.switch_branch(name)

    @step
    def whatif_nothing_changed(self, random):
        [found] = self.do("whatif", name := self.new_name(), self.any_turn(random))
        assert found.identical
        assert digest_of(self.campaign.on(name)) == digest_of(self.campaign)

    @step
    def whatif(self, random):
        turn = self.any_turn(random)
        events = events_of(self.campaign, turn, turn)
        inputs = [event.id for event in events if isinstance(event, ev.Input)]
        change = random.choice(
            [
                lambda: {"orders": self.acceptable_block(random)},
                lambda: {"rulings": self.ruling(random)},
                lambda: {"rulings": f"remove {random.choice(list(self.world.index.entities))}"},
                lambda: {"dice": self.table_dice(random, events)},
                lambda: {"drop": [random.choice(inputs)]},
            ]
        )()
        self.dropped |= "drop" in change
        if self.do("whatif", name := self.new_name(), turn, **change):
            random.choice([self.switch_branch, self.promote, self.promote, str])(name)

    @step
    def whatif_on_a_branch_that_has_played_ahead(self, random):
        self.switch_branch(None)
        turn = self.campaign.history().open_turn
        self.do("whatif", ahead := self.new_name(), turn)
        self.switch_branch(ahead)
        self.do("resolve")
        for _ in range(4):
            if self.do("whatif", name := self.new_name(), turn, rulings=self.ruling(random)):
                checkers.nobody_looks_ahead(self.campaign.on(name))

    def switch_branch(self, branch):
        self.say(f"on({branch!r})")
        self.campaign = self.campaign.on(branch)

    def promote(self, name, reroll=False):
        before = self.campaign.on(None).history().now
        for done in self.do("promote", name, "a correction", reroll):
            self.switch_branch(None)
            events = events_of(self.campaign, before.turn, before.turn)
            filed = {event.actor for event in events if isinstance(event, ev.BlockFiled)}
            for actor, source in before.filed.items():
                told = any(f"/{actor}/" in block for block in done.left_behind)
                kept = actor in filed
                assert source != "player" or kept or told or self.dropped, f"{actor}'s orders were lost in silence"
            if done.reroll:
                self.dice.forget()

    @step
    def correct_while_play_goes_on(self, random):
        self.switch_branch(None)
        self.do(random.choice(["whatif", "whatif", "fork"]), name := self.new_name(), self.any_turn(random))
        self.do("submit", self.acceptable_block(random))
        self.do(*random.choice([("lock",), ("roll", "d20", "luck"), ("note", "Meanwhile.")]))
        if name in self.heads():
            self.promote(name, reroll=random.random() < 0.5)

    @step
    def promote_any(self, random):
        self.promote(random.choice(list(self.heads())[-3:]), reroll=random.random() < 0.5)

    @step
    def change_branch(self, random):
        self.switch_branch(random.choice([None, None, *list(self.heads())[-2:]]))

    @step
    def export_and_import(self, random):
        before, old = (self.heads(), digest_of(self.campaign)), self.campaign
        self.campaign = Campaign.import_(self.folder / self.new_name(), Exporter(old.ledger)).on(old.branch)
        old.close()
        assert (self.heads(), digest_of(self.campaign)) == before

    @step
    def use_and_delete_caches(self, random):
        before = self.campaign.show()
        if random.random() < 0.25:
            checkers.sql_agrees_with_the_record(self.campaign)
        random.choice([self.campaign.ledger.drop_snapshots, self.campaign.drop_caches])()
        self.switch_branch(self.campaign.branch)
        assert self.campaign.show() == before
