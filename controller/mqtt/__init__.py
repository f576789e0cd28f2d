"""The link between a table and the pit server: the broker, the topics and the messages."""
