"""Lays documents out as single Discord messages. What does not fit goes into an attached file."""

from msgspec import Struct

from turnledger.domain.errors import Refusal
from turnledger.domain.hints import Hint, worded
from turnledger.projections.document import Block, Bullets, Document, Paragraph, spans
from turnledger.projections.formats import FORMATS, write, write_parts
from turnledger.projections.history import History
from turnledger.projections.maps import draw_map
from turnledger.projections.pictures.png import to_png
from turnledger.projections.report.brief import brief_document
from turnledger.projections.report.layout import report_document
from turnledger.projections.report.model import Report

_CHARACTERS = FORMATS["discord"].limit or 0
_FILE_BYTES = 10 * 2**20
_CONTINUED = "\n*The whole of it is in the file.*"


class ChatMessage(Struct):
    """A message's text, which is escaped and fits, and its attachments by file name."""

    text: str
    files: dict[str, bytes] = {}


def message_of(document: Document, file_name: str = "answer.txt") -> ChatMessage:
    document = Document(document.title, [*map(_without_hints, document.blocks)])
    parts = write_parts(document, "discord", _CHARACTERS - len(_CONTINUED))
    if len(parts) == 1:
        return ChatMessage(parts[0])
    return _with_files(parts[0].rstrip() + _CONTINUED, {file_name: write(document).encode()})


def _without_hints(block: Block) -> Block:
    """The block without its hints, which name commands that Discord does not have."""
    if isinstance(block, Paragraph):
        return Paragraph(tuple(span for span in spans(block.text) if not isinstance(span, Hint)))
    return block


def plain_message(*sentences: str) -> ChatMessage:
    return message_of(Document("", [Paragraph(" ".join(filter(None, sentences)))]))


def refusal_message(refusal: Refusal, *advice: str) -> ChatMessage:
    """A refusal, less the hints that name commands of the command line."""
    problems = [str(problem.in_form()) for problem in refusal.problems]
    closing = Paragraph(" ".join(filter(None, [worded(refusal.hints, {}), *advice])))
    listed = Paragraph(problems[0]) if len(problems) == 1 else Bullets(problems)
    return message_of(Document("", [listed, closing]), "problems.txt")


def report_message(report: Report, map_png: bytes | None = None) -> ChatMessage:
    """The brief report, with the full one attached."""
    files = {f"report-{report.turn}.txt": write(report_document(report)).encode()}
    if map_png:
        files[f"map-{report.turn}.png"] = map_png
    return _with_files(write_parts(brief_document(report), "discord")[0], files)


def map_png(history: History, viewer: str, turn: int | None = None) -> bytes:
    """The map as a viewer knows it: now, or as a turn left it."""
    return to_png(draw_map(history, history.view_as(viewer, turn), history.turn(turn)))


def _with_files(text: str, files: dict[str, bytes]) -> ChatMessage:
    """A file that Discord would refuse is replaced by word of it, so that the message itself still goes out."""
    too_large = b"This file is too large for Discord. Ask the GM for it."
    fitting = {name: data for name, data in files.items() if len(data) <= _FILE_BYTES}
    return ChatMessage(text, fitting | {f"{name}.missing.txt": too_large for name in files if name not in fitting})
