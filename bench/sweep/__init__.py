"""Run planned jobs so that none is lost or repeated.

The command writes a ticket for each job, and hands the tickets' numbers to one of Hydra's launchers. Wherever
that runs them, an attempt locks the job and watches a worker process do it.
"""
