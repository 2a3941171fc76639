from contextlib import ExitStack

import pytest

from tests.commands.web.browser.driving import PHONE, served


@pytest.fixture
def browse(chromium):
    """Opens a link in a browser of its own. Any error in a page, or breach of its policy, fails the test."""
    errors = []

    def follow(link, **options):
        page = chromium.new_context(reduced_motion="reduce", **options).new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and errors.append(said.text))
        page.goto(link)
        return page

    yield follow
    for context in chromium.contexts:
        context.close()
    assert not errors


@pytest.fixture
def visit(browse):
    """Opens a page of a campaign as someone, by default on a phone."""
    addresses = {}
    with ExitStack() as servers:

        def open_as(campaign, who, path="/", viewport=PHONE, **options):
            if campaign not in addresses:
                addresses[campaign] = servers.enter_context(served(campaign))
            address = addresses[campaign]
            page = browse(campaign.invite(who, address)[0].url, viewport=viewport, base_url=address, **options)
            if path != "/":
                page.goto(path)
            return page

        yield open_as
