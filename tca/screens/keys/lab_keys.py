"""The lab's own keymap: every action that is not one of a dialog's, arranged as the menu is.

To add an action, add a row to `GROUPS`. `Action` describes the columns.

Changes go to the focused pane, or to all the panes if "change all" is on or they are *linked*, as a rule and its
mutants are. To *zoom* here is to fill the board with one pane, and to *magnify* is to enlarge the cells.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from tca.evolution import variation
from tca.evolution.random_recipes import random_replacement_for
from tca.experiment.edits import Reverse, Smooth
from tca.experiment.experiment import Experiment
from tca.experiment.playback import Playback
from tca.render.camera import Camera, can_follow
from tca.render.look import restyle
from tca.render.palettes import another_palette
from tca.render.style import Style
from tca.screens import camera, clipboard
from tca.screens.browser import dialog
from tca.screens.cell_editor.editor import CellEditor, start_new_pattern
from tca.screens.context import Dialog
from tca.screens.dialogs.edit import cursor, generators, rule, world
from tca.screens.dialogs.file import loader, save
from tca.screens.dialogs.file.keep import Keep
from tca.screens.dialogs.help import fourier
from tca.screens.dialogs.help.about import AboutPage
from tca.screens.dialogs.help.keys import CommandPicker, KeysPage
from tca.screens.dialogs.help.menu import Menu
from tca.screens.dialogs.help.tour import Tour
from tca.screens.dialogs.new.rule_picker import RulePicker
from tca.screens.dialogs.panes import evolve, family
from tca.screens.dialogs.panes.hunt import HuntList
from tca.screens.dialogs.screensaver import randomize
from tca.screens.dialogs.time import timeline
from tca.screens.dialogs.view import look
from tca.screens.formula_editor.editor import FormulaEditor, new_formula_dialog
from tca.screens.keymap import ALWAYS, REPLACES_WORLD, Action, Keymap, arrow_actions, flatten_groups, with_reach
from tca.screens.keys.controls import Controls
from tca.screens.rule_editor import editor
from tca.screens.rule_editor.elementary import ElementaryEditor
from tca.sim.builtin.digital import wolfram_number
from tca.sim.continuous.rule import channels_of
from tca.sim.discrete.discrete_rule import inverse_of, runs_patterns
from tca.sim.protocols import Discrete, Smoothable
from tca.sim.recipe import Recipe

# These functions make what an action runs, or its test of whether it is available.


def _opens(dialog: Dialog) -> Callable[[Controls], object]:
    """Make a function that opens a dialog, or closes it if it is in front already."""
    return partial(_open_or_close, dialog=dialog)


def _revises(undo_label: str, change: Callable[[Controls, Recipe], Recipe]) -> Callable[[Controls], object]:
    """Make a function that changes the recipe of each pane that changes go to, as one step of undo."""
    return lambda lab: lab.experiment.revise(undo_label, partial(change, lab))


def _nudges_playback(setting: str, notches: int) -> Callable[[Controls], object]:
    """Make a function that raises or lowers a setting of the speed, in each pane that has that setting."""

    def nudge(recipe: Recipe) -> Recipe:
        parameter = Playback.parameters(recipe.rule).get(setting)
        if not parameter:
            return recipe
        old_value = getattr(Playback.of(recipe), setting)
        return recipe.with_look(**{setting: parameter.nudge(old_value, notches)})

    return lambda lab: lab.experiment.revise("pace", nudge, merge=True, intent="watch")


def _any_pane(test: Callable[[Recipe], object]) -> Callable[[Controls], bool]:
    """Make a test of the lab, which passes if `test` passes for any pane that changes go to."""
    return lambda lab: any(test(lab.experiment.panes[index].recipe) for index in lab.experiment.scope)


def _pane_count_action(count: int, label: str) -> Action[Controls]:
    return Action(
        f"{count}-panes", str(count), label, lambda lab: family.set_pane_count(lab, count), "Hidden panes pause."
    )


# These are the actions that are too long for the table.


def _open_or_close(lab: Controls, dialog: Dialog) -> None:
    if lab.dialog is dialog:
        lab.close()
    else:
        lab.open(dialog)


def _edit_rule(lab: Controls) -> str | None:
    """Open the editor that suits the focused pane's rule, or say why there is none."""
    recipe = lab.experiment.focused.recipe
    if recipe.rule.equations(recipe.values):
        _open_or_close(lab, FormulaEditor)
        return None
    if recipe.rule.provenance.code_digest:
        return f"This rule is Python. Save {recipe.rule.provenance.path or 'its file'}, and the pane follows"
    if channels_of(recipe.rule):  # A continuous rule: its channels are the floats in each cell.
        lab.open(rule.parameters_dialog)
        return "This rule has no equations. These settings are all of it"
    is_elementary = wolfram_number(recipe) is not None
    _open_or_close(lab, ElementaryEditor if is_elementary else editor.RuleEditor)
    return None


