import json
import re
from decimal import Decimal
from pathlib import Path

import pytest

from turnledger.commands import Campaign, Refusal
from turnledger.commands.promises.fixtures import events_of, faces_of
from turnledger.commands.samples import sample_setup
from turnledger.domain import events as ev
from turnledger.projections.processes import ChildDied, ChildProcess
from turnledger.projections.sql import sandbox, views
from turnledger.projections.sql.tables import TableLayout, table_of

PAGE = (Path(__file__).parents[2] / "docs" / "sql.md").read_text(encoding="utf-8")
RULES = ["dominions", "houses", "provinces", "kingdom", "regents"]


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [*map(without_nulls, value)] if isinstance(value, list) else value


@pytest.mark.parametrize("rules", RULES)
def test_an_entity_view_holds_what_show_gives_for_each_turn(make, rules):
    campaign = make(rules, turns=3)
    kinds = [view.name for view in campaign.sql_schema() if view.about.startswith("Each ") and "id" in view.columns]
    rows = [{"kind": kind, **row} for kind in kinds for row in campaign.sql(f'from "{kind}"')]
    for turn in range(4):
        found = {r["id"]: {k: v for k, v in r.items() if k not in ("id", "turn")} for r in rows if r["turn"] == turn}
        assert without_nulls(found) == without_nulls(campaign.show(turn=turn).entities)
    assert {row["id"]: row["faces"] for row in campaign.sql("from rolls")} == faces_of(campaign)
    assert campaign.sql("select count(distinct id) n from events")[0]["n"] == len(events_of(campaign))


def _unspaced(columns):
    return {name: type.replace(" ", "").replace('"', "") for name, type in columns.items()}


def test_every_view_has_the_columns_that_the_schema_and_the_page_list(make):
    campaign = make(turns=1)
    for view in campaign.sql_schema():
        found = {row["column_name"]: row["column_type"] for row in campaign.sql(f"describe {view.name}")}
        assert _unspaced(found) == _unspaced(view.columns)
        if listed := re.search(rf"^\| `{view.name}` \|.*\| `([^`]*)` \|$", PAGE, re.M):
            assert listed[1].split(", ") == list(view.columns)
    names = [view.name for view in campaign.sql_schema() if view.name != "history"]
    twins = campaign.sql("select table_name from information_schema.columns where column_name = 'branch'")
    assert {row["table_name"] for row in twins} == {"history", *(f"all_{name}" for name in names)}


def test_the_setup_of_a_game_that_moved_in_is_turn_0_and_the_gms_fields_are_typed(make):
    campaign = make(turn=12, fields={"realm": {"Order": "number", "tags": "list"}})
    actor = campaign.actors[0]
    campaign.rule([f"set {actor} order 0.1", f"add {actor} order 0.2", f"set {actor} tags a; b"], "test")
    campaign.autoplay(1)
    assert campaign.sql(f"""select turn, "order", tags from realm where id = '{actor}' order by turn""") == [
        {"turn": 0, "order": None, "tags": None},
        {"turn": 12, "order": Decimal("0.3"), "tags": ["a", "b"]},
    ]
    assert campaign.sql(
        "select before, after_number, delta from changes where field = 'order' and after_number > 0.2"
    ) == [{"before": "0.1", "after_number": Decimal("0.3"), "delta": Decimal("0.2")}]
    assert [row["turn"] for row in campaign.sql("select distinct turn from events order by 1")] == [0, 12, 13]


def test_a_kind_or_field_whose_name_is_taken_gets_an_underscore():
    kinds = dict.fromkeys(["orders", "order"])
    layout = TableLayout(kinds, {table_of(kind): {"id": "VARCHAR", "turn": "BIGINT"} for kind in kinds}, 0)
    assert {view.name: list(view.columns) for view in views.schema(layout)[-2:]} == {
        "orders_": ["turn", "id", "turn_"],
        "order": ["turn", "id", "turn_"],
    }


def test_a_question_shows_how_it_was_settled_in_a_later_turn(make):
    campaign = make()
    campaign.submit(f"orders for {campaign.actors[0]}\nask: Is it raining?\nask: Is it dark?")
    campaign.resolve()
    first, second = campaign.sql("from questions where kind = 'asked'")
    ruling = campaign.rule("answer: Yes.", "asked", answers=first["id"]).ruling
    assert campaign.sql("select id, status, ruling, answer, settled_turn from questions where kind = 'asked'") == [
        {"id": first["id"], "status": "answered", "ruling": ruling, "answer": "Yes.", "settled_turn": 2},
        {"id": second["id"], "status": "open", "ruling": None, "answer": None, "settled_turn": None},
    ]


def test_a_query_changes_nothing_and_reads_no_file(make, tmp_path):
    campaign, mine = make(turns=1), tmp_path / "mine.csv"
    mine.write_text("a\n1\n")
    count = campaign.sql("select count(*) from rolls")
    cached = next(tmp_path.glob("*.cache/*/rolls.parquet"))
    before, head = cached.read_bytes(), campaign.head
    for query in (
        "drop view rolls",
        "select 1; select 2",
        "-- nothing",
        "set threads = 1",
        f"from read_csv('{mine}')",
        f"from '{mine}'",
        f"copy rolls to '{tmp_path / 'out.csv'}'",
        f"export database '{tmp_path / 'out'}'",
        f"with x as (copy (select 1) to '{cached}' (use_tmp_file false)) select * from x, rolls",
    ):
        with pytest.raises(Refusal):
            campaign.sql(query)
    assert (cached.read_bytes(), campaign.head, list(tmp_path.glob("out*"))) == (before, head, [])
    assert campaign.sql("select count(*) from rolls;") == count


