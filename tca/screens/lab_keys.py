"""Everything that the lab can do. Keys, the footer, the help and the command palette all read this table."""

from collections.abc import Callable
from dataclasses import replace

from tca.experiment.edits import Reverse, Smooth
from tca.experiment.playback import Playback
from tca.render.camera import Camera, can_follow
from tca.render.look import restyled
from tca.render.palettes import another_palette
from tca.render.style import Style
from tca.screens import camera, clipboard
from tca.screens.browser import dialog
from tca.screens.cell_editor.editor import CellEditor, new_pattern
from tca.screens.context import Dialog
from tca.screens.dialogs import (
    cursor,
    evolve,
    family,
    fourier,
    generators,
    go_to,
    help,
    loader,
    look,
    randomize,
    rule,
    save,
    world,
)
from tca.screens.dialogs.about import About
from tca.screens.dialogs.hunt import HuntList
from tca.screens.dialogs.timeline import TimelinePanel
from tca.screens.keymap import Action, Controls
from tca.screens.rule_editor import editor
from tca.screens.rule_editor.elementary import Elementary, number_of
from tca.screens.widgets.rows import DIRECTIONS
from tca.sim.genetics import another
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe

FOOTER = (
    ("?", "keys"),
    ("enter", "zoom"),
    ("r", "rule"),
    ("x", "random"),
    ("N", "new"),
    ("k", "draw"),
    ("space", "pause"),
    ("q", "quit"),
    ("u", "undo"),
    ("P", "sharp"),
    ("c", "colours"),
    ("o", "open"),
    ("j", "next file"),
    ("e", "edit"),
    ("m", "mutants"),
    ("i", "identify"),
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
    ("enter", "zoom in, out"),
    ("m", "breed from this"),
    ("u", "undo"),
    ("M", "hunt"),
    ("s", "reseed"),
    ("l", "rates, unlink"),
)


def _opens(dialog: Dialog) -> Callable[[Controls], object]:
    return lambda lab: lab.open(None if lab.dialog is dialog else dialog)


def _edit_rule(lab: Controls) -> object:
    return _opens(editor.RuleEditor if number_of(lab.experiment.focused.recipe) is None else Elementary)(lab)


def _edit_cells(lab: Controls) -> object:
    return _opens(CellEditor if lab.experiment.focused.recipe.rule.makes(Discrete) else cursor.FieldCursor)(lab)


def _toggles(flag: str) -> Callable[[Controls], object]:
    return lambda lab: setattr(lab.experiment, flag, not getattr(lab.experiment, flag))


def _revises(label: str, change: Callable[[Controls, Recipe], Recipe]) -> Callable[[Controls], object]:
    return lambda lab: lab.experiment.revise(label, lambda recipe: change(lab, recipe))


def _paces(clicks: int, name: str = "pace") -> Callable[[Controls], object]:
    def change(recipe: Recipe) -> Recipe:
        parameter = Playback.parameters(recipe.rule).get(name)
        return (
            recipe.with_look(**{name: parameter.nudge(getattr(Playback.of(recipe), name), clicks)})
            if parameter
            else recipe
        )

    return lambda lab: lab.experiment.revise("pace", change, merge=True, intent="watch")


def _recoloured(lab: Controls, recipe: Recipe) -> Recipe:
    return restyled(recipe, {"palette": another_palette(Style.of(recipe).palette, lab.experiment.rng)})


def _reverse(lab: Controls) -> str:
    experiment = lab.experiment
    if experiment.focused.recipe.rule.inverse:
        experiment.revise("reverse", lambda recipe: replace(recipe, rule=recipe.rule.inverse or recipe.rule))
    elif able := [index for index in experiment.scope if experiment.panes[index].recipe.rule.reversible]:
        experiment.edit("reverse", Reverse(), indices=able)
    else:
        return "This rule forgets its past, so it cannot run backwards"
    return "Reversed"


def _follow(lab: Controls) -> str:
    follows = not Camera.of(lab.experiment.focused.recipe).follow
    if not can_follow(lab.experiment.focused.recipe.rule):
        return "Only patterns and creatures can be followed"
    lab.experiment.aim(follow=follows, zoom=0, pan_x=0, pan_y=0)
    if not follows:
        camera.fit(lab)
    return "Following" if follows else "No longer following"


def _undo(lab: Controls) -> str:
    label = lab.experiment.undo()
    return f"Undid {label}" if label else "Nothing to undo"


def _redo(lab: Controls) -> str:
    label = lab.experiment.redo()
    return f"Redid {label}" if label else "Nothing to redo"


def _arrows(group: str, prefix: str, label: str, run: Callable[[Controls, int, int], object]) -> list[Action]:

    def action(key: str, x: int, y: int) -> Action:
        shown = f"{prefix}←↑↓→" if key == "left" else ""
        return Action(prefix + key, group, prefix + key, label, label, lambda lab: run(lab, x, y), shown, listed=False)

    return [action(key, x, y) for key, (x, y) in DIRECTIONS.items()]


