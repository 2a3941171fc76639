"""The checking page, in a real browser, opened from a file."""

import json

import pytest

from tests.campaigns import actors_of
from tests.commands.proving import invoke_on, played_campaign
from tests.projections.dice.proofs import (
    BEACON_WARNINGS,
    COMMITMENTS,
    COMPLETE_COMMITMENTS,
    DAMAGED_COMMITMENTS,
    FAILING,
    MALFORMED,
    PASTED,
    altered_proof,
    with_drand,
)
from turnledger.projections.dice.page import checker_page, content_policy

BOTH = "\n".join(f"{audience}: {each}" for audience, each in COMMITMENTS.items())


@pytest.fixture
def page(chromium):
    """Fails the test if the page breaks its own policy, throws, or asks for anything but itself."""
    with chromium.new_context(offline=True) as context:
        page, noise, requests = context.new_page(), [], []
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(error))
        page.on("request", lambda request: requests.append(request.url))
        yield page
    assert (noise, len(requests)) == ([], 1)


def verdict(page, **typed):
    for field, text in typed.items():
        page.fill(f"#{field}", text)
    return page.wait_for_selector("#verdict[class]:not(.checking)").get_attribute("class")


def test_a_campaigns_page_proves_its_rolls_once_the_commitments_are_pasted(page, tmp_path):
    source = '</script><img src="x"> $script <!--'
    with played_campaign(tmp_path, turns=1) as campaign:
        actor = actors_of(campaign)[0]
        report = invoke_on(campaign, "report", "--as", actor).stdout
        campaign.lock(source)
        campaign.resolve(beacon="4 8 15")
        assert invoke_on(campaign, "proof", "--as", actor, "-o", tmp_path / "dice.HTML").exit_code == 0
        proof = campaign.proof(2, actor)
    assert content_policy() in (tmp_path / "dice.HTML").read_text(encoding="utf-8")
    page.goto((tmp_path / "dice.HTML").as_uri())
    assert verdict(page) == "unproven"
    assert verdict(page, published=proof.commitments["public"]) == "unproven"
    assert verdict(page, published=report) == "proven"
    assert f"{len(proof.rolls)} rolls proven" in page.inner_text("#verdict")
    assert source in page.inner_text("#findings")
    assert verdict(page, published=COMMITMENTS["public"]) == "failed"
    assert verdict(page, published="abc") == "unreadable"
    saved = invoke_on(None, "verify", "--proof", tmp_path / "dice.HTML", "--json")
    assert json.loads(saved.stdout)["keyed"] == len(proof.rolls)


def test_the_page_judges_pasted_proofs_as_the_command_line_does(page, tmp_path):
    (tmp_path / "blank.html").write_text(checker_page(), encoding="utf-8")
    page.goto((tmp_path / "blank.html").as_uri())
    assert verdict(page, published=BOTH) == "unreadable"
    for paste in PASTED.values():
        assert verdict(page, proof=paste(altered_proof(lambda proof: None))) == "proven"
    for how, (change, words) in FAILING.items():
        assert verdict(page, proof=altered_proof(change)) == "failed", how
        assert words in page.inner_text("#findings"), how
    for how, change in MALFORMED.items():
        assert verdict(page, proof=json.dumps(json.loads(altered_proof(change)))) == "unreadable", how
    for how, typed in DAMAGED_COMMITMENTS.items():
        assert verdict(page, proof=altered_proof(lambda proof: None), published=typed) == "unreadable", how
    for how, typed in COMPLETE_COMMITMENTS.items():
        assert verdict(page, published=typed) == "proven", how
    for sources, words in BEACON_WARNINGS:
        assert verdict(page, proof=altered_proof(lambda proof, s=sources: proof.update(sources=s))) == "unproven"
        assert words in page.inner_text("#verdict")
    assert verdict(page, proof=altered_proof(with_drand)) == "proven"
    assert page.get_attribute("#findings a", "href").endswith("c84e971/public/657413")
    verdict(page, proof=altered_proof(lambda proof: proof["rolls"][0].update(source="table")))
    assert "2 rolls proven" in page.inner_text("#verdict")
    assert "Table dice: unproven" in page.inner_text("#findings")
