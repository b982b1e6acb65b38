"""Reports, from records and published claims alone."""
