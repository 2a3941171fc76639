"""What SQL and the table exports rely on DuckDB for."""

import csv
import io
import os
import signal
import subprocess
import sys
import threading

import pytest

from turnledger.commands import Refusal
from turnledger.projections.formats.spreadsheet import write_csv as write_cells
from turnledger.projections.sql import segments
from turnledger.projections.sql.connection import connect
from turnledger.projections.sql.export import _write_csv
from turnledger.projections.sql.results import write_csv
from turnledger.projections.sql.tables import DECIMAL, literals

posix = pytest.mark.skipif(os.name != "posix", reason="signals and names that Windows lacks")


def read(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def printed(write, columns, rows):
    text = io.StringIO(newline="")
    write(columns, rows, text)
    return list(csv.reader(io.StringIO(text.getvalue(), newline="")))


def test_now_is_utc_like_the_record_and_no_bar_is_printed_into_a_python_session(make):
    query = "select hour(now()) = hour(now() at time zone 'UTC') utc, current_setting('enable_progress_bar') bar"
    script = (
        "import sys; from turnledger.commands import Campaign; print(Campaign.open(sys.argv[1]).sql(sys.argv[2]));"
        "from turnledger.projections.sql.segments import writer\n"
        "with writer() as db: print(db.execute(sys.argv[2]).fetchall())"
    )
    command = [sys.executable, "-c", script, make("houses").ledger.path, query]
    done = subprocess.run(command, env=os.environ | {"TZ": "Asia/Tokyo"}, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["[{'utc': True, 'bar': False}]", "[(True, False)]"]


@posix
def test_ctrl_c_during_a_query_is_an_interruption_and_not_a_crash(request):
    # A shell's background job inherits a Ctrl+C that is ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    with pytest.raises(KeyboardInterrupt), connect(threads=1) as db:
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        db.execute("select sum(hash(range)) from range(100000000000)").fetchall()


def test_a_parameter_has_no_value_and_an_extension_is_never_fetched(make):
    campaign = make("houses")
    for query, said in (("select ?", "parameters"), ("select '10.0.0.1'::inet", "not in the catalog")):
        with pytest.raises(Refusal, match=said):
            campaign.sql(query)


def test_a_view_can_be_listed_or_reached_without_spelling_its_name(make):
    campaign = make("houses")
    assert {"viewname": "house"} in campaign.sql("select viewname from pg_views")
    assert len(campaign.sql("from query_table('hou' || 'se')")) == 3


def test_a_field_named_like_a_column_that_duckdb_adds_to_files_is_the_gms_own(make):
    names = ["filename", "file_row_number", "file_index", "rowid"]
    campaign = make(fields={"realm": dict.fromkeys(names, "number")})
    campaign.rule([f"set {campaign.actors[0]} {name} 7" for name in names], "test")
    campaign.resolve()
    query = f"select {', '.join(names)} from realm where turn = 1 and id = '{campaign.actors[0]}'"
    assert campaign.sql(query) == [dict.fromkeys(names, 7)]


@pytest.mark.parametrize("rules", ["dominions", "provinces"])
def test_an_exported_csv_has_the_cells_that_sql_prints(make, tmp_path, rules):
    campaign = make(rules, turns=2)
    campaign.note('x;=1+1, "quoted" é')
    campaign.export(tmp_path / "out", "csv")
    for view in campaign.sql_schema():
        answer = campaign.sql(f'from "{view.name}"')
        rows = (row.values() for row in answer)
        assert read(tmp_path / "out" / f"{view.name}.csv") == printed(write_csv, answer.columns, rows)


def test_duckdb_guards_a_formula_after_any_space_or_separator_as_python_does(tmp_path):
    spaces = [each for each in map(chr, range(sys.maxunicode)) if each.isspace() and each not in "\t\r\n"]
    guarded = {f"{space}=1": f"'{space}=1" for space in spaces}
    guarded |= {"\t=1": "'\t'=1", 'a;"-1;;@b\n＋c': "a;'\"-1;;'@b\n'＋c", "a-b": "a-b"}
    with segments.writer() as db:
        _write_csv(db, f"select unnest({literals(guarded)}) t", {"t": "VARCHAR"}, tmp_path / "t.csv")
    expected = [["t"], *([text] for text in guarded.values())]
    assert read(tmp_path / "t.csv") == printed(write_cells, ["t"], ([text] for text in guarded)) == expected


def test_exported_decimals_are_exact_and_unpadded_and_text_keeps_its_zeros(tmp_path):
    columns = {"a": DECIMAL, "b": DECIMAL, "c": f"MAP(VARCHAR,{DECIMAL})"}
    values = ("-999999999999999.000001", "100", """map{'"1.50': 10, 'k': 1.05, 'z': 0}""")
    select = ", ".join(f"({value})::{type} {name}" for value, (name, type) in zip(values, columns.items(), strict=True))
    with segments.writer() as db:
        _write_csv(db, f"select {select}", columns, tmp_path / "t.csv")
    assert read(tmp_path / "t.csv")[1] == ["-999999999999999.000001", "100", r'{"\"1.50":10,"k":1.05,"z":0}']


@pytest.mark.skipif(sys.platform != "linux", reason="a name that is not UTF-8")
def test_a_folder_that_duckdb_cannot_name_is_refused_and_not_left_behind(make, tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    with pytest.raises(Refusal, match="not UTF-8"):
        make("houses").export(folder, "parquet")
    assert not folder.exists()


@posix
@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_an_export_with_no_room_names_its_folder_and_builds_no_second_cache(make, tmp_path, user_cache, format):
    import resource

    campaign, usual = make("houses", turns=1), resource.getrlimit(resource.RLIMIT_FSIZE)
    campaign.sql("show tables")
    with pytest.raises(Refusal, match=r"into this folder\. File too large"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, usual[1]))
        try:
            campaign.export(tmp_path / "out", format)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert not user_cache.exists() and not (tmp_path / "out").exists()
