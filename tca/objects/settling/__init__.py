"""The proof that a pattern has settled."""
