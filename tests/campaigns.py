"""Helpers that the tests of many folders use to run commands on a stored campaign and to read it."""

from click.testing import CliRunner

from turnledger.commands.cli import turnledger
from turnledger.domain import events as ev
from turnledger.projections.formats import write

RULE_SETS = ["dominions", "houses", "provinces", "kingdom", "regents"]


def invoke(ledger, *words, input=None):
    """Runs the command line on a ledger, and returns click's result."""
    return CliRunner().invoke(turnledger, ["-L", str(ledger), *map(str, words)], input=input)


def report(campaign, turn=None, viewer="public"):
    """A report's text, on one line."""
    return " ".join(write(campaign.report_document(turn, viewer)).split())


def actors_of(campaign):
    return [actor.id for actor in campaign.history().world.actors()]


def notices(campaign, viewer="public"):
    """The kind and reason of each notice that a viewer sees."""
    return [(e.kind, e.reason) for _, e in campaign.history().seen(viewer) if isinstance(e, ev.Notice)]


def treasury_deltas(found):
    """How far each treasury differs between the two histories of a comparison."""
    return {each.entity: each.delta for each in found.standings if each.field == "treasury"}
