"""Reports on journals: one summary is gathered, and then shown as text, CSV or a page."""
