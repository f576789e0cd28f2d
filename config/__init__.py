"""Rule sets and example settings, shipped as package data."""
