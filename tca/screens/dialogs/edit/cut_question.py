"""Asks before cells that do not fit a grid are cut off."""

from collections.abc import Callable

from tca.screens.context import Context
from tca.screens.dialogs.fields import paragraph_rows
from tca.screens.panels.form import Form
from tca.screens.widgets.rows import GAP, Item, Row
from tca.sim.discrete.placement import DoesNotFitError


def ask_to_cut(lab: Context, error: DoesNotFitError, cut: Callable[[], object]) -> None:
    """Open a dialog that explains the error, and that calls `cut` if the user agrees to lose the cells."""
    cause = str(error)

    def close_and_cut() -> object:
        lab.close()
        return cut()

    rows: list[Row] = [
        *paragraph_rows(lab, f"{cause[0].upper()}{cause[1:]}."),
        GAP,
        Item("Leave things as they are", "No cell is lost.", lab.close),
        Item("Cut off what does not fit", "Undo brings the cells back.", close_and_cut),
    ]
    lab.open(lambda lab: Form(lab, "Cut the pattern?", lambda: rows))
