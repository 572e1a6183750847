"""Runs Python strategies and games for the harness. It is not for them to import."""
