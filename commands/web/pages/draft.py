"""Reading a thread: the GM pastes posts, sees each beside the orders guessed from it, and records the lot."""

from hashlib import sha256

import msgspec
from msgspec.structs import replace
from starlette.responses import Response

from turnledger.commands import Refusal
from turnledger.commands.intake import Message
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.pages.turn import sent_orders
from turnledger.commands.web.receipts import receipts
from turnledger.commands.web.rendering import handle_form, handle_trial, message, render_page
from turnledger.domain import hints
from turnledger.domain.drafting.model import Draft
from turnledger.projections.document import Document
from turnledger.projections.draft import block_text, draft_summary, source_comment

_OWNER = "owner of "


class _PastedThread(msgspec.Struct):
    """What was pasted and uploaded. The page carries it from one step to the next, so that no file is lost."""

    messages: list[Message]
    public: bool
    owners: dict[str, str] = {}


def _thread(ctx: RequestContext) -> _PastedThread:
    if not ctx.text("thread"):
        return _PastedThread(sent_orders(ctx), bool(ctx.text("public")))
    try:
        thread = msgspec.json.decode(ctx.text("thread"), type=_PastedThread)
    except msgspec.DecodeError:
        raise Refusal("The posts did not come back whole.", "Paste them again.") from None
    thread.owners |= {where: actor for where, actor in ctx.prefixed(_OWNER).items() if actor}
    return thread


class _DraftPage:
    """The page, which shows a draft once a thread has been read."""

    def __init__(self) -> None:
        self.draft: Draft | None = None
        self.thread = ""

    def read(self, ctx: RequestContext) -> Draft:
        thread = _thread(ctx)
        self.thread = msgspec.json.encode(thread).decode()
        self.draft = ctx.campaign.draft(thread.messages, public=thread.public, owners=thread.owners)
        return self.draft

    def show(self, ctx: RequestContext) -> Response:
        # The browser keeps unsent forms by name, so another draft must have another name.
        fingerprint = sha256(msgspec.json.encode(self.draft)).hexdigest()[:12]
        return render_page(ctx, "draft", "/draft", draft=self.draft, thread=self.thread, fingerprint=fingerprint)


@for_gm.get("/draft")
def draft_page(ctx: Context) -> Response:
    return _DraftPage().show(ctx)


@for_gm.post("/draft")
def read_thread(ctx: FormContext) -> Response:
    page = _DraftPage()
    return handle_trial(ctx, page.show, lambda: message(f"{draft_summary(page.read(ctx))} Nothing is recorded yet."))


@for_gm.post("/draft/record")
def record(ctx: FormContext, _: WriteSlot) -> Response:
    page = _DraftPage()

    def act() -> Document:
        draft = page.read(ctx)
        if any(ctx.prefixed(_OWNER).values()):
            raise Refusal("The posts that you gave to an actor are drafted now. Look them over, and record again.")
        blocks = [
            Message(block.name, block_text(ctx.number("turn") or draft.turn, block, [*orders, *source_comment(block)]))
            for block in draft.blocks
            if (orders := _chosen(ctx, block.key)) or block.has_withdrawals
        ]
        try:
            with ctx.writing() as campaign:
                done = campaign.submit(blocks, turn=ctx.number("turn"))
        except Refusal as refusal:
            raise _for_this_page(refusal, blocks) from None
        page.draft = None
        return receipts(done, "The orders are recorded.")

    return handle_form(ctx, page.show, act)


def _for_this_page(refusal: Refusal, blocks: list[Message]) -> Refusal:
    """The page numbers no lines and cannot skip a block, so each problem quotes its order."""
    places = {
        f"{block.source}:{number}": f"{block.source}, “{line}”"
        for block in blocks
        for number, line in enumerate(block.text.splitlines(), start=1)
    }
    problems = [replace(problem, where=places.get(problem.where, problem.where)) for problem in refusal.problems]
    return Refusal(problems, *(hint for hint in refusal.hints if hint != hints.SKIP_BAD))


def _chosen(ctx: RequestContext, block: str) -> list[str]:
    """The lines that the GM has kept, picked or typed for a block, in the order of the page."""
    return [line for name in ctx.fields if name.startswith(f"{block}:") for line in ctx.lines(name)]
