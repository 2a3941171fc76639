"""A turn's report: `press` gathers what one audience may know of it, and `layout` makes that a document."""
