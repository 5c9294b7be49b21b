"""From worlds to pictures."""
