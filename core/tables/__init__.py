"""Tables: the kinds of rows that they hold, and what drives an outcome."""