@pytest.mark.parametrize(
    ("query", "said"),
    [("from relm", 'Did you mean "realm"'), ("select tresury from realm", "treasury"), ("selct 1 from", "syntax")],
)
def test_a_mistake_is_named(make, query, said):
    with pytest.raises(Refusal, match=said) as refusal:
        make().sql(query)
    assert refusal.value.hint
    assert "query(" not in str(refusal.value)


def test_limits_cap_the_rows_and_stop_a_query_that_never_ends(make):
    campaign = make()
    answer = campaign.sql("select id from realm order by id", limit=2, seconds=60)
    assert (answer, answer.truncated) == ([{"id": id} for id in campaign.actors[:2]], True)
    assert not campaign.sql("from realm", limit=3).truncated
    with pytest.raises(Refusal, match="no view"):
        campaign.sql("from relm", seconds=60)
    with pytest.raises(Refusal, match="stopped after"):
        campaign.sql("select sum(hash(range)) from range(1000000000000000)", seconds=0.3)


def test_a_query_whose_parent_is_gone_ends_by_itself():
    job = sandbox.QueryJob("select sum(hash(range)) from range(1000000000000000)", [], [], [], None)
    with ChildProcess() as child, pytest.raises(ChildDied):
        child.call(sandbox._run_in_child, job, 0.15, seconds=120)


def test_the_command_prints_json_and_csv_and_reads_standard_input(make, cli):
    ledger, query = make().ledger.path, "select 1.50 a, -2 a, '=1+1' t, [1] l, '{\"k\": 1}'::json j"
    assert json.loads(cli(ledger, "sql", "-", "--json", input=query).stdout) == [
        {"a": 1.5, "a_1": -2, "t": "=1+1", "l": [1], "j": {"k": 1}}
    ]
    assert cli(ledger, "sql", query, "--csv").stdout.splitlines() == ["a,a_1,t,l,j", '1.5,-2,\'=1+1,[1],"{""k"":1}"']
    assert "treasury" in cli(ledger, "sql", "--schema").stdout
    assert cli(ledger, "sql").exit_code == 2


def test_the_pages_audit_queries_give_what_was_played(tmp_path):
    setup = sample_setup("dominions", 3)
    renamed = json.dumps(setup).replace(setup["realm"][0]["name"], "Aurel")
    with Campaign.create(tmp_path / "c.ledger", json.loads(renamed), "audit") as campaign:
        start = campaign.show("aurel").entities["aurel"]["treasury"]
        other = next(actor.id for actor in campaign.history().world.actors() if actor.id != "aurel")
        campaign.submit("orders for Aurel\ntax low")
        campaign.submit(f"orders for Aurel\ntax high\ngive 900,000,000 to {other}\nask: Is it raining?")
        campaign.resolve(dice="aurel/discontent = 20")
        campaign.autoplay(3)
        campaign.rule("add Aurel treasury 7", "a slip")
        campaign.undo("wrong realm")
        campaign.rule("add Aurel treasury 500", "a bounty")
        campaign.resolve()
        campaign.whatif("refund", 5, rulings="add Aurel treasury 30")
        realms = [
            {id: each["treasury"] for id, each in campaign.show("realm", turn).entities.items()} for turn in range(6)
        ]
        hexes = [campaign.show("hex", turn).entities for turn in (0, 5)]
        rolls = [event for event in events_of(campaign) if isinstance(event, ev.Roll)]
        waiting = set(campaign.history().now.campaign["questions"])
        answers = [campaign.sql(query) for query in re.findall(r"```sql\n(.*?)```", PAGE, re.S)]
    money, statement, books, leaders, failed, changed, led, d20s, table, ruled, hands, asked, undone, gains = answers

    assert {"setup": start, "rulings.add": 500}.items() <= {row["rule"]: row["gold"] for row in money}.items()
    assert (statement[0]["balance"], statement[-1]["balance"]) == (start, realms[5]["aurel"])
    assert {row["id"]: row["accounted_for"] for row in books} == realms[5]
    assert [row["treasury"] for row in leaders] == [max(turn.values()) for turn in realms]
    assert failed[0]["text"].startswith("give 900,000,000") and "900,000,000 gold" in failed[0]["reason"]
    assert [(row["turn"], row["actor"], row["text"]) for row in changed] == [(1, "aurel", "tax low")]
    assert "high" in led[0]["text"]
    assert sum(row["rolls"] for row in d20s) == sum(r.sides == 20 and len(r.faces) == 1 for r in rolls) - 1
    assert [(row["id"], row["faces"]) for row in table] == [("1/aurel/discontent", [20])]
    assert [(row["reason"], int(row["after"]) - int(row["before"])) for row in ruled] == [("a bounty", 500)]
    owners = {id: each["owner"] for id, each in hexes[0].items()} | {row["hex"]: row["winner"] for row in hands}
    assert hands and owners == {id: each["owner"] for id, each in hexes[1].items()}
    assert waiting and {row["id"] for row in asked} == waiting
    assert [(row["turn"], row["command"], "a slip" in row["text"]) for row in undone] == [(5, "rule", True)]
    assert gains[0] == {"id": "aurel", "gain": 30}
