"""The machine underneath: what systemd is told, and the health of its power, disk and clock."""
