"""The user's side: their folders, profile and rule files, and opening and saving."""
