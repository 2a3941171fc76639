"""The orders that a refused line may have been meant as, for its writer to pick from."""

from collections.abc import Sequence

from turnledger.domain.drafting.lexicon import Lexicon
from turnledger.domain.drafting.model import Post
from turnledger.domain.drafting.order_list import DraftedOrders
from turnledger.domain.drafting.post_reader import PostReader
from turnledger.domain.engine.view import View
from turnledger.domain.orders.posts import PostLine


def corrections(view: View, lines: Sequence[str]) -> dict[str, list[str]]:
    """For each line that is not a legal order as it stands, the likely orders. Only what the viewer knows is used.

    A correction has several lines where the line joins several orders.
    """
    lexicon, found = Lexicon(view, view.index.forms.values()), {}
    for text in lines:
        orders = DraftedOrders(view)
        if orders.checker.try_line(text).is_legal:
            continue
        orders.lines.clear()
        post = Post("", "", view.viewer, [PostLine(1, text, text, bulleted=True)])
        PostReader(lexicon, orders, public=False, last_orders=lambda _: ()).read(post)
        guessed = "\n".join(line.order for line in orders.orders)
        choices = [choice for line in orders.lines for choice in line.choices]
        if offers := list(dict.fromkeys(filter(None, [guessed, *choices]))):
            found[text] = offers
    return found