def _edit_cells(lab: Controls) -> None:
    is_discrete = lab.experiment.focused.recipe.rule.makes(Discrete)
    _open_or_close(lab, CellEditor if is_discrete else cursor.FieldCursor)


def _toggle_pause(lab: Controls) -> None:
    lab.experiment.paused = not lab.experiment.paused


def _toggle_zoom(lab: Controls) -> None:
    lab.experiment.zoomed = not lab.experiment.zoomed


def _toggle_change_all(lab: Controls) -> None:
    lab.experiment.change_all = not lab.experiment.change_all


def _with_another_palette(lab: Controls, recipe: Recipe) -> Recipe:
    return restyle(recipe, {"palette": another_palette(Style.of(recipe).palette, lab.experiment.rng)})


def _reverse(lab: Controls) -> str:
    """Make time run backwards: by changing to the inverse rule if there is one, or else by an edit of the cells."""
    experiment = lab.experiment
    if inverse_of(experiment.focused.recipe.rule):
        experiment.revise("reverse", lambda recipe: replace(recipe, rule=inverse_of(recipe.rule) or recipe.rule))
    else:
        reversible_panes = [index for index in experiment.scope if experiment.panes[index].recipe.rule.reversible]
        experiment.edit("reverse", Reverse(), indices=reversible_panes)
    return "Reversed"


def _toggle_following(lab: Controls) -> str:
    was_following = Camera.of(lab.experiment.focused.recipe).follow
    lab.experiment.move_camera(follow=not was_following, zoom=0, pan_x=0, pan_y=0)
    if was_following:
        camera.fit(lab)
        return "No longer following"
    return "Following"


def _undo(lab: Controls) -> str:
    label = lab.experiment.undo()
    return f"Undid {label}" if label else "Nothing to undo"


def _redo(lab: Controls) -> str:
    label = lab.experiment.redo()
    return f"Redid {label}" if label else "Nothing to redo"


# Several actions share each of these conditions. Each gives an action's `when` and its `otherwise`.
WITH_SEVERAL_PANES: dict[str, Any] = {
    "when": lambda lab: len(lab.experiment.panes) > 1,
    "otherwise": "There is only one pane. 4 or 9 shows more",
}
FOR_PATTERNS: dict[str, Any] = {
    "when": _any_pane(lambda recipe: runs_patterns(recipe.rule)),
    "otherwise": "That is for patterns",
}
IN_3D: dict[str, Any] = {
    "when": _any_pane(lambda recipe: Camera.of(recipe).is_3d),
    "otherwise": "That is for 3D; 3 flips to it",
}
PAST_TWO_DIMENSIONS: dict[str, Any] = {
    "when": _any_pane(lambda recipe: recipe.rule.ndim > 2),
    "otherwise": "There is no further axis to slice along",
}

