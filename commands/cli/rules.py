"""`turnledger rules`"""

from contextlib import suppress

import click

from turnledger.commands import Campaign, Refusal, StoreError
from turnledger.commands.cli.options import command_with, complete_rules, json_option, location
from turnledger.commands.cli.printing import emit, output, warn
from turnledger.commands.intake.rule_files import is_rule_file, load_rules
from turnledger.commands.samples import starter_setup
from turnledger.domain.founding.samples import starter_of
from turnledger.domain.registry import installed_rule_sets, rule_set_names
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.projections.document import Document, Paragraph, Table
from turnledger.projections.rulebook import PARTS, Rulebook, house_rules_table, rulebook, rulebook_document


@command_with(
    "rules",
    "rules NAME orders",
    "rules NAME --setup > setup.toml",
    "rules blank --source > game.toml",
    "rules game.toml",
)
@click.argument("name", metavar="[RULES]", required=False, shell_complete=complete_rules)
@click.argument("part", metavar="[PART]", required=False, type=click.Choice(PARTS, case_sensitive=False))
@click.option("--setup", is_flag=True, help="Print a starter setup.")
@click.option("--source", is_flag=True, help="Print a shipped rule file to start from, or else the campaign's own.")
@click.option("--branch", metavar="NAME", help="Show this branch's house rules rather than canon's.")
@json_option
def command(name: str | None, part: str | None, setup: bool, source: bool, branch: str | None, as_json: bool) -> None:
    """List the games, look up one's rules, or check a rule file.

    RULES is a game's name, or a rule file, whose mistakes are then all listed. PART is one of rules, orders, rulings,
    fields, options and tables. With a campaign at hand, this also shows where its options and tables differ from
    the defaults.
    """
    if (setup or source) and (as_json or setup == source):
        raise click.UsageError("--setup and --source each print TOML, so neither goes with the other or with --json.")
    if setup and not name:
        raise click.UsageError(f"Name a rule set: {', '.join(rule_set_names())}.")
    own, here = (None, None) if is_rule_file(name) else _campaign_rules(branch)
    if name and own and (setup or source) and name.strip().lower() in rule_set_names():
        own = None
    rules = own if own and own.name == (name or own.name).strip().lower() else name and load_rules(name)
    if source:
        emit(_source_of(rules or None))
        return
    if name and rules:
        if setup:
            emit(starter_setup(rules if rules is own or is_rule_file(name) else name))
            return
        if is_rule_file(name):
            starter_of(rules)
        book = here if here and rules is own else rulebook(rules)
        output(as_json, getattr(book, part) if part else book, lambda _: rulebook_document(book, part))
        return
    installed, broken = installed_rule_sets()
    for problem in broken:
        warn(problem.message)
    listed = [{"name": each.name, "summary": each.summary} for each in installed]
    blocks: list[Table | Paragraph] = [Table(("Rules", "Game"), [tuple(each.values()) for each in listed])]
    if here:
        blocks.append(Paragraph(f"This campaign uses {here.name}. `turnledger rules {here.name}` lists its orders."))
        blocks += [house_rules_table(here)] if here.house_rules else []
    else:
        blocks.append(
            Paragraph("`turnledger rules NAME` describes one, and with --setup prints a setup to start from.")
        )
    output(as_json, listed, lambda _: Document("", blocks))


def _source_of(rules: RuleSet | None) -> str:
    if rules is None:
        raise click.UsageError("Name a rule file that ships, such as blank.")
    if rules.file is None:
        raise Refusal(
            f"The {rules.name} rules are written in Python.", f'A rule file adds to them with extends = "{rules.name}".'
        )
    return rules.file.source.text


def _campaign_rules(branch: str | None) -> tuple[RuleSet | None, Rulebook | None]:
    with suppress(*(() if branch else (StoreError, Refusal))), Campaign.open(location(), branch) as campaign:
        return campaign.rules, campaign.rulebook()
    return None, None
