"""The foot of the rule editor: what soups do under the rule, and the spaceships and oscillators that they leave.

A soup is a small random start, and the verdict says what soups tend to do: die, settle, stay chaotic or explode. Soups
are run only under a rule that `has_objects`, which means that each part of a pattern can be run by itself. A specimen
is one such object, and its apgcode is Catagolue's name for it, such as `xq4_153` for the glider.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from time import monotonic
from typing import NamedTuple

from rich.text import Text
from textual.widgets import Static

from tca.files.finds import pattern_of
from tca.formats.patterns.common import make_document
from tca.objects.cycles.cycle import find_cycle
from tca.objects.cycles.specimen import Specimen
from tca.objects.soups.run import QUICK_LIMITS, SoupOutcome, Soups, preserves_symmetry, run_soups, why_no_soups
from tca.objects.soups.tally import VERDICTS, Tally
from tca.screens.context import Context
from tca.screens.dialogs.file.loader import show_object
from tca.screens.rule_editor.spots import Spot
from tca.screens.theme import CHOSEN, DIM, VERDICT_STYLES
from tca.screens.widgets.rows import ROW_WIDTH
from tca.screens.widgets.text import spread, styled
from tca.screens.widgets.thumbnails import COLUMNS, ROWS, Thumbnail
from tca.sim.discrete.rule import CellRule
from tca.sim.names import counted

NO_SYMMETRY = "C1"
"""Catagolue's name for soups that have no symmetry."""
SOUP_SEED = 0
"""Every rule is given the same soups, so that its verdict is always the same."""

# The search of a rule ends at whichever of these limits it meets first.
MAX_SOUPS = 2000
MAX_SEARCH_SECONDS = 8

SLICE_SECONDS = 0.25
"""How long soups are run between updates of the screen."""
START_DELAY_SECONDS = 0.1
"""How long a rule must stand before its soups are run, so that one that is only typed on the way costs nothing."""
SECONDS_PER_GENERATION = 0.2
"""The pace at which the pictures of the objects are animated."""

MAX_EXHIBITS = 24
EXHIBITS_PER_ROW = 4
EXHIBIT_HEIGHT = ROWS + 1
"""The rows of the screen that an exhibit takes: its picture, and a label."""
ROWS_AROUND_EXHIBITS = 20
"""The rows of the screen that the rest of the editor and the lab's bars may need."""
MAX_SPEED_CHARACTERS_WITH_PERIOD = 4
"""A longer speed leaves no room in a label for the period."""
MAX_APGCODE_CHARACTERS = 72


class Exhibit(NamedTuple):
    """An object on show: its moving picture, and the spot by which the editor's cursor can choose it."""

    spot: Spot
    thumbnail: Thumbnail


