import json

import pytest

from tests.commands.discord.stand_in import CHANNEL, GUILD, TOKEN, WEBHOOK_TOKEN, WEBHOOK_URL, error
from turnledger.commands import Refusal
from turnledger.ledger_store.transfer import Exporter


def test_connecting_registers_the_commands_greets_the_channel_and_prints_the_codes(stored_vale, discord, shell):
    printed = shell("connect", "discord", "--channel", "#The Vale", stdin=f" Bot {TOKEN}\r\n")
    assert "A bot in #the-vale of Friday Games" in printed
    assert set(discord.commands) == {
        "join",
        "orders",
        "report",
        "status",
        "why",
        "audit",
        "map",
        "late",
        "lock",
        "resolve",
    }
    assert ["/join" in post.text for post in discord.in_channel()] == [True]
    codes = json.loads(shell("connect", "discord", "--codes", "--json"))
    assert [each["name"] for each in codes] == ["The GM", "Aurel", "Brand"]
    assert all(f"/join {each['code']}" in printed for each in codes)


@pytest.mark.parametrize("channel", [str(CHANNEL), f"<#{CHANNEL}>", f"https://discord.com/channels/{GUILD}/{CHANNEL}"])
def test_the_channel_may_be_given_by_its_id_or_link(stored_vale, channel):
    assert "#the-vale" in stored_vale.connect_discord(TOKEN, channel).description


def test_at_a_terminal_the_gm_is_walked_from_the_token_to_the_channel(stored_vale, discord, shell, monkeypatch):
    def add_the_bot(*_, **__):
        discord.invited = True

    discord.invited = False
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda self: self.name == "<stdin>")
    monkeypatch.setattr("click.confirm", add_the_bot)
    assert "#general" in shell("connect", "discord", stdin=f"{TOKEN}\n2\n")


@pytest.mark.parametrize(
    ("secret", "channel", "words"),
    [
        ("", "", "No token was given"),
        ("a-client-secret", "", "neither a bot's token nor a webhook's URL"),
        (WEBHOOK_URL.replace("discord.com", "discord.com.example"), "", "neither"),
        (TOKEN + "x", "the-vale", "does not accept the token"),
        (WEBHOOK_URL + "x", "", "does not accept the token"),
        (TOKEN, "", "Which channel.*#the-vale of Friday Games.*#general"),
        (TOKEN, "tavern", 'sees no channel "tavern"'),
    ],
)
def test_what_does_not_work_is_not_kept_and_its_secret_is_not_repeated(stored_vale, secret, channel, words):
    with pytest.raises(Refusal, match=f"(?s){words}") as refused:
        stored_vale.connect_discord(secret, channel)
    assert "secret_xyz" not in str(refused.value)
    assert stored_vale.deliveries() == []


def test_a_bot_that_is_in_no_server_or_may_not_post_is_told_what_it_needs(stored_vale, discord):
    discord.invited = False
    with pytest.raises(Refusal, match=r"oauth2/authorize\?client_id=1001&.*permissions=35840"):
        stored_vale.connect_discord(TOKEN)
    discord.invited, discord.interfere = True, lambda path: error(403, 50013) if "/messages" in path else None
    with pytest.raises(Refusal, match="needs View Channel, Send Messages and Attach Files"):
        stored_vale.connect_discord(TOKEN, "the-vale")


def test_without_the_extra_the_gm_is_told_how_to_install_it(connected, monkeypatch):
    monkeypatch.setattr("turnledger.commands.discord.settings.find_spec", lambda name: None)
    with pytest.raises(Refusal, match=r"pip install .*\[discord\]"):
        connected.connect_discord(TOKEN, "the-vale")
    assert [".[discord]" in each.error for each in connected.send()] == [True]


def test_a_webhook_gets_the_public_report_and_map_and_nothing_else(stored_vale, discord, shell):
    stored_vale.note("For Aurel's eyes", to="Aurel")
    stored_vale.resolve()
    assert "webhook “Herald”" in shell("connect", "discord", stdin=WEBHOOK_URL)
    shell("send")
    (post,) = discord.in_channel()
    assert (list(post.files), list(discord.posts)) == (["report-1.txt", "map-1.png"], [CHANNEL])
    assert "For Aurel's eyes" not in post.everything
    assert "nobody can join" in shell("connect", "discord", "--new-code", "Aurel", status=1)


@pytest.mark.parametrize("secret", [TOKEN, WEBHOOK_URL])
def test_no_secret_is_in_the_ledger_an_export_a_log_or_an_error(stored_vale, discord, shell, caplog, tmp_path, secret):
    caplog.set_level(1)
    printed = shell("connect", "discord", "--channel", "the-vale", stdin=secret)
    for status in (400, 404, 500):
        discord.interfere = lambda path, status=status: error(status)
        printed += str(stored_vale.send()) + shell("status")
    kept = [*Exporter(stored_vale.ledger), *(path.read_bytes() for path in tmp_path.glob("*.ledger"))]
    assert "status 500" in printed
    assert not any(each in f"{printed} {caplog.text} {kept}" for each in (TOKEN, WEBHOOK_TOKEN))
