"""A query that does not read `text` or `data` is answered from a lighter table, with the same result."""

from pathlib import Path

import pytest

from turnledger.projections.sql import cache

COLUMNS = "id, turn, seq, phase, type, actor, audience, recorded_at, entry_hash"


def cached_tables(campaign):
    return {path.stem for path in Path(f"{campaign.ledger.path}.cache").glob("*/*.parquet")}


@pytest.mark.parametrize("rules", ["dominions", "kingdom", "frontier"])
def test_the_index_has_the_rows_of_the_whole_table(make, rules):
    campaign = make(rules, turns=2)
    campaign.note("A slip")
    campaign.undo("Taken back")
    queries = [f"select {COLUMNS} from events", f"select {COLUMNS}, undone, position, command from history"]
    from_index = [campaign.sql(query) for query in queries]
    assert cached_tables(campaign) == {"index"}
    campaign.drop_caches()
    texts = campaign.sql(f"select {COLUMNS}, text from history")
    assert cached_tables(campaign) == {"texts"}
    campaign.drop_caches()
    campaign.sql("select data from events")
    assert campaign.sql(f"select {COLUMNS}, text from history") == texts
    assert [campaign.sql(query) for query in queries] == from_index
    assert cached_tables(campaign) == {"events"}


@pytest.mark.parametrize(
    "query",
    [
        "select e from events e",
        "select #8 from events",
        "select count(*) n from (from events union from events)",
        "select try(columns('te.t')) from events",
        "select h from events e(a, b, c, d, e, f, g, h)",
    ],
)
def test_a_query_that_reads_text_without_naming_it_gets_the_whole_table(make, query):
    campaign = make("houses", turns=1)
    first = campaign.sql(query)
    assert cached_tables(campaign) == {"index", "events"}
    assert first and first == campaign.sql(query)


def test_so_does_one_that_names_text_and_reads_data_too(stored_vale):
    (row,) = stored_vale.sql("select e from events e where text like '%is founded%'")
    assert row["e"]["data"]
    assert cached_tables(stored_vale) == {"texts", "events"}


def test_so_does_one_in_a_process_of_its_own(stored_vale):
    assert "is founded" in stored_vale.sql("select e from events e", seconds=60)[0]["e"]["text"]


def test_small_segments_of_the_index_are_joined(make, monkeypatch):
    monkeypatch.setattr(cache, "MOST_SMALL", 2)
    campaign = make("houses")
    for turn in (1, 2, 3):
        campaign.autoplay(1)
        assert campaign.sql("select count(*) n from events where type = 'turn_closed'") == [{"n": turn + 1}]
    assert len(list(Path(f"{campaign.ledger.path}.cache").iterdir())) == 2
