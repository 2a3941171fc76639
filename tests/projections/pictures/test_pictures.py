import re
import struct
from decimal import Decimal
from functools import partial
from itertools import combinations
from xml.etree.ElementTree import fromstring

import pytest
import resvg_py
from hypothesis import given, settings
from hypothesis import strategies as st

from turnledger.domain.display import Edge, Graph, HexMap, Node, Tile
from turnledger.projections.pictures import draw, draw_chart, layout, terrain, to_png
from turnledger.projections.pictures.looks import looks

LAYOUTS = {"map": layout.as_map, "tree": layout.as_tree, "ring": layout.as_ring}
TEXT = "{http://www.w3.org/2000/svg}text"


def words(svg):
    return [each.text for each in fromstring(svg).iter(TEXT)]


def places(svg):
    return {each.text: (float(each.get("x")), float(each.get("y"))) for each in fromstring(svg).iter(TEXT)}


def pictures(name):
    nodes = [Node(name, name, name, name), Node("b", "b")]
    return [
        draw(HexMap([Tile(1, 1, name, name, name, True, True, 2, True, (name,) * 3)]), name),
        *(draw(Graph(kind, nodes, [Edge(name, "b", name), Edge("b", "b")]), name) for kind in LAYOUTS),
        draw_chart(name, {name: [(1, 1)]}, name),
    ]


@pytest.mark.parametrize("name", ['"/><a>', "</title>", "&amp;", "]]><!--", "漢字"])
def test_names_stay_text(name):
    for svg, harmless in zip(pictures(name), pictures("x"), strict=True):
        assert {each.tag for each in fromstring(svg).iter()} == {each.tag for each in fromstring(harmless).iter()}
        assert name in words(svg)


@pytest.mark.parametrize("name", ["a\x00\x1b\ud800\uffffb", "long " * 4000, "w" * 4000, " "])
def test_odd_names_still_give_a_small_valid_picture(name):
    assert all(int(fromstring(svg).get("width")) < 800 for svg in pictures(name))


def test_pictures_can_share_a_strict_page_as_they_have_no_ids_or_styles():
    for svg in pictures("x"):
        assert not {name for each in fromstring(svg).iter() for name in each.attrib} & {"id", "style", "href"}


def test_a_picture_of_nothing_says_so():
    for svg in [draw(HexMap([]), "T"), draw(Graph("map", [], []), "T"), draw_chart("T", {"a": []})]:
        assert words(svg) == ["T", "Nothing to show."]


def test_even_columns_sit_half_a_hex_lower():
    at = places(draw(HexMap([Tile(c, r, f"{c}.{r}", "sea") for c in (1, 2, 3) for r in (1, 2)]), ""))
    assert at["1.1"][1] == at["3.1"][1]
    assert at["2.1"][1] == (at["1.1"][1] + at["1.2"][1]) / 2


@pytest.mark.parametrize(("other", "joined"), [((3, 2), True), ((3, 3), True), ((2, 1), True), ((3, 1), False)])
def test_roads_join_only_neighbours(other, joined):
    svg = draw(HexMap([Tile(*place, "", "plains", road=True) for place in [(2, 2), other]]), "")
    road = re.search(f'd="([^"]*)" {terrain.ROAD_PEN}', svg)[1]
    assert bool(re.fullmatch(r"M\d+ \d+ \d+ \d+", road)) == joined


def test_the_legend_names_what_is_on_the_map_and_no_more():
    svg = draw(HexMap([Tile(1, 1, "", "forest", "Esk", river=True)]), "", groups=["Hidden", "Esk"])
    assert set(words(svg)) == {"Es", "Esk", "forest", "river"}


def test_an_owner_keeps_its_look_when_others_come_and_go():
    groups = ["Aurel", "Aurum", "Brand"]
    assert looks(groups, ["Aurum"])["Aurum"] == looks(groups, [*groups, "Auk"])["Aurum"]


def test_owners_differ_by_more_than_colour():
    names = [*(f"Realm {number}" for number in range(500)), "R1", "R", "漢", "漢字", "?", "!"]
    assert len({look.initials for look in looks([], names).values()}) == len(names)


def assert_apart(at, count):
    assert sorted(at) == list(range(count))
    for a, b in combinations(at.values(), 2):
        assert max(abs(a[0] - b[0]), abs(a[1] - b[1])) > 0.999


@pytest.mark.parametrize("kind", LAYOUTS)
@settings(max_examples=30, deadline=None)
@given(st.integers(1, 25), st.sets(st.tuples(st.integers(0, 24), st.integers(0, 24)), max_size=60))
def test_boxes_never_overlap(kind, count, pairs):
    links = tuple(sorted({(a % count, b % count) for a, b in pairs if a % count != b % count}))
    assert_apart(LAYOUTS[kind](count, links), count)


@pytest.mark.parametrize("kind", LAYOUTS)
@pytest.mark.parametrize("count", [40, 300])
def test_boxes_around_one_hub_never_overlap(kind, count):
    assert_apart(LAYOUTS[kind](count, tuple((0, node) for node in range(1, count))), count)


@pytest.mark.parametrize("kind", LAYOUTS)
def test_places_depend_on_neither_owners_nor_order(kind):
    edges = [Edge(f"n{a}", f"n{b}") for a, b in [(0, 1), (1, 2), (2, 3), (0, 3), (3, 4), (5, 6)]]
    ids = [f"n{number}" for number in range(8)]
    first = places(draw(Graph(kind, [Node(each, each) for each in ids], edges), ""))
    layout.as_map.cache_clear()
    second = places(draw(Graph(kind, [Node(each, each, "Esk") for each in ids[::-1]], edges[::-1]), ""))
    assert [first[each] for each in ids] == [second[each] for each in ids]


