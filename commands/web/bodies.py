"""What the API takes, and how it describes what it gives."""

from decimal import Decimal
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from pydantic import BaseModel, ConfigDict, Field

from turnledger.domain import limits

TurnNumber = Annotated[int, Field(ge=0, le=10**9)]
_NAMED: dict[str, type] = {}
SCHEMAS: dict[str, Any] = {}
"""Those of the Structs that `responses_of` has been told of, which FastAPI cannot describe by itself."""


def ad_hoc_struct(title: str, /, **fields: Any) -> Any:
    """The type of a result that is no Struct of the Python API's."""
    return msgspec.defstruct(title, [*fields.items()])


@cache
def _as_sent(given: Any) -> Any:
    """A type's twin with floats for decimals. They are sent as numbers, but msgspec would describe them as text."""
    if given is Decimal:
        return float
    if isinstance(given, type) and issubclass(given, msgspec.Struct):
        omits = given.__struct_config__.omit_defaults
        fields = [
            (each.encode_name, _as_sent(each.type), msgspec.UNSET if omits and not each.required else msgspec.NODEFAULT)
            for each in msgspec.structs.fields(given)
        ]
        # Structs of different modules share names, such as `Line`.
        name = given.__name__
        if _NAMED.setdefault(name, given) is not given:
            name = given.__module__.rpartition(".")[2].title() + name
        return msgspec.defstruct(name, fields, kw_only=True, array_like=given.__struct_config__.array_like)
    if parts := tuple(map(_as_sent, get_args(given))):
        origin = get_origin(given)
        return reduce(or_, parts) if origin in (Union, UnionType) else origin[parts]
    return given


def responses_of(*results: Any) -> dict[int | str, dict[str, Any]]:
    """Describes an answer that is one of `results`."""
    twins = [*map(_as_sent, results)]
    schemas, components = msgspec.json.schema_components(twins, ref_template="#/components/schemas/{name}")
    SCHEMAS.update(components)
    return {200: {"content": {"application/json": {"schema": {"anyOf": schemas} if schemas[1:] else schemas[0]}}}}


class Sent(BaseModel):
    model_config = ConfigDict(extra="forbid", str_max_length=limits.FILE_BYTES)


class Cause(BaseModel):
    message: str
    where: str


class Refused(BaseModel):
    """Nothing was recorded."""

    problems: list[Cause]
    hint: str


class Orders(Sent):
    text: str = Field(description="As in a post. With an actor's token, or `as`, it needs no header.")
    turn: TurnNumber | None = Field(None, description="Refuse them unless this is the open turn.")


class Posts(Sent):
    text: str = Field(description="A thread as it was written. With `as`, every post is that actor's.")
    public: bool = Field(False, description="Role-play becomes `proclaim:`, and not `story:`.")


class Lock(Sent):
    beacon_from: str = ""
    turn: TurnNumber | None = Field(None, description="Refuse unless this is the open turn.")


class Reason(Sent):
    reason: str


class Addressed(Sent):
    public: bool = False
    to: str | None = Field(None, description="An actor. With neither this nor `public`, only the GM sees it.")


class AddressedToMany(Sent):
    public: bool = False
    to: str | list[str] | None = Field(None, description="Actors. With neither this nor `public`, only the GM sees it.")


class Resolution(Sent):
    turn: TurnNumber = Field(description="The open turn. Naming it makes a repeated request harmless.")
    through: str = ""
    dice: str = ""
    beacon: str = ""
    preview: bool = False
    hold: bool | Literal["questions"] = Field(
        False, description="Keep the turn open for answers: always, or if it raises any."
    )


class Ruling(AddressedToMany, Reason):
    rulings: list[str]
    preview: bool = False
    answers: str | list[str] | None = None


class Newcomer(Sent):
    name: str
    fields: dict[str, str] = Field({}, description="Values as they are typed. `GET /api/players` lists the fields.")
    land: list[str] = []
    preview: bool = False


class Stake(Sent):
    effects: list[str] = Field(default=[], description="Rulings.")
    answer: str = Field(default="", description="For whoever asked.")
    news: str = Field(default="", description="For everyone.")


class QuestionJudgement(Stake):
    question: str
    check: str = Field("", description="A formula with `vs`. `success` or `failure` follows from it.")
    success: Stake = Stake()
    failure: Stake = Stake()
    shown_to: Literal["actor", "public", "gm"] = "actor"
    verdict: bool | None = Field(None, description="For a condition in words, whose id is the `question`.")


class FilledDesk(Sent):
    judgements: list[QuestionJudgement]
    turn: TurnNumber | None = Field(None, description="Refuse unless this is the open turn.")
    preview: bool = False
    close: bool = Field(False, description="Also close the held turn.")


class NewNote(AddressedToMany):
    text: str
    headline: bool = False


class FreeRoll(Addressed):
    dice: str
    purpose: str
    success: list[str] = Field([], description="The rulings that follow if the check succeeds.")
    failure: list[str] = Field([], description="The rulings that follow if it fails.")
    answers: list[str] = Field([], description="The ids of the questions that it answers.")


class Undo(Reason):
    entry: str = Field(description="From `GET /api/undo`. Any other last command is not taken back.")


class WhatIf(Sent):
    name: str
    turn: TurnNumber
    orders: str | None = None
    dice: str = ""
    rulings: list[str] = []
    options: dict[str, str] = {}
    drop: list[str] = []


class Promotion(Reason):
    name: str
    reroll: bool = False
    shown: str = Field("", description="From the difference that you saw. Any other difference is not promoted.")
    preview: bool = Field(False, description="Only give the difference from canon.")
