"""Devices: for each, a pure codec and a thin owner of its port."""
