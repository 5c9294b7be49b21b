"""The kinds of dialog: a form, a list and a page, each in a panel beside the board."""
