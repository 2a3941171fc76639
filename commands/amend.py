"""`amend`: changes the rules from the open turn on."""

from msgspec import Struct

from turnledger.commands.arguments import checked_text
from turnledger.commands.intake.rule_files import load_rules
from turnledger.commands.session import Location, Session
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain import events as ev
from turnledger.domain.errors import Refusal
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.projections.document import Block, Bullets, Document, Paragraph


class Amendment(Struct):
    """The result of `amend`.

    `changes` is what players are told. `lapsed` says why each filed order that the new rules refuse has lapsed.
    """

    id: str
    turn: int
    changes: list[str]
    lapsed: list[str]


def rule_source(rules: Location | RuleSet | ev.RuleSource) -> ev.RuleSource:
    """The text of a rule file, given by its path or by the name of a shipped one."""
    found = load_rules(rules)
    if found.file is None:
        raise Refusal(
            f"{found.name} is not a rule file.", f'To change it, write one that has extends = "{found.name}".'
        )
    return found.file.source


def amend(campaign: Session, rules: Location | RuleSet | ev.RuleSource, reason: str) -> Amendment:
    """Puts a rule file in force from the open turn on, in public. Past turns keep the rules that they had."""
    reason, source = checked_text(reason, "The reason"), rule_source(rules)

    def act(work: UnitOfWork) -> Amendment:
        game, state = work.game, work.game.state
        if state.lock:
            raise Refusal(
                f"Turn {state.turn} is locked, and players could not answer a change of the rules.",
                "Unlock it first, or resolve it.",
            )
        if state.done:
            raise Refusal(f"Turn {state.turn} is partly resolved.", "Finish it first.")
        now = game.rules.file and game.rules.file.source
        if now and (now.text, now.sheets, now.extended) == (source.text, source.sheets, source.extended):
            raise Refusal("These are the campaign's rules already.")
        work.prepare_dice()
        amended = ev.Amended(state.next_id(f"{state.turn}/gm/amendment"), source, reason)
        game.amend(amended)
        orders = {order.id: order for own in state.orders.values() for order in own}
        lapses = [event for event in game.unsaved() if isinstance(event, ev.Lapsed)]
        lapsed = [f"{state.name_of(each.actor)}, “{orders[each.input].text}”: {each.reason}" for each in lapses]
        return Amendment(amended.id, state.turn, amended.changes, lapsed)

    return write(campaign, "amend", act)


def amendment_document(made: Amendment) -> Document:
    blocks: list[Block] = [Paragraph(f"The rules are amended from turn {made.turn} on. Recorded as {made.id}.")]
    if made.changes:
        blocks += [Paragraph("Everyone is told your reason, and this:"), Bullets(made.changes)]
    else:
        blocks += [Paragraph("Everyone is told your reason. Nothing that they may read in the rulebook has changed.")]
    if made.lapsed:
        blocks += [
            Paragraph("These filed orders lapse under the new rules, and their writers are told:"),
            Bullets(made.lapsed),
        ]
    return Document("", blocks)
