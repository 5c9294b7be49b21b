"""From pictures to what a terminal understands, at the pace that its link allows."""
