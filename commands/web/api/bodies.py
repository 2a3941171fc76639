"""The bodies that the API takes."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from turnledger.domain import limits

TurnNumber = Annotated[int, Field(ge=0, le=10**9)]


class RequestBody(BaseModel):
    model_config = ConfigDict(extra="forbid", str_max_length=limits.FILE_BYTES)


class Cause(BaseModel):
    message: str
    where: str


class Refused(BaseModel):
    """Nothing was recorded."""

    problems: list[Cause]
    hint: str


class Orders(RequestBody):
    text: str = Field(description="As in a post. With an actor's token, or `as`, it needs no header.")
    turn: TurnNumber | None = Field(None, description="Refuse them unless this is the open turn.")


class Posts(RequestBody):
    text: str = Field(description="A thread as it was written. With `as`, every post is that actor's.")
    public: bool = Field(False, description="Role-play becomes `proclaim:`, and not `story:`.")


class Lock(RequestBody):
    beacon_from: str = ""
    turn: TurnNumber | None = Field(None, description="Refuse unless this is the open turn.")


class Reason(RequestBody):
    reason: str


class Amending(Reason):
    rules: str = Field(description="The text of a rule file. Tables from sheets keep the cells that they have.")


class Addressed(RequestBody):
    public: bool = False
    to: str | None = Field(None, description="An actor. With neither this nor `public`, only the GM sees it.")


class AddressedToMany(RequestBody):
    public: bool = False
    to: str | list[str] | None = Field(None, description="Actors. With neither this nor `public`, only the GM sees it.")


class Resolution(RequestBody):
    turn: TurnNumber = Field(description="The open turn. Naming it makes a repeated request harmless.")
    through: str = ""
    dice: str = ""
    beacon: str = ""
    preview: bool = False
    hold: bool | Literal["questions"] = Field(
        False, description="Keep the turn open for answers: always, or if it raises any."
    )


class NewRuling(AddressedToMany, Reason):
    rulings: list[str]
    preview: bool = False
    answers: str | list[str] | None = None


class Newcomer(RequestBody):
    name: str
    fields: dict[str, str] = Field({}, description="Values as they are typed. `GET /api/players` lists the fields.")
    land: list[str] = []
    preview: bool = False


class Stake(RequestBody):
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


class FilledDesk(RequestBody):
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


class UndoOrders(Reason):
    entry: str = Field(description="From `GET /api/undo/orders`.")


class WhatIf(RequestBody):
    name: str
    turn: TurnNumber
    orders: str | None = None
    dice: str = ""
    rulings: list[str] = []
    options: dict[str, str] = {}
    drop: list[str] = []
    rules: str | None = Field(None, description="The text of a rule file to play under from that turn on.")
    verdicts: dict[str, bool] = Field({}, description="On that turn's conditions in words, by their words or ids.")


class NewPromotion(Reason):
    name: str
    reroll: bool = False
    shown: str = Field("", description="From the difference that you saw. Any other difference is not promoted.")
    preview: bool = Field(False, description="Only give the difference from canon.")
