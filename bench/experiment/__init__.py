"""From overrides to records: compose, plan, launch, run, summarise."""
