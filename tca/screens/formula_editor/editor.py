"""The editor of formulas. Whenever its text is valid, the running pane obeys it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from textual.app import ComposeResult

from tca.errors import RuleError, TcaError
from tca.experiment.pane import Pane
from tca.files.sharing import COMMAND
from tca.screens import clipboard
from tca.screens.context import Context
from tca.screens.dialogs.file.keep import Keep
from tca.screens.formula_editor import lists
from tca.screens.formula_editor.numbers import nudged, number_at
from tca.screens.formula_editor.text_area import TextArea
from tca.screens.keymap import Action, Keymap, spelled
from tca.screens.panels.panel import Panel
from tca.sim.continuous.formulas.formula import UnknownNameError
from tca.sim.continuous.formulas.functions import FUNCTIONS
from tca.sim.continuous.formulas.rule import typed_rule, with_formula
from tca.sim.continuous.formulas.tokens import LONGEST, tokens_of
from tca.sim.continuous.rule import channels_of
from tca.sim.continuous.world import Field
from tca.sim.recipe import Recipe
from tca.sim.saved import SavedGrid

BURST = 1.5
"""Seconds. Keys that come closer than this all change the cells that the first of them met.

So a number that is only passed on the way, as 0.0 is in typing 0.04, does no harm. They are one step of undo, too.
"""
FIRST_VALUE = "0.010"
"""Of a new parameter. It is small, so that a new term does not swamp the rest."""
MEND_IT = "Mend the mistake first, or undo it"


def _equations(recipe: Recipe) -> str:
    return recipe.rule.equations(recipe.values)


class FormulaEditor(Panel):
    DEFAULT_CSS = "FormulaEditor > #hint, FormulaEditor > #hint.wrong { margin-top: 0; padding-top: 1; min-height: 4; }"
    shows_faults = True

    def __init__(self, lab: Context) -> None:
        self.WIDTH = max(46, min(76, lab.app.size.width * 9 // 20))
        super().__init__(lab, "Formula")
        self._area = TextArea(on_click=lab.follow)
        self._fault: TcaError | None = None
        self._last_equations = ""
        """The pane's equations when they were last looked at. The text may have a mistake since, or another layout."""
        self._base: Sequence[Pane] = ()
        self._made: Sequence[Pane] = ()
        self._edited_at = 0.0
        self._follow_pane()
        self._resume_draft()
        first = next((token for token in tokens_of(self._area.text) if token.text == "="), None)
        self._area.cursor = (self._area.text + "\n").index("\n", first.start if first else 0)

    def body(self) -> ComposeResult:
        yield self._area

    @property
    def keymap(self) -> Keymap[Any]:
        return FORMULA

    @property
    def unknown_name(self) -> str:
        name = self._fault.name if isinstance(self._fault, UnknownNameError) else ""
        return "" if name in FUNCTIONS else name

    @property
    def is_valid(self) -> bool:
        return self._fault is None

    @property
    def has_number(self) -> bool:
        return number_at(self._area.text, self._area.cursor) is not None

    def _follow_pane(self) -> None:
        """After an undo, for example."""
        if (equations := _equations(self.lab.experiment.focused.recipe)) != self._last_equations:
            self._last_equations = equations
            self._fault = None
            self._area.set(equations, self._area.cursor)

    def _resume_draft(self) -> None:
        self._area.set(self.lab.formula_drafts.pop(self._last_equations, self._area.text), 0)
        try:
            typed_rule(self._area.text)
        except TcaError as error:
            self._fault = error

    def dismiss(self) -> None:
        if self._area.text != self._last_equations:
            self.lab.formula_drafts[self._last_equations] = self._area.text

    def follow(self) -> None:
        self._follow_pane()
        fault, area = self._fault or self.lab.experiment.focused.run.fault, self._area
        area.mistake = min(fault.place, len(area.text)) if isinstance(fault, RuleError) else None
        area.set(area.text, area.cursor)
        if fault:
            cause = fault.cause if isinstance(fault, RuleError) else str(fault)
            offer = f" Press {self._key('declare')} to make it a parameter." if self.unknown_name else ""
            self.hint(f"{cause[0].upper()}{cause[1:]}{'' if cause.endswith('?') else '.'}{offer}", wrong=True)
        else:
            self.hint(self._help())

    def _key(self, action: str) -> str:
        return spelled(next((each.keys[:1] for each in self.lab.commands if each.action.id == action), ()) or ["f1"])

    def _help(self) -> str:
        area, recipe = self._area, self.lab.experiment.focused.recipe
        for token in (token for token in tokens_of(area.text) if token.start <= area.cursor <= token.end):
            if area.text[token.end : token.end + 1] == "(" and token.text in FUNCTIONS:
                return f"{FUNCTIONS[token.text].example}: {FUNCTIONS[token.text].help}"
        if number := number_at(area.text, area.cursor):
            return f"{self._key('more')} and {self._key('less')} move the last digit of {number.text}."
        description = "" if recipe.rule.provenance.is_typed_formula else recipe.rule.description
        return f"Type, and the pane follows. {description}"

    def types(self, key: str) -> bool:
        return self._area.types(key)

    def take_typing(self, key: str) -> None:
        before = self._area.text
        self._area.take(key)
        if self._area.text != before:
            self._apply()

    def take_paste(self, text: str) -> bool:
        if COMMAND.match(text):
            self.lab.close(self)  # The lab opens it.
            return False
        self.insert(text[: LONGEST + 1].replace("\r\n", "\n").replace("\r", "\n").expandtabs(4))
        return True

    def take_refusal(self, error: TcaError, ask: object) -> bool:
        self._last_equations = _equations(self.lab.experiment.focused.recipe)
        self._fault = error
        return True

    def move(self, down: int) -> None:
        self._area.move(down)

    def insert(self, text: str) -> None:
        self._area.insert(text)
        self._area.cursor -= text.endswith("()") and bool(FUNCTIONS.get(text[:-2], FUNCTIONS["random"]).counts[-1])
        self._apply()

    def add_line(self, line: str) -> None:
        text = f"{self._area.text.rstrip()}\n{line}"
        self._area.set(text, len(text))
        self._apply()

    def nudge(self, clicks: int) -> None:
        area = self._area
        if number := number_at(area.text, area.cursor):
            new = nudged(number.text, clicks)
            cursor = area.cursor + (len(new) - len(number.text)) * (area.cursor > number.start)
            area.set(area.text[: number.start] + new + area.text[number.end :], cursor)
            self._edited_at = 0  # Each notch is meant, so the cells carry on.
            self._apply()

    def undo(self) -> str:
        """A text that has a mistake has changed nothing yet, so that is what goes."""
        if self._fault:
            self._last_equations = ""
            return "Back to the formula that is running"
        label = self.lab.experiment.undo()
        return f"Undid {label}" if label else "Nothing to undo"

    def _edited(self, pane: Pane) -> Recipe:
        recipe, text = pane.recipe, self._area.text
        edited = with_formula(recipe, text)
        if recipe.rule.carries_on(edited.rule) or recipe.rule.ndim != edited.rule.ndim or not channels_of(recipe.rule):
            return edited
        world = self.lab.runner.snapshot(pane).world  # Lenia's is another kind of world, so its cells are copied.
        assert isinstance(world, Field)
        return replace(
            edited, origin=SavedGrid(2, world.present.copy(), world.previous.copy(), generation=world.generation)
        )

    def _apply(self) -> None:
        experiment, now = self.lab.experiment, monotonic()
        try:
            typed_rule(self._area.text)
            is_unchanged = [pane.run for pane in self._made] == [pane.run for pane in experiment.panes]
            if is_unchanged and (now - self._edited_at < BURST or experiment.focused.run.fault):
                experiment.undo_stack.continue_gesture()
            else:
                self._base = experiment.panes
            base = [replace(pane, run=old.run) for pane, old in zip(experiment.panes, self._base, strict=True)]
            focused = base[experiment.focus]
            edited, shown = self._edited(focused), _equations(focused.recipe)
            if edited.origin is not focused.recipe.origin or edited.seed != focused.recipe.seed:
                edited.create()

            def change(recipe: Recipe) -> Recipe:
                if recipe == focused.recipe:
                    return edited
                return with_formula(recipe, self._area.text) if _equations(recipe) == shown else recipe

            experiment.revise("the formula's edit", change, merge=True, base=base)
        except TcaError as error:
            self._fault = error
        else:
            self._fault = None
            self._made = experiment.panes
            self._last_equations = _equations(experiment.focused.recipe)
        self._edited_at = now