def _tiles(count: int) -> Action:
    label = "One, four or nine panes" if count == 1 else f"{count} panes"
    shown = "1 4 9" if count == 1 else ""
    return Action(
        f"{count}-panes",
        "Panes",
        str(count),
        label,
        "Panes that leave the board pause.",
        lambda lab: family.tile(lab, count),
        shown,
    )


# fmt: off
ACTIONS: tuple[Action, ...] = (
    *_arrows("Panes", "", "Move focus, or pan", camera.steer),
    Action("next-pane", "Panes", "tab", "Next pane", "Moves the focus.", lambda lab: camera.cycle_focus(lab, 1)),
    Action("previous-pane", "Panes", "shift+tab", "Previous pane", "Moves the focus.",
           lambda lab: camera.cycle_focus(lab, -1), ""),
    Action("zoom", "Panes", "enter", "Zoom in or out", "The focused pane fills the screen.", _toggles("zoomed")),
    *map(_tiles, (1, 4, 9)),
    Action("change-all", "Panes", "a", "Change all, or the focus", "Chooses where changes go.", _toggles("change_all")),
    Action("magnify", "Panes", "+ =", "Magnify", "Doubles the size of a cell.", lambda lab: camera.magnify(lab, 1)),
    Action("shrink", "Panes", "- _", "Shrink", "Halves the size of a cell.", lambda lab: camera.magnify(lab, -1)),
    Action("fit", "Panes", "0", "Fit", "Frames the whole pattern, or resets the 3D camera.", camera.fit),
    Action("follow", "Panes", "f", "Follow", "Keeps a pattern in view as it moves and grows.", _follow),
    *_arrows("Panes", "shift+", "Pan", camera.pan),
    Action("flip", "Panes", "3", "Flip to 3D and back", "In 3D the arrows turn it, and + and - zoom.", camera.flip),
    Action("raise", "Panes", ">", "Raise the relief", "In 3D.", lambda lab: camera.steer_3d(lab, "height", 0, -1)),
    Action("lower", "Panes", "<", "Lower the relief", "In 3D.", lambda lab: camera.steer_3d(lab, "height", 0, 1)),
    Action("next-slice", "Panes", "pageup", "Next slice", "Past two dimensions.",
           lambda lab: camera.move_slice(lab, 1)),
    Action("previous-slice", "Panes", "pagedown", "Previous slice", "Past two dimensions.",
           lambda lab: camera.move_slice(lab, -1)),
    Action("slice-axis", "Panes", "A", "Slice another axis", "Past three dimensions.",
           lambda lab: camera.move_slice(lab, 0, True)),

    Action("rules", "Dialogs", "r", "Choose a rule", "Search the rules and presets.", _opens(rule.rule_list)),
    Action("editor", "Dialogs", "e", "Rule editor", "Type a discrete rule, or toggle its parts.",
           _edit_rule),
    Action("open", "Dialogs", "o ctrl+o", "Open", "Browse files, and the built-in patterns.", _opens(dialog.browser)),
    Action("next-file", "Dialogs", "j", "Next file", "Of the folder, or of the list that you chose from.",
           lambda lab: loader.open_next(lab, 1)),
    Action("previous-file", "Dialogs", "J", "Previous file", "The same, backwards.",
           lambda lab: loader.open_next(lab, -1)),
    Action("parameters", "Dialogs", "p", "Parameters", "The constants of the rule.", _opens(rule.parameters)),
    Action("world", "Dialogs", "w", "World", "Start, edges and smoothing.", _opens(world.world)),
    Action("colours", "Dialogs", "c", "Colours", "Palette, bands and range.", _opens(look.colours)),
    Action("view", "Dialogs", "v", "View", "How the world is drawn.", _opens(look.view)),
    Action("speed", "Dialogs", "t", "Speed", "Steps and frames per second.", _opens(look.speed)),
    Action("cursor", "Dialogs", "k", "Edit cells", "Draw, select and stamp, or touch a field.", _edit_cells),
    Action("new", "Dialogs", "N ctrl+n", "New pattern", "An empty, endless plane to draw on.", new_pattern),
    Action("family", "Dialogs", "l", "Linked panes", "A master and its mutants.", _opens(family.linked_panes)),
    Action("evolve", "Dialogs", "b", "Clone and breed", "Copies, mutants and evolution.", _opens(evolve.evolve)),
    Action("sweep", "Dialogs", "I", "Information grid", "Ramps parameters across the panes.",
           _opens(evolve.information_grid)),
    Action("generators", "Dialogs", "G", "Generators", "Cells driven by a sine.", _opens(generators.generators)),
    Action("fourier", "Dialogs", "F", "Fourier", "One cell through time, as a sum of waves.", _opens(fourier.Fourier)),
    Action("identify", "Dialogs", "i", "Identify this pane", "What its pattern is, its rule, and its file's comments.",
           _opens(About)),
    Action("hunt", "Dialogs", "M", "Hunt, and its finds", "Searches nearby rules for new spaceships.",
           _opens(HuntList)),
    Action("randomize", "Dialogs", "z", "Randomize", "Timed scenes and the screensaver.", _opens(randomize.randomize)),
    Action("save", "Dialogs", "S ctrl+s", "Save", "An experiment, a picture or a pattern.", _opens(save.snapshot)),
    Action("commands", "Dialogs", "ctrl+p :", "Commands", "Search everything.",
           _opens(lambda lab: help.commands(ACTIONS, lab)), listed=False),
    Action("keys", "Dialogs", "? f1", "Keys", "Every key.", _opens(lambda lab: help.keys(ACTIONS, lab))),
    Action("back", "Dialogs", "escape", "Close, or zoom out", "", lambda lab: lab.back(), "esc", listed=False),

    Action("random-rule", "Change", "x", "Random rule", "Another rule, with random parameters.",
           _revises("random rule", lambda lab, recipe: another(recipe, lab.experiment.rng))),
    Action("random-parameters", "Change", "X", "Randomize parameters",
           "The same rule, with random parameters and a new start.",
           _revises("random parameters", lambda lab, recipe: recipe.randomized(lab.experiment.rng))),
    Action("random-colours", "Change", "C", "Randomize colours", "A random palette.",
           _revises("random colours", _recoloured)),
    Action("mutants", "Change", "m", "Breed mutants", "This pane becomes the master, and the rest its mutants.",
           family.breed),
    Action("new-scene", "Change", "n", "New scene", "Fills the board with automata picked at random.",
           lambda lab: lab.timers.new_scene()),
    Action("new-parameters", "Change", "", "New parameters", "Keeps each pane's rule and view.",
           lambda lab: lab.timers.new_scene(True), listed=False),
    Action("favourite", "Change", "*", "Add to favourites", "The pane comes back in scenes.", randomize.add_favourite),
    Action("reseed", "Change", "s", "Reseed", "Starts again, with new randomness.",
           lambda lab: lab.experiment.reseed()),
    Action("restart", "Change", "home", "Restart", "From the start, with your edits.",
           lambda lab: lab.experiment.restart()),
    Action("ding", "Change", "d", "Ding", "Disturbs a random place.", lambda lab: lab.experiment.ding()),
    Action("smooth", "Change", "h", "Smooth", "Blurs the cells, and brings them to rest.",
           lambda lab: lab.experiment.edit("smooth", Smooth())),
    Action("copy", "Change", "y", "Copy as text", "A pattern or a creature, for pasting.", clipboard.copy),
    Action("undo", "Change", "u", "Undo", "Takes back the last change, cells and all.", _undo),
    Action("redo", "Change", "U ctrl+r ctrl+y", "Redo", "Brings back what was undone.", _redo),

    Action("pause", "Running", "space", "Pause or resume", "Stops every pane.", _toggles("paused")),
    Action("step", "Running", ".", "Single step", "Pauses, and takes one step.", go_to.single_step),
    Action("step-back", "Running", ",", "Step back", "Pauses, and goes back one step.",
           lambda lab: lab.experiment.step_back()),
    Action("timeline", "Running", "T", "Timeline and graph", "Moves through the pane's past.", _opens(TimelinePanel)),
    Action("slower", "Running", "[", "Slower", "Fewer steps a second.", _paces(-1)),
    Action("faster", "Running", "]", "Faster", "More steps a second.", _paces(1)),
    Action("halve-step", "Running", "{", "Halve the step", "For patterns.", _paces(-1, "step_power")),
    Action("double-step", "Running", "}", "Double the step", "Patterns can leap by powers of two.",
           _paces(1, "step_power")),
    Action("go-to", "Running", "g", "Go to generation", "Near or very far.", _opens(go_to.GoTo)),
    Action("reverse", "Running", "R", "Reverse", "Swaps past and present, so that waves run backwards.", _reverse),
    Action("graphics", "Running", "P", "Sharp pictures, or half blocks", "The sharpest that the terminal has.",
           lambda lab: lab.graphics.toggle()),
    Action("bars", "Running", "H", "Hide or show the bars", "The status bar and the footer.",
           lambda lab: lab.toggle_bars()),
    Action("screensaver", "Running", "Z", "Screensaver", "Starts it now.", lambda lab: lab.timers.start_saver()),
    Action("suspend", "Running", "ctrl+z", "Suspend", "To the shell; fg returns.",
           lambda lab: lab.app.action_suspend_process()),
    Action("quit", "Running", "q ctrl+c ctrl+q", "Quit", "Leaves the lab.", lambda lab: lab.leave()),
)
# fmt: on
