"""Scores and their uncertainty, from predictions alone."""
