"""Checks a rule file that is being written, and plays a few turns of it on a ledger that is thrown away."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from turnledger.commands.campaign import Campaign
from turnledger.commands.intake.rule_files import rule_file_from
from turnledger.commands.intake.setups import setup_from, uploaded
from turnledger.commands.samples import sample_setup, starter_setup
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal
from turnledger.domain.events import RuleSource
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.founding.samples import starter_of
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.projections.document import Document, Fold
from turnledger.projections.rulebook import rulebook, rulebook_document

FILE = "game.toml"
"""What a rule file that is typed into a page is called."""
MOST_TURNS = 20
_ACTORS = 4


class WrittenRules(Struct, frozen=True):
    """A rule file's text, with any sheets that it names, and the text of a setup if one has been written."""

    text: str
    sheets: Mapping[str, bytes] = {}
    setup: str = ""
    file: str = FILE
    recorded: Mapping[str, list[list[str]]] = {}
    """The cells of the sheets that a ledger has already."""

    def compiled(self) -> RuleSet:
        return rule_file_from(self.file, self.text.encode(), uploaded(self.sheets), self.recorded)

    def source(self) -> RuleSource:
        """The file as a ledger would keep it. Raises a `Refusal` with all its mistakes, and those of its starter."""
        rules = self.compiled()
        starter_of(rules)
        assert rules.file
        return rules.file.source

    def raw_setup(self) -> RawSetup:
        """The written setup, or else the file's starter."""
        text = self.setup if self.setup.strip() else starter_setup(self.compiled())
        files = {**self.sheets, self.file: self.text.encode()}
        raw = setup_from("setup", text.encode(), files, rules=self.file)
        if not isinstance(raw.top["rules"], RuleSource):
            raise Refusal(f'The setup names other rules than these. Write rules = "{self.file}" in it.')
        return raw

    def starter(self) -> str:
        return starter_setup(self.compiled())

    def book(self) -> Document:
        return rulebook_document(rulebook(self.compiled()))

    def play(self, turns: int) -> Document:
        """The GM's report of each of some turns that the autoplayer has played, the last one open."""
        if not 1 <= turns <= MOST_TURNS:
            raise Refusal(f"A trial plays 1 to {MOST_TURNS} turns.")
        setup = self.raw_setup() if self.setup.strip() else sample_setup(self.compiled(), _ACTORS)
        with tempfile.TemporaryDirectory() as folder, Campaign.create(Path(folder, "trial.ledger"), setup) as campaign:
            campaign.autoplay(turns)
            last = campaign.history().resolved
            *earlier, latest = (campaign.report_document(turn, GM) for turn in range(last - turns + 1, last + 1))
        folds = [Fold(report.title, report.blocks) for report in earlier]
        return Document("A trial, on dice that are thrown away", [*folds, *latest.blocks])
