"""What must hold after any step of a simulated campaign. Each checker stands alone."""

import msgspec

from tests.reliability.effort import EFFORT
from turnledger.commands import Refusal
from turnledger.commands.promises.fixtures import actors_of, events_of
from turnledger.commands.turn_secrets import secret_source
from turnledger.commands.verify import verify_proof
from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.beacons import rolled_dice
from turnledger.domain.game import Game
from turnledger.domain.state import State
from turnledger.projections.dice.beacons import beacon_sources
from turnledger.projections.formats import FORMATS, write
from turnledger.projections.log import log_document
from turnledger.projections.status import status_document
from turnledger.projections.why import why_document
from turnledger.projections.why.sentence import sentence_document, sentence_key, sentences_in

MARKER = "quixotry"
"""Only ever written where no one but the GM and a campaign's first actor may read it."""
SHARED_MARKER = "zugzwang"
"""Only ever written in letters and secret treaties between the first actor and the second."""


def _as_stored(state):
    return codec.as_stored(vars(state) | {"used": sorted(state.used)})


def folding_gives_the_live_state(campaign):
    history = campaign.history()
    folded = history.fold(State(), history.entries())
    assert _as_stored(folded) == _as_stored(history.now)
    if game := campaign.game_cache.get(campaign.head):
        assert _as_stored(folded) == _as_stored(game.state)


def nothing_is_a_float(campaign):
    def refuse(text):
        raise AssertionError(f"{text} is a float")

    msgspec.json.Decoder(float_hook=refuse).decode(campaign.history().log.head.payload)


def the_turn_can_be_resolved(campaign):
    game = Game(campaign.rules, campaign.history().state())
    game.emit(ev.Unlocked("trial", ""))
    try:
        game.play(secret_source("trial"))
    except Refusal as refusal:
        # A ruling can take a rule file's formula past the limits on numbers. The GM is then told which rule it is.
        assert game.rules.file and "1,000,000,000,000,000" in str(refusal)
        return
    assert game.state.turn == campaign.history().open_turn + 1


def outputs_print_and_keep_secrets(campaign, confidant, partner, random):
    viewer = random.choice(["gm", "public", *actors_of(campaign)])
    history, format = campaign.history(), random.choice(list(FORMATS))
    entity = random.choice(list(campaign.show(viewer=viewer).entities.items()))
    field = random.choice([name for name in entity[1] if name != "kind"])
    others = [
        lambda: write(status_document(campaign.status(viewer))),
        lambda: write(campaign.show_document(viewer=viewer)),
        lambda: write(log_document(campaign.log(viewer=viewer))),
        lambda: write(why_document(campaign.why(entity[0], field, viewer=viewer, since=0))),
        lambda: write(campaign.chronicle_document(viewer=viewer, pictures=format == "html"), format),
        lambda: write(campaign.report_document(random.randint(0, history.open_turn), viewer), format),
        lambda: campaign.map_svg(viewer=viewer),
        lambda: campaign.chart_svg(viewer=viewer),
        lambda: str(campaign.fairness(viewer)),
        lambda: str([campaign.audit(roll, viewer) for roll in _some_rolls(history, viewer, random)]),
        lambda: str(campaign.diff("main", history.branch, viewer=viewer)),
        lambda: campaign.suggest(viewer),
        lambda: str([campaign.why(confidant, each, viewer=viewer, since=0) for each in history.rules.standings]),
        lambda: write(campaign.report_document(viewer=viewer, brief=True), format),
        lambda: write(campaign.chronicle_document(viewer=viewer, reign=confidant), format),
        lambda: str(campaign.treaties(viewer=viewer)) + campaign.treaties_svg(viewer=viewer),
        lambda: str(campaign.letters(viewer)),
        lambda: str(campaign.home(viewer)),
        lambda: str(campaign.log(turn=history.resolved, viewer=viewer)),
        lambda: str(campaign.report(viewer=viewer)),
        lambda: campaign.proof(viewer=viewer).text(),
        lambda: _causes_of_a_report(campaign, viewer),
    ]
    text = write(campaign.report_document(viewer=viewer), format)
    for output in random.sample(others, 2 if EFFORT == 1 else 6):
        try:
            text += output()
        except Refusal as refusal:
            assert "installed rule set" not in str(refusal)
            text += str(refusal)
    assert viewer in ("gm", confidant) or MARKER not in text
    assert viewer in ("gm", confidant, partner) or SHARED_MARKER not in text
    assert history.now.dice.secret not in text


