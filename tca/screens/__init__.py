"""Everything Textual: the lab, its panes and its dialogs."""
