import pytest

from tests.domain.rules.kingdom.march import march, play
from tests.table import GameTable
from turnledger.domain.errors import Refusal

START = """
name = "March"
rules = "kingdom"
policy = [{ name = "Roads", level = 5, complexity = 1, key_skills = ["nature"] }]
[[character]]
name = "Ilse"
level = 4
"""
RALLY = ['action = "minor"', 'usage = "daily"', 'duration = "sustained"', 'sustain = "minor"', "bonus = 3"]
LINES, INLINE = "\n".join(RALLY), ", ".join(RALLY)


@pytest.mark.parametrize(
    "powers",
    [
        f'powers = ["Rally"]\n[[power]]\nname = "Rally"\n{LINES}',
        f'powers = [{{ name = "Rally", {INLINE} }}]',
        f"powers = {{ Rally = {{ {INLINE} }} }}",
        f'[[character.powers]]\nname = "Rally"\n{LINES}',
        f'[character.powers]\nname = "Rally"\n{LINES}',
        f"[character.powers.Rally]\n{LINES}",
        f'powers = ["Rally"]\n[[character]]\nname = "Tam"\npowers = [{{ name = "Rally", {INLINE} }}]',
        f'powers = [{{ name = "Rally", {INLINE} }}]\n[[character]]\nname = "Tam"\npowers.Rally = {{ {INLINE} }}',
    ],
)
def test_a_power_may_be_named_or_written_in_full(powers):
    table = play(GameTable(START + powers), "* = 10", ilse="use Rally; pursue Roads with nature")
    assert (table.rolls()["ilse/pursue/roads/nature"].total, table["ilse"].spent) == (10 + 2 + 3, ["rally"])


@pytest.mark.parametrize(
    ("powers", "way"),
    [
        ('["Rally"]', r"has a \[\[power\]\] table"),
        ("[{ bonus = 2 }]", 'name = "Rally"'),
        ('[{ name = "Rally", effect = "+2 to nature" }]', "effect is bonus = 2"),
        ('[{ name = "Rally", effect = { bonus = 2 } }]', "beside its name"),
        ('[{ name = "Rally", bonus = { nature = 2 } }]', "with skills ="),
        ('[{ name = "Rally", sustain = false }]', "Leave it out"),
        ('[{ name = "Rally", bonus = 2 }, { name = "Rally", bonus = 3 }]', "same id"),
    ],
)
def test_a_power_that_cannot_be_read_is_refused_with_the_right_way(powers, way):
    with pytest.raises(Refusal, match=way):
        GameTable(f"{START}powers = {powers}")


@pytest.mark.parametrize(
    ("field", "given", "meant"),
    [
        ("duration", "until the end of your turn", "end-of-turn"),
        ("duration", "beginning of your next turn", "start-of-next-turn"),
        ("duration", "Until the end of your next turn", "end-of-next-turn"),
        ("duration", "end of the encounter", "encounter"),
        ("duration", "(save ends)", "save-ends"),
        ("duration", "sustain", "sustained"),
        ("action", "Standard Action", "standard"),
        ("usage", "At Will", "at-will"),
        ("sustain", True, "minor"),
        ("target", "one ally", "ally"),
    ],
)
def test_a_power_may_be_described_in_the_editions_words(field, given, meant):
    assert getattr(march(power={field: given})["gift"], field) == meant


def test_aid_on_a_policy_that_the_gm_has_removed_fails_and_the_round_goes_on():
    policy = {"name": "Toll Bridge", "level": 1, "complexity": 1, "key_skills": ["bluff"]}
    characters = [{"name": name, "level": 1} for name in ("Ilse", "Tam")]
    table = GameTable({"name": "T", "rules": "kingdom", "character": characters, "policy": [policy]})
    table.submit("aid Ilse with bluff on Toll Bridge", "Tam")
    table.rule("remove Toll Bridge")
    table.resolve()
    assert table.failures() == ["There is no Toll Bridge any more."]
