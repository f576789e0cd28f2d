"""Measurements through the wire."""
