import io
import re
import zipfile
from datetime import date
from decimal import Decimal

import pytest
import xlwt
from openpyxl import Workbook

from turnledger.commands.intake import setups
from turnledger.commands.intake.setups import read_setup, setup_from
from turnledger.domain.errors import Refusal

HEXES = [{"id": "0101", "owner": "Zoë", "gold": "1,200"}, {"id": "0102", "gold": "5"}]


@pytest.fixture(autouse=True)
def made_up_rule_set(monkeypatch):
    monkeypatch.setattr(setups, "columns_of", columns)


def columns(rules):
    if rules != "vale":
        raise Refusal("There is no such rule set.", "Try vale.")
    return {"realm": ["name", "treasury"], "hex": ["id", "owner", "gold", "life_quality"]}


def setup(text, sheets=None):
    return setup_from("s.toml", f'rules = "vale"\n{text}'.encode(), sheets or {})


def csv(text):
    return setup('hex = "h.csv"', {"h.csv": text.encode()}).rows["hex"]


def workbook(*rows, change=lambda sheet: None):
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Hexes")
    for row in rows:
        sheet.append(row)
    change(sheet)
    book.save(saved)
    return saved.getvalue()


def xlsx(data, named="b.xlsx#hexes"):
    return setup(f'hex = "{named}"\n[fields.hex]\nFound = "text"', {"b.xlsx": data}).rows["hex"]


def problems(read, *given):
    with pytest.raises(Refusal) as refusal:
        read(*given)
    return [str(problem) for problem in refusal.value.problems]


def test_every_row_and_key_of_a_toml_setup_knows_its_line():
    read = setup(
        '''Name = """The [[realm]]
# = vale"""
hex = [  # { id = "no" }
  { id = "0101", tags = ["a,", { b = 1 }] },

  { ID = '}', "Life Quality" = 1.10 }, { id = "3" },
]
[[realm]]
name = "Aurel"
[realm.stock]
wood = 1
[options]
era.start = 1066-10-14
[[realm]]

Treasury = 2_000
'''
    )
    assert read.top == {"rules": "vale", "name": "The [[realm]]\n# = vale", "options": {"era": {"start": "1066-10-14"}}}
    assert [row.where for row in read.rows["hex"]] == ["s.toml:5", "s.toml:7", "s.toml:7"]
    assert read.rows["hex"][1].values == {"id": "}", "life_quality": Decimal("1.10")}
    aurel, second = read.rows["realm"]
    assert (aurel.at("stock"), second.where, second.at("treasury")) == ("s.toml:11", "s.toml:15", "s.toml:17")
    assert [read.where(path) for path in ("name", "options.era.start")] == ["s.toml:2", "s.toml:14"]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("name = “Vale”", "straight quotes"),
        ("id = 0101", "starts with a zero"),
        ("gold = 200,000", "200_000"),
        ("npc = True", "lower case"),
        ("name = Vale", "quotes round text"),
        ('hex = "maps\\hexes.csv"', "backslash"),
        ('rules = "vale"', "only once"),
        ('Rules = "vale"', "already given at s.toml:1"),
        ("hex = [", "not valid TOML"),
        ("year = nan", "ordinary number"),
        ("a = " + "[" * 5000, "nested"),
        ("[realm]", "[[realm]]"),
        ('hex = "gone.csv"', "gone.csv"),
        ('hex = "old.numbers"', "Save it as"),
    ],
    ids=lambda value: value[:20],
)
def test_a_slip_in_toml_is_refused_with_its_line_and_a_remedy(line, advice):
    [problem] = problems(setup, line)
    assert problem.startswith("s.toml:2: ")
    assert advice in problem


def test_an_unknown_rule_set_is_refused_at_its_line():
    assert problems(setup_from, "s.toml", b'\nrules = "x"', {}) == ["s.toml:2: There is no such rule set."]


def test_sheets_lie_beside_a_setup_on_disk_but_never_for_an_upload(tmp_path):
    (tmp_path / "h.csv").write_bytes(b"id\n0101\n")
    (tmp_path / "s.toml").write_bytes(b'rules = "vale"\nhex = "h.csv"')
    assert read_setup(tmp_path / "s.toml").rows["hex"][0].values == {"id": "0101"}
    assert "Send one file" in problems(setup, f"hex = '{tmp_path / 'h.csv'}'")[0]
    assert setup("hex = 'maps\\H.csv'", {"h.csv": b"id\n1"}).rows["hex"][0].values == {"id": "1"}


