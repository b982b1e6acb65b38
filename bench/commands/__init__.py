"""The command line: one thin module per command."""

TOOLS = ("drift", "ingest", "list", "promote", "report", "score", "speed")
