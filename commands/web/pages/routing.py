"""The routers of the pages. Which of them a route is on decides who may reach it."""

from fastapi import APIRouter

for_anyone, for_members, for_gm = (APIRouter(include_in_schema=False) for _ in range(3))
