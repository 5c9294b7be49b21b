"""The lab: tca's interactive screen. This is the only package that uses Textual.

How it fits together
--------------------

    LabApp (app.py)               starts Textual, with a driver that also times the link to the terminal
     └─ Lab (lab.py)              the one screen, which owns the `Experiment` and the `Runner` that steps its worlds
         ├─ Board (board/)        a `Tile` for each pane, and the `FrameLoop` that fills the tiles with frames
         ├─ DialogStack           the open dialogs. Each is a `Panel` (panels/), usually beside the board
         ├─ Keyboard (keys/)      takes each key to an `Action` in a `Keymap` (keymap.py)
         ├─ Timers, Watchers      what the lab does by itself (background/)
         └─ two bars              the status bar and the footer (status.py)

Every change goes the same way. A key, a click or a timer leads to a function that is run by `Lab.perform`, and that
changes the `Experiment`. Then `Lab.update_screen` redraws the board, every open panel and the bars.
So an action never updates a widget itself. If it returns text, that is shown for a moment in the footer, and if it
raises, the error is shown in a notification. Anything slow goes through `Lab.in_background`.

Nothing here touches a running world directly. The frame loop asks the runner's threads for pictures, and sends those to
the terminal: board/frame_loop.py says how.

Textual's own bindings and focus are not used. Each mode has a `Keymap`, which is a table of actions. The lab's own is
in keys/lab_keys.py, and each kind of panel has one that also says which of the lab's actions still work while it is
open. The menu, the footer, the help and the command palette are all made from those tables.

Dialogs see the lab only as a `Context` (context.py), so that they need not import it. What has to outlive a dialog is
in state/, and all that depends on Textual's insides is in internals.py.

How to add a dialog
-------------------

1. Write a function in dialogs/, in the folder of the menu that it belongs to. It takes a `Context`, and returns a
   `Panel`. Most return a `Form` (rows of settings and buttons), a `Picker` (a searchable list) or a `Page` (text):

       def playback(lab: Context) -> Panel:
           def rows() -> list[Row]:  # This is called again after every change, so the rows stay up to date.
               restart = Item("Restart", "Goes back to the start.", lab.experiment.restart)
               return [restart, GAP, lab.button("pause")]

           return Form(lab, "Playback", rows)

   dialogs/fields.py makes the rows for settings of a recipe or of the profile.

2. Add an `Action` for it to `GROUPS` in keys/lab_keys.py, under that menu, with `_opens(playback)` as what it runs.
   That gives it a key, and its place in the menu, the help and the command palette.

3. To make it a tab of another dialog, list it in dialogs/tabs.py.

4. Only if it needs keys of its own, subclass `Panel` and give it a `Keymap`. List that in `MODES` in keys/modes.py, and
   give tests/screens/test_keymaps.py a way to open it.

5. Run `make pages`, which writes the reference of keys from the keymaps.
"""
