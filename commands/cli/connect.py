"""`turnledger connect`"""

import click

from turnledger.commands.cli.connect_discord import discord
from turnledger.commands.cli.options import command_with, json_option, ledger_option, open_campaign
from turnledger.commands.cli.printing import output, say
from turnledger.commands.cli.prompts import ask_secret
from turnledger.commands.cli.strict import StrictCommand
from turnledger.commands.mail.settings import read_address, read_server
from turnledger.projections.deliveries import channel_blocks
from turnledger.projections.document import Document


class ConnectGroup(StrictCommand, click.Group):
    """`connect`, with a subcommand for each service."""


@click.group(cls=ConnectGroup, epilog="\b\nExample:\n  turnledger connect mail --help")
@ledger_option
def command() -> None:
    """Connect a service that delivers reports and takes orders."""


@command_with(
    "connect mail --smtp smtps://gm@example.org@smtp.example.org \\\n"
    "    --imap imaps://gm@example.org@imap.example.org --from gm@example.org",
    "connect mail --new-key Aurel",
)
@click.option("--smtp", metavar="URL", help="The server that sends: smtps://USER@HOST, or smtp:// for STARTTLS.")
@click.option("--imap", metavar="URL", help="The mailbox that gets replies: imaps://USER@HOST, and perhaps /FOLDER.")
@click.option("--from", "sender", metavar="ADDRESS", help="The address that players see and reply to.")
@click.option("--notify", default="", metavar="ADDRESS", help="Where to tell you that a turn is waiting for you.")
@click.option("--new-key", metavar="ACTOR", help="Replace an actor's reply key, if it has got out.")
@click.option("--off", is_flag=True, help="Forget the connection and its passwords.")
@json_option
def mail(
    smtp: str | None, imap: str | None, sender: str | None, notify: str, new_key: str | None, off: bool, as_json: bool
) -> None:
    """Mail each player their report, and take their replies as orders.

    Passwords are asked for, or read from standard input: SMTP's, and then IMAP's if it differs.
    """
    if bool(smtp or imap or sender or notify) + bool(new_key) + off != 1 or bool(smtp) != bool(sender):
        raise click.UsageError("Give --smtp and --from, or else --new-key or --off alone.")
    with open_campaign() as campaign:
        if off:
            campaign.disconnect("mail")
            say("Mail is disconnected, and its passwords and keys are forgotten.")
        elif new_key:
            campaign.replace_mail_key(new_key)
            say("The old key no longer works. The next `send` or `tick` mails the report again, with the new one.")
        elif smtp and sender:
            read_address(sender)
            sending, reading = read_server(smtp, "smtp"), read_server(imap, "imap") if imap else None
            password = ask_secret(f"SMTP password of {sending.user}") if sending.user else ""
            same = " (Enter if it is the same)" if password else ""
            imap_password = ask_secret(f"IMAP password of {reading.user}{same}") if reading and reading.user else ""
            status = campaign.connect_mail(smtp, sender, imap, password, imap_password, notify)
            then = "\nNothing has gone out yet. `turnledger send` delivers now, and `serve` or `tick` from then on."
            output(as_json, status, lambda _: Document("Mail is connected", channel_blocks([status])), then)
        else:
            raise click.UsageError("Give --smtp and --from as well.")


command.add_command(mail)
command.add_command(discord)
