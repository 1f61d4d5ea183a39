"""Takes saved posts to their channels: in order, within the limits, and until they arrive."""
