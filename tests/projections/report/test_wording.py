"""Reports and charts as a player reads them."""

import pytest
from msgspec.structs import replace

from tests.campaigns import actors_of
from tests.commands.stories import plain_text
from turnledger.commands import Refusal
from turnledger.domain.display import Sheet
from turnledger.projections.document import Document, Paragraph, Strong
from turnledger.projections.formats import write
from turnledger.projections.report.layout import report_document
from turnledger.projections.report.model import OrderLine, OutcomeLine, TurnSection


def told(report, **parts):
    return plain_text(report_document(replace(report, told=TurnSection(1, "Spring", **parts))))


def test_an_outcome_of_two_orders_is_told_under_the_first(stored_vale):
    done = OutcomeLine("The wall is finished.", "built", "aurel", 1)
    orders = [OrderLine(text, "aurel", "Aurel", text, "done", results=[done]) for text in ("build", "help")]
    text = told(stored_vale.report(viewer="aurel"), news=[done], orders=orders)
    assert text.count(done.text) == 1
    assert "- help — done\n    See “build”, above." in text


def test_a_sheet_leaves_out_a_column_with_nothing_in_it(stored_vale):
    sheet = Sheet("Forts", ("Fort", "Remarks", "Guns"), [("Keep", "", 0), ("Tower", None, 0)])
    text = plain_text(report_document(replace(stored_vale.report(), sheets=[sheet])))
    assert "Fort   Guns\n" in text


def test_a_bold_sentence_is_plain_markdown():
    assert write(Document("", [Paragraph((Strong("Aurel falls."), " Alas."))]), "md") == "**Aurel falls**. Alas.\n"


def test_a_chart_follows_one_key_of_a_map(make):
    campaign = make("houses")
    house, rival, _ = actors_of(campaign)
    for count in (3, 1):
        campaign.rule(f"set {house} victories.{rival} {count}", "History")
        campaign.resolve()
    name_of = campaign.history().now.name_of
    chart = campaign.chart(f"{house}.victories.{name_of(rival)}", "gm")
    assert chart.title.endswith(f"victories ({name_of(rival)})")
    assert chart.lines == {name_of(house): [(0, 0), (1, 3), (2, 1)]}
    with pytest.raises(Refusal, match=r"victories\.KEY"):
        campaign.chart_svg(f"{house}.victories", "gm")
    with pytest.raises(Refusal, match="is private"):
        campaign.chart_svg(f"{house}.intents.anything")
    with pytest.raises(Refusal, match="never had a value"):
        campaign.chart_svg(f"{house}.intents.anything", "gm")


def test_templates_may_come_in_a_code_fence(stored_vale, tmp_path):
    (tmp_path / "mine.toml").write_text('```toml\nquiet_turn = "All is still."\n```\n', encoding="utf-8")
    assert stored_vale.read_templates(tmp_path / "mine.toml") == {"quiet_turn": "All is still."}
