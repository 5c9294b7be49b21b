"""The rule editor: a rule's text, and a grid that stays in step with it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from tca.errors import RuleError, TcaError
from tca.experiment.pane import Pane
from tca.experiment.run import Run
from tca.screens.context import Context
from tca.screens.panels.panel import Panel
from tca.screens.rule_editor.findings import Findings
from tca.screens.rule_editor.grids import Line, Opened, Spot, lines_of
from tca.screens.theme import CHOSEN, DIM, PLAIN, WRONG
from tca.screens.widgets.entry import TextBox
from tca.screens.widgets.text import Bar, styled
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.names import slug, titled
from tca.sim.notations import parse_rule
from tca.sim.notations.known import known_as
from tca.sim.notations.lifelike import LifeRule
from tca.sim.notations.mcell.parts import PartedRule
from tca.sim.recipe import Recipe

MARGIN = 8
"""Columns for the heading of a line."""
GRID_ROWS = 9
"""The room for the grid in a small terminal."""
TEXT = -1
"""The place of the cursor when it is in the text, and not on a line of the grid."""
FOUND = "found"
"""Marks the lines that follow the grid, and hold the objects that soups have left."""


class RuleEditor(Panel):
    DEFAULT_CSS = """
    RuleEditor > Bar { margin-bottom: 0; }
    RuleEditor > #grid { height: 1fr; }
    """
    KEYS = (("↓↑", "move"), ("space", "toggle, open"), ("ctrl+y", "copy"), ("ctrl+s", "keep"), ("esc", "close"))

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Rule editor")
        self._entry, self._caret, self._grid = TextBox("B3/S23"), Bar(), Static(id="grid")
        self._findings = Findings(lab)
        self._opened, self._line, self._column = Opened(), TEXT, 0
        self._fault: TcaError | None = None
        self._is_naming = False
        self._is_fresh = True
        """Until the text is touched, typing replaces it."""
        self._rule: SpelledRule | None = None
        self._ask: Callable[[], None] | None = None
        self._base: Sequence[Pane] = ()
        """The panes before any rule was tried. Each rule starts from these, so one typed on the way does no harm."""
        self._runs_made: list[Run] = []

    def body(self) -> ComposeResult:
        yield from (self._entry, self._caret, self._grid, self._findings)

    def _lines(self) -> list[Line]:
        if isinstance(self._fault, RuleError) and self._fault.readings:
            return [
                (
                    whose,
                    [Spot(styled((text[:27], PLAIN)), f"Read it as {whose} does.", partial(parse_rule, text))],
                )
                for whose, text in zip(("Golly", "Modern"), self._fault.readings, strict=True)
            ]
        grid = lines_of(self._rule, self._opened) if self._rule else []
        return [*grid, *((FOUND, spots) for spots in self._findings.rows)]

    def follow(self) -> None:
        running = self.lab.experiment.focused.recipe.rule
        rule = running if isinstance(running, SpelledRule) else None
        if rule != self._rule:  # Undo, or another pane.
            if self._rule is None and isinstance(rule, LifeRule):
                self._opened.count = next((n for n in range(rule.most) if any(rule.letters(False, n).values())), 3)
            self._rule, self._fault = rule, None
            self._is_naming, self._entry.placeholder = False, "B3/S23"
            self._entry.set(rule.name if rule else "")
        self._findings.follow(self._rule if isinstance(self._rule, CellRule) else None)
        self._draw()

    def take_refusal(self, error: TcaError, ask: Callable[[], None] | None) -> bool:
        """A grid's size is typed a digit at a time, so the question waits for enter."""
        running = self.lab.experiment.focused.recipe.rule
        self._rule = running if isinstance(running, SpelledRule) else None
        self._fault, self._ask = TcaError(f"{error}. Enter offers to cut it.") if ask else error, ask
        return True

    def _draw(self) -> None:
        lines, fault, entry = self._lines(), self._fault, self._entry
        self._line = min(self._line, len(lines) - 1)
        spot = self._spot(lines)
        entry.active, entry.is_selected = spot is None, self._is_fresh
        entry.refresh()
        self._grid.update(Text("\n").join(self._in_view(lines, spot)), layout=False)
        self._findings.choose(spot)
        place = fault.place if isinstance(fault, RuleError) and not fault.readings else None
        self._caret.show(
            Text() if place is None else styled((" " * (1 + max(0, place - entry.first_shown)) + "^", WRONG))
        )
        if self._is_naming:
            self.hint("Type a name to keep it under, then enter.")
        elif fault and not spot:
            self.hint(fault.cause if isinstance(fault, RuleError) else str(fault), wrong=True)
        elif self._rule:
            self.hint(spot.help if spot else self._rule.description)
        else:
            self.hint("Type a rule such as B36/S23, 345/2/4, mca:2/ + 2/3, 3 or a name such as life.")

    def _in_view(self, lines: list[Line], spot: Spot | None) -> list[Text]:
        """A long table scrolls, with the cursor's line in the middle."""
        drawn, height = [_rows(line, spot) for line in lines if line[0] != FOUND], self._grid.size.height or GRID_ROWS
        rows = [row for each in drawn for row in each]
        first = max(0, min(sum(map(len, drawn[: self._line + 1])) - 1 - height // 2, len(rows) - height))
        if (left := len(rows) - first - height) > 0:
            rows[first + height - 1] = styled((f"{' ' * MARGIN}↓ {left + 1} more", DIM))
        return rows[first : first + height]

    def _spot(self, lines: list[Line]) -> Spot | None:
        spots = lines[self._line][1] if self._line != TEXT else []
        return spots[min(self._column, len(spots) - 1)] if spots else None

    def take_key(self, event: events.Key) -> bool:
        key, spot = event.key, self._spot(self._lines())
        if self._is_naming:
            self._take_name(event)
        elif key in ("up", "down"):
            self._move(1 if key == "down" else -1)
        elif key == "ctrl+y" and self._rule:
            self.lab.app.copy_to_clipboard(self._rule.name)
            self.lab.follow(f"Copied {self._rule.name}")
        elif key == "ctrl+s" and self._rule:
            self._is_naming, self._line = True, TEXT
            self._entry.placeholder = "name"
            self._entry.set("")
        elif spot and key in ("left", "right"):
            last = len(self._lines()[self._line][1]) - 1
            self._column = (min(self._column, last) + (1 if key == "right" else -1)) % (last + 1)
            self._move(0)
        elif spot and (key in ("space", "enter") or (spot.lower and event.character in ("+", "=", "-"))):
            if rule := spot.lower() if spot.lower and event.character == "-" else spot.press():
                self._entry.set(rule.name)
                self._take_text()
        elif spot or not self._take_typing(event):
            return False
        self._is_fresh = False
        self._draw()
        return True

    def take_paste(self, text: str) -> bool:
        self._entry.set("" if self._is_fresh else self._entry.text, self._entry.cursor)
        self._entry.insert(" ".join(text.split()))
        self._is_fresh, self._line = False, TEXT
        if not self._is_naming:
            self._take_text()
        self._draw()
        return True

    def _move(self, by: int) -> None:
        lines = self._lines()
        places = [TEXT, *(place for place, (_, spots) in enumerate(lines) if spots)]
        self._line = places[(places.index(self._line) + by) % len(places) if self._line in places else 0]
        if isinstance(self._rule, PartedRule):  # Its tables keep the cursor in one column.
            return
        if by and self._line != TEXT and lines[self._line][0] in ("born", "survive"):
            self._column = self._opened.count
        elif by and self._line != TEXT and not lines[self._line][0] and lines[self._line - by][0]:
            self._column = 0
        if spot := self._spot(lines):
            heading = lines[self._line][0].removeprefix(FOUND)
            spot.visit()  # This may open other letters, which moves the lines.
            self._line = next((i for i, line in enumerate(self._lines()) if heading and line[0] == heading), self._line)

    def _take_typing(self, event: events.Key) -> bool:
        before = self._entry.text
        if event.key == "enter":
            return self._enter()
        if self._is_fresh and event.is_printable:
            self._entry.set("")
        if not self._entry.take_key(event):
            return False
        if self._entry.text != before:
            self._take_text()
        return True

    def _enter(self) -> bool:
        if self._fault and self._ask:
            self._ask()
        elif self._fault:
            self._move(int(isinstance(self._fault, RuleError) and bool(self._fault.readings)))
        else:
            self.lab.open(None)
        return True

    def _take_text(self) -> None:
        text, experiment = self._entry.text, self.lab.experiment
        if self._runs_made != [pane.run for pane in experiment.panes]:
            self._base = experiment.panes
        elif self._line == TEXT:
            experiment.undo_stack.continue_gesture()
        base, self._ask = (
            [replace(pane, run=old.run) for pane, old in zip(experiment.panes, self._base, strict=True)],
            None,
        )
        try:
            rule = self.lab.resolver.spelled_rule(self.lab.profile.spelling_of(text), typed=True)
            experiment.revise("rule edit", lambda recipe: _named(recipe.with_rule(rule)), self._line == TEXT, base=base)
        except TcaError as error:
            self._fault = error if text.strip() else None
        else:
            self._rule, self._fault, self._runs_made = rule, None, [pane.run for pane in experiment.panes]
            self.lab.follow()

    def _take_name(self, event: events.Key) -> None:
        if event.key not in ("enter", "escape"):
            self._entry.take_key(event)
            return
        name, rule = slug(self._entry.text), self._rule
        assert rule
        self._is_naming, self._entry.placeholder = False, "B3/S23"
        self._entry.set(rule.name)
        if name and event.key == "enter":
            self.lab.perform(lambda: self.lab.profile.keep_rule(name, rule.name))


def _named(recipe: Recipe) -> Recipe:
    return replace(recipe, name=recipe.name or titled(known_as(recipe.rule.name)))


def _rows(line: Line, chosen: Spot | None) -> list[Text]:
    heading, spots = line
    gap = Text(" " if spots and spots[0].picture else "")
    pictures = zip(*(spot.picture for spot in spots), strict=True)
    labels = gap.join(styled((spot.label.plain, CHOSEN)) if spot is chosen else spot.label for spot in spots)
    return [*(Text(" " * MARGIN) + gap.join(row) for row in pictures), styled((heading.ljust(MARGIN), DIM)) + labels]
