"""A turn's report. `builder` gathers it as the data in `model`; `layout` and `brief` make documents of it."""
