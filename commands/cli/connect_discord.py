"""`turnledger connect discord`"""

import sys

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, open_campaign
from turnledger.commands.cli.printing import output, print_json, say, warn
from turnledger.commands.cli.prompts import ask_secret
from turnledger.commands.connect_discord import BotNotInvited, ChannelNeeded, JoinCode
from turnledger.projections.deliveries import ChannelStatus
from turnledger.projections.document import Document, Paragraph, Table

_STEPS = """\
1. Open https://discord.com/developers/applications and choose New Application. Each campaign needs its own.
2. On its Bot page, choose Reset Token, and copy the token. Leave the privileged intents off.
3. Paste the token here. It is kept on this computer, outside the ledger.

For public reports alone, paste the URL of a webhook instead (Edit Channel, Integrations, Webhooks).
"""


@command_with("connect discord", "connect discord --codes", "connect discord --new-code Aurel")
@click.option("--channel", default="", metavar="CHANNEL", help="The game's channel, by name, id or link.")
@click.option("--codes", is_flag=True, help="List the join codes, and who has joined.")
@click.option("--new-code", metavar="ACTOR|gm", help="Replace a join code. Whoever had joined with it is out.")
@click.option("--name", default="", metavar="NAME", help="With --new-code gm: a co-GM's name on the record.")
@click.option("--off", is_flag=True, help="Forget the connection, its token, and who has joined.")
@json_option
def discord(channel: str, codes: bool, new_code: str | None, name: str, off: bool, as_json: bool) -> None:
    """Play through a Discord bot, or post public reports through a webhook.

    The bot's token or the webhook's URL is asked for, or read from standard input.
    """
    if bool(channel) + codes + bool(new_code) + off > 1 or (name and not new_code):
        raise click.UsageError(
            "Give only one of --channel, --codes, --new-code and --off. --name goes with --new-code."
        )
    with open_campaign() as campaign:
        if off:
            campaign.disconnect("discord")
            say("Discord is disconnected, and its token and join codes are forgotten.")
        elif new_code:
            output(as_json, [campaign.replace_discord_code(new_code, name)], _codes_document)
        elif codes:
            output(as_json, campaign.discord_codes(), _codes_document)
        else:
            status, join_codes = _walk_through(campaign, channel), campaign.discord_codes()
            if as_json:
                print_json({"connection": status, "codes": join_codes})
                return
            say(f"Discord is connected. {status.description}\n")
            if join_codes:
                output(False, join_codes, _codes_document)
            say("\n`turnledger serve` keeps it running. `turnledger send` delivers the latest report now.")


def _walk_through(campaign: Campaign, channel: str) -> ChannelStatus:
    """At a terminal, asks for whatever is missing until the connection works."""
    if not sys.stdin.isatty():
        return campaign.connect_discord(ask_secret(""), channel)
    warn(_STEPS)
    secret = ask_secret("Token or webhook URL")
    while True:
        try:
            return campaign.connect_discord(secret, channel)
        except BotNotInvited as refusal:
            warn(str(refusal))
            click.confirm("Have you added it?", default=True, abort=True, err=True)
        except ChannelNeeded as refusal:
            warn(str(refusal.problems[0]))
            for number, place in enumerate(refusal.channels.values(), start=1):
                warn(f"{number:3}  {place}")
            chosen = click.prompt("Its number", type=click.IntRange(1, len(refusal.channels)), err=True)
            channel = str(list(refusal.channels)[chosen - 1])


def _codes_document(codes: list[JoinCode]) -> Document:
    if not codes:
        return Document("", [Paragraph("A webhook only posts, so there are no join codes.")])
    rows = [(each.name, f"/join {each.code}" if each.code else f"joined as {each.account}") for each in codes]
    return Document(
        "", [Table(("", ""), rows), Paragraph("Send each player their own code, in private. It works once.")]
    )
