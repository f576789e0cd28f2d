"""The trace format: everything that one table reported, a JSON object a line."""
