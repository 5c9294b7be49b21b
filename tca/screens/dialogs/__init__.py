"""The lab's dialogs, in a package for each menu.

The lab is the main screen. A dialog is anything that takes it (as a `Context`) and returns a `Panel`: a function, or a
subclass of `Panel`. Most are built on one of the panels in `tca.screens.panels`:

    Form    rows of settings and buttons
    Picker  a list that can be searched
    Page    text to scroll through

To add a dialog, write a function in the package of its menu:

    from tca.screens.context import Context
    from tca.screens.panels.form import Form
    from tca.screens.panels.panel import Panel
    from tca.screens.widgets.rows import FieldRow, Item, Row
    from tca.sim.parameters import Integer

    def seed_dialog(lab: Context) -> Panel:
        def set_seed(seed: int) -> None:
            lab.experiment.revise("the seed", lambda recipe: recipe.with_seed(seed))

        def rows() -> list[Row]:
            recipe = lab.experiment.focused.recipe
            return [
                FieldRow("seed", Integer(0, 0, 2**32, help="Makes the start"), recipe.seed, set_seed),
                Item("Greet", "Shows a message.", lambda: "Hello"),
                lab.button("restart"),
            ]

        return Form(lab, "Seed", rows)

`revise` makes one step of undo. It changes the focused pane, or every pane if they are linked or "change all" is on.

A form calls `rows` again after every change, so the rows should be made from the present state. Text that a row's
callback returns is shown in the footer, and a `TcaError` that it raises is shown as an error. `fields.py` makes the
rows for a pane's settings and for the profile's. A dialog that has state of its own is a subclass of `Form`, as in
`edit/generators.py`.

Then add an `Action` that opens the dialog to its menu's group in `tca/screens/keys/lab_keys.py`. That one line puts it
in the menu, the help and the command palette, with the keys that you name, or "" for none. `make pages` writes the
reference of keys again, and `tests/screens/driving.py` lets a test press keys in the lab.
To make the dialog a tab beside others, list it in `tabs.py` too.
"""
