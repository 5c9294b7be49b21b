"""The dialogs of the New menu."""
