"""The base class of every dialog, `Panel`, and its usual kinds: a form, a searchable list, a page and a progress bar."""
