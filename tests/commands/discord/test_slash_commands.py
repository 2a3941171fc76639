import pytest

from tests.commands.discord.conftest import AUREL, BRAND, STRANGER, THE_GM, listening
from tests.commands.discord.stand_in import wait_for
from tests.vale import QUIET


def orders_of(campaign, actor):
    return next(each.orders for each in campaign.status().actors if each.id == actor)


def test_a_code_works_once_however_it_is_typed_and_a_new_one_puts_the_old_account_out(connected, discord):
    code = next(each.code for each in connected.discord_codes() if each.audience == "aurel")
    with listening(connected):
        assert "not a join code" in discord.command(AUREL, "join", code="").text
        assert "You now play Aurel" in discord.command(AUREL, "join", code=code.lower().replace("-", " ")).text
        assert "has been used" in discord.command(STRANGER, "join", code=code).text
        assert [each.account for each in connected.discord_codes()] == ["", "user11", ""]
        form = discord.command(AUREL, "orders")
        connected.replace_discord_code("Aurel")
        assert "no longer play" in discord.send_form(AUREL, form, "tax high").text
    assert (orders_of(connected, "aurel"), discord.intents) == ([], [0])


def test_the_form_starts_from_the_orders_on_record_and_keeps_a_refused_try(game, discord):
    game.submit("orders for Aurel\ntax high")
    form = discord.command(AUREL, "orders", guild=None)
    assert "tax high" in form.text
    refused = discord.send_form(AUREL, form, form.text + "build tempel")
    assert 'Did you mean "temple"' in refused.everything and "turnledger" not in refused.text
    assert orders_of(game, "aurel") == ["tax high"]
    form = discord.command(AUREL, "orders")
    receipt = discord.send_form(AUREL, form, form.text.replace("tempel", "temple"))
    assert "Recorded" in receipt.text and "build temple" in receipt.text and receipt.ephemeral
    assert orders_of(game, "aurel") == ["tax high", "build temple"]


def test_a_player_gives_orders_for_no_other_actor(game, discord):
    assert "You play Aurel" in discord.command(AUREL, "orders", as_="Brand").text
    assert "Aurel" in discord.send_form(AUREL, discord.command(AUREL, "orders"), "orders for Brand\ntax high").text
    assert "no longer play" in discord.send_form(AUREL, discord.command(BRAND, "orders"), "tax high").text
    assert "/join" in discord.command(STRANGER, "orders").text
    assert orders_of(game, "brand") == []
    discord.send_form(THE_GM, discord.command(THE_GM, "orders", as_="Brand"), "tax low")
    assert orders_of(game, "brand") == ["tax low"]


@pytest.mark.parametrize("closing", ["lock", "resolve"])
def test_a_form_sent_too_late_is_handed_back_and_is_not_filed_for_the_next_turn(game, discord, closing):
    form = discord.command(AUREL, "orders")
    getattr(game, closing)()
    answer = discord.send_form(AUREL, form, "tax high")
    assert ("takes no more orders" in answer.text, answer.files) == (True, {"not-recorded.txt": b"tax high"})
    assert orders_of(game, "aurel") == []


def test_orders_too_long_for_the_form_are_added_to_and_never_cut(game, discord):
    game.submit("orders for Aurel\n" + "\n".join(f"ask: {letter * 1500}" for letter in "abc"))
    form = discord.command(AUREL, "orders")
    discord.send_form(AUREL, form, form.text + "tax high")
    assert len(orders_of(game, "aurel")) == 4
    assert "c" * 1500 in discord.command(AUREL, "status").everything.replace(" ", "")


def test_every_answer_is_private_and_holds_only_what_its_asker_may_see(game, discord):
    game.submit("orders for Aurel\nask: Is the quixotry safe?")
    game.rule("add Aurel treasury 77,777", "A quixotry is sold", to="Aurel")
    game.resolve(dice=QUIET)
    asked = [
        ("report", {}),
        ("status", {}),
        ("why", {"of": "Aurel", "field": "treasury"}),
        ("audit", {"roll": "1/aurel/discontent"}),
        ("report", {"as_": "Aurel"}),
        ("report", {"as_": "gm"}),
    ]
    for user in (AUREL, THE_GM, BRAND, STRANGER):
        answers = [discord.command(user, name, **options) for name, options in asked]
        assert all(answer.ephemeral and "turnledger " not in answer.text for answer in answers)
        secrets = ["quixotry" in answer.everything for answer in answers[:3]] + ["Rolled for" in answers[3].text]
        assert secrets == [user in (AUREL, THE_GM)] * 4
        assert user in (AUREL, THE_GM) or not any("quixotry" in answer.everything for answer in answers)
    assert "77,777" in discord.command(AUREL, "why", field="treasury").text
    assert discord.command(BRAND, "map").files["map.png"].startswith(b"\x89PNG")
    assert "have not joined" in discord.command(STRANGER, "report", guild=2002).text
    assert len(discord.in_channel()) == 1


def test_one_account_may_play_two_actors(game, discord):
    discord.command(AUREL, "join", code=game.replace_discord_code("Brand").code)
    assert "You play Aurel and Brand" in discord.command(AUREL, "orders").text
    discord.send_form(AUREL, discord.command(AUREL, "orders", as_="brand"), "tax low")
    assert (orders_of(game, "aurel"), orders_of(game, "brand")) == ([], ["tax low"])


def test_only_a_gm_has_late_lock_and_resolve_and_the_record_says_which(game, discord):
    head = game.head
    for name, options in (("late", {}), ("lock", {}), ("resolve", {"turn": 1})):
        assert "Only the GM" in discord.command(AUREL, name, **options).text
    assert game.head == head
    game.submit("orders for Aurel\nask: May I?")
    assert "waits for Brand" in discord.command(THE_GM, "late").text
    discord.command(STRANGER, "join", code=game.replace_discord_code("gm", "Mira").code)
    assert discord.command(STRANGER, "lock").text.count(game.head) == 1
    assert "Mira" in str(game.log(1))
    assert "held open" in discord.command(THE_GM, "resolve", turn=1).text
    assert "Turn 2 is open" in discord.command(THE_GM, "resolve", turn=1).text
    assert "resolved already" in discord.command(THE_GM, "resolve", turn=1).text


def test_the_bot_says_why_it_stopped_when_discord_ends_its_session(connected, discord):
    with listening(connected) as errors:
        discord.command(STRANGER, "status")
        discord.close_gateway(4004)
        assert "ended the bot's session" in str(wait_for(lambda: errors)[0])
    discord.token = "reset"
    with listening(connected) as errors:
        assert "does not accept the token" in str(wait_for(lambda: errors)[0])
