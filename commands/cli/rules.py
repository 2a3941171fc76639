"""`turnledger rules`"""

from contextlib import suppress

import click

from turnledger.commands import Campaign, Refusal, StoreError
from turnledger.commands.cli.shared import command_with, json_option, location, output
from turnledger.commands.samples import starter_setup
from turnledger.domain.registry import rule_set, rule_set_names
from turnledger.projections.document import Document, Paragraph, Table
from turnledger.projections.rulebook import Rulebook, rulebook, rulebook_document


@command_with("rules", "rules NAME", "rules NAME --setup > setup.toml")
@click.argument("name", metavar="[RULES]", required=False)
@click.option("--setup", is_flag=True, help="Print a commented starter setup.")
@click.option("--branch", metavar="NAME", help="Show this branch's house rules rather than canon's.")
@json_option
def command(name: str | None, setup: bool, branch: str | None, as_json: bool) -> None:
    """List the rule sets, or one's orders, rulings, options and tables.

    With a campaign at hand, this also shows where its options and tables differ from the defaults.
    """
    if setup:
        if not name:
            raise click.UsageError(f"Name a rule set: {', '.join(rule_set_names())}.")
        click.echo(starter_setup(name), nl=False)
        return
    here = _campaign_rules(branch)
    if name:
        rules = rule_set(name)
        output(as_json, here if here and here.name == rules.name else rulebook(rules), rulebook_document)
        return
    listed = [{"name": each, "summary": rule_set(each).summary} for each in rule_set_names()]
    blocks: list[Table | Paragraph] = [Table(("Rules", "Game"), [tuple(each.values()) for each in listed])]
    if here:
        blocks.append(Paragraph(f"This campaign uses {here.name}. `turnledger rules {here.name}` lists its orders."))
        rows = [(path, str(was), str(now)) for path, (was, now) in here.house_rules.items()]
        blocks += [Table(("House rule", "Default", "Here"), rows)] if rows else []
    output(as_json, listed, lambda _: Document("", blocks))


def _campaign_rules(branch: str | None) -> Rulebook | None:
    with suppress(*(() if branch else (StoreError, Refusal))), Campaign.open(location(), branch) as campaign:
        return campaign.rulebook()
    return None
