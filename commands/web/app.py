"""Wires the app together. Who may reach each part of it is decided here."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from turnledger.commands import Refusal, StoreError
from turnledger.commands.web import api
from turnledger.commands.web.failures import failure
from turnledger.commands.web.gate import Gate
from turnledger.commands.web.host import Host
from turnledger.commands.web.pages import (
    branches,
    dice,
    founding,
    home,
    inquiry,
    invites,
    keeping,
    orders,
    story,
    turn,
    world,
)
from turnledger.commands.web.settings import Settings
from turnledger.commands.web.visit import gm_only, members_only

FOR_ANYONE: list[APIRouter] = [home.router, story.router, dice.router, api.for_anyone]
FOR_MEMBERS: list[APIRouter] = [orders.router, world.router, api.for_members]
FOR_GM: list[APIRouter] = [
    *(part.router for part in (founding, turn, inquiry, branches, invites, keeping)),
    api.for_gm,
]


def create_app(settings: Settings, address: str = "") -> Gate:
    """`address` is where the app is being served, for `invite` to put in its links."""
    host = Host(settings, address)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        host.close()

    app = FastAPI(
        title="Turnledger",
        version="1",
        description=api.__doc__ or "",
        openapi_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    for routers, guards in ((FOR_ANYONE, []), (FOR_MEMBERS, [members_only]), (FOR_GM, [gm_only])):
        for router in routers:
            app.include_router(router, dependencies=[*map(Depends, guards)])
    for error in (Refusal, StoreError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(error, failure)
    return Gate(app, host)
