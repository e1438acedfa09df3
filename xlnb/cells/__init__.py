"""How cells are read. Worksheet ranges, DataFrames and files all pass through here."""
