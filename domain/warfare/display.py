"""What reports and the status page show of sieges."""

from collections.abc import Iterator

from turnledger.domain.kit import Actor, Cell, Sheet, View, counted
from turnledger.domain.warfare.model import Siege


def siege_sheet(view: View) -> Sheet:
    name_of = view.state.name_of
    rows: list[tuple[Cell, ...]] = [
        (name_of(each.province), each.defender and name_of(each.defender), name_of(each.besieger), _stage(view, each))
        for each in view.all(Siege)
        if not view.narrow or view.viewer in (each.besieger, each.defender)
    ]
    return Sheet("Sieges and occupations", ("Province", "Owner", "Invader", "Stage"), rows)


def siege_warnings(view: View, actor: Actor) -> Iterator[str]:
    name_of = view.state.name_of
    for siege in view.all(Siege, defender=actor.id):
        yield f"{name_of(siege.besieger)} has an army in {name_of(siege.province)}: {_stage(view, siege)}."


def _stage(view: View, siege: Siege) -> str:
    if siege.occupied_since is None:
        failed = siege.failed_assaults
        return f"besieged, after {counted(failed, 'failed assault')}" if failed else "besieged"
    return f"occupied, and annexed at the end of turn {siege.occupied_since + view.tables.war.occupation_turns}"
