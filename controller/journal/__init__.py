"""The table's record: written durably, chained and signed, and read back for replay and reports."""
