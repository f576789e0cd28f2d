"""One live table: its settings, its devices, and the loop that feeds the judge."""
