"""What the core needs from outside: channels, a store and a scheduler."""
