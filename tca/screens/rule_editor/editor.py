"""The panel of the rule editor: a rule's text, a grid that stays in step with it, and the cursor that walks both.

The grid is the table of the rule's parts under the text, and a spot is a place in it that the cursor can rest on. A
bounded grid is another thing: the shape of the world, which the end of a rule's text may give, as in B3/S23:T30,20.
"""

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
from tca.files.sharing import COMMAND_START
from tca.screens.context import Context
from tca.screens.dialogs.edit.symmetry import symmetry_picker
from tca.screens.dialogs.file.keep import Keep
from tca.screens.keymap import ACTIONS_THAT_LEAVE_WORLD, Action, Keymap
from tca.screens.panels.panel import Panel
from tca.screens.rule_editor.findings import Findings
from tca.screens.rule_editor.grids import BIRTH_HEADING, SURVIVAL_HEADING, ExpandedParts, grid_lines
from tca.screens.rule_editor.spots import HEADING_COLUMNS, GridLine, Spot
from tca.screens.theme import DIM, PLAIN, WRONG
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

TEXT_LINE = -1
"""The number of the cursor's line when it is in the text box, which is above line 0 of the grid."""
FINDINGS_HEADING = "found"
"""Marks the lines of objects that soups have left. The cursor walks them after the grid, but `Findings` draws them."""
GRID_ROWS_BEFORE_LAYOUT = 9
"""The height to draw the grid at until Textual has given it a size. This is its room in a small terminal."""
MAX_READING_CHARACTERS = 27


