"""The command line: one thin module per command."""

TOOLS = ("audit", "drift", "export", "ingest", "list", "predict", "promote", "report", "score", "speed")
