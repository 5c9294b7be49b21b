"""The editor of a continuous rule's equations."""
