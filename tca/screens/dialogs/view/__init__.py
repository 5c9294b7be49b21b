"""The dialogs of the View menu."""
