"""Where the open turn stands: whose orders are in, and what is waiting for the GM."""

from msgspec import Struct

from turnledger.domain import hints
from turnledger.domain.audience import GM, sees
from turnledger.domain.engine.view import View
from turnledger.domain.orders.filing import AUTOPLAYER, STANDING
from turnledger.domain.orders.review import review_with_warnings
from turnledger.domain.orders.verdicts import conditions_notice
from turnledger.domain.schema.entities import Actor
from turnledger.domain.state import State
from turnledger.domain.words import listed
from turnledger.projections.deadlines import Deadline, deadline_blocks, deadline_of, deadline_text
from turnledger.projections.deliveries import ChannelStatus, channel_blocks
from turnledger.projections.dice.beacons import promise_text
from turnledger.projections.dice.drand import round_of
from turnledger.projections.document import Block, Bullets, Document, Mono, Paragraph, Table, section
from turnledger.projections.history import History
from turnledger.projections.sentences import Narrator, dated


class ActorStatus(Struct):
    """Whether one actor's orders are in.

    `sent` is `yes`, `no`, `standing` (standing orders only) or `npc`. `orders` is empty to outsiders.
    """

    id: str
    name: str
    sent: str
    orders: list[str]


class Question(Struct):
    """A question for the GM. Once the turn `lapses_after` is over it is listed no more, but can still be answered."""

    id: str
    turn: int
    actor: str
    text: str
    lapses_after: int = 0

    def lapse_warning(self, open_turn: int) -> str:
        """A sentence, with a leading space, for the question's last two turns on the list; else empty."""
        soon = self.lapses_after <= open_turn + 1
        return f" It lapses from this list after turn {max(self.lapses_after, open_turn)}." if soon else ""


class Status(Struct):
    """The open turn as one viewer sees it."""

    campaign: str
    rules: str
    branch: str
    turn: int
    date: str
    locked: bool
    beacon_from: str
    phases_done: list[str]
    phases_left: list[str]
    actors: list[ActorStatus]
    late: list[str]
    reminder: str
    warnings: list[str]
    questions: list[Question]
    head: str
    canon: bool = True
    viewer: str = GM
    held: bool = False
    deadline: Deadline | None = None
    delivery: list[ChannelStatus] = []


def filing_of(state: State, actor: Actor) -> str:
    source = state.filed.get(actor.id)
    if source == STANDING:
        return "standing"
    if actor.npc and source in (None, AUTOPLAYER):
        return "npc"
    return "yes" if source else "no"


def status(history: History, viewer: str = GM) -> Status:
    state, rules, view = history.now, history.rules, history.view(viewer)
    filings, warnings = [], []
    for actor in history.world.actors():
        sent, own = filing_of(state, actor), sees(viewer, actor.id)
        orders = [order.typed for order in (view.index.filed_orders(actor.id) if own else view.orders(actor))]
        if not own:
            # That an actor has standing orders, or is played by the GM, is not for others to know.
            sent = {"standing": "no", "npc": "yes"}.get(sent, sent)
        filings.append(ActorStatus(actor.id, actor.name, sent, orders))
        warnings += _warnings(View(history.world, actor.id), actor.id) if own else []
    if viewer == GM and (notice := conditions_notice(state)):
        warnings.append(notice)
    late = [filing.name for filing in filings if filing.sent in ("no", "standing")]
    date, name = history.date(state.turn).label, state.campaign["name"]
    deadline = deadline_of(state.schedule, state, viewer)
    reminder = f"{name}: orders for {dated(state.turn, date)} are still to come from {listed(late)}."
    reminder = f"{reminder} {deadline_text(deadline)}".strip()
    left = [phase.name for phase in rules.phases if phase.name not in state.done]
    return Status(
        campaign=name,
        rules=rules.name,
        branch=history.branch,
        turn=state.turn,
        date=date,
        locked=state.lock is not None,
        beacon_from=state.promised_source,
        phases_done=list(state.done),
        phases_left=left,
        actors=filings,
        late=late,
        reminder=reminder if late and not (state.lock or state.held) else "",
        warnings=warnings,
        questions=questions(history, viewer),
        head=history.log.head.hash,
        canon=history.log.is_canon,
        viewer=viewer,
        held=state.held,
        deadline=deadline,
    )


