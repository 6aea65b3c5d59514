"""What notebooks import: each part's settings, the helpers that write a page, and the tools that run in one."""

TABLES_VARIABLE = "GAMESBOOK_TABLES"  # the folder for CSV files; without it none is written
WARNING = "Warning:"  # begins an output that the command repeats
