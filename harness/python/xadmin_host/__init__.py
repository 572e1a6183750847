"""Runs Python strategies for the harness. Not for strategies to import."""
