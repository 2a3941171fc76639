"""Small pieces of English for messages."""


def counted(count: int, one: str, many: str = "") -> str:
    """`1 action`, `1,200 actions`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