def _causes_of_a_report(campaign, viewer):
    """The pages that explain the sentences of the latest report."""
    keys = {}
    for turn, texts in sentences_in(campaign.report(viewer=viewer)).values():
        keys.setdefault(turn, set()).update(map(sentence_key, texts))
    return "".join(write(sentence_document(campaign.explain_sentence(turn, keys[turn], viewer))) for turn in keys)


def _some_rolls(history, viewer, random):
    rolls = [event.id for _, event in history.seen(viewer, history.resolved) if isinstance(event, ev.Roll)]
    return random.sample(rolls, min(2, len(rolls)))


class DiceHistory:
    """Every face and commitment that canon has shown. Only a promotion that declares a reroll may change one."""

    def __init__(self):
        self.shown, self.rerolls = {}, 0

    def check(self, canon):
        dice = canon.history().now.dice
        assert self.shown.setdefault(dice.turn, dice.secret) == dice.secret, "a published commitment was dropped"
        for event in events_of(canon):
            if isinstance(event, ev.Roll):
                key = event.id, event.sides, len(event.faces)
                assert self.shown.setdefault(key, event.faces) == event.faces, f"{event.id} was rolled again"

    def forget(self):
        self.shown.clear()
        self.rerolls += 1


def nobody_looks_ahead(campaign):
    """Checks that no branch has used a secret of canon's for a roll that canon has yet to make."""
    canon, secret = campaign.on(None), ""
    now = canon.history().now
    rolled = {dice.secret: dice.beacons for dice in (rolled_dice(now), *now.reserved)}
    for event in events_of(campaign, now.turn):
        if isinstance(event, ev.TurnOpened | ev.DiceSet):
            secret = event.dice.secret
        elif isinstance(event, ev.Roll) and secret in rolled and event.phase not in rolled[secret]:
            assert not event.phase and event.id in _ever_rolled_on_canon(canon), event.id


def _ever_rolled_on_canon(canon):
    """The ids of the rolls on every branch that has been canon, the undone ones too."""
    names = {"main", *(promotion.new for promotion in canon.ledger.promotions())}
    histories = [canon.on(name).history() for name in names]
    events = (event for each in histories for entry in each.log.everything() for event in each.events_of(entry))
    return {event.id for event in events if isinstance(event, ev.Roll)}


def every_beacon_was_promised(campaign):
    """Checks that a lock named the source of every beacon, and that a promised one can still be used."""
    history = campaign.history()
    for turn in (history.resolved, history.open_turn):
        assert all(beacon_sources(events_of(campaign, turn, turn)).values())
    left = {phase.name for phase in history.rules.phases} - rolled_dice(history.now).beacons.keys()
    assert left or not history.now.promised_source


def every_branch_verifies(campaign):
    for name in campaign.ledger.branches():
        branch = campaign.on(name)
        branch.verify(rules=True)
        branch.replay()
    canon = campaign.on(None)
    for turn in range(1, canon.history().open_turn):
        assert verify_proof(canon.proof(turn, "gm").text()).ok


def sql_agrees_with_the_record(campaign):
    rolls = sum(isinstance(event, ev.Roll) for event in events_of(campaign))
    assert list(campaign.sql("select count(*) as n from rolls")) == [{"n": rolls}]
