"""Campaigns to publish, and ways to read back what was published."""

import re

from tests.campaigns import invoke
from tests.projections.formats.readers import READERS
from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup
from turnledger.domain import events as ev
from turnledger.domain.filter import UNEXPLAINED
from turnledger.projections.formats import write
from turnledger.projections.sentences import Narrator

TURNS = 8


def create_sample(path, rules, turns=0, actors=3, seed="story", **setup):
    """Creates a sample campaign, and autoplays some turns."""
    campaign = Campaign.create(path, sample_setup(rules, actors) | setup, seed)
    if turns:
        campaign.autoplay(turns)
    return campaign


def outcomes(campaign, viewer, first=0, last=None):
    """Each outcome that a viewer sees, with its sentence."""
    history = campaign.history()
    narrator = Narrator(campaign.rules, history.now.name_of)
    seen = (event for _, event in history.seen(viewer, first, last))
    return [(e, narrator.sentence(e)) for e in seen if isinstance(e, ev.Outcome) and e.kind != UNEXPLAINED]


def plain_text(document, format="text"):
    """A document's text in a format, without its markup."""
    written = write(document, format)
    if format == "discord":
        return re.sub(r"\\(.)", r"\1", written).replace("\u200b", "")
    return READERS[format](written)[1] if format in READERS else written


def run_cli(ledger, *args, code=0):
    """Runs the command line on a ledger, checks its exit status, and returns click's result."""
    result = invoke(ledger, *args)
    assert result.exit_code == code, result.output
    return result
