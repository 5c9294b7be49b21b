"""The engines that step discrete cells, and the choice among them."""
