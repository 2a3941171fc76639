"""The choices of a form for an offer or a letter, and the order that a filled-in form comes to."""

import re

from msgspec import Struct

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.projections.document import Document
from turnledger.projections.treaties import Treaties, treaties_document


class Diplomacy(Struct):
    """One viewer's treaties and letters. `money` is the unit of payments, if the game has any."""

    treaties: Treaties
    picture: str
    letters: Document
    has_earlier_letters: bool
    others: list[tuple[str, str]]
    may_order: bool
    may_offer: bool
    money: str | None
    cedable: dict[str, list[tuple[str, str]]]

    def document(self) -> Document:
        return Document("Diplomacy", [*treaties_document(self.treaties).blocks, *self.letters.blocks])


class OfferChoices(Struct):
    """A form's values, as typed. A payment is its side (`we` or `they`), its amount and whether it repeats."""

    name: str
    others: list[str]
    peace: bool
    secret: bool
    turns: str
    payments: list[tuple[str, str, bool]]
    cessions: list[tuple[str, str]]
    promises: list[str]


def cedable(view: View) -> dict[str, list[tuple[str, str]]]:
    """The id and a label of each entity that `we`, and that `they`, could cede. Empty if the rules cede nothing."""
    sides: dict[str, list[tuple[str, str]]] = {"we": [], "they": []} if view.rules.cessions else {}
    for cession in view.rules.cessions:
        for entity in view.all(cession.kind):
            owner = getattr(entity, cession.owner)
            if owner == view.viewer:
                sides["we"].append((entity.id, entity.name))
            elif owner:
                sides["they"].append((entity.id, f"{view.state.name_of(owner)}: {entity.name}"))
    return {side: sorted(entities, key=lambda pair: pair[1]) for side, entities in sides.items()}


def offer_line(choices: OfferChoices) -> str:
    if not choices.name.strip():
        raise Refusal("The treaty needs a name.")
    terms = ["peace"] if choices.peace else []
    for side, amount, each_turn in choices.payments:
        if amount.strip():
            terms.append(f"{side} pay {amount}{' a turn' if each_turn else ''}")
    terms += [f"{side} cede {entity}" for side, entity in choices.cessions if entity]
    terms += ['"{}"'.format(re.sub('["“”]', "'", promise.strip())) for promise in choices.promises if promise.strip()]
    if choices.turns.strip():
        terms.append(f"for {choices.turns} turns")
    if choices.secret:
        terms.append("secret")
    if not terms:
        raise Refusal("Choose at least one term.")
    return _one_line(f"offer {choices.name} to {_addressees(choices.others)}: {'; '.join(terms)}")


def letter_line(readers: list[str], text: str) -> str:
    if not text.strip():
        raise Refusal("The letter is empty.")
    return _one_line(f"tell {_addressees(readers)}: {text}")


def _addressees(ids: list[str]) -> str:
    if not ids:
        raise Refusal("Choose whom it goes to.")
    return ", ".join(ids)


def _one_line(text: str) -> str:
    return " ".join(text.split())
