"""Prepares the standard streams, so that every system prints the same text."""

import io
import os
import sys

if sys.platform == "win32":
    from ctypes import byref, windll, wintypes
    from msvcrt import get_osfhandle

_VIRTUAL_TERMINAL = 0x0004


def prepare_streams() -> None:
    """Makes output UTF-8 whatever the locale says, as it gets piped into files and posts. A closed stream is null."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "r+")))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def enable_colour() -> bool:
    """Returns whether colours may be used. Some Windows consoles print the codes as they are until asked not to."""
    if os.environ.get("NO_COLOR"):
        return False
    if sys.platform == "win32" and sys.stdout.isatty():
        console, mode = wintypes.HANDLE(get_osfhandle(sys.stdout.fileno())), wintypes.DWORD()
        windll.kernel32.GetConsoleMode(console, byref(mode))
        return bool(windll.kernel32.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL))
    return True
