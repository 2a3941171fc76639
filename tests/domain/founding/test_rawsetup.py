from turnledger.domain.founding.rawsetup import RawSetup, Row


def test_a_place_falls_back_to_its_nearest_parent_and_then_the_file():
    setup = RawSetup("s.toml", {}, {}, {"options": "s.toml:3", "options.year": "s.toml:4"})
    places = [setup.where(path) for path in ("options.year", "options.era.start", "name")]
    assert places == ["s.toml:4", "s.toml:3", "s.toml"]


def test_a_value_left_out_is_placed_at_its_row():
    row = Row({"gold": 1}, "s.toml:5", {"gold": "s.toml:6"})
    assert (row.at("gold"), row.at("tax")) == ("s.toml:6", "s.toml:5")
