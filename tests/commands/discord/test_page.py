from tests.commands.discord.stand_in import TOKEN
from tests.commands.web.serving import Site, words


def test_the_gm_connects_and_hands_out_codes_in_the_browser(stored_vale):
    with Site(stored_vale.ledger.path, stored_vale) as site:
        gm = site.person("gm")
        refused = gm.post("/discord/connect", form="connect", secret=TOKEN)
        assert "#the-vale of Friday Games" in words(refused)
        connected = gm.post("/discord/connect", form="connect", secret=TOKEN, channel="the-vale")
        assert all(f"/join {each.code}" in connected.text for each in stored_vale.discord_codes())
        old = stored_vale.discord_codes()[1].code
        renewed = gm.post("/discord/code", form="code", actor="aurel")
        assert old not in renewed.text and "Aurel has a new join code" in words(renewed)
        assert not any(TOKEN in page.text for page in (refused, connected, renewed))
