"""Headlines, brief reports and one actor's reign, in the browser and the JSON API."""

from tests.commands.web.serving import words


def test_a_headline_leads_the_brief_report_and_the_reign(stored_vale, gm, aurel):
    stored_vale.submit("Orders for Aurel\nbuild temple\nOrders for Brand\nhold simple festival")
    gm.post("/turn/note", note="The king is dead.", to="public", headline="yes")
    stored_vale.resolve()
    assert [note.headline for note in stored_vale.report().told.notes] == [True]

    brief = words(aurel.get("/report", brief="yes"))
    assert "The king is dead." in brief and "Opening balance" not in brief
    [message] = aurel.api("/report", format="discord", brief=True).json()["parts"]
    assert "completes the temple" in message

    for reign in (words(gm.get("/chronicle", reign="aurel")), gm.api("/chronicle", reign="Aurel").json()["text"]):
        assert "the reign of Aurel" in reign and "The king is dead" in reign and "festivities" not in reign