def test_a_policy_lies_below_all_its_prerequisites():
    links = ((0, 1), (1, 2), (3, 2), (4, 0), (4, 2))
    at = layout.as_tree(5, links)
    assert all(at[start][1] < at[end][1] for start, end in links)


@pytest.mark.parametrize("side", [5, 15])
def test_neighbours_on_a_map_lie_close(side):
    count = side * side
    links = (*((n, n + 1) for n in range(count) if (n + 1) % side), *((n, n + side) for n in range(count - side)))
    at = layout.as_map(count, links)
    assert sum(abs(complex(*at[a]) - complex(*at[b])) for a, b in links) / len(links) < 2


def test_an_edge_to_a_hidden_node_leaves_no_trace():
    nodes = [Node("a", "a")]
    assert draw(Graph("ring", nodes, [Edge("a", "spy", "plot")]), "") == draw(Graph("ring", nodes, []), "")


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([130, 2870], ["0", "500", "1,000", "1,500", "2,000", "2,500", "3,000"]),
        ([-1, 2], ["-1", "0", "1", "2"]),
        ([0, 0], ["0", "1"]),
        ([Decimal("0.1"), Decimal("0.75")], ["0.0", "0.2", "0.4", "0.6", "0.8"]),
        ([10**15 - 1, 10**15], ["999,999,999,999,999", "1,000,000,000,000,000"]),
    ],
)
def test_ticks_are_round_and_cover_the_values(values, ticks):
    shown = words(draw_chart("", {"Esk": list(enumerate(values))}))
    assert shown[shown.index("Turn") + 1 : shown.index("Esk")] == ticks


def test_a_long_series_is_thinned_but_keeps_its_spike():
    svg = draw_chart("", {"Esk": [(turn, 100 * (turn == 7777)) for turn in range(20_000)]})
    line = re.search(r'd="M([^"]*)" fill="none"', svg)[1].split()
    assert len(line) < 2000
    assert len(set(line[1::2])) == 2


def test_of_many_series_the_highest_are_named_and_the_rest_counted():
    at = places(draw_chart("", {f"r{number}": [(1, 0), (2, number)] for number in range(500)}))
    assert {name for name in at if name[0] == "r"} == {f"r{number}" for number in range(488, 500)}
    assert all(at[f"r{number}"][1] - at[f"r{number + 1}"][1] > 13 for number in range(488, 499))
    assert "488 more" in at


def test_a_png_has_its_text_on_a_machine_without_fonts(monkeypatch):
    monkeypatch.setattr(resvg_py, "svg_to_bytes", partial(resvg_py.svg_to_bytes, skip_system_fonts=True))
    assert len({to_png(draw(HexMap([]), title)) for title in ["Esk", "Ash", "Тор", "Лес"]}) == 4


def test_a_png_of_a_vast_map_is_scaled_down():
    png = to_png(draw(HexMap([Tile(1, 1, "", "sea"), Tile(100_001, 1, "", "sea")]), ""))
    assert struct.unpack(">II", png[16:24])[0] == 16_000


def test_a_line_goes_around_the_boxes_in_its_way():
    edges = [Edge(*ends) for ends in ["ab", "bc", "cd", "ad"]]
    svg = draw(Graph("tree", [Node(each, each) for each in "abcd"], edges), "")
    curves = [[*map(int, found)] for found in re.findall(r"M(\S+) (\S+)Q(\S+) (\S+) (\S+) (-?\d+)", svg)]
    x0, _, x1, _, x2, _ = max(curves, key=lambda curve: curve[5] - curve[1])
    # A third of the way down it passes "b", whose box reaches 64 to each side.
    assert abs((4 * x0 + 4 * x1 + x2) / 9 - places(svg)["b"][0]) > 64


def test_a_numbered_owner_keeps_its_number():
    found = looks([], ["Realm 12", "Realm 1", "Realm 2"])
    assert [look.initials for look in found.values()] == ["R1", "R12", "R2"]


def test_no_text_is_smaller_than_11_pixels():
    for svg in [*pictures("Lumber camp of the north"), draw_chart("T", {"Esk": [(1, 1), (2, 5)]}, narrow=True)]:
        assert min(map(float, re.findall(r'font-size="([\d.]+)"', svg))) >= 11


def test_a_narrow_chart_fits_a_phone_and_names_every_line():
    svg = draw_chart("Treasury", {name: [(1, 1), (2, 5_000_000)] for name in ("Aurel", "Brand")}, narrow=True)
    assert int(fromstring(svg).get("width")) <= 340
    assert {"Aurel 5,000,000", "Brand 5,000,000"} <= set(words(svg))


def test_a_newcomer_has_a_spare_colour_whoever_else_joins():
    alone, crowded = (looks(["Brand", "Dun"], ["Brand", "Cinder", *others]) for others in ([], ["Ash", "Bay"]))
    assert alone["Cinder"].colour == crowded["Cinder"].colour != crowded["Brand"].colour


def test_labels_on_a_crowded_ring_never_overprint_and_none_is_lost():
    edges = [Edge(f"n{a}", f"n{b}", f"{a}{b} banked on military") for a in range(6) for b in range(6) if a != b]
    svg = draw(Graph("ring", [Node(f"n{each}", f"n{each}") for each in range(6)], edges), "")
    assert len([text for text in words(svg) if "banked" in text]) == len(edges)
    spots = [spot for text, spot in places(svg).items() if re.match(r"\d\d banked", text)]
    # Each label is about 108 wide and 11 high.
    assert all(abs(a[0] - b[0]) > 108 or abs(a[1] - b[1]) > 11 for a, b in combinations(spots, 2))
