"""Byte streams to devices: serial, TCP and USB."""
