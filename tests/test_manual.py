"""Runs the manual as a reader would.

A fenced block after a sentence that ends in "`NAME.EXT`:" is that file, or as a `diff` a change to it.
An `sh` block is run, and a command marked
`# refused` must be. A `text` block straight after it holds lines of what it printed.
"""

import re
import runpy
import shlex
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

from tests.commands.web.serving import Person, Site, words
from tests.commands.web.test_draft import form_fields
from turnledger.commands import Campaign
from turnledger.commands.access import digest_of
from turnledger.commands.cli import SECTIONS, turnledger

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.rglob("*.md")])
WORKED = [
    "your-own-game",
    "first-campaign",
    "setup",
    "running-a-game",
    "judging",
    "diplomacy",
    "disputes",
    "python-api",
]
COMMANDS = [name for names in SECTIONS.values() for name in names]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def fences(page):
    """Each fenced block's language and text, and the words that lead to it from the block before."""
    lead = ""
    for token in tokens(page):
        if token.type == "inline":
            lead = token.content
        elif token.type == "fence":
            yield token.info, token.content, lead
            lead = ""


def parse(arguments):
    """Reads a command line without running it."""
    root = turnledger.make_context("turnledger", list(arguments))
    name, command, rest = turnledger.resolve_command(root, arguments[2:] if arguments[0] == "-L" else arguments)
    command.make_context(name, rest, root)


def run_line(shell, line):
    words = shlex.split(line, comments=True)
    if words[0] == "pip":  # tests/test_packaging.py covers installing.
        return ""
    assert words[0] == "turnledger"
    arguments, target = (words[1:-2], words[-1]) if words[-2] == ">" else (words[1:], None)
    if arguments[0] == "serve":
        parse(arguments)
        return ""
    seed = ["--seed", "manual"] * (arguments[0] in ("new", "demo"))
    printed = shell(*arguments, *seed, status=int(line.endswith("# refused")))
    if target:
        Path(target).write_text(printed, encoding="utf-8")
    return printed


def patched(path, diff):
    """A file's text with a diff's `-` lines taken out and its `+` lines put in."""
    lines, text = diff.splitlines(keepends=True), path.read_text(encoding="utf-8")
    before, after = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert text.count(before) == 1, before
    return text.replace(before, after)


@pytest.mark.parametrize("page", [ROOT / "README.md", *(DOCS / f"{name}.md" for name in WORKED)], ids=lambda p: p.stem)
def test_a_page_works_from_top_to_bottom_in_an_empty_folder(shell, page):
    printed = []
    for language, text, lead in fences(page):
        if language == "sh":
            printed = "".join(run_line(shell, line) for line in text.splitlines()).splitlines()
        elif language == "python":
            exec(compile(text, str(page), "exec"), {})
        elif file := re.search(r"`([\w-]+\.\w+)`:$", lead):
            Path(file[1]).write_text(patched(Path(file[1]), text) if language == "diff" else text, encoding="utf-8")
        else:
            assert not lead, f"The block after {lead!r} is not run"
            assert [line for line in text.splitlines() if line not in printed] == [], "\n".join(printed)
    assert any(Path().rglob("*.ledger"))


def test_the_orders_shown_to_players_are_accepted(shell):
    Path("setup.toml").write_text(shell("rules", "dominions", "--setup"), encoding="utf-8")
    shell("new", "setup.toml")
    ((_, orders, _),) = fences(DOCS / "players.md")
    assert "- every turn: relief 35,000" in shell("submit", "-", stdin=orders)
    assert "- give 10,000 to Brand" in shell(
        "check", "-", stdin="More orders for Aurel\ngive 10,000 to Brand: For the road"
    )


def anchors(page):
    found = tokens(page)
    titles = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    spans = [span for token in tokens(page) for span in token.children or ()]
    targets = [span.attrs.get("href") or span.attrs["src"] for span in spans if span.type in ("link_open", "image")]
    return [target for target in targets if "://" not in target]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    def resolves(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not resolves(link)] == []


def test_the_readme_leads_to_every_page():
    assert {page.relative_to(ROOT).as_posix() for page in DOCS.rglob("*.md")} <= set(links(ROOT / "README.md"))


def test_the_command_reference_is_the_help_of_today():
    reference = runpy.run_path(str(ROOT / "scripts" / "reference"))["reference"]()
    assert (DOCS / "commands.md").read_text(encoding="utf-8") == reference, "Run scripts/reference."


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_has_an_example_of_it_that_parses(name):
    epilog = turnledger.get_command(click.Context(turnledger), name).epilog
    examples = [shlex.split(re.split(" [<>] ", line)[0]) for line in re.findall(r"^  turnledger (.*)", epilog, re.M)]
    assert any(name in example for example in examples)
    for example in examples:
        parse(example)


def test_the_api_page_names_every_public_member_of_campaign():
    named = set(re.findall(r"`(\w+)[`(]", (DOCS / "python-api.md").read_text(encoding="utf-8")))
    assert {name for name in dir(Campaign) if not name.startswith("_")} - named == set()


def test_getting_started_plays_a_turn_with_the_controls_that_it_names(tmp_path):
    page = DOCS / "getting-started.md"
    *_, (_, thread, _) = fences(page)
    with Site(tmp_path / "campaign.ledger", founder=digest_of("founder")) as site:
        gm = Person(site, "founder")
        seen = [gm.get("/"), gm.post("/new", example="dominions")]
        gm = Person(site, "founder")
        seen += [gm.get("/"), gm.get("/draft"), drafted := gm.post("/draft", orders=thread)]
        doubt = re.search(r'name="([^"]*)" value="tax low"', drafted.text)[1]
        assert "tax low" in words(gm.post("/draft/record", **form_fields(drafted) | {doubt: "tax low"}))
        seen += [gm.post("/turn/resolve", turn=1, hold="yes"), gm.get("/desk")]
        answer = {"1/aurel/acted|answer": "They send spears.", "turn": 1, "close": "yes"}
        seen += [gm.post("/desk", **answer), gm.get("/reports")]
    shown = " ".join(map(words, seen))
    assert "Aurel spends an action on this: “Send envoys to the hill clans”" in shown
    assert [name for name in re.findall(r"\*\*(.*?)\*\*", page.read_text(encoding="utf-8")) if name not in shown] == []
