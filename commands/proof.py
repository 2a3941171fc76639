"""`proof`: a turn's rolls with the keys that they came from."""

from turnledger.commands.session import Session
from turnledger.domain.audience import PUBLIC
from turnledger.projections.dice.page import checker_page
from turnledger.projections.dice.proof import Proof
from turnledger.projections.dice.proof import proof as build_proof


def proof(campaign: Session, turn: int | None = None, viewer: str = PUBLIC) -> Proof:
    """A resolved turn's rolls with their keys; by default, the last turn's."""
    history = campaign.history()
    return build_proof(history, turn, history.viewer(viewer))


def proof_page(campaign: Session, turn: int | None = None, viewer: str = PUBLIC) -> str:
    """The proof in a page that checks it. Serve it under `projections.dice.page.content_policy()`."""
    return checker_page(proof(campaign, turn, viewer))
