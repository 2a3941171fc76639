"""The sentences of reports and the chronicle, as a file that the GM can edit."""

from turnledger.commands.intake.files import name_of, read_text, strip_fence
from turnledger.commands.session import Location, Session
from turnledger.domain.toml import read_toml
from turnledger.projections.templates import checked_templates
from turnledger.projections.templates import default_templates as templates_as_toml


def default_templates(campaign: Session) -> str:
    """Every sentence that reports and the chronicle use, as a TOML file to edit."""
    return templates_as_toml(campaign.rules)


def read_templates(campaign: Session, path: Location) -> dict[str, str]:
    """The sentences in a TOML file of `kind = "sentence"` lines, checked."""
    given, lines = read_toml(name_of(path), strip_fence(read_text(path)))
    return checked_templates(given, campaign.rules, lambda kind: f"{name_of(path)}:{lines.get((kind,), 1)}")
