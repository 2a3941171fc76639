"""`turnledger status`"""

from collections.abc import Iterator

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, viewer_option
from turnledger.commands.cli.printing import output
from turnledger.domain.audience import GM
from turnledger.projections.dice.drand import round_of
from turnledger.projections.document import Bullets, Code, Document, Heading, Inline, Mono
from turnledger.projections.status import Status, status_document


@command_with("status")
@viewer_option("gm")
@json_option
@on_campaign
def command(campaign: Campaign, viewer: str, as_json: bool) -> None:
    """Show the open turn, who is late, warnings and questions."""
    output(as_json, campaign.status(viewer), _document)


def _document(data: Status) -> Document:
    """The status, followed by a reminder for the players and the commands that come next."""
    document = status_document(data)
    blocks = list(document.blocks)
    if data.reminder:
        blocks += [Heading("Reminder to paste"), Code(data.reminder)]
    if data.viewer == GM:
        blocks += [Heading("What next"), Bullets(list(_next_steps(data)))]
    return Document(document.title, blocks)


def _next_steps(data: Status) -> Iterator[Inline]:
    def command(words: str) -> Mono:
        return Mono(f"turnledger {words}" + f" --branch {data.branch}" * (not data.canon))

    if data.questions:
        answer = f'rule "answer: TEXT" --answers {data.questions[0].id} --reason TEXT'
        yield "Judge the questions in one file: ", command("desk -o desk.txt")
        yield "Or settle one, in words or by any ruling: ", command(answer)
    if data.held:
        yield "Close the turn: ", command(f"resolve --turn {data.turn}")
        return
    waiting = bool(data.reminder)
    if waiting:
        yield "Take orders: ", command("submit FILE")
        yield "For posts in the players' own words, first: ", command("draft FILE -o orders.txt")
    how = (
        "Run the rest of the turn: " if data.phases_done else "Or go on without them: " if waiting else "Run the turn: "
    )
    beacon = " --beacon VALUE" if data.beacon_from and not round_of(data.beacon_from) else ""
    yield how, command(f"resolve --turn {data.turn}{beacon}")
    yield "To judge its questions before the turn closes, add ", Mono("--hold")
