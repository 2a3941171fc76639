import re
from contextlib import suppress
from random import Random

import pytest

from tests.domain.rulefile.games import compiled, mistakes, play, step
from tests.table import GameTable
from turnledger.commands.samples import sample_setup
from turnledger.domain import limits
from turnledger.domain.errors import Refusal
from turnledger.domain.events import RuleSource
from turnledger.domain.registry import shipped_rule_file
from turnledger.domain.rulefile.compiler import compile_rules

FAULTY = '''\
[kinds.realm]
gold = 10
income = "= gld * 2"
first = "= second + 1"
second = "= first + 1"
ruler = { typ = "text" }

[actions.raid]
write = "raid {realm}"
check = "2d6 + realm vs 8"
success = """
add 1 to gold
if gold > 3:
    ad 1 to gold
    subtract 1 from realm.fame
"""
'''


def test_all_mistakes_are_found_at_once_each_with_its_line_column_and_a_suggestion():
    found = {problem.where: problem.message for problem in mistakes(FAULTY)}
    assert found == {
        "game.toml:4:13": 'Nothing is called "gld" here. Did you mean "gold"?',
        "game.toml:5:12": "This goes round in a circle: realm.second → realm.first → realm.second.",
        "game.toml:6:13": "This goes round in a circle: realm.first → realm.second → realm.first.",
        "game.toml:7:11": '"typ" is not a known key of a field. Did you mean "type"?',
        "game.toml:11:16": "This is a realm, and a number is needed here. Name one of its fields after a dot.",
        "game.toml:15:5": '"ad" is not a known effect. Did you mean "add"?',
        "game.toml:16:21": '"fame" is not a known field of realm. Did you mean "name"?',
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (step("gold += 1"), 'Write "set FIELD to VALUE"'),
        (step("if gold > 1", "  add 1 to gold"), "Write: if CONDITION:"),
        (step("if gold > 1:", "add 1 to gold"), "Indent the lines"),
        (step("else:", "  stop"), 'follows no "if"'),
        (step("add 1 to gold", "  add 1 to gold"), "indented like none"),
        (step("set gold to yes"), "a number is needed"),
        (step("add 1 to turn"), "Only a kept field"),
        (step("say: {me} has {gold"), "no partner"),
        (step("say: It is {1d6}."), "rolls no dice"),
        (step("announce: {me} has {gold}."), "This sentence is public, and gold is not"),
        (step("do nothing"), "not a known procedure"),
        (step("create army"), "not a known kind"),
        (step("roll x = dice(gold, 6)", keys='seen = "public"'), "depends on something private"),
        ('[procedures]\nagain = "do again"\n' + step("do again"), "circle: again → again"),
        ('[formulas]\n"twice(n)" = "2 * n"\n' + step("add twice to gold"), "twice(n) takes 1 value, not 0"),
        ('[formulas]\nunused = "glod"', 'Did you mean "gold"'),
        ('[formulas]\nmax = "1"', "is taken"),
        ('[numbers]\nrate = "2 * 3"', "goes under [formulas]"),
        ('wealth = { formula = "gold", seen = "public" }', "write reveal(...)"),
        ('luck = "= 1d6"', "No dice can be rolled here"),
        ('home = "regoin"\n[kinds.region]', 'Did you mean "region"'),
        ("name = 1", "is taken"),
        ('stats = { each = "stat" }\n[tables]\nstat = ["Stats"]', "Give a prefix"),
        ("[numbers]\ngold = 1", "would hide this"),
        (step("add turn % 2 to gold"), "mod(a, b)"),
        (step("add 1 if fame > 1 else 2 to gold"), "write if(CONDITION"),
        ('[tables]\nmood = """\nrange | x\n1-3 | 1\n5-6 | 2\n"""', "No row has 4"),
        ('[tables]\nmood = """\nrange | x\n1-3 | 1\n3+ | 2\n"""', "overlap"),
        ('[tables]\nmood = """\nname | x\nCalm | 1 | 2\n"""', "in no column"),
        ('[tables]\nmood = ["Calm", "calm"]', "Two rows"),
        ('[tables]\nmood = "moods.csv"', "did not come with"),
        ('[actions.pay]\nwrite = "pay {sum}"', "Say what {sum} takes"),
        ('[actions.pay]\nwrite = "pay [{amount}"', "no partner"),
        ("[actions.pay]\ncost = { gld = 1 }", 'Did you mean "gold"'),
        ('[actions.pay]\nstep = "late"', "not a known step"),
        ('[actions.pay]\nsuccess = "stop"', 'needs a check with "vs"'),
        ('[actions.pay]\ncheck = "1d6"\nresults = { high = "stop" }', "is not a range"),
        ("[actions.ask]", "is taken"),
        ("[thresholds.ruin]", "needs a condition"),
        ("[action.pay]", 'Did you mean "actions"'),
    ],
)
def test_a_mistake_is_named(text, message):
    assert message in " ".join(problem.message for problem in mistakes(text))


