"""The lab's dialogs, in a package for each menu.

A dialog is anything that takes the lab (a `Context`) and returns a `Panel`: a function, or a subclass of `Panel`.
Most are built on one of the panels in `tca.screens.panels`:

    Form    rows of settings and buttons
    Picker  a list that can be searched
    Page    text to scroll through

To add a dialog, write a function in the package of its menu:

    def pause_dialog(lab: Context) -> Panel:
        def set_paused(is_paused: bool) -> None:
            lab.experiment.paused = is_paused

        def rows() -> list[Row]:
            return [
                FieldRow("paused", Flag(False, help="Stops every pane"), lab.experiment.paused, set_paused),
                Item("Greet", "Shows a message.", lambda: "Hello"),
                lab.button("restart"),
            ]

        return Form(lab, "Pause", rows)

A form calls `rows` again after every change, so the rows should be made from the present state. Text that a row's
callback returns is shown in the footer, and a `TcaError` that it raises is shown as an error. `fields.py` makes the
rows for a pane's settings and for the profile's. A dialog that has state of its own is a subclass of `Form`, as in
`edit/generators.py`.

Then add an `Action` that opens the dialog to its menu's group in `tca/screens/keys/lab_keys.py`. That one line gives
it a key, and a place in the menu, the help and the command palette. `make docs` writes the reference of keys again.
To make the dialog a tab beside others, list it in `tabs.py` too.
"""
