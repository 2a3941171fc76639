"""`turnledger rules`"""

from contextlib import suppress

import click

from turnledger.commands import Refusal, StoreError
from turnledger.commands.cli.options import command_with, complete_rules, json_option, open_campaign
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
    own_rules, own_book = (None, None) if is_rule_file(name) else _campaign_rules(branch)
    if not name:
        if source:
            emit(_source_of(own_rules))
        else:
            _list_rule_sets(own_book, as_json)
        return
    key = name.strip().lower()
    # A campaign may have amended a shipped game, and --setup and --source then mean the game as it ships.
    is_own = own_rules is not None and own_rules.name == key and not ((setup or source) and key in rule_set_names())
    rules = own_rules if own_rules and is_own else load_rules(name)
    if source:
        emit(_source_of(rules))
    elif setup:
        emit(starter_setup(rules if is_own or is_rule_file(name) else name))
    else:
        if is_rule_file(name):
            starter_of(rules)  # This refuses a file whose starter setup has mistakes.
        book = own_book if own_book and is_own else rulebook(rules)
        output(as_json, getattr(book, part) if part else book, lambda _: rulebook_document(book, part))


def _list_rule_sets(own: Rulebook | None, as_json: bool) -> None:
    installed, broken = installed_rule_sets()
    for problem in broken:
        warn(problem.message)
    listed = [{"name": each.name, "summary": each.summary} for each in installed]
    blocks: list[Table | Paragraph] = [Table(("Rules", "Game"), [tuple(each.values()) for each in listed])]
    if own:
        blocks.append(Paragraph(f"This campaign uses {own.name}. `turnledger rules {own.name}` lists its orders."))
        blocks += [house_rules_table(own)] if own.house_rules else []
    else:
        how = "`turnledger rules NAME` describes one, and with --setup prints a setup to start from."
        blocks.append(Paragraph(how))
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
    """The rules and rulebook of the campaign at hand. There need be none, unless a branch of it was named."""
    with suppress(*(() if branch else (StoreError, Refusal))), open_campaign(branch) as campaign:
        return campaign.rules, campaign.rulebook()
    return None, None
