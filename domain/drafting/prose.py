"""Tells role-play, which belongs in the chronicle, from the talk of players at the table."""

import re

_TABLE_TALK = re.compile(
    r"\b(?:ooc|gm|dm|thread|post(?:s|ed|ing)?|deadline|sorry|apolog\w+|thanks|thank you|thx|cheers|lol|haha|btw|afk|"
    r"irl|imo|fyi|hi|hey|hello|folks|guys|everyone|pm|dice|die roll|bonus|rules?|spoiler|edit|newbie|"
    r"(?:this|first|the) game|(?:my|this|next|last) turn|my orders|actions?|weekend|exams?)\b|[:;]-?[)(DP](?!\w)|@\w|://",
    re.IGNORECASE,
)
_PLAYERS = re.compile(r"\b(?:i|me|my|you|your)\b", re.IGNORECASE)
_SPEECH = re.compile(r'["“][^"”]*["”]')
_MOTTO = re.compile(r'["“][^"”]*["”]\s*[-–—~].*')
_FEWEST_WORDS = 6


def is_table_talk(text: str) -> bool:
    """Whether some words, speech aside, are about the game or its players."""
    return bool(_TABLE_TALK.search(_SPEECH.sub("", text)))


def is_role_play(text: str) -> bool:
    """Whether a paragraph tells of the world, in narration or speech, rather than of the game or its players."""
    narration = _SPEECH.sub("", text)
    is_written_out = len(text.split()) >= _FEWEST_WORDS and text[-1] in ".!…\"”’'" and not text[0].islower()
    if not is_written_out or is_table_talk(text) or _MOTTO.fullmatch(text):
        return False
    return not _PLAYERS.search(narration) or len(text.split()) > 40
