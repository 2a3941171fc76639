import re

import pytest

from tests.domain.rulefile.games import compiled, play, step
from turnledger.domain.errors import Illegal, Refusal
from turnledger.domain.formulas.expression import compile_condition, compile_expression
from turnledger.projections.rulebook import rulebook

SPIES = '[kinds.spy]\nowner = { type = "realm", seen = "public" }\nhidden = { start = true, seen = "public" }\n'
SPY = [{"name": "Mole", "owner": "Aurel"}]


def test_a_computed_field_is_seen_only_by_those_who_see_all_that_it_reads():
    game = play(
        'loud = "= fame * 2"\nworth = "= gold + fame"\nrank = "= count(realm where gold > me.gold)"\n'
        f'told = "= reveal(gold > 5)"\nagents = "= count(every spy where owner = me)"\n{SPIES}',
        spy=SPY,
    )
    computed = {"loud", "worth", "rank", "told", "agents"}
    assert computed & set(game.entities("brand")["aurel"]) == {"loud", "told"}
    assert computed & set(game.entities("aurel")["aurel"]) == {"loud", "told", "worth", "agents"}


def test_a_private_number_in_brackets_reaches_only_its_owner():
    game = play(step("announce: {me} counts its hoard[ of {gold}]."))
    game.resolve()
    assert game.sentences("aurel") == ["Aurel counts its hoard of 10.", "Brand counts its hoard."]


def test_a_private_number_stays_private_through_names_and_procedures():
    game = play(
        '[procedures]\n"tell_all(n)" = "announce: It is[ {n}]."\n'
        + step("let x = 1", 'if me = "Aurel":', "  add gold * 77 to x", "  do tell_all(x + 1)")
    )
    game.resolve()
    assert (game.sentences("aurel"), game.sentences("brand")) == (["It is 772."], ["It is."])


def test_a_public_roll_with_a_private_term_hides_its_total_and_margin():
    game = play(step("roll bribe = 1d6 + gold * 100 vs 3", "say: {me} bribes[ by {margin}].", keys='seen = "public"'))
    game.resolve("*/bribe = 4")
    assert [(roll.total, roll.success) for roll in game.rolls("aurel").values()] == [(1004, True), (None, True)]
    assert game.sentences("brand") == ["Aurel bribes.", "Brand bribes by 1,001."]


def test_a_public_rule_about_a_hidden_entity_is_seen_only_by_those_who_know_of_it():
    game = play(SPIES + step("roll listen = 1d6", "say: {me} listens.", keys='each = "spy"\nseen = "public"'), spy=SPY)
    game.resolve()
    assert (game.sentences("aurel"), list(game.rolls("aurel"))) == (["Mole listens."], ["aurel/listen/mole"])
    assert not game.sentences("brand") and not game.rolls("brand")


def test_a_need_on_a_rivals_secret_gives_no_warning_either_way():
    game = play(
        '[actions.rob]\nwrite = "rob {realm}"\nneeds = "realm.gold > 99 else: It has {realm.gold}."\ndo = "stop"'
    )
    assert game.submit("rob Brand", "Aurel") == []
    game.resolve()
    assert game.failures() == ["It has (hidden)."]


def test_what_the_file_keeps_secret_is_in_no_rulebook_and_in_no_players_reach():
    text = (
        'doom = { seen = "gm" }\n[numbers]\nomen = 4242\n[tables]\nfate = ["Quixotry"]\n[formulas]\nplot = "31337"\n'
        + step("# Nobody may know of the zebra.", "add omen to doom", keys='seen = "gm"\nabout = "The kraken wakes."')
        + '[steps.open]\ndo = "add 1 to gold  # The zebra again."'
    )
    top = 'secret = ["omen", "fate", "plot"]'
    book = rulebook(compiled(text, top))
    told = str((book.articles, book.tables, book.rules))
    assert "add 1 to gold" in told
    assert not any(word in told for word in ("4242", "omen", "Quixotry", "31337", "zebra", "kraken", "doom"))
    game = play(text, top)
    for condition in ("omen > 1", "plot > 1", "count(fate) > 0", "Quixotri = 1"):
        with pytest.raises(Illegal, match="Nothing is called") as caught:
            compile_condition(condition, game.view("aurel"))
        assert "Quixotry" not in str(caught.value)
    game.resolve()
    assert game["Aurel"].doom == 4242 and "4242" not in str(game.seen("aurel"))


GM_SECRETS = """
guilt = { start = 2, seen = "gm" }
doom = { formula = "guilt * 2", seen = "gm" }
vices = { each = "vice", seen = "gm" }
[numbers]
curse = 3
[tables]
vice = ["Greed"]
omen = { Comet = { harm = 4 } }
[formulas]
plot = "fame + 1"
"""
SECRET_LIST = 'secret = ["curse", "omen", "plot"]'


@pytest.mark.parametrize(
    "term", ["Brand.guilt", "Brand.doom", "sum(Brand.vices)", "curse", "Comet.harm", "Brand.plot()"]
)
def test_the_text_of_a_formula_that_names_one_of_the_gms_secrets_is_the_gms_alone(term):
    assert compile_expression(f"1d6 vs {term}", play(GM_SECRETS, SECRET_LIST).view(), None).audience == "gm"


def test_a_mistake_in_a_condition_names_no_field_that_is_the_gms():
    with pytest.raises(Refusal) as refused:
        play(GM_SECRETS, SECRET_LIST).submit("if me.zzz > 0: ask: Well?\nif gilt > 0: ask: And now?", "Aurel")
    assert "fame" in str(refused.value)
    assert not re.search("guilt|doom|vices|greed", str(refused.value))
