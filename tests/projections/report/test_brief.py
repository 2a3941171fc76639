"""What the brief report, and so a player's Home, says came of each order."""

from turnledger.commands import Campaign


def own_orders(folder, rules, actor, orders):
    with Campaign.create(folder / "game.ledger", f"examples/{rules}/setup.toml", "seed") as campaign:
        campaign.submit(orders, actor)
        campaign.resolve()
        return campaign.home(actor).happened["Your orders"]


def test_a_result_that_two_orders_share_is_told_once(tmp_path):
    orders = "Harrow: improve infrastructure\nOld Tam: improve infrastructure in Harrow"
    first, second = own_orders(tmp_path, "provinces", "Meridia", orders)
    assert "Work on “improve infrastructure” in Harrow gains" in first
    assert second.endswith("— Together with “Harrow: improve infrastructure”, above.")


def test_a_players_own_words_do_not_hide_how_the_order_went(tmp_path):
    (line,) = own_orders(tmp_path, "kingdom", "Ilse", "pursue Hold Court with diplomacy: Let them in.")
    assert "with Diplomacy" in line
