"""The pit screen: what it shows (`board`), how that is pushed (`feed`), its server, and the page itself (`web/`)."""
