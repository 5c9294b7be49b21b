"""The base class of dialogs, `Panel`, and its usual kinds: a form, a searchable list, a page and a progress bar."""