def test_a_number_in_quotes_is_one_mistake():
    assert [problem.message for problem in mistakes('[actions.pay]\nlimit = "1"')] == ["limit takes a whole number."]


def test_a_name_whose_declaration_failed_is_not_reported_again():
    assert len(mistakes(step("let loot = glod", "add loot to gold", "say: {loot}"))) == 1


def test_a_failure_in_play_names_the_rule_the_entity_and_the_place_and_records_nothing():
    game = play(step("add 1 to gold", "add 10 / (fame - 1) to gold"))
    game.rule("set Aurel fame 2")
    with pytest.raises(Refusal, match=r"game.toml:9:10: The rule steps.test cannot be worked out for Brand. This is 0"):
        game.resolve()
    assert (game["Aurel"].gold, game.state.turn) == (10, 1)


def test_a_computed_field_that_fails_refuses_the_ruling_that_broke_it():
    game = play('share = "= gold / fame"')
    with pytest.raises(Refusal, match=r"realm.share cannot be worked out for Aurel"):
        game.rule("set Aurel fame 0")


def test_size_nesting_and_work_are_limited():
    assert "at most 200,000 characters" in mistakes("#" * limits.RULE_FILE_LENGTH)[0].message
    nested = [" " * depth + "if yes:" for depth in range(30)]
    assert "nest at most" in mistakes(step(*nested, " " * 30 + "stop"))[0].message
    doubling = "\n".join(f'f{n} = "f{n + 1} + f{n + 1}"' for n in range(30))
    assert "Written out in full" in mistakes(f'[formulas]\n{doubling}\nf30 = "1"')[0].message
    with pytest.raises(Refusal, match="more work than the limit"):
        play(step("repeat 1000000000 times:", "  let x = 1")).resolve()
    with pytest.raises(Refusal, match="too large"):
        play(step("let x = 2", "repeat 100 times:", "  set x to x * x")).resolve()


def test_formulas_reach_nothing_of_python():
    for formula in ("me.__class__", "__import__('os')", "me.keepers()", "me.rev", "tables.__dict__"):
        assert mistakes(f'x = "= {formula}"')
    assert compiled("class = 1\nfrom = 2\nlambda = 3")


def test_a_rule_file_with_any_one_word_changed_is_refused_or_plays():
    random = Random(0)
    for _ in range(60):
        text = shipped_rule_file(random.choice(["blank", "freeform", "factions", "frontier", "quest"]))
        words = list(re.finditer(r"\w+", text))
        at = random.randrange(len(words))
        other = random.choice(["", "none", "0", "[]", random.choice(words[max(0, at - 60) : at + 60])[0]])
        with suppress(Refusal):
            rules = compile_rules(RuleSource("game.toml", text[: words[at].start()] + other + text[words[at].end() :]))
            GameTable(sample_setup(rules, 2)).resolve()
