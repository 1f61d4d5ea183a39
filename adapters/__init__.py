"""The platforms, and the command line that wires everything together."""
