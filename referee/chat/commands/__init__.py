"""The errands of the command table: what a command must fetch from the world, or do there."""
