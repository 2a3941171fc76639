"""Reviews orders that have alternatives, by trying the block with different ones in place."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations

from msgspec.structs import replace

from turnledger.domain import limits
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.schema.conditional import Conditional
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.ruleset import Objection


def options_of(view: View, order: Order) -> list[Order]:
    """The orders that a line may come to: its alternatives, or just itself."""
    return view.index.alternatives(order) if isinstance(order, Conditional) else [order]


def for_each_variant(
    view: View, orders: Sequence[Order], check: Callable[[list[Order]], list[Objection]], pairs: bool = True
) -> list[Objection]:
    """Runs a check on each variant of a block, and gives each objection once, against the line that it concerns."""
    options = [options_of(view, order) for order in orders]
    if sum(len(each) - 1 for each in options) > limits.FALLBACKS:
        last = next(order for order, each in zip(orders[::-1], options[::-1], strict=True) if each[1:])
        return [(last, Illegal(f"An actor's orders for a turn have at most {limits.FALLBACKS} uses of `else`."))]
    lines = {order.id: order for order in orders}
    objections: dict[tuple[str, str], Objection] = {}
    for variant in _variants(options, pairs):
        fallbacks = {option.id for option, each in zip(variant, options, strict=True) if option is not each[0]}
        for order, error in check(variant):
            if order.id in fallbacks:
                error = type(error)(f"As for `else {order.typed}`: {error}")
            objections.setdefault((order.id, str(error)), (lines[order.id], error))
    return list(objections.values())


def _variants(options: list[list[Order]], pairs: bool) -> Iterator[list[Order]]:
    """Every alternative, and every two together, so that no mix gets round a rule such as a limit on actions.

    The variant that uses most actions comes last, and so fixes the phases of the orders without alternatives.
    """
    base = [max(each, key=lambda option: option.actions) for each in options]
    swaps = [(line, option) for line, each in enumerate(options) for option in each if option is not base[line]]
    if pairs:
        yield [each[-1] for each in options]
    for count in (2, 1, 0) if pairs else (1, 0):
        for chosen in map(dict, combinations(swaps, count)):
            if len(chosen) == count:
                yield [chosen.get(line, option) for line, option in enumerate(base)]


def with_phases(view: View, line: Order, phases: Mapping[int, str]) -> Order:
    """A line with its phase, or those of its alternatives. `phases` has each order's under the `id()` of that order."""
    own = tuple(phases.get(id(option), option.when) for option in options_of(view, line))
    if not isinstance(line, Conditional):
        return replace(line, when=own[0])
    return replace(line, phases=own, when=next((phase.name for phase in view.rules.phases if phase.name in own), ""))
