"""The dialogs of the Panes menu."""