# Each row is Action(id, keys, label, run, help), under the title of its menu.
# fmt: off
GROUPS: dict[str, list[Action[Controls]]] = {
    "File": [
        *with_reach(REPLACES_WORLD,
            Action("open", "o ctrl+o", "Open", _opens(dialog.open_dialog), "Browse files, and the built-in patterns."),
            Action("next-file", "j", "Next file", lambda lab: loader.open_next_file(lab, 1),
                   "Of the folder, or of the list that you chose from."),
            Action("previous-file", "J", "Previous file", lambda lab: loader.open_next_file(lab, -1),
                   "The one before."),
        ),
        Action("save-file", "S ctrl+s", "Save a picture or a file", _opens(save.save_dialog),
               "A picture, a wallpaper, a film, a pattern or the whole experiment."),
        Action("keep", "K", "Keep under a name", _opens(Keep), "Its rule and settings. The name works as a rule."),
        Action("copy-text", "y", "Copy as text", clipboard.copy, "A tca line, a pattern or a creature."),
        *with_reach(ALWAYS,
            Action("suspend", "ctrl+z", "Suspend", lambda lab: lab.app.action_suspend_process(),
                   "The shell's fg returns."),
            Action("quit", "q ctrl+c ctrl+q", "Quit", lambda lab: lab.leave(), "Leaves the lab."),
        ),
    ],
    "New": with_reach(REPLACES_WORLD,
        Action("rules", "r", "Choose a rule", _opens(RulePicker), "See the rules running, and search them."),
        Action("random-rule", "x", "Random rule",
               _revises("random rule", lambda lab, recipe: random_replacement_for(recipe, lab.experiment.rng)),
               "Another rule, with random parameters."),
        Action("random-parameters", "X", "Randomize parameters",
               _revises("random parameters", lambda lab, recipe: variation.randomize(recipe, lab.experiment.rng)),
               "The same rule, with random parameters and a new start."),
        Action("reseed", "s", "New start", lambda lab: lab.experiment.reseed(), "Reseeds it, with new randomness."),
        Action("mutants", "m", "Breed mutants", family.breed_mutants,
               "This pane is the master, and the rest its mutants."),
        Action("new-scene", "n", "New scene", lambda lab: lab.timers.new_scene(), "One such as the screensaver shows."),
        Action("new-parameters", "", "New parameters", lambda lab: lab.timers.new_scene(parameters_only=True),
               "Every pane keeps its rule and view."),
        Action("new-pattern", "N ctrl+n", "New pattern", start_new_pattern, "An empty, endless plane to draw on."),
        Action("new-formula", "E", "New formula", _opens(new_formula_dialog), "Begin from a wave, heat or a reaction."),
    ),
    "Edit": [
        Action("undo", "u", "Undo", _undo, "Takes back the last change, cells and all."),
        Action("redo", "U ctrl+r ctrl+y", "Redo", _redo, "Brings back what was undone."),
        Action("edit-rule", "e", "Edit the rule", _edit_rule, "Its equations, or else its parts."),
        Action("edit-cells", "k", "Edit cells", _edit_cells, "Draw, select and stamp, or touch a field."),
        Action("parameters", "p", "Parameters", _opens(rule.parameters_dialog), "The constants of the rule."),
        Action("world", "w", "World", _opens(world.world_dialog), "Start, edges and smoothing."),
        Action("generators", "G", "Generators", _opens(generators.generators_dialog), "Cells driven by a sine."),
        Action("ding", "d", "Disturb it", lambda lab: lab.experiment.ding(), "Dings a random place."),
        Action("smooth", "h", "Smooth", lambda lab: lab.experiment.edit("smooth", Smooth()),
               "Blurs the cells, and brings them to rest.",
               when=_any_pane(lambda recipe: recipe.rule.makes(Smoothable)),
               otherwise="Only continuous cells can be smoothed"),
    ],
    "View": [
        Action("colours", "c", "Colours", _opens(look.colours_dialog), "The palette, and old monitors."),
        Action("random-colours", "C", "Randomize colours", _revises("random colours", _with_another_palette),
               "Another palette."),
        Action("view", "v", "View", _opens(look.view_dialog), "How the world is drawn."),
        Action("magnify", "+ =", "Magnify", lambda lab: camera.magnify(lab, 1), "Doubles the size of a cell."),
        Action("shrink", "- _", "Shrink", lambda lab: camera.magnify(lab, -1), "Halves the size of a cell."),
        Action("fit", "0", "Fit", camera.fit, "Frames the whole pattern, or resets the 3D camera."),
        Action("follow", "f", "Follow", _toggle_following, "Keeps a pattern in view as it moves and grows.",
               when=lambda lab: can_follow(lab.experiment.focused.recipe.rule),
               otherwise="Only patterns and creatures can be followed"),
        *arrow_actions("pan", "Pan", lambda lab, right, down: camera.pan(lab, right, down), modifier="shift+"),
        Action("flip", "3", "Flip to 3D and back", camera.toggle_3d, "In 3D the arrows turn it, and + and - zoom.",
               when=lambda lab: lab.experiment.focused.recipe.rule.ndim > 1, otherwise="A 1D rule has no 3D view"),
        Action("raise", ">", "Raise the relief", lambda lab: camera.steer_3d(lab, "height", 0, -1), "In 3D.", **IN_3D),
        Action("lower", "<", "Lower the relief", lambda lab: camera.steer_3d(lab, "height", 0, 1), "In 3D.", **IN_3D),
        Action("next-slice", "pageup", "Next slice", lambda lab: camera.move_slice(lab, 1), "Past two dimensions.",
               **PAST_TWO_DIMENSIONS),
        Action("previous-slice", "pagedown", "Previous slice", lambda lab: camera.move_slice(lab, -1),
               "Past two dimensions.", **PAST_TWO_DIMENSIONS),
        Action("slice-axis", "A", "Slice another axis", lambda lab: camera.move_slice(lab, 0, next_axis=True),
               "Past three dimensions.", **PAST_TWO_DIMENSIONS),
        Action("graphics", "P", "Sharp, or half blocks", lambda lab: lab.graphics.toggle(),
               "The sharpest pictures that the terminal has."),
        Action("bars", "H", "Hide or show the bars", lambda lab: lab.toggle_bars(), "The status bar and the footer."),
    ],
    "Time": [
        Action("pause", "space", "Pause or resume", _toggle_pause, "Stops every pane.", reach=ALWAYS),
        Action("slower", "[", "Slower", _nudges_playback("pace", -1), "Fewer steps a second."),
        Action("faster", "]", "Faster", _nudges_playback("pace", 1), "More steps a second."),
        Action("speed", "t", "Speed", _opens(look.speed_dialog), "Steps and frames per second."),
        Action("step", ".", "Single step", timeline.single_step, "Pauses, and takes one step."),
        Action("step-back", ",", "Step back", lambda lab: lab.experiment.step_back(), "Pauses, and goes back a step."),
        Action("restart", "home", "Restart", lambda lab: lab.experiment.restart(), "From the start, with your edits."),
        Action("timeline", "T", "Timeline", _opens(timeline.TimelinePanel), "A graph of the past, to move along."),
        Action("go-to", "g", "Go to generation", _opens(timeline.go_to_dialog), "Near or very far."),
        Action("halve-step", "{", "Halve the step", _nudges_playback("step_power", -1), "For patterns.",
               **FOR_PATTERNS),
        Action("double-step", "}", "Double the step", _nudges_playback("step_power", 1),
               "Patterns can leap by powers of two.", **FOR_PATTERNS),
        Action("reverse", "R", "Reverse", _reverse, "Swaps past and present, so that waves run backwards.",
               when=_any_pane(lambda recipe: recipe.rule.reversible or inverse_of(recipe.rule)),
               otherwise="This rule forgets its past, so it cannot run backwards"),
    ],
    "Panes": [
        Action("zoom", "enter", "Zoom in or out", _toggle_zoom, "The focused pane fills the screen.",
               **WITH_SEVERAL_PANES),
        *with_reach(REPLACES_WORLD,
            _pane_count_action(1, "One pane"),
            _pane_count_action(4, "Four panes"),
            _pane_count_action(9, "Nine panes"),
        ),
        *arrow_actions("focus", "Move focus, or pan", lambda lab, right, down: camera.press_arrow(lab, right, down)),
        Action("next-pane", "tab ctrl+right", "Next pane", lambda lab: camera.cycle_focus(lab, 1), "Moves the focus.",
               **WITH_SEVERAL_PANES),
        Action("previous-pane", "shift+tab ctrl+left", "Previous pane", lambda lab: camera.cycle_focus(lab, -1),
               "Moves it back.", **WITH_SEVERAL_PANES),
        Action("change-all", "a", "Change all, or the focus", _toggle_change_all, "Chooses where changes go."),
        Action("linked-panes", "l", "Variations", _opens(family.mutants_dialog),
               "Mutants, breeding, a grid and a hunt."),
        Action("breed", "b", "Breeding", _opens(evolve.breeding_dialog), "Copies, crosses and evolution."),
        Action("sweep", "I", "Grid of parameters", _opens(evolve.parameter_grid_dialog),
               "Ramps them across the panes."),
        Action("hunt", "M", "Hunt for spaceships", _opens(HuntList), "Searches nearby rules for new spaceships."),
    ],
    "Screensaver": [
        Action("screensaver", "Z", "Start the screensaver", lambda lab: lab.timers.start_saver(), "Any key ends it."),
        Action("favourite", "*", "Add this pane as a favourite", randomize.add_favourite,
               "The screensaver next opens with it, and comes back to it."),
        Action("saver-settings", "", "Its settings", _opens(randomize.screensaver_dialog),
               "Retro or modern, and how long."),
        Action("randomize", "z", "Scenes and favourites", _opens(randomize.scenes_dialog), "What may be picked."),
    ],
    "Help": [
        Action("about", "i", "About this pane", _opens(AboutPage), "What you see, its rule, and what its pattern is."),
        Action("fourier", "F", "Waves in one cell", _opens(fourier.FourierForm), "Its Fourier terms, in a 1D world."),
        Action("tour", "ctrl+t", "Take the tour", lambda lab: lab.open(Tour), "Ten steps, in five minutes.",
               reach=REPLACES_WORLD),
        *with_reach(ALWAYS,
            Action("keys", "? f1", "Keys", _opens(KeysPage), "Every key that works here."),
            Action("commands", "ctrl+p :", "Search the commands", _opens(CommandPicker), "By any of their words."),
            Action("menu", "f10", "Menu", _opens(Menu)),
            Action("back", "escape", "Close, or zoom out", lambda lab: lab.back()),
        ),
    ],
}
LAB = Keymap(mode="lab", title="The lab", actions=flatten_groups(GROUPS))
# fmt: on

