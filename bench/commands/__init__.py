"""The command line: one thin module per command."""

TOOLS = ("ingest", "list", "report", "score", "speed")
