"""The slash commands, apart from any library. Each takes its caller and options, and returns the answer."""

from collections.abc import Callable

from msgspec import Struct

from turnledger.commands.audit import audit
from turnledger.commands.delivery.outbox import Outbox
from turnledger.commands.discord.caller import Caller
from turnledger.commands.discord.members import Seats
from turnledger.commands.discord.messages import ChatMessage, map_png, message_of, plain_message, report_message
from turnledger.commands.discord.orders import OrdersForm, orders_form
from turnledger.commands.discord.settings import NAME
from turnledger.commands.lock import lock
from turnledger.commands.report import report
from turnledger.commands.resolve import resolve
from turnledger.commands.status import late, status
from turnledger.commands.why import why
from turnledger.domain.audience import GM
from turnledger.domain.words import listed
from turnledger.projections.dice.audit import audit_document
from turnledger.projections.dice.beacons import promise_text
from turnledger.projections.document import Bullets, Code, Document, Paragraph, section
from turnledger.projections.recap import resolve_document
from turnledger.projections.status import status_document
from turnledger.projections.why import why_document

SlashHandler = Callable[..., ChatMessage | OrdersForm]


class SlashOption(Struct):
    name: str
    help: str
    kind: type[str] | type[int] = str
    required: bool = False


class SlashCommand(Struct):
    """A command. One that `opens_form` must answer at once, where any other may first say that it is thinking."""

    name: str
    help: str
    run: SlashHandler
    options: list[SlashOption] = []
    opens_form: bool = False


def _join(caller: Caller, code: str) -> ChatMessage:
    seat = Seats(caller.store).join(caller.history, code, caller.user, caller.user_name)
    if seat.audience == GM:
        return plain_message("You have joined as the GM. You have /late, /lock and /resolve, and every view.")
    name = caller.history.now.name_of(seat.audience)
    return plain_message(f"You now play {name}. Reports will come as direct messages. Type /orders to give orders.")


def _report(caller: Caller, turn: int | None = None, as_: str = "") -> ChatMessage:
    found = report(caller.campaign, turn, caller.viewer(as_))
    outbox = Outbox(caller.store, NAME)
    for item in outbox.of_turn(found.turn + 1) if found.viewer in caller.actors else ():
        if (item.kind, item.recipient) == ("report", found.viewer) and item.error:
            outbox.mark_sent(item, caller.campaign.clock())  # They have now fetched what could not be sent.
    return report_message(found)


def _status(caller: Caller, as_: str = "") -> ChatMessage:
    found = status(caller.campaign, caller.viewer(as_))
    document = status_document(found)
    own = [order for actor in found.actors if actor.id == found.viewer for order in actor.orders]
    return message_of(
        Document(document.title, [*document.blocks, *section("Your orders", [Bullets(own)])]), "status.txt"
    )


def _why(caller: Caller, field: str, of: str = "", turn: int | None = None, as_: str = "") -> ChatMessage:
    viewer = caller.viewer(as_)
    entity = of or (viewer if viewer in caller.history.now.record else caller.actor())
    return message_of(why_document(why(caller.campaign, entity, field, turn, viewer)), "why.txt")


def _audit(caller: Caller, roll: str, as_: str = "") -> ChatMessage:
    return message_of(audit_document(audit(caller.campaign, roll, caller.viewer(as_))), "audit.txt")


def _map(caller: Caller, turn: int | None = None, as_: str = "") -> ChatMessage:
    return ChatMessage("The map, as you may see it.", {"map.png": map_png(caller.history, caller.viewer(as_), turn)})


def _late(caller: Caller) -> ChatMessage:
    names, turn = late(caller.as_gm()), caller.history.open_turn
    return plain_message(f"Turn {turn} waits for {listed(names)}." if names else f"All orders for turn {turn} are in.")


def _lock(caller: Caller, turn: int | None = None, beacon_from: str = "") -> ChatMessage:
    head = lock(caller.as_gm(), beacon_from, turn)
    state = caller.campaign.history().now
    promise = [Paragraph(promise_text(state.promised_source))] if state.promised_source else []
    locked = Paragraph(f"Orders for turn {state.turn} are locked. The players are being sent this hash.")
    return message_of(Document("", [locked, Code(head), *promise]))


def _resolve(caller: Caller, turn: int, beacon: str = "") -> ChatMessage:
    recap = resolve(caller.as_gm(), turn, beacon=beacon, hold=False if caller.history.now.held else "questions")
    document = resolve_document(recap)
    advice = [Paragraph("Answer on the web app's Desk. The same /resolve then closes the turn.")] if recap.held else []
    return message_of(Document(document.title, [*document.blocks, *advice]), "resolve.txt")


_AS = SlashOption("as", "An actor, if you play several or are the GM")
_TURN = SlashOption("turn", "An earlier turn", int)
SLASH_COMMANDS = {
    command.name: command
    for command in (
        SlashCommand("join", "Join the game", _join, [SlashOption("code", "The code from your GM", required=True)]),
        SlashCommand("orders", "Give or change your orders", orders_form, [_AS], opens_form=True),
        SlashCommand("report", "Your latest report", _report, [_TURN, _AS]),
        SlashCommand("status", "The open turn, its deadline and your orders", _status, [_AS]),
        SlashCommand(
            "why",
            "How a value came about",
            _why,
            [
                SlashOption("field", "Such as treasury", required=True),
                SlashOption("of", "Whose, if not yours"),
                _TURN,
                _AS,
            ],
        ),
        SlashCommand(
            "audit", "One roll in full", _audit, [SlashOption("roll", "Its id in a report", required=True), _AS]
        ),
        SlashCommand("map", "The map", _map, [_TURN, _AS]),
        SlashCommand("late", "GM: who has sent no orders", _late),
        SlashCommand(
            "lock",
            "GM: close the orders",
            _lock,
            [SlashOption("turn", "Refuse any other turn", int), SlashOption("beacon_from", "drand, or another source")],
        ),
        SlashCommand(
            "resolve",
            "GM: run the turn, and hold it if it raises questions",
            _resolve,
            [SlashOption("turn", "The open turn", int, required=True), SlashOption("beacon", "The promised value")],
        ),
    )
}
