"""A table's hardware and a running controller, put together."""