class Findings(Static):
    """The widget that runs soups under the edited rule, and shows a verdict and the objects that they leave.

    Each search has a `Tally` of its own, and stops as soon as that is no longer `self._tally`.
    """

    def __init__(self, lab: Context) -> None:
        super().__init__()
        self._lab = lab
        self._rule: CellRule | None = None
        self._symmetry = NO_SYMMETRY
        self._tally = Tally()
        self._exhibits: dict[Specimen, Exhibit] = {}
        self._chosen_spot: Spot | None = None
        self._animation_generation = 0
        self._first_visible_row = 0

    @property
    def spot_rows(self) -> list[list[Spot]]:
        """The spots of all the exhibits, in their rows, whether or not they are scrolled into view."""
        return [[exhibit.spot for exhibit in row] for row in self._exhibit_rows()]

    def on_mount(self) -> None:
        self.set_interval(SECONDS_PER_GENERATION, self._advance_animation)

    def on_unmount(self) -> None:
        self._tally = Tally()  # Stops the search.

    def follow(self, edited_rule: CellRule | None) -> None:
        """Start a new search, if the rule or the symmetry of soups has changed."""
        rule = edited_rule.with_grid(None) if edited_rule and not edited_rule.fault else None
        symmetry = NO_SYMMETRY
        if rule and rule.has_objects and preserves_symmetry(rule, self._lab.symmetry):
            symmetry = self._lab.symmetry
        if rule == self._rule and symmetry == self._symmetry:
            return
        self._rule = rule
        self._symmetry = symmetry
        self._tally = Tally()
        self._exhibits = {}
        if rule and rule.has_objects:
            # With `glimpses`, even a soup that never settles is searched for spaceships.
            soups = run_soups(rule, Soups(SOUP_SEED, symmetry), itertools.count(), QUICK_LIMITS, glimpses=True)
            start = partial(self._search, rule, self._tally, soups, MAX_SEARCH_SECONDS)
            self._lab.board.set_timer(START_DELAY_SECONDS, start)

    def choose(self, spot: Spot | None) -> None:
        """Note the spot that the editor's cursor is on, which is highlighted if it is an exhibit's."""
        self._chosen_spot = spot
        self._draw()

    # The search

    def _search(self, rule: CellRule, tally: Tally, soups: Iterator[SoupOutcome], seconds_left: float) -> None:
        """Run soups in the background for one slice of time, show what they left, and then do so again."""

        def run_slice() -> list[SoupOutcome]:
            results = [next(soups)]
            deadline = monotonic() + SLICE_SECONDS
            while tally is self._tally and monotonic() < deadline and tally.soups + len(results) < MAX_SOUPS:
                results.append(next(soups))
            return results

        def count_and_continue(results: list[SoupOutcome]) -> None:
            if tally is self._tally:
                tally.count(results)
                self._update_exhibits(rule)
                self._search(rule, tally, soups, seconds_left - SLICE_SECONDS)

        if tally is self._tally and tally.soups < MAX_SOUPS and seconds_left > 0:
            self._lab.in_background(run_slice, count_and_continue)

    def _update_exhibits(self, rule: CellRule) -> None:
        specimens = _one_of_each_title_first(self._tally.ships_and_oscillators)
        if any(exhibit.spot is self._chosen_spot for exhibit in self._exhibits.values()):
            # New objects go at the end, so that the chosen one does not move from under the cursor.
            new_specimens = [specimen for specimen in specimens if specimen not in self._exhibits]
            specimens = [*self._exhibits, *new_specimens]
        self._exhibits = {
            specimen: self._exhibits.get(specimen) or self._make_exhibit(specimen, rule)
            for specimen in specimens[:MAX_EXHIBITS]
        }

    def _make_exhibit(self, specimen: Specimen, rule: CellRule) -> Exhibit:
        def show_in_pane() -> None:
            self._lab.perform(partial(show_object, self._lab, make_document("", pattern_of(specimen), rule)))

        cycle = find_cycle(specimen.cells, rule, specimen.period * rule.steps_in_cycle)
        assert cycle
        return Exhibit(Spot(Text(_label_for(specimen)), _help_for(specimen), show_in_pane), Thumbnail(cycle))

    # Drawing

    def _advance_animation(self) -> None:
        self._animation_generation += 1
        if self._exhibits:
            self._draw()

    def _exhibit_rows(self) -> list[list[Exhibit]]:
        exhibits = list(self._exhibits.values())
        return [exhibits[start : start + EXHIBITS_PER_ROW] for start in range(0, len(exhibits), EXHIBITS_PER_ROW)]

    def _draw(self) -> None:
        rows_that_fit = max(1, (self._lab.app.size.height - ROWS_AROUND_EXHIBITS) // EXHIBIT_HEIGHT)
        visible_rows = self._scroll_to_chosen(self._exhibit_rows(), rows_that_fit)
        hidden_count = len(self._exhibits) - sum(len(row) for row in visible_rows)
        lines = [self._verdict_line(hidden_count)]
        for row in visible_rows:
            lines += self._draw_row(row)
        # The room is set aside from the start, so that the grid above does not jump when the first object is found.
        exhibits_height = rows_that_fit * EXHIBIT_HEIGHT if self._rule and self._rule.has_objects else 0
        self.styles.height = 1 + exhibits_height
        self.update(Text("\n", no_wrap=True).join(lines), layout=False)

    def _scroll_to_chosen(self, rows: list[list[Exhibit]], rows_that_fit: int) -> list[list[Exhibit]]:
        """Scroll as little as shows the chosen exhibit, or to the top if none is chosen. Return the visible rows."""
        chosen_row = 0
        for number, row in enumerate(rows):
            if any(exhibit.spot is self._chosen_spot for exhibit in row):
                chosen_row = number
        first = min(max(self._first_visible_row, chosen_row - rows_that_fit + 1), chosen_row)
        self._first_visible_row = first
        return rows[first : first + rows_that_fit]

    def _draw_row(self, exhibits: list[Exhibit]) -> list[Text]:
        """Draw some exhibits side by side, each with its label under its picture."""
        columns = []
        for spot, thumbnail in exhibits:
            is_chosen = spot is self._chosen_spot
            label = styled((spot.label.plain.center(COLUMNS), CHOSEN if is_chosen else DIM))
            columns.append([*thumbnail.rows(self._animation_generation, is_chosen), label])
        return [Text(" ").join(pieces) for pieces in zip(*columns, strict=True)]

    def _verdict_line(self, hidden_count: int) -> Text:
        rule = self._rule
        tally = self._tally
        if not rule:
            return Text()
        if not rule.has_objects:
            reason = why_no_soups(rule).removesuffix(" at once")  # Shortened to fit the line.
            return styled((f"No soups: {reason}", DIM))
        if not tally.soups:
            return styled(("Running soups…", DIM))
        note = f"{hidden_count} more" if hidden_count else counted(tally.soups, "soup")
        if self._symmetry != NO_SYMMETRY:
            note = f"{self._symmetry}: {note}"
        verdict = styled((VERDICTS[tally.behaviour], VERDICT_STYLES[tally.behaviour]))
        return spread(verdict, styled((note, DIM)), ROW_WIDTH - 1)


def _one_of_each_title_first(specimens: Sequence[Specimen]) -> list[Specimen]:
    """Reorder objects so that one of each speed and period comes before the second of any."""
    seen_titles = set()
    firsts = []
    repeats = []
    for specimen in specimens:
        if specimen.title in seen_titles:
            repeats.append(specimen)
        else:
            seen_titles.add(specimen.title)
            firsts.append(specimen)
    return firsts + repeats


def _label_for(specimen: Specimen) -> str:
    """Make a label that fits under a picture, such as "c/4 p4", or "p2" for an oscillator."""
    speed = specimen.speed.partition(" ")[0]  # Without the direction.
    if len(speed) > MAX_SPEED_CHARACTERS_WITH_PERIOD:
        return speed[:COLUMNS]
    return f"{speed} p{specimen.period}".strip()[:COLUMNS]


def _help_for(specimen: Specimen) -> str:
    """Give an object's name if it has one, its kind, and its apgcode."""
    kind = specimen._replace(name="").title
    title = kind if specimen.title == kind else f"{specimen.title}: {kind}"
    return f"{title} {specimen.apgcode[:MAX_APGCODE_CHARACTERS]}"
