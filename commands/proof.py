"""`proof`: a turn's rolls with the keys that they came from."""

from collections.abc import Mapping

from turnledger.commands.session import Session
from turnledger.domain.audience import GM, PUBLIC
from turnledger.projections.dice import keys
from turnledger.projections.dice.page import checker_page
from turnledger.projections.dice.proof import Proof
from turnledger.projections.dice.proof import proof as build_proof


def proof(campaign: Session, turn: int | None = None, viewer: str = PUBLIC) -> Proof:
    """A resolved turn's rolls with their keys; by default, the last turn's."""
    history = campaign.history()
    return build_proof(history, turn, history.viewer(viewer))


def proof_page(
    campaign: Session, turn: int | None = None, viewer: str = PUBLIC, links: Mapping[str, str] | None = None
) -> str:
    """The proof in a page that checks it. Serve it under `projections.dice.page.content_policy()`.

    The page names its audience, followed by any `links`, which are URLs by their words.
    """
    history = campaign.history()
    viewer = history.viewer(viewer)
    private = f"This proof is private to {history.now.name_of(viewer)}."
    audience = {PUBLIC: "This proof is public.", GM: "This proof is for the GM only: it has every secret roll."}
    return checker_page(build_proof(history, turn, viewer), audience.get(viewer, private), links)


def commitments(campaign: Session, turn: int | None = None, viewer: str = PUBLIC) -> dict[int, dict[str, str]]:
    """The commitments to a turn's dice, by turn and audience. By default, those of the last turn and the open one.

    The GM gets the public one, which is the one to post.
    """
    history = campaign.history()
    viewer = history.viewer(viewer)
    turns = (history.turn(turn, open_too=True), *([history.open_turn] if turn is None else ()))
    return {
        t: keys.commitments(history, t, PUBLIC if viewer == GM else viewer) for t in turns if t > history.setup_turn
    }
