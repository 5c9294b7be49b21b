"""The options, progress bars and ways of printing that several commands share."""