class RuleEditor(Panel):
    """The dialog in which a discrete rule is typed, or toggled part by part, while the pane runs it."""

    DEFAULT_CSS = """
    RuleEditor > Bar { margin-bottom: 0; }
    RuleEditor > #grid { height: 1fr; }
    """

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Rule editor")
        self._text_box = TextBox("B3/S23")
        self._caret = Bar()
        self._grid = Static(id="grid")
        self._findings = Findings(lab)

        self._rule: SpelledRule | None = None
        """The rule that the pane was last known to have, or None if that is not one that can be written as text."""
        self._text_error: TcaError | None = None
        self._ask_to_cut: Callable[[], None] | None = None
        """Opens the question of whether to cut the pattern, if the text's bounded grid is too small for it."""
        self._is_text_selected = True
        """Whether typing would replace the whole text, as it does until the first key is pressed."""

        self._expanded = ExpandedParts()
        self._cursor_line = TEXT_LINE
        self._cursor_column = 0

        self._panes_before_edits: Sequence[Pane] = ()
        """The panes that each new rule is applied to, so that a rule that is only typed on the way does no harm."""
        self._runs_after_last_edit: list[Run] = []
        """The runs that this editor last made. If the panes have others, something else has changed them."""

    def body(self) -> ComposeResult:
        yield self._text_box
        yield self._caret
        yield self._grid
        yield self._findings

    @property
    def keymap(self) -> Keymap[Any]:
        return RULE_EDITOR_KEYMAP

    # Keeping in step with the pane

    def _pane_rule(self) -> SpelledRule | None:
        rule = self.lab.experiment.focused.recipe.rule
        return rule if isinstance(rule, SpelledRule) else None

    def update_contents(self) -> None:
        rule = self._pane_rule()
        if rule != self._rule:  # The editor has just opened, or there was an undo, or the focus has moved.
            if self._rule is None and isinstance(rule, LifeRule):
                self._expanded.expand_lowest_birth(rule)
            self._rule = rule
            self._text_error = None
            self._text_box.set(rule.name if rule else "")
        self._findings.follow(self._rule if isinstance(self._rule, CellRule) else None)
        self._draw()

    def _apply_text(self) -> None:
        """Give the rule in the text box to the focused pane and any that change with it, or note what is wrong."""
        experiment = self.lab.experiment
        text = self._text_box.text
        is_typed = self._cursor_line == TEXT_LINE  # All that is typed is one step of undo, but each toggle is its own.
        if self._runs_after_last_edit != [pane.run for pane in experiment.panes]:
            self._panes_before_edits = experiment.panes
        elif is_typed:
            experiment.undo_stack.continue_gesture()
        # Each pane goes back to its run (its rule and history) from before the edits, but keeps its colours and camera.
        rewound_panes = [
            replace(pane, run=before.run)
            for pane, before in zip(experiment.panes, self._panes_before_edits, strict=True)
        ]
        self._ask_to_cut = None
        try:
            rule = self.lab.resolver.spelled_rule(self.lab.profile.spelling_of(text), typed=True)
            experiment.revise("rule edit", partial(_with_rule, rule), merge=is_typed, base=rewound_panes)
        except TcaError as error:
            self._text_error = error if text.strip() else None
            return
        self._rule = rule
        self._text_error = None
        self._runs_after_last_edit = [pane.run for pane in experiment.panes]
        self.lab.update_screen()

    def take_refusal(self, error: TcaError, ask: Callable[[], None] | None) -> bool:
        """Show under the text why the world has refused the rule.

        The question of whether to cut the pattern waits for enter, since :T30,2 may only be on the way to :T30,20.
        """
        self._rule = self._pane_rule()  # So that the text stays, although the pane's rule has gone back.
        self._text_error = TcaError(f"{error}. Enter offers to cut it.") if ask else error
        self._ask_to_cut = ask
        return True

    # The lines that the cursor walks

    @property
    def _readings(self) -> Sequence[str]:
        """The rule as Golly reads the text and as Modern CA does, if the text is ambiguous, and otherwise nothing."""
        return self._text_error.readings if isinstance(self._text_error, RuleError) else ()

    def _lines(self) -> list[GridLine]:
        if self._readings:
            programs = ("Golly", "Modern")
            return [_reading_line(program, text) for program, text in zip(programs, self._readings, strict=True)]
        lines = grid_lines(self._rule, self._expanded) if self._rule else []
        return lines + [GridLine(FINDINGS_HEADING, spots) for spots in self._findings.spot_rows]

    @property
    def spot(self) -> Spot | None:
        """The spot that the cursor is on, or None if it is in the text."""
        return self._spot_at_cursor(self._lines())

    def _spot_at_cursor(self, lines: list[GridLine]) -> Spot | None:
        if self._cursor_line == TEXT_LINE:
            return None
        spots = lines[self._cursor_line].spots
        return spots[min(self._cursor_column, len(spots) - 1)] if spots else None

    # Drawing

    def _draw(self) -> None:
        lines = self._lines()
        self._cursor_line = min(self._cursor_line, len(lines) - 1)
        spot = self._spot_at_cursor(lines)
        self._text_box.active = spot is None
        self._text_box.is_selected = self._is_text_selected
        self._text_box.refresh()
        self._grid.update(Text("\n").join(self._visible_grid_rows(lines, spot)), layout=False)
        self._findings.choose(spot)
        self._caret.show(self._caret_line())
        self._show_hint(spot)

    def _visible_grid_rows(self, lines: list[GridLine], chosen: Spot | None) -> list[Text]:
        """Draw as much of the grid as fits. A long one scrolls, with the cursor's line in the middle."""
        rows: list[Text] = []
        cursor_row = -1
        for number, line in enumerate(lines):
            if line.heading != FINDINGS_HEADING:
                rows += line.draw(chosen)
            if number == self._cursor_line:
                cursor_row = len(rows) - 1
        height = self._grid.size.height or GRID_ROWS_BEFORE_LAYOUT
        first = max(0, min(cursor_row - height // 2, len(rows) - height))
        rows = rows[first:]
        if len(rows) <= height:
            return rows
        hidden_count = len(rows) - (height - 1)
        return [*rows[: height - 1], styled((" " * HEADING_COLUMNS + f"↓ {hidden_count} more", DIM))]

    def _caret_line(self) -> Text:
        """Point at the mistake in the text, if there is one."""
        if not isinstance(self._text_error, RuleError) or self._readings:
            return Text()
        column = 1 + max(0, self._text_error.place - self._text_box.first_shown)  # The box begins with a space.
        return styled((" " * column + "^", WRONG))

    def _show_hint(self, spot: Spot | None) -> None:
        error = self._text_error
        if error and not spot:
            self.show_hint(error.cause if isinstance(error, RuleError) else str(error), wrong=True)
        elif self._rule:
            self.show_hint(spot.help if spot else self._rule.description)
        else:
            self.show_hint("Type a rule such as B36/S23, 345/2/4, mca:2/ + 2/3, 3 or a name such as life.")

    # Typing

    def is_typing_key(self, key: str) -> bool:
        return self._cursor_line == TEXT_LINE and self._text_box.is_typing_key(key)

    def take_typing(self, key: str) -> None:
        is_character = len(key) == 1 or key == "space"
        if self._is_text_selected and is_character:
            self._text_box.set("")
        self._is_text_selected = False
        text_has_changed = self._text_box.take_key(key)
        if text_has_changed:
            self._apply_text()

    def take_paste(self, text: str) -> bool:
        if RULE_HEADING.match(text) or is_formula(text) or COMMAND_START.match(text):
            self.lab.close(self)  # A rule file, a formula or a tca command line is left to the lab, which opens it.
            return False
        if self._is_text_selected:
            self._text_box.set("")
        self._text_box.insert(" ".join(text.split()))
        self._is_text_selected = False
        self._cursor_line = TEXT_LINE
        self._apply_text()
        return True

    def finish_typing(self) -> None:
        """Close the editor if the text is valid, or else go on to whatever can mend it."""
        if not self._text_error:
            self.lab.close(self)
        elif self._ask_to_cut:
            self._ask_to_cut()
        elif self._readings:
            self.move(1)  # Onto the first of the readings to choose between.
        else:
            self.move(0)

    def copy_rule(self) -> str:
        text = self._rule.name if self._rule else self._text_box.text
        self.lab.app.copy_to_clipboard(text)
        return f"Copied {text}"

    # Walking the grid

    def move(self, by: int) -> None:
        """Move the cursor down by some lines, going round through the text box and past any line without spots."""
        self._is_text_selected = False
        lines = self._lines()
        stops = [TEXT_LINE, *(number for number, line in enumerate(lines) if line.spots)]
        if self._cursor_line in stops:
            self._cursor_line = stops[(stops.index(self._cursor_line) + by) % len(stops)]
        else:
            self._cursor_line = TEXT_LINE
        # A `PartedRule`, one of MCell's, is laid out as plain tables. The cursor keeps its column, and nothing expands.
        if self._cursor_line == TEXT_LINE or isinstance(self._rule, PartedRule):
            return
        if by:
            self._choose_column_on_arrival(lines, by)
        self._visit_spot(lines)

    def _choose_column_on_arrival(self, lines: list[GridLine], by: int) -> None:
        """Choose the column for a cursor that has just moved up or down.

        On the "born" or "survive" line, it goes to the count whose letters are shown. On coming from a line with a
        heading to one without, such as a line of those letters, it goes to the first spot.
        """
        heading = lines[self._cursor_line].heading
        previous_heading = lines[(self._cursor_line - by) % len(lines)].heading
        if heading in (BIRTH_HEADING, SURVIVAL_HEADING):
            self._cursor_column = self._expanded.count
        elif previous_heading and not heading:
            self._cursor_column = 0

    def _visit_spot(self, lines: list[GridLine]) -> None:
        spot = self._spot_at_cursor(lines)
        if not spot:
            return
        spot.on_visit()
        # That may have expanded other letters, which moves the lines. So the cursor's is found again by its heading.
        heading = lines[self._cursor_line].heading
        if heading and heading != FINDINGS_HEADING:
            self._cursor_line = [line.heading for line in self._lines()].index(heading)

    def move_along(self, by: int) -> None:
        spot_count = len(self._lines()[self._cursor_line].spots)
        self._cursor_column = (min(self._cursor_column, spot_count - 1) + by) % spot_count
        self.move(0)  # Visits the new spot.

    def press_spot(self) -> None:
        if spot := self.spot:
            self._change_to(spot.press())

    def decrease_number(self) -> None:
        spot = self.spot
        if spot and spot.decrease:
            self._change_to(spot.decrease())

    def _change_to(self, rule: SpelledRule | None) -> None:
        if rule:
            self._text_box.set(rule.name)
            self._apply_text()


def _with_rule(rule: SpelledRule, recipe: Recipe) -> Recipe:
    """Give a recipe another rule. If it then has no name, it takes the rule's well-known name, if there is one."""
    recipe = recipe.with_rule(rule)
    return replace(recipe, name=recipe.name or titled(known_as(recipe.rule.name)))


def _reading_line(program: str, rule_text: str) -> GridLine:
    """Make the line that settles an ambiguous text as one program would read it."""
    label = styled((rule_text[:MAX_READING_CHARACTERS], PLAIN))
    return GridLine(program, [Spot(label, f"Read it as {program} does.", partial(parse_rule, rule_text))])


def _is_on_spot(editor: RuleEditor) -> bool:
    return editor.spot is not None


def _is_in_text(editor: RuleEditor) -> bool:
    return editor.spot is None


def _is_on_number(editor: RuleEditor) -> bool:
    spot = editor.spot
    return spot is not None and spot.decrease is not None


def _open_keep(editor: RuleEditor) -> None:
    editor.lab.open(partial(Keep, with_settings=False))


def _open_symmetries(editor: RuleEditor) -> None:
    editor.lab.open(symmetry_picker)


RULE_EDITOR_KEYMAP = Keymap[RuleEditor](
    "rule",
    "The rule editor",
    [
        Action("up", "up", "Between text and grid", lambda editor: editor.move(-1)),
        Action("down", "down", "Between text and grid", lambda editor: editor.move(1)),
        Action("left", "left", "Along the grid", lambda editor: editor.move_along(-1), when=_is_on_spot),
        Action("right", "right", "Along the grid", lambda editor: editor.move_along(1), when=_is_on_spot),
        Action("toggle", "enter", "Toggle or open it", RuleEditor.press_spot, when=_is_on_spot),
        Action("raise", "+ =", "Change a number", RuleEditor.press_spot, when=_is_on_number),
        Action("lower", "-", "Change a number", RuleEditor.decrease_number, when=_is_on_number),
        Action("finish", "enter", "Finish typing", RuleEditor.finish_typing, when=_is_in_text),
        Action("copy", "ctrl+y", "Copy the rule", RuleEditor.copy_rule, "To the clipboard."),
        Action("keep", "ctrl+s", "Keep it under a name", _open_keep, "The name works wherever a rule does."),
        Action("symmetry", "ctrl+g", "Symmetry of soups", _open_symmetries, "For the verdict, and for the hunt."),
    ],
    footer={
        "up down": "move",
        "toggle": "toggle, open",
        "copy": "copy",
        "keep": "keep",
        "symmetry": "symmetry",
        "back": "close",
    },
    passes=ACTIONS_THAT_LEAVE_WORLD,
)
