"""What the command line prints, for promises that hold for every output."""

import re
from collections.abc import Iterator

from click.testing import CliRunner

from turnledger.commands import Campaign
from turnledger.commands.cli import turnledger

Words = tuple[object, ...]


def printed(campaign: Campaign, *words: object, stdin: str | None = None) -> str:
    """All that a command prints, be it an answer or a refusal. Anything else is raised."""
    line = ["-L", str(campaign.ledger.path), *map(str, words)]
    done = CliRunner().invoke(turnledger, line, stdin, {"TURNLEDGER_DEBUG": "1"}, catch_exceptions=False)
    assert done.exit_code in (0, 1), done.output
    return done.output


def reads(campaign: Campaign, about: str, turn: int) -> Iterator[Words]:
    """Every command that takes `--as`, asked about a resolved turn and about the present."""
    for at in ((), ("--turn", turn)):
        for command in ("show", "report", "log"):
            yield command, *at
            yield command, *at, "--json"
        yield "why", about, campaign.rules.standings[0], *at, "--all"
    yield "report", "--format", "html"
    yield "map", "--turn", turn
    yield "proof", "--turn", turn
    yield "show", about
    yield "log", "--actor", about
    for form in ((), ("--json",)):
        yield "status", *form
        yield "chart", *(f"*.{field}" for field in campaign.rules.standings[:1]), *form
        yield "chronicle", *form
    yield "chronicle", "--format", "html"
    yield ("fairness",)


def without_head(campaign: Campaign, text: str) -> str:
    """Hashes and times differ between any two ledgers, whatever they hold."""
    for entry in campaign.history().entries():
        text = re.sub(f"{entry.hash[:8]}[0-9a-f]*", "HASH", text) if entry.hash[:8] in text else text
    return re.sub(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z]*", "TIME", text)
