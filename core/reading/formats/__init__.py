"""From a file or a Python object to rows of text cells."""
