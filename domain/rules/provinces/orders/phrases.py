"""GOAL, as orders and rulings name it."""

import re
from typing import Annotated, Protocol

from turnledger.domain.kit import Illegal, Mark, Ref, slug

from .. import words
from ..formulas import goals
from ..formulas.goals import ProjectKey, Task
from ..model import Business, Project, Province, World, spec_of

StandardGoalName = Annotated[str, words.STANDARD_GOALS]
BusinessId = Annotated[str, Ref("business")]
Subject = Annotated[str, Mark.NAME]
_GOALS = ("{goal}[ for|of|on|called|named {subject}]", "{custom}", "expand [business] {business}")


def with_goal(*syntaxes: str) -> tuple[str, ...]:
    """Each syntax with each way to name a goal in place of GOAL."""
    return tuple(syntax.replace("GOAL", f"{goal} [in {{place}}]") for syntax in syntaxes for goal in _GOALS)


class GoalWording(Protocol):
    @property
    def goal(self) -> str: ...
    @property
    def custom(self) -> str: ...
    @property
    def business(self) -> str: ...
    @property
    def subject(self) -> str: ...
    @property
    def place(self) -> str: ...


def check_subject(world: World, form: GoalWording) -> None:
    """Rules out the reading in which a focus or a name swallows the place that follows it."""
    if form.subject and form.goal not in (words.INSTITUTE, words.NEW_BUSINESS):
        raise Illegal(f'"{form.subject}" does not fit after "{form.goal}". To name a place, write "in PROVINCE".')
    if found := re.search(r"\bin\s+(\S.*)", form.subject, re.IGNORECASE):
        world.identify(found[1], "province")
        raise Illegal('A focus or the name of a business cannot hold the word "in".')


def read_task(world: World, form: GoalWording, realm_id: str | None, default: str | None) -> Task:
    """The project that a line means, and where the work is done. Research needs no place, though it may have one."""
    site, subject = form.place or default, slug(form.subject) if form.goal == words.INSTITUTE else ""
    goal = form.goal or form.custom or words.MORE_BUSINESS
    spec = spec_of(world, goal)
    if form.business:
        business = world.get(Business, form.business)
        if form.place not in ("", business.province):
            raise Illegal(f"{business.name} is in {world.get(Province, business.province).name}.")
        site, subject = business.province, business.id
    if site is None:
        if goals.needs_place(spec):
            raise Illegal('Say where, with "in PROVINCE".')
        return Task(ProjectKey(goal, None), spec, None, None)
    province = world.get(Province, site)
    if goal in (words.INSTITUTE, words.MORE_BUSINESS) and not subject:
        subject = _only_subject(world, goal, province, realm_id)
    if spec.action == "research" and not goals.needs_place(spec):
        return Task(ProjectKey(goal, None, subject), spec, None, site)
    return Task(ProjectKey(goal, site, subject), spec, province, site)


def _only_subject(world: World, goal: str, province: Province, realm_id: str | None) -> str:
    if goal == words.MORE_BUSINESS:
        found = [business.id for business in world.all(Business, province=province.id)]
        problem = 'Say which business, with "expand NAME".' if found else f"{province.name} has no business."
    else:
        projects = world.all(Project, province=province.id)
        found = [slug(each.subject) for each in projects if each.goal == goal and realm_id in (None, each.owner)]
        problem = f'Name the focus, as in "{goal} for economics".'
    if len(found) != 1:
        raise Illegal(problem)
    return found[0]
