"""The editor of discrete cells, which draws, selects, moves and stamps them in the focused pane.

    editor.py    `CellEditor`, the panel: the cursor, the mouse, and the keymap that names every tool.
    tools.py     `Tools`, which does what each key asks to the cells.
    jobs.py      `Jobs` runs slow work on another thread, and holds back keys and clicks until it is done.
    forecast.py  `Forecast` says what putting the floating cells down would lead to, and finds clean hits.
    phases.py    Finds the phases of floating cells that repeat, such as a glider's.
    drawer.py    `Drawer`, the list of parts and files to stamp.
    states.py    The list of a rule's states, to choose the one that is drawn.

The editor is always in one of three modes, which decides what the keys do:

    idle       There is only the cursor.
    selecting  `corner` is set, and the selection is the box from there to the cursor.
    floating   `floating` holds some cells, also called a stamp, which move with the cursor. If they were lifted out
               of the pattern, `hole` is where they came from. The world does not change until they are put down.

Those fields, with the cursor, the zoom and what was last copied, are in `lab.editor_state`, which outlives the
dialog. Every change to the cells is an `Edit` in the pane's history, so it can be undone and replayed.
"""
