"""The dialogs of the Time menu."""
