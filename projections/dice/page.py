"""One page that checks a proof in a browser, with no other file and no network."""

from collections.abc import Mapping
from functools import cache
from html import escape
from importlib.resources import files
from string import Template

from turnledger.domain import limits
from turnledger.projections.dice import drand
from turnledger.projections.dice.pasted import IN_PAGE
from turnledger.projections.dice.proof import Proof
from turnledger.projections.formats.html import policy_hash, stylesheet


@cache
def _part(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _style() -> str:
    return stylesheet() + _part("checker.css")


def content_policy() -> str:
    """The page's Content-Security-Policy. It is the same for every proof, which the page holds as data."""
    return (
        f"default-src 'none'; style-src {policy_hash(_style())}; script-src {policy_hash(_part('checker.js'))}; "
        "base-uri 'none'; form-action 'none'"
    )


def checker_page(proof: Proof | None = None, audience: str = "", links: Mapping[str, str] | None = None) -> str:
    """The page that checks a proof.

    With no proof, a page to paste one into. `audience` says whom it is for, and `links` are URLs by their words.
    """
    anchors = "".join(f' <a href="{escape(url)}">{escape(words)}</a>.' for words, url in (links or {}).items())
    text = proof.text().replace("<", "\\u003c") if proof else ""
    bounds = {
        "size": limits.FILE_BYTES,
        "dice": limits.DICE,
        "sides": limits.SIDES,
        "total": limits.PROOF_DICE,
        "hashed": limits.PROOF_HASHED,
    }
    return Template(_part("checker.html")).substitute(
        title=f"Dice of turn {proof.turn}" if proof else "Check a dice proof",
        audience=audience and f"<p><strong>{escape(audience)}</strong>{anchors}</p>",
        policy=content_policy(),
        style=_style(),
        limits=" ".join(f'data-{name}="{most}"' for name, most in bounds.items()),
        drand=drand.round_url(""),
        given=f"{IN_PAGE}{text}</script>",
        script=_part("checker.js"),
    )
