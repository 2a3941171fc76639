"""`join`: a new player enters a running campaign."""

from collections.abc import Iterator, Mapping, Sequence

from turnledger.commands.arguments import checked_text
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import UnitOfWork, dry_run, write
from turnledger.domain import hints
from turnledger.domain.audience import PUBLIC
from turnledger.domain.engine.creation import checked_name
from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal, Refusal
from turnledger.domain.ids import field_name
from turnledger.domain.rulings.entities import Create
from turnledger.domain.rulings.fields import Set
from turnledger.domain.schema.entities import Entity, id_for
from turnledger.domain.schema.forms import Ruling
from turnledger.domain.schema.values import unknown
from turnledger.projections import entity_forms
from turnledger.projections.entity_forms import JoinForm, owner_field
from turnledger.projections.recap import Recap, recap


def join_form(campaign: Session) -> JoinForm:
    """What a new player needs: each field with its allowed values, and the land that is free."""
    return entity_forms.join_form(campaign.history().world)


def join(
    campaign: Session,
    name: str,
    fields: Mapping[str, str] | None = None,
    land: Sequence[str] = (),
    preview: bool = False,
) -> Recap:
    """Creates a player's actor, and gives it land, in one public ruling. A `preview` records nothing.

    `fields` holds values as they are typed. `KIND.FIELD` is a field of something that the actor comes with.
    """
    name = checked_text(name, "The player's name")
    given = {key: checked_text(str(value), key) for key, value in (fields or {}).items() if str(value).strip()}

    def act(work: UnitOfWork) -> Recap:
        game, rules = work.game, work.game.rules
        work.prepare_dice(throwaway=preview)
        try:
            actor = id_for(rules.actor, checked_name(name))
            game.rule(list(_rulings(game.turn, actor, name, given, land)), "A new player joins", PUBLIC)
        except Illegal as error:
            raise Refusal(str(error), "Nothing was recorded.", hints.LIST_JOIN_FIELDS) from None
        except Refusal as refusal:
            message = " ".join(problem.message for problem in refusal.problems)
            raise Refusal(message, "Nothing was recorded.", hints.LIST_JOIN_FIELDS) from None
        told, view = recap(rules, game.state, game.state.turn, game.unsaved()), View(game.turn, actor)
        told.preview = preview
        told.warnings = list(rules.warnings(view, view.get(rules.actor, actor))) if rules.warnings else []
        return told

    return dry_run(campaign, act) if preview else write(campaign, "rule", act)


def _rulings(world: World, actor: str, name: str, given: Mapping[str, str], land: Sequence[str]) -> Iterator[Ruling]:
    own = world.index.kinds[world.rules.actor]
    by_kind: dict[str, dict[str, str]] = {kind: {} for kind in ("", *world.rules.actor.comes_with)}
    for key, value in given.items():
        kind, _, field = key.rpartition(".")
        if field_name(kind) not in by_kind:
            raise unknown(f"field of {own.name}", key, own.fields)
        by_kind[field_name(kind)][field_name(field)] = value
    values = by_kind.pop("")
    # A field such as a capital names something that the actor has to own first.
    optional_refs = [each.name for each in own.fields.values() if each.shape.sort == "ref" and each.shape.optional]
    later = {field: values.pop(field) for field in optional_refs if field in values}
    yield Create(own.name, values | {"name": name})
    for typed in land:
        entity = world.get(Entity, world.identify(typed))
        owner = owner_field(world, world.index.kinds[type(entity)])
        if owner is None:
            raise Illegal(f"{entity.name} is not something that a {own.name} can own.")
        yield Set(entity=entity.id, field=owner, value=actor)
    for kind, values in by_kind.items():
        if values:
            yield Create(kind, values | {str(owner_field(world, world.index.by_name[kind])): actor})
    for field, value in later.items():
        yield Set(entity=actor, field=field, value=value)
