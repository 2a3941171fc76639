"""The menu: each role's pages, grouped by what the reader is doing."""

from typing import NamedTuple

from turnledger.domain.audience import GM, PUBLIC


class MenuSection(NamedTuple):
    """A group of pages, as labels by path. On a phone it is one tab, which leads to its first page."""

    label: str
    icon: str
    pages: dict[str, str]


_GM = [
    MenuSection(
        "Turn",
        "quill",
        {"/": "Overview", "/draft": "Read a thread", "/desk": "Desk", "/schedule": "Schedule"},
    ),
    MenuSection(
        "Publish", "scroll", {"/report": "Reports", "/map": "Map", "/chart": "Charts", "/chronicle": "Chronicle"}
    ),
    MenuSection(
        "Inspect",
        "search",
        {"/world": "World", "/diplomacy": "Diplomacy", "/timeline": "Timeline", "/dice": "Dice", "/sql": "SQL"},
    ),
    MenuSection("Try out", "fork", {"/branches": "What-ifs", "/odds": "Odds"}),
    MenuSection(
        "Manage",
        "key",
        {
            "/invites": "Invites",
            "/players": "Add a player",
            "/discord": "Discord",
            "/downloads": "Downloads",
            "/restore": "Restore",
            "/rules": "Rules",
            "/game": "Change the rules",
        },
    ),
]
_PLAYER = [
    MenuSection("Home", "tower", {"/": "Home"}),
    MenuSection("Orders", "quill", {"/orders": "Orders", "/diplomacy": "Diplomacy"}),
    MenuSection("Map", "map", {"/map": "Map"}),
    MenuSection("Story", "scroll", {"/report": "Reports", "/chronicle": "Chronicle", "/chart": "Charts"}),
    MenuSection("Look up", "search", {"/world": "World", "/dice": "Dice", "/rules": "Rules"}),
]
_PUBLIC = [
    MenuSection("Story", "scroll", {"/report": "Reports", "/chronicle": "Chronicle", "/chart": "Charts"}),
    MenuSection("Map", "map", {"/map": "Map", "/diplomacy": "Treaties"}),
    MenuSection("Look up", "search", {"/world": "World", "/dice": "Dice"}),
]


def sections_for(viewer: str) -> list[MenuSection]:
    return {GM: _GM, PUBLIC: _PUBLIC}.get(viewer, _PLAYER)
