"""Wires the app together. Each router gets the guard of its role here."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pkgutil import iter_modules

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from turnledger.commands import Refusal, StoreError
from turnledger.commands.web import api, pages
from turnledger.commands.web.context import gm_only, members_only
from turnledger.commands.web.failures import failure
from turnledger.commands.web.middleware import AuthMiddleware
from turnledger.commands.web.pages import routing
from turnledger.commands.web.settings import Settings
from turnledger.commands.web.state import AppState

for module in iter_modules(pages.__path__):
    import_module(f"{pages.__name__}.{module.name}")  # Each adds its routes to the routers.

FOR_ANYONE = api.for_anyone, routing.for_anyone
FOR_MEMBERS = api.for_members, routing.for_members
FOR_GM = api.for_gm, routing.for_gm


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
