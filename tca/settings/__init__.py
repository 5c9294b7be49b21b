"""The user's profile, tca's own folders, and the log."""
