"""Takes files as people send them, and hands over text and rows that know where they came from."""

from turnledger.commands.intake.files import decode, read_text
from turnledger.commands.intake.messages import Message, messages_from, read_messages
from turnledger.commands.intake.setups import read_setup, setup_from

__all__ = ["Message", "decode", "messages_from", "read_messages", "read_setup", "read_text", "setup_from"]
