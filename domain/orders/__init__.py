"""The order language, from a pasted post to orders on the record."""
