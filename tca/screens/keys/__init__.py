"""The lab's own keys, and the way from a key to its action."""
