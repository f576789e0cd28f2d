"""Turns observations into findings. Does no IO and reads no clock."""
