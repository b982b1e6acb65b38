"""The command line: one thin module per command."""

TOOLS = ("list", "report", "speed")
