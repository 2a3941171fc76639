"""A fingerprint of the code that adjudicates a turn: the kernel and one rule set."""

import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

from turnledger.domain.registry import module_of
from turnledger.domain.schema.ruleset import RuleSet

_DOMAIN = Path(__file__).parents[1]
_LEFT_OUT = ("rules", "drafting", "__pycache__")  # Other rule sets, and code that adjudicates nothing.


def rules_fingerprint(rules: RuleSet) -> str:
    """Changes whenever the installed rules may give other results. A rule file's text is on the record already."""
    return _fingerprint(rules.package)


def is_fingerprinted(rules: RuleSet) -> bool:
    """Whether an installed rule set's own code is in its fingerprint. A plug-in may name no package, or another's."""
    return f"{module_of(rules.name)}.".startswith(f"{rules.package}.") and bool(rules.package)


@cache
def _fingerprint(package: str) -> str:
    files = [*_DOMAIN.glob("*.py")]
    files += (file for folder in _DOMAIN.iterdir() if folder.name not in _LEFT_OUT for file in folder.rglob("*.py"))
    if source := getattr(sys.modules.get(package), "__file__", None):
        own = Path(source).parent.rglob("*") if source.endswith("__init__.py") else [Path(source)]
        files += (file for file in own if file.suffix != ".pyc" and file.is_file())  # Its rules may read data files.
    return sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:16]
