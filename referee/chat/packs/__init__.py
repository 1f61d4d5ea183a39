"""A host's preparation, in a private chat: packs are sent, checked and kept there."""
