"""The dialogs of the Screensaver menu."""
