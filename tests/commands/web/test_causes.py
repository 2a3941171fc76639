"""Every number in a report leads to its cause, as far as its reader may see it."""

import re
from html import unescape

import pytest

from tests.commands.web.serving import Site, words
from tests.vale import QUIET
from turnledger.domain.registry import rule_set_names

CAUSE = re.compile(r'<a class="cause" href="([^"]*)"[^>]*>([^<]*)</a>')


def follow(person, page, number):
    return person.get(unescape(next(url for url, text in CAUSE.findall(page.text) if text == number)))


@pytest.mark.parametrize("path", ["/report", "/report?brief=yes", "/"])
def test_a_sum_in_a_sentence_leads_to_its_order_and_on_to_the_treasury(site, aurel, path):
    site.campaign.submit("give 4,321 to Brand", "Aurel")
    site.campaign.resolve(dice=QUIET)
    cause = follow(aurel, aurel.get(path), "4,321")
    assert "Aurel orders: “give 4,321 to Brand”" in words(cause)
    assert "/why?entity=aurel&amp;field=treasury&amp;turn=1" in cause.text
    assert "entity=brand" not in cause.text


def test_a_tax_leads_to_its_arithmetic(site, aurel):
    site.campaign.submit("tax high", "Aurel")
    site.campaign.resolve(dice=QUIET)
    assert "30 population × 2,000" in words(follow(aurel, aurel.get("/report"), "60,000"))


def test_another_readers_sentence_is_not_explained(site, aurel):
    site.campaign.submit("tax high", "Aurel")
    site.campaign.resolve(dice=QUIET)
    url = unescape(next(url for url, text in CAUSE.findall(aurel.get("/report").text) if text == "60,000"))
    for who in ("Brand", "public"):
        refused = site.person(who).get(url.replace("&as=aurel", ""))
        assert (refused.status_code, "60,000" in refused.text) == (422, False)


def test_a_link_still_works_once_later_turns_are_resolved(site, aurel):
    site.campaign.resolve(dice=QUIET)
    site.campaign.rule("add Aurel treasury 777", "A find", to="Aurel")
    page = aurel.get("/report")
    site.campaign.resolve()
    site.campaign.resolve()
    assert "Reason: “A find”" in words(follow(aurel, page, "+777"))


@pytest.mark.parametrize("rules", rule_set_names())
def test_the_numbers_of_every_rule_sets_reports_lead_to_a_page_that_has_them(make, rules):
    campaign = make(rules, turns=3)
    with Site(campaign.ledger.path, campaign) as site:
        for who in (campaign.actors[0], "public"):
            person = site.person(who)
            links = dict(CAUSE.findall(person.get("/report").text))
            for url, number in [(url, number) for url, number in links.items() if "/cause" in url][:6]:
                assert number in words(person.get(unescape(url))), url


def test_each_earlier_change_of_a_computed_value_leads_to_what_moved_it(site, aurel):
    for place in ("0201", "0302"):
        site.campaign.rule(f"set {place} owner Aurel", f"The gift of {place}", public=True)
        site.campaign.resolve(dice=QUIET)
    page = aurel.get("/why", entity="aurel", field="hexes")
    assert ("The gift of 0302" in words(page), "The gift of 0201" in words(page)) == (True, False)
    earlier = re.search(r'href="([^"]*)">What moved it in turn 1<', page.text)[1]
    assert "The gift of 0201" in words(aurel.get(unescape(earlier)))


def test_the_figures_in_an_actors_accounts_lead_to_that_actors_treasury(site, gm):
    site.campaign.resolve(dice=QUIET)
    page = gm.get("/report?turn=1&as=gm")
    accounts = page.text.partition("The accounts of Brand")[2].partition("</table>")[0]
    assert set(re.findall(r"/why\?entity=(\w+)&amp;field=(\w+)", accounts)) == {("brand", "treasury")}


def test_the_numbers_in_why_an_order_failed_lead_to_the_order_and_the_actors_figures(site, gm, aurel):
    site.campaign.submit("give 987,654,321 to Brand", "Aurel")
    site.campaign.resolve(dice=QUIET)
    for person, page in ((aurel, aurel.get("/report")), (aurel, aurel.get("/")), (gm, gm.get("/report?as=gm"))):
        cause = follow(person, page, "987,654,321")
        assert "Aurel orders: “give 987,654,321 to Brand”" in words(cause)
        assert "/world?entity=aurel&amp;turn=1" in cause.text


def test_the_numbers_in_why_a_ruling_lapsed_lead_to_the_ruling(site, gm):
    site.campaign.resolve(dice=QUIET)
    site.campaign.rule("transfer 400,000 from Aurel to Brand", "A ransom", public=True)
    site.campaign.resolve(dice=QUIET)
    site.campaign.whatif("poor", 1, rulings="set Aurel treasury 0")
    page = gm.get("/report?branch=poor&turn=2&as=gm")
    url = re.search(r'It lapsed\.[^<]*<a class="cause" href="([^"]*)"', page.text)[1]
    assert "A ransom" in words(gm.get(unescape(url)))
