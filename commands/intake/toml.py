"""Reads a TOML file as it is saved or pasted."""

from typing import Any

from turnledger.commands.intake.files import strip_fence
from turnledger.domain import toml


def read_toml(name: str, text: str) -> tuple[dict[str, Any], dict[toml.KeyPath, int]]:
    """The document and the line of each key, without any code fence around it."""
    return toml.read_toml(name, strip_fence(text))
