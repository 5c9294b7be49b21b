"""The foot of the rule editor: what soups do under the rule, and the spaceships and oscillators that they leave."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from time import monotonic

from rich.text import Text
from textual.widgets import Static

from tca.files.finds import pattern_of
from tca.formats.patterns.common import document
from tca.objects.cycles.cycle import cycle_of
from tca.objects.cycles.specimen import Specimen
from tca.objects.soups.run import QUICK, Outcome, Soups, keeps, outcomes, why_no_soups
from tca.objects.soups.tally import VERDICTS, Tally
from tca.screens.context import Context
from tca.screens.dialogs.file.loader import show_object
from tca.screens.rule_editor.grids import Spot
from tca.screens.theme import CHOSEN, DIM, VERDICT_STYLES
from tca.screens.widgets.rows import WIDTH
from tca.screens.widgets.text import spread, styled
from tca.screens.widgets.thumbnails import COLUMNS, ROWS, Thumbnail
from tca.sim.discrete.rule import CellRule
from tca.sim.names import counted

MOST_SOUPS, MOST_SECONDS, SLICE = 2000, 8, 0.25
TYPING = 0.1
"""Seconds that a rule must stand before its soups are run."""
TICK = 0.2
"""Seconds for each generation of a picture."""
IN_A_ROW, MOST_SHOWN = 4, 24
EDITOR_ROWS = 20
"""Of the screen, those that the rest of the editor and the bars may need."""


class Findings(Static):
    def __init__(self, lab: Context) -> None:
        super().__init__()
        self._lab = lab
        self._rule: CellRule | None = None
        self._symmetry = "C1"
        self._tally = Tally()
        self._tick = 0
        self._first_row = 0
        self._pictures: dict[Specimen, tuple[Spot, Thumbnail]] = {}
        self._chosen: Spot | None = None

    @property
    def rows(self) -> list[list[Spot]]:
        spots = [spot for spot, _ in self._pictures.values()]
        return [spots[start : start + IN_A_ROW] for start in range(0, len(spots), IN_A_ROW)]

    def on_mount(self) -> None:
        self.set_interval(TICK, self._advance)

    def on_unmount(self) -> None:
        self._tally = Tally()  # No more soups are run for any other.

    def follow(self, rule: CellRule | None) -> None:
        rule = rule.on(None) if rule and not rule.fault else None
        can_run = rule and rule.has_objects
        symmetry = self._lab.symmetry if rule and can_run and keeps(rule, self._lab.symmetry) else "C1"
        if (rule, symmetry) != (self._rule, self._symmetry):
            self._rule, self._symmetry, self._tally, self._pictures = rule, symmetry, Tally(), {}
            if rule and can_run:
                soups = outcomes(rule, Soups(0, symmetry), count(), QUICK, glimpses=True)
                self._lab.board.set_timer(TYPING, partial(self._run, rule, self._tally, soups, MOST_SECONDS))

    def _run(self, rule: CellRule, tally: Tally, soups: Iterator[Outcome], seconds_left: float) -> None:
        """A slice at a time, for as long as `tally` is the one on show."""

        def work() -> list[Outcome]:
            found = [next(soups)]
            deadline = monotonic() + SLICE
            while tally is self._tally and monotonic() < deadline and tally.soups + len(found) != MOST_SOUPS:
                found.append(next(soups))
            return found

        def take(found: list[Outcome]) -> None:
            if tally is self._tally:
                tally.count(found)
                self._add_pictures(rule)
                self._run(rule, tally, soups, seconds_left - SLICE)

        if tally is self._tally and tally.soups < MOST_SOUPS and seconds_left > 0:
            self._lab.in_background(work, take)

    def _add_pictures(self, rule: CellRule) -> None:
        """While one is chosen, new ones go at the end, so that the choice does not move."""
        moving = self._tally.moving
        titles = [each.title for each in self._tally.moving]
        # One of each speed and period comes before the second of any.
        moving = [moving[i] for i in sorted(range(len(moving)), key=lambda i: titles.index(titles[i]) < i)]
        if any(spot is self._chosen for spot, _ in self._pictures.values()):
            moving = list(dict.fromkeys([*self._pictures, *moving]))
        self._pictures = {each: self._pictures.get(each) or self._picture(each, rule) for each in moving[:MOST_SHOWN]}

    def _picture(self, specimen: Specimen, rule: CellRule) -> tuple[Spot, Thumbnail]:
        def show() -> None:
            self._lab.perform(partial(show_object, self._lab, document("", pattern_of(specimen), rule)))

        cycle = cycle_of(specimen.cells, rule, specimen.period * rule.cycle)
        assert cycle
        speed = specimen.speed.partition(" ")[0]
        label = f"{speed} p{specimen.period}".strip() if len(speed) < 5 else speed
        about = ": ".join(dict.fromkeys([specimen.title, specimen._replace(name="").title]))
        return Spot(Text(label[:COLUMNS]), f"{about} {specimen.apgcode[:72]}", show), Thumbnail(cycle)

    def choose(self, spot: Spot | None) -> None:
        self._chosen = spot
        self._draw()

    def _advance(self) -> None:
        self._tick += 1
        if self._pictures:
            self._draw()

    def _draw(self) -> None:
        rows = self.rows
        room = max(1, (self._lab.app.size.height - EDITOR_ROWS) // (ROWS + 1))
        chosen = next((number for number, row in enumerate(rows) if any(spot is self._chosen for spot in row)), 0)
        self._first_row = min(max(self._first_row, chosen - room + 1), chosen)
        shown = list(self._pictures.values())[IN_A_ROW * self._first_row :][: IN_A_ROW * room]
        lines = [self._verdict(len(self._pictures) - len(shown))]
        for row in (shown[start : start + IN_A_ROW] for start in range(0, len(shown), IN_A_ROW)):
            pictures = [picture.rows(self._tick, spot is self._chosen) for spot, picture in row]
            labels = [
                styled((spot.label.plain.center(COLUMNS), CHOSEN if spot is self._chosen else DIM)) for spot, _ in row
            ]
            lines += [Text(" ").join(parts) for parts in (*zip(*pictures, strict=True), labels)]
        self.styles.height = 1 + (room * (ROWS + 1) if self._rule and self._rule.has_objects else 0)
        self.update(Text("\n", no_wrap=True).join(lines), layout=False)

    def _verdict(self, hidden: int) -> Text:
        rule = self._rule
        tally = self._tally
        if not rule:
            return Text()
        if not rule.has_objects:
            return styled((f"No soups: {why_no_soups(rule)}".removesuffix(" at once"), DIM))
        if not tally.soups:
            return styled(("Running soups…", DIM))
        note = f"{hidden} more" if hidden else counted(tally.soups, "soup")
        note = note if self._symmetry == "C1" else f"{self._symmetry}: {note}"
        verdict = styled((VERDICTS[tally.behaviour], VERDICT_STYLES[tally.behaviour]))
        return spread(verdict, styled((note, DIM)), WIDTH - 1)
