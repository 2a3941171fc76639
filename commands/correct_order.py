"""`correct_order`: a what-if that changes one recorded order, and leaves the rest of its block as it was."""

from turnledger.commands.fork import free_branch_name
from turnledger.commands.session import Session
from turnledger.commands.whatif import whatif
from turnledger.domain import events as ev
from turnledger.domain.errors import Refusal
from turnledger.projections.diff import Comparison
from turnledger.projections.orders import fates_in_turn


def correct_order(campaign: Session, order: str, text: str) -> Comparison:
    """Replays the turn with `text` in place of the order with this id, on a new branch. An empty text leaves it out."""
    history, number = campaign.history(), order.partition("/")[0]
    turn = history.turn(int(number), open_too=True) if number.isdecimal() and len(number) < 10 else 0
    fates = fates_in_turn(history, turn)
    if order not in fates or fates[order].status == "replaced":
        raise Refusal(f'There is no order "{order[:80]}" in force.', "A later block may have replaced it.")
    old = fates[order].order
    if text.strip() == old.prefix + old.text:
        raise Refusal("That is the order as it was, so there is nothing to try.")
    own = (fate.order for fate in fates.values() if fate.order.block == old.block)
    lines = [text if each is old else each.prefix + each.text for each in own if each.secret == old.secret]
    inputs = history.inputs(turn, turn)
    more = any(isinstance(event, ev.BlockFiled) and event.id == old.block and event.more for event in inputs)
    header = f"{'more ' * more}{'secret ' * old.secret}orders for {old.actor}"
    name = free_branch_name(campaign, f"{old.actor[:30]}-turn-{turn}")
    return whatif(campaign, name, turn, "\n".join([header, *lines]), in_place_of=old.block)
