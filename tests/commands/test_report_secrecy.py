import msgspec
import pytest

from tests.campaigns import RULE_SETS, actors_of
from turnledger.commands import Refusal
from turnledger.domain import events as ev
from turnledger.domain.registry import rule_set
from turnledger.domain.schema.entities import kind_name
from turnledger.projections.formats import write

MARKERS = ("ordermark", "standingmark", "notemark", "rulingmark", "rollmark", "fieldmark", "987,654")


def everything(campaign, viewer):
    """All that is published for a viewer. HTML leaves nothing of a document out."""
    turns = (None, 0, 1, 2)
    documents = [campaign.report_document(turn, viewer, pictures=True) for turn in turns]
    documents += [campaign.chronicle_document(viewer=viewer, pictures=pictures) for pictures in (True, False)]
    texts = [write(document, "html") for document in documents]
    texts += [msgspec.json.encode(campaign.report(turn, viewer)).decode() for turn in turns]
    texts.append(campaign.map_svg(viewer=viewer))
    for field in ("*.hoard", *(f"*.{name}" for name in campaign.rules.standings)):
        try:
            texts.append(campaign.chart_svg([field], viewer))
        except Refusal as refusal:
            texts.append(str(refusal))
    return "\n".join(texts)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_what_is_private_reaches_its_audience_and_nobody_else(make, rules):
    own = {"motto": {"type": "text", "audience": "owner"}, "hoard": {"type": "integer", "audience": "owner"}}
    campaign = make(rules, fields={kind_name(rule_set(rules).actor): own})
    actor, rival, _ = actors_of(campaign)
    for resolve in (True, False):
        campaign.submit("action: ordermark\nevery turn: ask: standingmark", actor)
        campaign.note("notemark", to=actor)
        campaign.note("gmmark")
        campaign.roll("d6", "rollmark", to=actor)
        campaign.rule([f"set {actor} motto fieldmark", f"set {actor} hoard 987654"], "rulingmark", to=actor)
        if resolve:
            campaign.autoplay(1)
    history = campaign.history()
    events = [event for entry in history.entries() for event in history.events_of(entry)]
    secrets = [event.dice.secret for event in events if isinstance(event, ev.TurnOpened)]
    secrets += [entry.nonce for entry in history.entries()]
    for viewer, expected in (("public", []), (rival, []), (actor, [*MARKERS]), ("gm", [*MARKERS, "gmmark"])):
        text = everything(campaign, viewer)
        assert [marker for marker in (*MARKERS, "gmmark", *secrets) if marker in text] == expected
