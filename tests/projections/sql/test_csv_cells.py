"""DuckDB guards a CSV cell just as Python does, though it passes over text that is plainly harmless."""

import re
from itertools import product

from turnledger.projections.formats.spreadsheet import GUARDS
from turnledger.projections.sql.connection import connect
from turnledger.projections.sql.export import _cell


def guarded(text):
    for pattern, replacement in GUARDS:
        text = re.sub(pattern, replacement, text)
    return text


def test_every_short_text_is_guarded_alike():
    texts = ["".join(each) for size in (1, 2, 3) for each in product('a1{[é ";\t\r\n=-＠\xa0', repeat=size)]
    with connect() as db:
        query = f"SELECT {_cell('text', 'VARCHAR')} FROM (SELECT unnest(?) AS text)"
        assert [cell for (cell,) in db.execute(query, [texts]).fetchall()] == [guarded(text) for text in texts]
