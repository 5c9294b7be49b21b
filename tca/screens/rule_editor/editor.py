"""The rule editor: a rule's text, and a grid that stays in step with it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from tca.errors import RuleError, TcaError
from tca.experiment.pane import Pane
from tca.experiment.run import Run
from tca.files.sharing import COMMAND
from tca.screens.context import Context
from tca.screens.dialogs.edit.symmetry import symmetry_picker
from tca.screens.dialogs.file.keep import Keep
from tca.screens.keymap import KEEPING_THE_WORLD, Action, Keymap
from tca.screens.panels.panel import Panel
from tca.screens.rule_editor.findings import Findings
from tca.screens.rule_editor.grids import Line, Opened, Spot, lines_of
from tca.screens.theme import CHOSEN, DIM, PLAIN, WRONG
from tca.screens.widgets.entry import TextBox
from tca.screens.widgets.text import Bar, styled
from tca.sim.continuous.formulas.tokens import is_formula
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.known_rules import known_as
from tca.sim.names import titled
from tca.sim.notations import parse_rule
from tca.sim.notations.lifelike import LifeRule
from tca.sim.notations.mcell.parts import PartedRule
from tca.sim.recipe import Recipe
from tca.sim.resolver import RULE_HEADING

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

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Rule editor")
        self._entry = TextBox("B3/S23")
        self._caret = Bar()
        self._grid = Static(id="grid")
        self._findings = Findings(lab)
        self._opened = Opened()
        self._line = TEXT
        self._column = 0
        self._fault: TcaError | None = None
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
            self._rule = rule
            self._fault = None
            self._entry.set(rule.name if rule else "")
        self._findings.follow(self._rule if isinstance(self._rule, CellRule) else None)
        self._draw()

    def take_refusal(self, error: TcaError, ask: Callable[[], None] | None) -> bool:
        """A grid's size is typed a digit at a time, so the question waits for enter."""
        running = self.lab.experiment.focused.recipe.rule
        self._rule = running if isinstance(running, SpelledRule) else None
        self._fault = TcaError(f"{error}. Enter offers to cut it.") if ask else error
        self._ask = ask
        return True

    def _draw(self) -> None:
        lines = self._lines()
        fault = self._fault
        entry = self._entry
        self._line = min(self._line, len(lines) - 1)
        spot = self._spot(lines)
        entry.active = spot is None
        entry.is_selected = self._is_fresh
        entry.refresh()
        self._grid.update(Text("\n").join(self._in_view(lines, spot)), layout=False)
        self._findings.choose(spot)
        place = fault.place if isinstance(fault, RuleError) and not fault.readings else None
        self._caret.show(
            Text() if place is None else styled((" " * (1 + max(0, place - entry.first_shown)) + "^", WRONG))
        )
        if fault and not spot:
            self.hint(fault.cause if isinstance(fault, RuleError) else str(fault), wrong=True)
        elif self._rule:
            self.hint(spot.help if spot else self._rule.description)
        else:
            self.hint("Type a rule such as B36/S23, 345/2/4, mca:2/ + 2/3, 3 or a name such as life.")

    def _in_view(self, lines: list[Line], spot: Spot | None) -> list[Text]:
        """A long table scrolls, with the cursor's line in the middle."""
        drawn = [_rows(line, spot) for line in lines if line[0] != FOUND]
        height = self._grid.size.height or GRID_ROWS
        rows = [row for each in drawn for row in each]
        first = max(0, min(sum(map(len, drawn[: self._line + 1])) - 1 - height // 2, len(rows) - height))
        if (left := len(rows) - first - height) > 0:
            rows[first + height - 1] = styled((f"{' ' * MARGIN}↓ {left + 1} more", DIM))
        return rows[first : first + height]

    def _spot(self, lines: list[Line]) -> Spot | None:
        spots = lines[self._line][1] if self._line != TEXT else []
        return spots[min(self._column, len(spots) - 1)] if spots else None

    @property
    def keymap(self) -> Keymap[Any]:
        return RULE_EDITOR

    @property
    def spot(self) -> Spot | None:
        """The cursor's, unless that is in the text."""
        return self._spot(self._lines())

    def types(self, key: str) -> bool:
        return self._line == TEXT and self._entry.types(key)

    def take_typing(self, key: str) -> None:
        if self._is_fresh and (len(key) == 1 or key == "space"):
            self._entry.set("")
        self._is_fresh = False
        if self._entry.take(key):
            self._take_text()

    def move_along(self, by: int) -> None:
        count = len(self._lines()[self._line][1])
        self._column = (min(self._column, count - 1) + by) % count
        self.move(0)

    def change(self, lowers: bool = False) -> None:
        spot = self.spot
        if spot and (rule := spot.lower() if spot.lower and lowers else spot.press()):
            self._entry.set(rule.name)
            self._take_text()

    def copy(self) -> str:
        self.lab.app.copy_to_clipboard(name := self._rule.name if self._rule else self._entry.text)
        return f"Copied {name}"

    def take_paste(self, text: str) -> bool:
        if RULE_HEADING.match(text) or is_formula(text) or COMMAND.match(text):
            self.lab.close(self)  # The lab opens those.
            return False
        self._entry.set("" if self._is_fresh else self._entry.text, self._entry.cursor)
        self._entry.insert(" ".join(text.split()))
        self._is_fresh = False
        self._line = TEXT
        self._take_text()
        return True

    def move(self, by: int) -> None:
        self._is_fresh = False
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

    def finish(self) -> None:
        if self._fault and self._ask:
            self._ask()
        elif self._fault:
            self.move(int(isinstance(self._fault, RuleError) and bool(self._fault.readings)))
        else:
            self.lab.close(self)

    def _take_text(self) -> None:
        text, experiment = self._entry.text, self.lab.experiment
        if self._runs_made != [pane.run for pane in experiment.panes]:
            self._base = experiment.panes
        elif self._line == TEXT:
            experiment.undo_stack.continue_gesture()
        base = [replace(pane, run=old.run) for pane, old in zip(experiment.panes, self._base, strict=True)]
        self._ask = None
        try:
            rule = self.lab.resolver.spelled_rule(self.lab.profile.spelling_of(text), typed=True)
            experiment.revise("rule edit", lambda recipe: _named(recipe.with_rule(rule)), self._line == TEXT, base=base)
        except TcaError as error:
            self._fault = error if text.strip() else None
        else:
            self._rule = rule
            self._fault = None
            self._runs_made = [pane.run for pane in experiment.panes]
            self.lab.follow()


def _is_on_a_number(editor: RuleEditor) -> object:
    return editor.spot and editor.spot.lower


# fmt: off
RULE_EDITOR = Keymap[RuleEditor]("rule", "The rule editor", [
    Action("up", "up", "Between text and grid", lambda editor: editor.move(-1)),
    Action("down", "down", "Between text and grid", lambda editor: editor.move(1)),
    Action("left", "left", "Along the grid", lambda editor: editor.move_along(-1), when=lambda editor: editor.spot),
    Action("right", "right", "Along the grid", lambda editor: editor.move_along(1), when=lambda editor: editor.spot),
    Action("toggle", "enter", "Toggle or open it", RuleEditor.change, when=lambda editor: editor.spot),
    Action("raise", "+ =", "Change a number", RuleEditor.change, when=_is_on_a_number),
    Action("lower", "-", "Change a number", lambda editor: editor.change(lowers=True), when=_is_on_a_number),
    Action("finish", "enter", "Finish typing", RuleEditor.finish, when=lambda editor: not editor.spot),
    Action("copy", "ctrl+y", "Copy the rule", RuleEditor.copy, "To the clipboard."),
    Action("keep", "ctrl+s", "Keep it under a name",
           lambda editor: editor.lab.open(partial(Keep, with_its_settings=False)),
           "The name works wherever a rule does."),
    Action("symmetry", "ctrl+g", "Symmetry of soups", lambda editor: editor.lab.open(symmetry_picker),
           "For the verdict, and for the hunt."),
], {"up down": "move", "toggle": "toggle, open", "copy": "copy", "keep": "keep", "symmetry": "symmetry",
    "back": "close"}, KEEPING_THE_WORLD)
# fmt: on


def _named(recipe: Recipe) -> Recipe:
    return replace(recipe, name=recipe.name or titled(known_as(recipe.rule.name)))


def _rows(line: Line, chosen: Spot | None) -> list[Text]:
    heading, spots = line
    gap = Text(" " if spots and spots[0].picture else "")
    pictures = zip(*(spot.picture for spot in spots), strict=True)
    labels = gap.join(styled((spot.label.plain, CHOSEN)) if spot is chosen else spot.label for spot in spots)
    return [*(Text(" " * MARGIN) + gap.join(row) for row in pictures), styled((heading.ljust(MARGIN), DIM)) + labels]
