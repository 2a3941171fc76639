"""The terms of a treaty: read from what a player typed, and put back into words."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Annotated

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.amounts import tidy
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.common import Money, WholeMoney
from turnledger.domain.orders.dead_ends import UnreadableLine
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.schema.entities import replace
from turnledger.domain.schema.forms import Form
from turnledger.domain.schema.shapes import ActorId, Positive, Ref
from turnledger.domain.schema.treaties import Treaty, check_payment
from turnledger.domain.schema.values import quoted
from turnledger.domain.words import counted

_PIECE = re.compile(r'(?:"[^"]*"|“[^”]*”|[^;；])+')
_COMMA_PIECE = re.compile(r'(?:"[^"]*"|“[^”]*”|,(?=\d)|[^,])+')
_PROMISE = re.compile(r'["“]([^"“”]*\w[^"“”]*)["”]\.?')
_WHO = ("we|i", "{they}", "{giver}")
_LENGTH = "for {turns} turns|turn"


class Clause(Struct, frozen=True, omit_defaults=True):
    """A payment or a cession as it was typed. With no `giver` it is ours, or else theirs if `they` is set."""

    they: bool = False
    giver: str | None = None
    receiver: str | None = None
    amount: Decimal | None = None
    each_turn: bool = False
    entity: str | None = None


class Terms(Struct, frozen=True, omit_defaults=True):
    """The terms of an offer, from its writer's side."""

    peace: bool = False
    secret: bool = False
    turns: int | None = None
    clauses: tuple[Clause, ...] = ()
    promises: tuple[str, ...] = ()


class _TermForm(Form, frozen=True, kw_only=True):
    turns: Positive | None = None


class _Peace(_TermForm, frozen=True, tag="peace"):
    syntax = f"peace [{_LENGTH}]"


class _Secret(_TermForm, frozen=True, tag="secret"):
    syntax = "secret"


class _Length(_TermForm, frozen=True, tag="length"):
    syntax = "[for] {turns} turns|turn"
    usage = "for N turns"


class _TransferForm(_TermForm, frozen=True, kw_only=True):
    they: bool = False
    giver: ActorId | None = None
    receiver: ActorId | None = None


class _Pay(_TransferForm, frozen=True, kw_only=True, tag="pay"):
    syntax = tuple(f"{who} pay|pays {{amount}} [to {{receiver}}]" for who in _WHO)
    usage = "we|they pay AMOUNT [to ACTOR] [a turn]"
    amount: Money


class _PayEachTurn(_Pay, frozen=True, kw_only=True, tag="pay each turn"):
    syntax = tuple(
        f"{who} pay|pays {{amount}} {rest} [{_LENGTH}]"
        for who in _WHO
        for rest in ("[to {receiver}] a|each|every|per turn", "a|each|every|per turn to {receiver}")
    )


class _PayWhole(_Pay, frozen=True, kw_only=True, tag="pay"):
    amount: WholeMoney  # type: ignore[assignment]


class _PayWholeEachTurn(_PayEachTurn, frozen=True, kw_only=True, tag="pay each turn"):
    amount: WholeMoney  # type: ignore[assignment]


class _Cede(_TransferForm, frozen=True, kw_only=True, tag="cede"):
    syntax = tuple(f"{who} cede|cedes [hex|hexes|province|provinces] {{entities}} [to {{receiver}}]" for who in _WHO)
    usage = "we|they cede NAME... [to ACTOR]"
    entities: tuple[Annotated[str, Ref()], ...]


_CHOICES = (
    "A term is `peace`, `secret`, `for N turns`, `we pay AMOUNT [a turn]`, `they pay AMOUNT [a turn]`, "
    "`we cede NAME` or `they cede NAME`. Put any other promise in quotes."
)


def read_terms(world: World, text: str) -> Terms:
    """Reads terms that are parted by semicolons. Raises `Illegal` for an unquoted one that it cannot read."""
    terms = Terms()
    pieces = [piece.strip() for piece in _PIECE.findall(text) if piece.strip(" .")]
    if not pieces:
        raise Illegal(f"An offer needs terms. {_CHOICES}")
    for piece in pieces:
        for term in _read_piece(world, piece):
            terms = _with_term(world, terms, term)
        if len(terms.clauses) + len(terms.promises) > limits.TREATY_TERMS:
            raise Illegal(f"A treaty has at most {limits.TREATY_TERMS} payments, cessions and promises.")
    if not (terms.peace or terms.clauses or terms.promises):
        raise Illegal("That treaty would bind nobody to anything. Add `peace`, a payment, a cession or a promise.")
    return terms


