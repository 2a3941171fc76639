"""Prints or saves a picture, for the commands that draw one."""

from collections.abc import Callable
from pathlib import Path

from turnledger.commands.cli.writing import print_or_save, refuse_ledgers
from turnledger.domain.errors import Refusal
from turnledger.projections.pictures import to_png


def publish_picture(draw: Callable[[], str], path: str | None, viewer: str) -> None:
    """Prints a picture as SVG, or saves it in the form that the path's ending names."""
    ending = Path(path or "").suffix.lower()
    if ending not in ("", ".svg", ".png"):
        refuse_ledgers(Path(path or ""))
        raise Refusal(f'The ending "{ending}" names no kind of picture.', "End the name in .svg or .png.")
    print_or_save(to_png(draw()) if ending == ".png" else f"{draw()}\n".encode(), path, viewer)
