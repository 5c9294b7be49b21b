"""What outlives a dialog, so that it is there when the dialog opens again."""
