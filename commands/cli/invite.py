"""`turnledger invite`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, location
from turnledger.commands.cli.printing import print_json, say
from turnledger.commands.web.settings import checked_url
from turnledger.domain.words import counted


@command_with("invite Aurel", "invite --all", "invite public", "invite gm --name Mira", "invite Aurel --revoke")
@click.argument("who", metavar="[ACTOR|gm|public]", required=False)
@click.option("--all", "everyone", is_flag=True, help="Invite every player who has no link.")
@click.option("--revoke", is_flag=True, help="End all of this one's links instead, at once.")
@click.option("--url", metavar="URL", help="Where players reach the app. Default: where it was last served.")
@click.option("--name", default="", metavar="NAME", help="A co-GM's name, under which what they do is recorded.")
@json_option
def command(who: str | None, everyone: bool, revoke: bool, url: str | None, name: str, as_json: bool) -> None:
    """Make a personal sign-in link for the web app, or revoke it.

    A link is shown once, and works until it is revoked. Its last part is also a Bearer token for the API.
    """
    if everyone == (who is not None) or (everyone and revoke):
        raise click.UsageError("Name one actor, gm or public; or give --all alone.")
    with Campaign.open(location()) as campaign:
        if who is not None and revoke:
            count = campaign.revoke(who, name)
            if as_json:
                print_json({"revoked": count})
            else:
                say(f"Revoked {counted(count, 'link')}.")
            return
        made = campaign.invite(who, url and checked_url(url), name)
    if as_json:
        print_json(made if everyone else made[0])
    elif everyone:
        say("\n".join(f"{each.name}: {each.url}" for each in made) or "Every player has a link already.")
    else:
        say(made[0].url)