@pytest.mark.parametrize(
    "text",
    [
        'id,owner,gold\n0101,Zoë,"1,200"\n0102,,5',
        "\ufeff ID ; Owner ;GOLD;;\r\n0101; Zoë\u00a0;1,200;;\r\n;;;;\r\n0102;;5\r\n\x1a",
        "id\towner\tgold\r0101\tZoë\t1,200\r0102\t\t5",
        "```csv\nid|owner|gold\n0101|Zoë|1,200\n0102||5\n```\n",
        "sep=:\nid:owner:gold\n0101:Zoë:1,200\n0102::5",
        '"Hexes", of the vale\nOwner;Al\n\n;id;;owner;gold\n;0101;;Zoë;1,200\n;id;;owner;gold\n;0102;;;5',
        '#,id,gold,owner\n1,="0101", "1,200",Zoë\n2,0102,5',
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(text):
    assert [row.values for row in csv(text)] == HEXES


def test_a_cell_knows_its_row_and_column_and_an_unknown_column_is_passed_on():
    first, second = csv('Title\nid,Ownr\n1,"two\r\nlines"\n2,Al')
    assert (first.values, second.at("ownr")) == ({"id": "1", "ownr": "two\nlines"}, "h.csv, row 4, column B")


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("", "h.csv: This sheet is empty"),
        ("0101,5", "h.csv: No row names the columns"),
        ("id,gold,Gold\n1,2,3", 'h.csv, row 1, column C: Column B is also "gold"'),
        ("id,gold\n1,2,x", 'h.csv, row 2, column C: "x" has no heading'),
        ("id,gold,owner\n1,200,000,", "h.csv, row 2: This row has more cells"),
        ('id,owner\n1,"Al\n2,Bo', "h.csv, row 2: A cell here starts with a quote"),
        ("id,gold\n1,#REF!", "h.csv, row 2, column B: This cell shows the error"),
        ("id,gold\n1,2\nTotal,2", 'h.csv, row 3: "Total" looks like a row of totals'),
        ("id,gold\n1,2\n,\nDraft,", 'h.csv, row 4: "Draft" looks like a note'),
        ("id,gold\n1,2\nSource: the old wiki,", "h.csv, row 3: "),
        ("id,gold\n1,2\n\nname,owner", "h.csv, row 4: A second table"),
        ("id,gold\n1,2\n\nid,gold,owner\n2,3,Al", "h.csv, row 1: A table starts here, and another at row 4"),
        ("1,2\nid,gold\n2,3", "h.csv, row 1: This looks like a row of the table"),
    ],
)
def test_a_sheet_that_could_be_misread_is_refused_at_the_place(text, start):
    [problem] = problems(csv, text)
    assert problem.startswith(start)


@pytest.mark.parametrize("named", ["b.xlsx#Hexes", "b.xlsx# HEXES", "b.xlsx"])
def test_a_workbook_gives_exact_values_under_a_merged_title(named):
    def dress(sheet):
        sheet.merge_cells("A1:D1")
        sheet["B5"].number_format = "0%"

    rows = [["Hexes"], [], ["ID", "Gold", "Owner", "Found"], [101, 0.1 + 0.2, True, date(2027, 1, 4)], [" 2 ", 1]]
    first, second = xlsx(workbook(*rows, change=dress), named)
    assert first.values == {"id": 101, "gold": Decimal("0.3"), "owner": True, "found": "2027-01-04"}
    assert (second.values, second.at("gold")) == ({"id": "2", "gold": "100%"}, "b.xlsx#Hexes, row 5, column B")


def test_an_unnamed_sheet_is_the_only_one_that_names_a_field():
    def rename(sheet):
        sheet.title = "Map"

    def double(sheet):
        rename(sheet)
        sheet.parent.copy_worksheet(sheet)

    assert xlsx(workbook(["id"], [1], change=rename), "b.xlsx")[0].where == "b.xlsx#Map, row 2"
    assert "Say which sheet" in problems(xlsx, workbook(["id"], [1], change=double), "b.xlsx")[0]


def test_every_doubtful_cell_of_a_workbook_is_refused_at_once():
    rows = [["id", "gold"], [1, "=1+1"], [2, "#DIV/0!"], [date(2027, 1, 2), 3], [4, 9], [5]]
    found = problems(xlsx, workbook(*rows, change=lambda sheet: sheet.merge_cells("B5:B6")))
    expected = ["2, column B: This formula", "3, column B: This cell shows", "4, column A: The spreadsheet holds"]
    for problem, start in zip(found, [*expected, "5, column B: This cell is merged"], strict=True):
        assert problem.startswith(f"b.xlsx#Hexes, row {start}")


