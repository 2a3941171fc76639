"""Reads files as people send them: orders become messages, and setups become rows that know their place."""

from turnledger.commands.intake.files import decode, name_of, read_text
from turnledger.commands.intake.messages import messages_from, read_messages, split_messages
from turnledger.commands.intake.model import Message

__all__ = ["Message", "decode", "messages_from", "name_of", "read_messages", "read_text", "split_messages"]
