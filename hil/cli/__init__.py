"""The `pitwatch-rig` command. Each module here holds the click command of its own name."""