def test_a_formula_gives_its_saved_result():
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(["id", "gold"], [1, "=1+1"]))) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v />", b"<v>2</v>").replace(b"<v></v>", b"<v>2</v>"))
    assert xlsx(saved.getvalue())[0].values == {"id": 1, "gold": 2}


def test_a_wrong_sheet_a_damaged_workbook_and_a_zip_bomb_are_refused():
    assert "The sheets are: Sheet, Hexes" in problems(xlsx, workbook(["id"]), "b.xlsx#Map")[0]
    assert "damaged" in problems(xlsx, workbook(["id"])[:-99])[0]
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w") as archive:
        archive.writestr("xl/workbook.xml", b"")
        archive.filelist[0].file_size = 10**9
    assert "Unpacked" in problems(xlsx, bomb.getvalue())[0]


def rezipped(data, change):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(saved := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return saved.getvalue()


def test_the_zero_that_stands_in_for_an_uncalculated_formula_is_refused():
    data = rezipped(
        workbook(["id", "gold"], [1, "=4*50"], [2, 0]), lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", xml)
    )
    [problem] = problems(xlsx, data)
    assert problem.startswith("b.xlsx#Hexes, row 2, column B: This formula")


def test_a_strict_workbook_reads_like_any_other():
    def strict(xml):
        xml = xml.replace(b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml")
        return xml.replace(b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument")

    rows = xlsx(rezipped(workbook(["id", "owner"], [1, "two_x000D_\nlines"]), strict))
    assert rows[0].values == {"id": 1, "owner": "two\nlines"}


def as_xlsx():
    def dress(sheet):
        sheet["B2"].number_format = "0%"
        sheet.row_dimensions[3].hidden = True

    return workbook(["id", "gold", "owner"], [1, 0.5, "Zoë"], [2, 2], change=dress)


def as_xls():
    sheet = (book := xlwt.Workbook()).add_sheet("Hexes")
    for row, values in enumerate([["id", "gold", "owner"], [1, 0.5, "Zoë"], [2, 2]]):
        for column, value in enumerate(values):
            sheet.write(row, column, value, xlwt.easyxf(num_format_str="0%" if value == 0.5 else "General"))
    sheet.row(2).hidden = True
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def as_ods(last='<t:table-cell o:value-type="float" o:value="2" t:number-columns-repeated="2"/>'):
    def text(*words):
        return "".join(f'<t:table-cell o:value-type="string"><x:p>{word}</x:p></t:table-cell>' for word in words)

    spaces = {"o": "office", "t": "table", "x": "text"}
    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in spaces.items())
    content = f"""<o:document-content {spaces}><o:body><o:spreadsheet><t:table t:name="Hexes">
        <t:table-row>{text("id", "gold", "owner")}</t:table-row>
        <t:table-row><t:table-cell o:value-type="float" o:value="1"/>
            <t:table-cell o:value-type="percentage" o:value="0.5"/>{text("Z<x:span>oë</x:span>")}</t:table-row>
        <t:table-row t:visibility="filter">{last}</t:table-row>
        <t:table-row t:number-rows-repeated="1048573"><t:table-cell t:number-columns-repeated="16384"/></t:table-row>
        </t:table></o:spreadsheet></o:body></o:document-content>"""
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", content)
    return saved.getvalue()


@pytest.mark.parametrize(("file", "make"), [("b.xlsx", as_xlsx), ("b.xls", as_xls), ("b.ods", as_ods)])
def test_each_workbook_format_gives_the_same_rows_and_says_that_hidden_ones_were_read(file, make):
    read = setup(f'hex = "{file}"', {file: make()})
    assert [row.values for row in read.rows["hex"]] == [{"id": 1, "gold": "50%", "owner": "Zoë"}, {"id": 2, "gold": 2}]
    [note] = read.notes
    assert str(note).startswith(f"{file}#Hexes: Hidden rows were read like the others (3)")


def test_an_ods_formula_without_a_result_is_refused():
    data = as_ods('<t:table-cell t:formula="of:=1+1"/>')
    assert "This formula" in problems(setup, 'hex = "b.ods"', {"b.ods": data})[0]


def test_an_inline_table_may_span_lines():
    [row] = setup('hex = [{\n  id = "1",\n  gold = 2,\n}]').rows["hex"]
    assert (row.values, row.at("gold")) == ({"id": "1", "gold": 2}, "s.toml:4")
