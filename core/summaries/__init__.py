"""What a reader is told. Pages, the report, commands and exports only format it."""
