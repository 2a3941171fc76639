"""Wires the app together. Who may reach each part of it is decided here."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from turnledger.commands import Refusal, StoreError
from turnledger.commands.web import api
from turnledger.commands.web.context import gm_only, members_only
from turnledger.commands.web.failures import failure
from turnledger.commands.web.middleware import AuthMiddleware
from turnledger.commands.web.pages import (
    branches,
    chronicle,
    desk,
    dice,
    diplomacy,
    discord,
    downloads,
    draft,
    game,
    home,
    invites,
    join,
    new_campaign,
    odds,
    orders,
    pictures,
    reports,
    restore,
    rules,
    schedule,
    sql,
    timeline,
    turn,
    world,
)
from turnledger.commands.web.settings import Settings
from turnledger.commands.web.state import AppState

FOR_ANYONE: list[APIRouter] = [
    api.for_anyone,
    chronicle.router,
    dice.router,
    diplomacy.router,
    home.router,
    pictures.router,
    reports.router,
]
FOR_MEMBERS: list[APIRouter] = [
    api.for_members,
    diplomacy.for_members,
    orders.router,
    rules.router,
    world.router,
]
FOR_GM: list[APIRouter] = [
    api.for_gm,
    branches.router,
    desk.router,
    downloads.router,
    join.router,
    draft.router,
    game.router,
    invites.router,
    new_campaign.router,
    odds.router,
    api.schedule.router,
    restore.router,
    schedule.router,
    discord.router,
    sql.router,
    timeline.router,
    turn.router,
]


def create_app(settings: Settings, address: str = "") -> AuthMiddleware:
    """Builds the app. `address` is where the app is being served, for `invite` to put in its links."""
    state = AppState(settings, address)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        state.close()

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
    return AuthMiddleware(app, state)
