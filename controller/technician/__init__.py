"""What a technician does with a table that is not in play."""
