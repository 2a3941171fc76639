"""The menu: each role's pages, grouped by what the reader is doing."""

from typing import NamedTuple

from turnledger.domain.audience import GM, PUBLIC


class Section(NamedTuple):
    """A group of pages, as labels by path. On a phone it is one tab, which leads to its first page."""

    label: str
    icon: str
    pages: dict[str, str]


_GM = [
    Section(
        "Turn",
        "quill",
        {"/": "Overview", "/draft": "Read a thread", "/schedule": "Schedule", "/discord": "Discord", "/desk": "Desk"},
    ),
    Section("Publish", "scroll", {"/report": "Reports", "/map": "Map", "/chart": "Charts", "/chronicle": "Chronicle"}),
    Section(
        "Inspect",
        "search",
        {"/world": "World", "/diplomacy": "Diplomacy", "/timeline": "Timeline", "/dice": "Dice", "/sql": "SQL"},
    ),
    Section("Try out", "fork", {"/branches": "What-ifs", "/odds": "Odds"}),
    Section(
        "Manage",
        "key",
        {
            "/invites": "Invites",
            "/players": "Add a player",
            "/downloads": "Downloads",
            "/restore": "Restore",
            "/rules": "Rules",
        },
    ),
]
_PLAYER = [
    Section("Home", "tower", {"/": "Home"}),
    Section("Orders", "quill", {"/orders": "Orders", "/diplomacy": "Diplomacy"}),
    Section("Map", "map", {"/map": "Map"}),
    Section("Story", "scroll", {"/report": "Reports", "/chronicle": "Chronicle", "/chart": "Charts"}),
    Section("Look up", "search", {"/world": "World", "/dice": "Dice", "/rules": "Rules"}),
]
_PUBLIC = [
    Section("Story", "scroll", {"/report": "Reports", "/chronicle": "Chronicle", "/chart": "Charts"}),
    Section("Map", "map", {"/map": "Map", "/diplomacy": "Treaties"}),
    Section("Dice", "search", {"/dice": "Dice"}),
]


def sections_for(viewer: str) -> list[Section]:
    return {GM: _GM, PUBLIC: _PUBLIC}.get(viewer, _PLAYER)
