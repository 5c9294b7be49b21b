"""Everything that the lab can do. Keys, the footer, the help and the command palette all read this table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tca.experiment.edits import Reverse, Smooth
from tca.experiment.pace import pace_of, pace_parameters
from tca.render.look import look_of, restyled
from tca.render.palettes import another_palette
from tca.screens import camera
from tca.screens.dialogs import (
    cursor,
    editor,
    evolve,
    family,
    files,
    fourier,
    generators,
    help,
    look,
    pattern,
    randomize,
    rule,
    save,
    world,
)
from tca.screens.panel import Panel
from tca.screens.rows import DIRECTIONS
from tca.sim.genetics import another
from tca.sim.recipe import Recipe

if TYPE_CHECKING:
    from tca.screens.lab import Lab


@dataclass(frozen=True)
class Action:
    group: str
    keys: str
    """Separated by spaces: characters, or Textual's names for keys. The first is the one shown."""
    label: str
    help: str
    run: Callable[["Lab"], object]
    """Text that it returns goes to the status bar."""
    shown: str | None = None
    """Stands for a family of keys in the help, where "" leaves this one out."""
    listed: bool = True
    """Whether the command palette offers it."""

    @property
    def shown_keys(self) -> str:
        return self.keys.partition(" ")[0] if self.shown is None else self.shown


FOOTER = (
    ("?", "keys"),
    ("enter", "zoom"),
    ("r", "rule"),
    ("x", "random"),
    ("c", "colours"),
    ("space", "pause"),
    ("u", "undo"),
    ("q", "quit"),
    ("o", "open"),
    ("e", "edit"),
    ("m", "mutants"),
    ("s", "reseed"),
    ("d", "ding"),
    ("p", "parameters"),
    ("w", "world"),
    ("v", "view"),
    ("t", "speed"),
    ("a", "all"),
)
"""As many as fit are shown."""
LINKED_FOOTER = (
    ("?", "keys"),
    ("enter", "choose"),
    ("m", "new litter"),
    ("u", "back"),
    ("s", "reseed"),
    ("l", "rates, unlink"),
)


def _opens(dialog: Callable[["Lab"], Panel]) -> Callable[["Lab"], object]:
    return lambda lab: lab.open(None if lab.dialog is dialog else dialog)


def _toggles(flag: str) -> Callable[["Lab"], object]:
    return lambda lab: setattr(lab.experiment, flag, not getattr(lab.experiment, flag))


def _revises(label: str, change: Callable[["Lab", Recipe], Recipe]) -> Callable[["Lab"], object]:
    return lambda lab: lab.experiment.revise(label, lambda recipe: change(lab, recipe))


def _paces(clicks: int, name: str = "pace") -> Callable[["Lab"], object]:
    def change(recipe: Recipe) -> Recipe:
        parameter = pace_parameters(recipe.rule).get(name)
        return recipe.with_look(**{name: parameter.nudge(pace_of(recipe, name), clicks)}) if parameter else recipe

    return lambda lab: lab.experiment.revise("pace", change, merge=True, intent="watch")


def _recoloured(lab: "Lab", recipe: Recipe) -> Recipe:
    return restyled(recipe, {"palette": another_palette(look_of(recipe)["palette"], lab.experiment.rng)})


def _reverse(lab: "Lab") -> str:
    able = [index for index in lab.experiment.scope if lab.experiment.panes[index].recipe.rule.reversible]
    if not able:
        return "This rule keeps no past, so it cannot run backwards"
    lab.experiment.edit("reverse", Reverse(), able)
    return "Reversed"


def _follow(lab: "Lab") -> str:
    follows = not lab.experiment.focused.recipe.look.get("follow")
    if not lab.experiment.focused.recipe.rule.runs_patterns:
        return "Only patterns can be followed"
    lab.experiment.aim(follow=follows, zoom=0, pan_x=0, pan_y=0)
    if not follows:
        camera.fit(lab)
    return "Following" if follows else "No longer following"


def _undo(lab: "Lab") -> str:
    label = lab.experiment.undo()
    return f"Undid {label}" if label else "Nothing to undo"