def _read_piece(world: World, text: str) -> list[_TermForm | str]:
    """One term, or several if their writer has parted them by commas."""
    try:
        return [_read_term(world, text)]
    except Illegal as error:
        try:
            return [_read_term(world, part.strip()) for part in _COMMA_PIECE.findall(text) if part.strip()]
        except Illegal:
            raise error from None


def _read_term(world: World, text: str) -> _TermForm | str:
    if promise := _PROMISE.fullmatch(text):
        return promise[1].strip()
    payments = (_PayWhole, _PayWholeEachTurn) if world.rules.counts_whole_money else (_Pay, _PayEachTurn)
    try:
        return read_line(world, (_Peace, _Secret, _Length, *payments, _Cede), text)
    except UnreadableLine:
        raise Illegal(f"{quoted(text)} is not a term of a treaty. {_CHOICES}") from None
    except Illegal as error:
        message = f"The term {quoted(text)} cannot be read. {error} A promise in words goes in quotes."
        raise Illegal(message, misspelt=error.misspelt) from None


def _with_term(world: World, terms: Terms, term: _TermForm | str) -> Terms:
    if isinstance(term, str):
        return replace(terms, promises=(*terms.promises, term))
    if term.turns and terms.turns not in (None, term.turns):
        raise Illegal(f"A treaty has one length, and this has {terms.turns:,} turns and {term.turns:,}.")
    return replace(
        terms,
        peace=terms.peace or isinstance(term, _Peace),
        secret=terms.secret or isinstance(term, _Secret),
        turns=term.turns or terms.turns,
        clauses=(*terms.clauses, *_clauses(world, term)),
    )


def _clauses(world: World, term: _TermForm) -> Iterator[Clause]:
    if isinstance(term, _Pay):
        check_payment(world.rules, term.amount)
        yield Clause(term.they, term.giver, term.receiver, tidy(term.amount), isinstance(term, _PayEachTurn))
    elif isinstance(term, _Cede):
        for entity in term.entities:
            yield Clause(term.they, term.giver, term.receiver, entity=entity)


def spell_terms(terms: Terms, name_of: Callable[[str], str]) -> str:
    """Text that reads back as these terms."""
    pieces = ["peace"] if terms.peace else []
    for clause in terms.clauses:
        who, ending = (name_of(clause.giver), "s") if clause.giver else ("they" if clause.they else "we", "")
        what = f"cede{ending} {name_of(clause.entity)}" if clause.entity else f"pay{ending} {clause.amount:f}"
        receiver = f" to {name_of(clause.receiver)}" if clause.receiver else ""
        pieces.append(f"{who} {what}{receiver}{' a turn' if clause.each_turn else ''}")
    pieces += [f'"{promise}"' for promise in terms.promises]
    return "; ".join([*pieces, *_length_and_secrecy(terms)])


def describe_terms(world: World, treaty: Treaty) -> str:
    """A treaty's terms with every party named, so that they read the same from any side."""
    name_of = world.state.name_of
    pieces = ["peace"] if treaty.peace else []
    for payment in treaty.payments:
        sum_ = world.money(payment.amount) + (" a turn" if payment.each_turn else "")
        pieces.append(f"{name_of(payment.payer)} pays {name_of(payment.receiver)} {sum_}")
    pieces += [f"{name_of(c.giver)} cedes {name_of(c.entity)} to {name_of(c.receiver)}" for c in treaty.cessions]
    pieces += [f"“{promise}”" for promise in treaty.promises]
    return "; ".join([*pieces, *_length_and_secrecy(treaty)])


def _length_and_secrecy(terms: Terms | Treaty) -> Iterator[str]:
    if terms.turns:
        yield f"for {counted(terms.turns, 'turn')}"
    if terms.secret:
        yield "secret"
