"""Matches in chat rooms: what a message is for, in what order, and after a gap."""