def _redo(lab: "Lab") -> str:
    label = lab.experiment.redo()
    return f"Redid {label}" if label else "Nothing to redo"


def _arrows(group: str, prefix: str, label: str, run: Callable[["Lab", int, int], object]) -> list[Action]:

    def action(key: str, x: int, y: int) -> Action:
        shown = f"{prefix}←↑↓→" if key == "left" else ""
        return Action(group, prefix + key, label, label, lambda lab: run(lab, x, y), shown, listed=False)

    return [action(key, x, y) for key, (x, y) in DIRECTIONS.items()]


def _tiles(count: int) -> Action:
    label = "One, four or nine panes" if count == 1 else f"{count} panes"
    shown = "1 4 9" if count == 1 else ""
    return Action(
        "Panes",
        str(count),
        label,
        "Panes that leave the board wait.",
        lambda lab: lab.experiment.tile(count),
        shown,
    )


# fmt: off
ACTIONS = (
    *_arrows("Panes", "", "Move focus, or pan", camera.steer),
    Action("Panes", "tab", "Next pane", "Moves the focus.", lambda lab: camera.cycle_focus(lab, 1)),
    Action("Panes", "shift+tab", "Previous pane", "Moves the focus.", lambda lab: camera.cycle_focus(lab, -1), ""),
    Action("Panes", "enter", "Zoom, or choose a mutant", "The focused pane fills the screen.",
           lambda lab: lab.experiment.choose()),
    *map(_tiles, (1, 4, 9)),
    Action("Panes", "a", "Change all, or the focus", "Chooses where changes go.", _toggles("change_all")),
    Action("Panes", "+ =", "Magnify", "Doubles the size of a cell.", lambda lab: camera.magnify(lab, 1)),
    Action("Panes", "- _", "Shrink", "Halves the size of a cell.", lambda lab: camera.magnify(lab, -1)),
    Action("Panes", "0", "Fit", "Frames the whole pattern, or resets the 3D camera.", camera.fit),
    Action("Panes", "f", "Follow", "Keeps a pattern in view as it moves and grows.", _follow),
    *_arrows("Panes", "shift+", "Pan", camera.pan),
    Action("Panes", "3", "Flip to 3D and back", "In 3D the arrows turn it, and + and - zoom.", camera.flip),
    Action("Panes", ">", "Raise the relief", "In 3D.", lambda lab: camera.steer_3d(lab, "height", 0, -1)),
    Action("Panes", "<", "Lower the relief", "In 3D.", lambda lab: camera.steer_3d(lab, "height", 0, 1)),
    Action("Panes", "pageup", "Next slice", "Past two dimensions.", lambda lab: camera.move_slice(lab, 1)),
    Action("Panes", "pagedown", "Previous slice", "Past two dimensions.", lambda lab: camera.move_slice(lab, -1)),
    Action("Panes", "A", "Slice another axis", "Past three dimensions.", lambda lab: camera.move_slice(lab, 0, True)),

    Action("Dialogs", "r", "Choose a rule", "Search the rules and presets.", _opens(rule.rule_list)),
    Action("Dialogs", "e", "Rule editor", "Type a discrete rule, or toggle its parts.", _opens(editor.Editor)),
    Action("Dialogs", "o ctrl+o", "Open", "Files, and the built-in patterns.", _opens(files.browser)),
    Action("Dialogs", "p", "Parameters", "The constants of the rule.", _opens(rule.parameters)),
    Action("Dialogs", "w", "World", "Start, edges and smoothing.", _opens(world.world)),
    Action("Dialogs", "c", "Colours", "Palette, bands and range.", _opens(look.colours)),
    Action("Dialogs", "v", "View", "How the world is drawn.", _opens(look.view)),
    Action("Dialogs", "t", "Speed", "Steps and frames per second.", _opens(look.speed)),
    Action("Dialogs", "k", "Cursor", "Draw cells, or touch a field.", _opens(cursor.Cursor)),
    Action("Dialogs", "l", "Linked panes", "A master and its mutants.", _opens(family.linked_panes)),
    Action("Dialogs", "b", "Clone and breed", "Copies, mutants and evolution.", _opens(evolve.evolve)),
    Action("Dialogs", "I", "Information grid", "Ramps parameters across the panes.", _opens(evolve.information_grid)),
    Action("Dialogs", "G", "Generators", "Cells driven by a sine.", _opens(generators.generators)),
    Action("Dialogs", "F", "Fourier", "One cell's story, as a sum of waves.", _opens(fourier.Fourier)),
    Action("Dialogs", "i", "About this pane", "Its rule, and its file's comments.", _opens(pattern.about)),
    Action("Dialogs", "z", "Randomize", "Timed scenes and the screensaver.", _opens(randomize.randomize)),
    Action("Dialogs", "S ctrl+s", "Save", "An experiment, a picture or a pattern.", _opens(save.snapshot)),
    Action("Dialogs", "ctrl+p :", "Commands", "Search everything.", _opens(help.commands), listed=False),
    Action("Dialogs", "? f1", "Keys", "Every key.", _opens(help.keys)),
    Action("Dialogs", "escape", "Close, or zoom out", "", lambda lab: lab.back(), "esc", listed=False),

    Action("Change", "x", "Random rule", "Another rule, with random parameters.",
           _revises("random rule", lambda lab, recipe: another(recipe, lab.experiment.rng))),
    Action("Change", "X", "Randomize parameters", "The same rule, with random parameters and a new start.",
           _revises("random parameters", lambda lab, recipe: recipe.randomized(lab.experiment.rng))),
    Action("Change", "C", "Randomize colours", "A random palette.", _revises("random colours", _recoloured)),
    Action("Change", "m", "Breed mutants", "This pane becomes the master of a new litter.",
           lambda lab: lab.experiment.breed()),
    Action("Change", "n", "New scene", "Auditioned automata take the board.", lambda lab: lab.autopilot.new_scene()),
    Action("Change", "*", "Add to favourites", "The pane comes back in scenes.", randomize.add_favourite),
    Action("Change", "s", "Reseed", "Starts again, with new randomness.", lambda lab: lab.experiment.reseed()),
    Action("Change", "home", "Restart", "From the start, with your edits.", lambda lab: lab.experiment.restart()),
    Action("Change", "d", "Ding", "Disturbs a random place.", lambda lab: lab.experiment.ding()),
    Action("Change", "h", "Smooth", "Blurs the cells, and brings them to rest.",
           lambda lab: lab.experiment.edit("smooth", Smooth())),
    Action("Change", "y", "Copy as RLE", "To the clipboard. Pasting RLE opens it.", files.copy),
    Action("Change", "u", "Undo", "Takes back the last change, cells and all.", _undo),
    Action("Change", "U ctrl+r ctrl+y", "Redo", "Brings back what was undone.", _redo),

    Action("Running", "space", "Pause or resume", "Stops every pane.", _toggles("paused")),
    Action("Running", ".", "Single step", "Pauses, and takes one step.", pattern.single_step),
    Action("Running", "[", "Slower", "Fewer steps a second.", _paces(-1)),
    Action("Running", "]", "Faster", "More steps a second.", _paces(1)),
    Action("Running", "{", "Halve the step", "For patterns.", _paces(-1, "step_power")),
    Action("Running", "}", "Double the step", "Patterns can leap by powers of two.", _paces(1, "step_power")),
    Action("Running", "g", "Go to generation", "Near or very far.", _opens(pattern.GoTo)),
    Action("Running", "R", "Reverse", "Swaps past and present, so that waves run backwards.", _reverse),
    Action("Running", "H", "Hide or show the bars", "The status bar and the footer.", lambda lab: lab.toggle_bars()),
    Action("Running", "Z", "Screensaver", "Starts it now.", lambda lab: lab.autopilot.start_saver()),
    Action("Running", "ctrl+z", "Suspend", "To the shell; fg returns.", lambda lab: lab.app.action_suspend_process()),
    Action("Running", "q ctrl+c ctrl+q", "Quit", "Leaves the lab.", lambda lab: lab.leave()),
)
# fmt: on
