"""The campaign's story: `reading` walks the turns, `scenes` tells each one, and `layout` binds the book."""
