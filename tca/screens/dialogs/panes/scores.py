"""The table of each pane's entropy and score, which the Breeding and Grid dialogs both show.

The entropy, from 0 to 1, says how varied a pane's cells are. The score is higher the nearer that is to the goal of
breeding, and has penalties for dying out or merely repeating.
"""

from rich.style import Style
from rich.text import Text

from tca.experiment.experiment import Experiment
from tca.render.picture_grid import grid_shape
from tca.screens.theme import DIM, KEY, PLAIN
from tca.screens.widgets.rows import Row, heading
from tca.screens.widgets.text import styled

CELL_COLUMNS = 11
"""The width of an entry. Three entries, each after a space, fill the width of a dialog."""


def score_table(experiment: Experiment, with_titles: bool = False) -> list[Row]:
    """Lay out each pane's entropy and score as the panes themselves are laid out."""
    pane_count = len(experiment.panes)
    panes_per_row = grid_shape(pane_count)[0]
    rows: list[Row] = [heading("Entropy and score, by pane")]
    for first in range(0, pane_count, panes_per_row):
        indices = range(first, min(first + panes_per_row, pane_count))
        if with_titles:
            titles = {index: experiment.panes[index].recipe.title.replace(" · ", " ") for index in indices}
            rows.append(_table_row(titles, experiment.focus, DIM))
        scores = {index: _entropy_and_score(experiment, index) for index in indices}
        rows.append(_table_row(scores, experiment.focus, PLAIN))
    return rows


def _entropy_and_score(experiment: Experiment, pane_index: int) -> str:
    breeder = experiment.breeder
    if pane_index not in breeder.readings:
        return "…"
    return f"{breeder.readings[pane_index].entropy:.2f} {breeder.score(pane_index):.0f}"


def _table_row(text_by_pane: dict[int, str], focus: int, style: Style) -> Text:
    entries = []
    for pane_index, text in text_by_pane.items():
        fitted = text if len(text) <= CELL_COLUMNS else text[: CELL_COLUMNS - 1] + "…"
        entries.append((" " + fitted.ljust(CELL_COLUMNS), KEY if pane_index == focus else style))
    return styled(*entries)
