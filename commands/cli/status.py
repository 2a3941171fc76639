"""`turnledger status`"""

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, viewer_option
from turnledger.commands.cli.printing import output
from turnledger.domain.audience import GM
from turnledger.projections.document import Bullets, Code, Document, Heading, code_spans
from turnledger.projections.status import Status, next_steps, status_document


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
        blocks += [Heading("What next"), Bullets([tuple(code_spans(step.text)) for step in next_steps(data)])]
    return Document(document.title, blocks)
