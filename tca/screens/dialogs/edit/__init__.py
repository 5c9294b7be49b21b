"""The dialogs of the Edit menu."""
