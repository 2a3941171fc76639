"""`turnledger rules`"""

from contextlib import suppress

import click

from turnledger.commands import Campaign, Refusal, StoreError
from turnledger.commands.cli.shared import command_with, complete_rules, emit, json_option, location, output, warn
from turnledger.commands.samples import starter_setup
from turnledger.domain.registry import installed_rule_sets, rule_set, rule_set_names
from turnledger.projections.document import Document, Paragraph, Table
from turnledger.projections.rulebook import PARTS, Rulebook, house_rules_table, rulebook, rulebook_document


@command_with("rules", "rules NAME", "rules NAME orders", "rules NAME --setup > setup.toml")
@click.argument("name", metavar="[RULES]", required=False, shell_complete=complete_rules)
@click.argument("part", metavar="[PART]", required=False, type=click.Choice(PARTS, case_sensitive=False))
@click.option("--setup", is_flag=True, help="Print a commented starter setup.")
@click.option("--branch", metavar="NAME", help="Show this branch's house rules rather than canon's.")
@json_option
def command(name: str | None, part: str | None, setup: bool, branch: str | None, as_json: bool) -> None:
    """Look up a game's orders, rulings and numbers, or list the games.

    PART is one of rules, orders, rulings, fields, options and tables. With a campaign at hand, this also shows
    where its options and tables differ from the defaults.
    """
    if setup:
        if not name:
            raise click.UsageError(f"Name a rule set: {', '.join(rule_set_names())}.")
        if as_json:
            raise click.UsageError("--setup prints TOML, so it does not go with --json.")
        emit(starter_setup(name))
        return
    here = _campaign_rules(branch)
    if name:
        rules = rule_set(name)
        book = here if here and here.name == rules.name else rulebook(rules)
        output(as_json, getattr(book, part) if part else book, lambda _: rulebook_document(book, part))
        return
    installed, broken = installed_rule_sets()
    for problem in broken:
        warn(problem.message)
    listed = [{"name": each, "summary": rules.summary} for each, rules in installed.items()]
    blocks: list[Table | Paragraph] = [Table(("Rules", "Game"), [tuple(each.values()) for each in listed])]
    if here:
        blocks.append(Paragraph(f"This campaign uses {here.name}. `turnledger rules {here.name}` lists its orders."))
        blocks += [house_rules_table(here)] if here.house_rules else []
    else:
        blocks.append(
            Paragraph("`turnledger rules NAME` describes one, and with --setup prints a setup to start from.")
        )
    output(as_json, listed, lambda _: Document("", blocks))


def _campaign_rules(branch: str | None) -> Rulebook | None:
    with suppress(*(() if branch else (StoreError, Refusal))), Campaign.open(location(), branch) as campaign:
        return campaign.rulebook()
    return None