# The labels in the footer, by the ids of their actions.
FOOTER_FOR_LINKED_PANES = {"mutants": "breed from this", "undo": "undo", "linked-panes": "variations"}
FOOTER_FOR_A_PATTERN = {"about": "identify", "edit-cells": "draw", "follow": "follow", "open": "open"}
FOOTER_FOR_A_GENERATED_WORLD = {"rules": "rule", "edit-rule": "edit", "parameters": "settings"}
REST_OF_FOOTER = {
    "keys": "keys",
    "quit": "quit",
    "pause": "pause",
    "slower faster": "speed",
    "undo": "undo",
    "colours": "colours",
    "save-file": "save",
    "random-rule": "random",
    "mutants": "mutants",
    "graphics": "sharp",
}


def keymap_for(experiment: Experiment) -> Keymap[Controls]:
    """Return the lab's keymap, with a footer that begins with the few keys that matter most for the focused pane."""
    recipe = experiment.focused.recipe
    footer = {"menu": "menu"}
    if len(experiment.visible) > 1:
        footer["zoom"] = "zoom in"
    if experiment.is_linked:
        footer |= FOOTER_FOR_LINKED_PANES
    elif runs_patterns(recipe.rule) and recipe.origin:
        footer |= FOOTER_FOR_A_PATTERN
    else:
        footer |= FOOTER_FOR_A_GENERATED_WORLD
    return replace(LAB, footer=footer | REST_OF_FOOTER)
