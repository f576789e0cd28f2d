"""Names a breach, once no lawful reading of a round is left."""