def _warnings(view: View, actor_id: str) -> list[str]:
    state, rules = view.state, view.rules
    actor = view.get(rules.actor, actor_id)
    warnings = list(rules.warnings(view, actor)) if rules.warnings else []
    if orders := view.orders(actor):
        ran = [order for order in orders if order.when in state.done]
        reviewed = review_with_warnings(view, actor, ran, [order for order in orders if order.when not in state.done])
        warnings += [f"{actor.name}, “{order.typed}”: {error}" for order, error in reviewed.objections]
    lapsed = [given for given in state.orders.get(actor_id, []) if given.id in state.lapsed]
    return warnings + [f"{actor.name}, “{given.text}”: {state.lapsed[given.id]} It will not run." for given in lapsed]


def questions(history: History, viewer: str) -> list[Question]:
    """The questions that are waiting. Only the GM and whoever raised one may read all its figures."""
    narrator = Narrator(history.rules, history.now.name_of)
    turns = history.now.campaign["options"]["question_turns"]
    waiting = sorted(history.now.campaign["questions"].items(), key=lambda pair: (pair[1]["turn"], pair[0]))
    return [
        Question(
            key,
            asked["turn"],
            asked["actor"],
            narrator.tell(asked["kind"], asked["actor"], asked["figures"]),
            asked["turn"] + turns,
        )
        for key, asked in waiting
        if viewer == GM or (viewer == asked["actor"] and asked["shown"])
    ]


def next_steps(data: Status) -> list[hints.Hint]:
    """What the GM can do next."""
    steps = [hints.JUDGE_QUESTIONS, hints.ANSWER_QUESTION] if data.questions else []
    if data.held:
        steps.append(hints.CLOSE_HELD_TURN)
    else:
        steps += [hints.TAKE_ORDERS, hints.DRAFT_ORDERS] if data.reminder else []
        run = hints.RUN_WITHOUT_ORDERS if data.reminder else hints.RUN_TURN
        steps += [hints.RUN_REST_OF_TURN if data.phases_done else run, hints.HOLD_TURN]
    details = {
        "turn": data.turn,
        "question": data.questions[0].id if data.questions else "",
        "beacon": " --beacon VALUE" if data.beacon_from and not round_of(data.beacon_from) else "",
        "on": "" if data.canon else f" --branch {data.branch}",
    }
    return [step.format(**details) for step in steps]


_SENT = {"yes": "sent", "no": "waiting", "standing": "standing orders only", "npc": "autoplayed"}


def status_document(data: Status) -> Document:
    blocks: list[Block] = deadline_blocks(data.deadline)
    if data.held:
        blocks.append(Paragraph("Every phase has run. The turn is held open for the GM's answers."))
    elif data.phases_done:
        blocks.append(
            Paragraph(f"Resolved so far: {', '.join(data.phases_done)}. Still to run: {', '.join(data.phases_left)}.")
        )
    if data.locked and not data.held:
        blocks.append(Paragraph("Orders are locked."))
    if data.beacon_from:
        blocks.append(Paragraph(promise_text(data.beacon_from)))
    words = _SENT | {"no": "none sent"} if data.locked or data.held else _SENT
    blocks.append(
        Table(("Actor", "Orders", "Lines"), [(a.name, words[a.sent], len(a.orders) or None) for a in data.actors])
    )
    blocks += section("Warnings", [Bullets(data.warnings)])
    waiting = [(Mono(each.id), f"  {each.text}{each.lapse_warning(data.turn)}") for each in data.questions]
    blocks += section("Questions for the GM", [Bullets(waiting)])
    blocks += channel_blocks(data.delivery)
    branch = "" if data.canon else f", on branch {data.branch}" if data.viewer == GM else ", on a side branch"
    return Document(
        f"{data.campaign}: {dated(data.turn, data.date)} is {'held' if data.held else 'open'}{branch}", blocks
    )
