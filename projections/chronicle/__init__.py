"""The campaign's story. `builder` walks the turns, `scenes` tells each one, `threads` follows wars and works across
them, and `layout` makes the document.
"""
