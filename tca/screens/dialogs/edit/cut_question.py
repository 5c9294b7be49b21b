"""Asks before cells that do not fit a grid are cut off."""

from collections.abc import Callable

from rich.text import Text

from tca.screens.context import Context
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.theme import PLAIN
from tca.screens.widgets.rows import GAP, Item
from tca.screens.widgets.text import styled
from tca.sim.discrete.placement import DoesNotFitError


def ask_to_cut(lab: Context, error: DoesNotFitError, cut: Callable[[], object]) -> None:
    cause = str(error)

    def answer(does_cut: bool) -> object:
        lab.close()
        return cut() if does_cut else None

    def question(lab: Context) -> Panel:
        lines = styled((f"{cause[0].upper()}{cause[1:]}.", PLAIN)).wrap(lab.app.console, 35)
        keep = Item("Leave things as they are", "No cell is lost.", lambda: answer(False))
        lose = Item("Cut off what does not fit", "Undo brings the cells back.", lambda: answer(True))
        return Form(lab, "Cut the pattern?", lambda: [*(Text(" ") + line for line in lines), GAP, keep, lose])

    lab.open(question)
