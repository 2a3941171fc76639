"""`turnledger deadline`"""

import click

from turnledger.commands.cli.options import command_with, json_option, open_campaign
from turnledger.commands.cli.printing import output
from turnledger.projections.deadlines import deadline_document


@command_with(
    'deadline "Friday 20:00" --zone Europe/London --every 7d --then resolve',
    "deadline --extend Aurel 24h",
    "deadline --resume",
)
@click.argument("when", nargs=-1)
@click.option("--zone", metavar="ZONE", help="Such as Europe/London. Default: this computer's.")
@click.option("--every", metavar="TIME", help="Repeat it for later turns: 7d, 36h, or none.")
@click.option("--then", metavar="lock|resolve", help="What happens at the deadline. Default: lock.")
@click.option("--beacon", metavar="drand|none", help="Lock with a beacon that nobody can foresee.")
@click.option("--judging", metavar="TIME", help="How long conditions in words wait for you. Default: 12h.")
@click.option("--extend", nargs=2, metavar="ACTOR TIME", help="Give one actor more time.")
@click.option("--off", is_flag=True, help="Remove the deadline, and end its repeats.")
@click.option("--resume", is_flag=True, help="Go on after an undo, unlock, promotion or restore.")
@json_option
def command(
    when: tuple[str, ...],
    extend: tuple[str, str] | None,
    off: bool,
    resume: bool,
    as_json: bool,
    **settings: str | None,
) -> None:
    """Set when orders are due and what happens then, or show it.

    WHEN is ISO 8601, or words such as "Friday 20:00" or "in 3 days". Settings that are left out stay as they were.
    """
    setting = bool(when or any(settings.values()))
    if setting + bool(extend) + off + resume > 1:
        raise click.UsageError("Give just one of a deadline, --extend, --off and --resume.")
    with open_campaign() as campaign:
        if setting:
            campaign.set_deadline(" ".join(when) or None, **settings)
        elif extend:
            campaign.extend_deadline(*extend)
        elif off:
            campaign.clear_deadline()
        elif resume:
            campaign.resume_deadline()
        keep = "`turnledger serve` keeps to it while it runs. Otherwise, run `turnledger tick` every few minutes."
        output(as_json, campaign.deadline(), deadline_document, then=keep if when else "")
