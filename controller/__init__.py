"""The table controller: rules, judge, live service, pit server and the pitwatch command."""
