"""From worlds to pictures, and from pictures to what a terminal understands."""
