"""Asking the user for what must not be an argument."""

import sys

import click


def ask_secret(prompt: str) -> str:
    """A password or token: typed unseen at a terminal, or else the next line of standard input."""
    if sys.stdin.isatty():
        return str(click.prompt(prompt, hide_input=True, default="", show_default=False, err=True))
    return sys.stdin.readline().rstrip("\r\n")
