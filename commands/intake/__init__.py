"""Reads files as people send them: orders become messages, and setups become rows that know their place."""

from turnledger.commands.intake.files import decode, read_text
from turnledger.commands.intake.messages import messages_from, read_messages, split_messages
from turnledger.commands.intake.model import Message
from turnledger.commands.intake.setups import read_setup, setup_from

__all__ = [
    "Message",
    "decode",
    "messages_from",
    "read_messages",
    "read_setup",
    "read_text",
    "setup_from",
    "split_messages",
]
