"""The record of a match: for reading, and for proving that it was fair."""