def new_formula(lab: Context) -> Panel:
    return lists.starters(lab, then=partial(lab.open, FormulaEditor))


def _functions(editor: FormulaEditor) -> None:
    editor.lab.open(partial(lists.functions, insert=editor.insert, add_line=editor.add_line))


# fmt: off
FORMULA = Keymap[FormulaEditor]("formula", "The editor of formulas", [
    Action("up", "up", "Move", lambda editor: editor.move(-1)),
    Action("down", "down", "Move", lambda editor: editor.move(1)),
    Action("new-line", "enter", "New line", lambda editor: editor.insert("\n")),
    Action("declare", "tab", "Make the new name a parameter",
           lambda editor: editor.add_line(f"{editor.unknown_name} = {FIRST_VALUE}"),
           when=lambda editor: editor.unknown_name, otherwise="There is no new name to make a parameter of"),
    Action("more", "pageup ctrl+up", "Nudge the number", lambda editor: editor.nudge(1),
           when=lambda editor: editor.has_number, otherwise="Put the cursor on a number or a parameter first"),
    Action("less", "pagedown ctrl+down", "Nudge the number", lambda editor: editor.nudge(-1),
           when=lambda editor: editor.has_number, otherwise="Put the cursor on a number or a parameter first"),
    Action("take-back", "ctrl+z", "Undo", FormulaEditor.undo, "The formula and the cells go back."),
    Action("functions", "ctrl+f f2", "Functions", _functions, "All that a formula can say."),
    Action("starters", "ctrl+n", "Begin from another", lambda editor: editor.lab.open(lists.starters),
           "A wave, heat, a reaction and more."),
    Action("keep", "ctrl+s", "Keep it under a name", lambda editor: editor.lab.open(Keep),
           "The name works wherever a rule does.", when=lambda editor: editor.is_valid, otherwise=MEND_IT),
    Action("copy", "ctrl+y", "Copy as a tca line", lambda editor: clipboard.copy(editor.lab), "To pass it on.",
           when=lambda editor: editor.is_valid, otherwise=MEND_IT),
    Action("again", "ctrl+g", "Start again", lambda editor: editor.lab.experiment.restart(), "From the first cells."),
], {
    "declare": "parameter", "take-back": "undo", "functions": "functions", "keep": "keep", "back": "close",
    "keys": "keys", "again": "restart", "starters": "new", "copy": "copy",
}, ("redo", "pause", "parameters", "colours", "view", "speed", "world"))
# fmt: on
