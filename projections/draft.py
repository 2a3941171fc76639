"""A draft as a file for the GM to read, mend and submit. Everything but the orders themselves is a comment."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from turnledger.domain.drafting.model import Draft, DraftBlock, DraftLine, Post, Unplaced
from turnledger.domain.words import counted, excerpt

_EXCERPT = 70


def draft_text(draft: Draft) -> str:
    lines = [
        f"# Turn {draft.turn}, drafted. Nothing is recorded until this is submitted.",
        "# Each guess stands under the words that it came from. To take a choice under `# ?`, delete the # before it.",
    ]
    for block in draft.blocks:
        lines += ["", *_block_lines(draft.turn, block)]
    for unplaced in draft.unplaced:
        lines += ["", *_unplaced_lines(unplaced)]
    return "\n".join(lines) + "\n"


def draft_data(draft: Draft) -> dict[str, Any]:
    """A draft as JSON values, with its `text` for `submit`."""

    def post(each: Post) -> dict[str, str]:
        return {"where": each.where, "author": each.author, "text": each.text}

    return {
        "turn": draft.turn,
        "doubts": draft.doubts,
        "blocks": [asdict(block) | {"posts": list(map(post, block.posts))} for block in draft.blocks],
        "unplaced": [asdict(each) | {"post": post(each.post)} for each in draft.unplaced],
        "text": draft_text(draft),
    }


def block_text(turn: int, block: DraftBlock, orders: list[str]) -> str:
    """Some lines between a block's header and its end."""
    return "\n".join([_header(turn, block), *orders, "End"])


def suggested_text(draft: Draft, actor: str) -> str:
    """An actor's blocks, for their own writer to check. Each doubt is a comment, with its choices below it."""

    def lines(block: DraftBlock) -> Iterator[str]:
        for line in block.lines:
            if line.order:
                yield line.order
            elif line.doubt:
                yield f"# Left out, as it is unclear: {' '.join(line.original.split())}"
                yield from (f"#   {choice}" for choice in line.choices)

    own = (block for block in draft.blocks if block.actor == actor and block.orders)
    return "\n\n".join(block_text(draft.turn, block, list(lines(block))) for block in own)


def draft_summary(draft: Draft) -> str:
    """One sentence on how much was drafted, and how much is left to the GM."""
    blocks = [block for block in draft.blocks if block.orders]
    drafted = f"Drafted {counted(sum(len(block.orders) for block in blocks), 'line')}"
    actors = counted(len({block.actor for block in blocks}), "actor")
    return f"{drafted} for {actors}, with {counted(draft.doubts, 'doubt') if draft.doubts else 'no doubts'}."


def source_comment(block: DraftBlock) -> list[str]:
    """The comment by which the ledger comes to know that a block's posts belong to this turn."""
    return [f"# Drafted up to post {post.digest}" for post in block.posts[-1:] if post.digest]


def _header(turn: int, block: DraftBlock) -> str:
    return f"{'Secret orders' if block.secret else 'Orders'} for {block.name}, turn {turn}"


def _block_lines(turn: int, block: DraftBlock) -> Iterator[str]:
    # An empty block would end the actor's orders, so one with nothing but doubts is a comment until it has some.
    is_live = bool(block.orders) or block.has_withdrawals
    if block.remark:
        yield f"# {block.remark}"
    if not is_live:
        yield "# ? No order is certain here. If you take a choice, delete the `# ?` before the next line too."
    yield _header(turn, block) if is_live else f"# ? {_header(turn, block)}"
    shown = ""
    for line in block.lines:
        yield from _line_lines(line, quote=line.original not in (shown, line.order))
        shown = line.original
    yield from source_comment(block)
    if is_live:
        yield "End"


def _line_lines(line: DraftLine, quote: bool) -> Iterator[str]:
    originals = line.original.splitlines()
    if line.doubt:
        yield from (f"# ? {original}" for original in originals)
        yield f"# ? {line.doubt}"
        yield from (f"#   {choice}" for choice in line.choices)
        return
    if quote:
        yield from (f"# > {original}" for original in originals)
    yield line.order or f"#   Left out. {line.remark}"


def _unplaced_lines(unplaced: Unplaced) -> Iterator[str]:
    post = unplaced.post
    if unplaced.doubt:
        yield f"# ? {_label(post)}: {unplaced.reason}"
        yield from (f"# > {line}" for line in post.text.splitlines())
    else:
        yield f"# Passed over, {_label(post)}: {unplaced.reason}"
        yield f"# > {excerpt(' '.join(post.text.split()), _EXCERPT)}"


def _label(post: Post) -> str:
    return " ".join((f"{post.author} at {post.where}" if post.author else post.where).split())
