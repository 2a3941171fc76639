"""Every rule set keeps the promises, and one that renames what it stores still opens its old ledgers."""

import tomllib
from importlib import import_module
from pkgutil import iter_modules
from types import SimpleNamespace

import msgspec
import pytest
from click.testing import CliRunner

from tests.campaigns import RULE_SETS
from turnledger.commands import Campaign, Refusal
from turnledger.commands.cli import turnledger
from turnledger.commands.promises import Promises
from turnledger.commands.samples import sample_setup, starter_setup
from turnledger.domain import events as ev
from turnledger.domain import kit, registry, rules
from turnledger.domain.kit import replace
from turnledger.projections.formats import write


def test_every_rule_set_that_ships_runs_the_promises_and_these_tests():
    shipped = sorted(module.name for module in iter_modules(rules.__path__))
    assert shipped == sorted(RULE_SETS)
    for name in shipped:
        found = vars(import_module(f"tests.domain.rules.{name}.test_promises"))
        suites = [value for key, value in found.items() if key.startswith("Test") and issubclass(value, Promises)]
        assert name in [suite.rules for suite in suites]


def mills(field, **version):
    """Each turn a mill adds a d6 to its store, whose stored name is `field`."""
    mill = msgspec.defstruct("Mill", [(field, int, 0)], bases=(kit.Actor,), frozen=True, tag="mill")
    fact, wind = kit.Facts(), kit.Purpose("wind", sides=6)
    ground = fact("ground", "grind", "{actor} grinds {sacks} sacks.")

    def grind(turn):
        for each in turn.actors():
            roll = turn.roll(wind, each)
            with turn.outcome(ground, each, because=roll, sacks=roll.total):
                turn.put(replace(each, **{field: getattr(each, field) + roll.total}))

    return kit.RuleSet(
        name="mills", summary="", actor=mill, entities=(mill,), options=kit.BaseOptions,
        tables=msgspec.defstruct("Tables", []), phases=(kit.Phase("grind", grind),), action_phase="grind", orders=(),
        facts=fact, purposes=(wind,), standings=(field,), **version,
    )  # fmt: skip


def test_a_rule_set_needs_no_autoplayer_sample_starter_or_calendar(tmp_path, install):
    install(mills("meal"))
    assert len(tomllib.loads(starter_setup("mills"))["mill"]) == 2
    with Campaign.create(tmp_path / "mills.ledger", sample_setup("mills", 5), "bare") as campaign:
        campaign.autoplay(2)
        assert [each["meal"] >= 2 for each in campaign.show("mill").entities.values()] == [True] * 5


def upcast(event, version):
    def new(name):
        return "flour" if name == "meal" else name

    def revalued(values):
        return values | {"field": new(values["field"])} if "field" in values else values

    assert version == 1
    if isinstance(event, ev.Founded):
        return replace(event, entities=[{new(key): value for key, value in row.items()} for row in event.entities])
    if isinstance(event, ev.Ruled):
        return replace(event, acts=[replace(act, args=revalued(act.args)) for act in event.acts])
    if isinstance(event, ev.Outcome):
        changes = [replace(change, field=new(change.field)) for change in event.changes]
        return replace(event, changes=changes, figures=revalued(event.figures))
    return event


@pytest.fixture
def install(monkeypatch):
    def install(rule_set):
        monkeypatch.setattr(registry, "_plugins", lambda: {"mills": SimpleNamespace(load=lambda: rule_set)})
        registry.rule_set.cache_clear()

    yield install
    registry.rule_set.cache_clear()


@pytest.fixture
def old(tmp_path, install):
    """A ledger of version 1, in which the mill has 10 + 3 + 4 + 100 sacks. SQL has cached it."""
    install(mills("meal"))
    setup = {"name": "Mills", "rules": "mills", "mill": [{"name": "Post", "meal": 10}]}
    with Campaign.create(tmp_path / "mills.ledger", setup) as campaign:
        campaign.resolve(dice="post/wind = 3")
        campaign.resolve(dice="post/wind = 4")
        campaign.rule("add post meal 100", "a gift")
        assert list(campaign.sql("select meal from mill where turn = 2")) == [{"meal": 17}]
    return tmp_path / "mills.ledger"


def test_a_renamed_field_is_read_replayed_verified_and_played_on_through_its_upcast(old, install):
    install(mills("flour", version=2, upcast=upcast))
    with Campaign.open(old) as campaign:
        assert [campaign.show(turn=turn).entities["post"]["flour"] for turn in (0, 1, 2, None)] == [10, 13, 17, 117]
        assert list(campaign.sql("select flour from mill where turn = 2")) == [{"flour": 17}]
        assert "grinds 4 sacks" in write(campaign.report_document(viewer="post"))
        assert "grinds 3 sacks" in str(campaign.why("post", "flour", since=0))
        campaign.replay()
        assert campaign.verify(rules=True).ok
        assert campaign.whatif("same", 0).identical
        campaign.resolve(dice="post/wind = 5")
        assert campaign.show().entities["post"]["flour"] == 122
        campaign.replay()
        assert campaign.verify(rules=True).ok
        for _ in range(2):
            campaign.undo("a slip")
        assert campaign.show().entities["post"]["flour"] == 17
    install(mills("meal"))
    with Campaign.open(old) as campaign, pytest.raises(Refusal, match="version 2 of the mills rules"):
        campaign.show()


def test_a_renamed_field_without_an_upcast_is_an_error_and_never_a_default(old, install):
    install(mills("flour", version=2))
    with Campaign.open(old) as campaign, pytest.raises(Refusal, match="does not know: meal"):
        campaign.show()


def test_a_broken_plug_in_is_named_and_the_other_rule_sets_are_still_listed(shell, monkeypatch, install):
    plugins = {"crashing": SimpleNamespace(load=lambda: 1 / 0), "empty": SimpleNamespace(load=lambda: None)}
    monkeypatch.setattr(registry, "_plugins", lambda: plugins)
    listed = CliRunner().invoke(turnledger, ["rules"])
    assert (listed.exit_code, "dominions" in listed.stdout) == (0, True)
    assert ('"crashing" is broken' in listed.stderr, '"empty" is broken' in listed.stderr) == (True, True)
    assert "ZeroDivisionError" in shell("rules", "crashing", status=1)
