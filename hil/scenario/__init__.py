"""Scenarios: short plays with the alerts that must follow."""
