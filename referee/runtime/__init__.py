"""Runs matches: judges each event, commits it, and delivers what was said."""
