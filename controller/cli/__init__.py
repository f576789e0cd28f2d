"""The pitwatch command, a module for each subcommand."""
