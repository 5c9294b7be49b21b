"""The dialogs of the File menu."""
