"""Walks whole reports, and fails on any figure that leads nowhere."""

import re

import html5lib
import pytest

from tests.commands.web.serving import Site, words
from turnledger.domain.registry import rule_set_names

# Headings name things. Code is an id, a hash or a block of orders, and a quotation is somebody's own words.
NOT_FIGURES = {"h1", "h2", "h3", "h4", "summary", "th", "code", "pre", "blockquote"}
TURN_NUMBER = r"\b[Tt]urn \d+"
QUOTED_WORDS = "“[^”]*”"
REPEATS = r"\(×\d+\)"
TURNS_LEFT_TO_STAND = r"standing, \d+ more turns?"


def unlinked(element, arithmetic):
    """The texts under an element that are in no link, apart from rolls and lines of arithmetic."""
    is_roll = element.tag == "li" and element.find("a[@class='roll']") is not None
    if element.tag == "a" or element.tag in NOT_FIGURES or is_roll or element.text in arithmetic:
        return
    yield "".join([element.text or "", *(f"|{child.tail or ''}" for child in element)])
    for child in element:
        yield from unlinked(child, arithmetic)


def exceptions(campaign, report):
    """A pattern for the digits that are no figures: names, dates, orders as they were given, and the like."""
    sections = [each for each in (report.told, report.since) if each]
    state = campaign.history().now
    texts = {order.text for section in sections for order in section.orders}
    texts |= {state.name_of(each) for each in (*state.record, *state.campaign["retired"])}
    texts |= {campaign.history().date(turn).label for turn in (report.turn, report.turn + 1)}
    longest_first = sorted((text for text in texts if re.search(r"\d", text)), key=len, reverse=True)
    whole_words = (rf"(?<!\w){re.escape(text)}(?!\w)" for text in longest_first)
    return re.compile("|".join([QUOTED_WORDS, TURN_NUMBER, REPEATS, TURNS_LEFT_TO_STAND, *whole_words]))


def arithmetic_of(report):
    """The lines that work a figure out, and so are the cause that its link would lead to."""
    lines = [line for section in (report.told, report.since) if section for line in section.news]
    return {text for line in lines for text in line.working} | {f"Needed: {roll.target}" for roll in report.told.rolls}


@pytest.mark.parametrize("rules", rule_set_names())
def test_every_figure_in_a_report_is_a_link_that_its_reader_can_follow(make, rules):
    campaign = make(rules, turns=5)
    with Site(campaign.ledger.path, campaign) as site:
        for who in (campaign.actors[0], "gm", "public"):
            person, report = site.person(who), campaign.report(viewer=who)
            page = html5lib.parse(person.get(f"/report?as={who}").text, namespaceHTMLElements=False).find(".//article")
            allowed = exceptions(campaign, report)
            texts = unlinked(page, arithmetic_of(report))
            assert [text for text in texts if re.search(r"\d", allowed.sub("", text))] == [], who
            last_of_each_page = {link.get("href").partition("?")[0]: link.get("href") for link in page.iter("a")}
            assert "/why" in last_of_each_page or who == "public"
            for url in last_of_each_page.values():
                assert (response := person.get(url)).status_code == 200, words(response)
