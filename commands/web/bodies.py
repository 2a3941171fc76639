"""What the API takes, and how it describes what it gives."""

from typing import Annotated, Any

import msgspec
from pydantic import BaseModel, ConfigDict, Field

from turnledger.domain import limits

TurnNumber = Annotated[int, Field(ge=0, le=10**9)]
SCHEMAS: dict[str, Any] = {}
"""Those of the Structs that `gives` has been told of, which FastAPI cannot describe by itself."""


def gives(result: Any) -> dict[int | str, dict[str, Any]]:
    (schema,), components = msgspec.json.schema_components([result], ref_template="#/components/schemas/{name}")
    SCHEMAS.update(components)
    return {200: {"content": {"application/json": {"schema": schema}}}}


class Sent(BaseModel):
    model_config = ConfigDict(extra="forbid", str_max_length=limits.FILE_BYTES)


class Problem(BaseModel):
    message: str
    where: str


class Refused(BaseModel):
    """Nothing was recorded."""

    problems: list[Problem]
    hint: str


class Orders(Sent):
    text: str = Field(description="As in a post. With an actor's token, or `as`, it needs no header.")


class Reason(Sent):
    reason: str


class Addressed(Sent):
    public: bool = False
    to: str | None = Field(None, description="An actor. With neither this nor `public`, only the GM sees it.")


class Resolution(Sent):
    turn: TurnNumber = Field(description="The open turn. Naming it makes a repeated request harmless.")
    through: str = ""
    dice: str = ""
    beacon: str = ""
    preview: bool = False


class Ruling(Addressed, Reason):
    rulings: list[str]
    answers: str | None = None


class Note(Addressed):
    text: str


class Roll(Addressed):
    dice: str
    purpose: str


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
