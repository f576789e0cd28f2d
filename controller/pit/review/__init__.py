"""The past: history, replay and reports. `routes` asks, and `clerk` reads the journals in a process of its own."""
