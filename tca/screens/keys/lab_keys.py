"""The lab's own keymap."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tca.evolution import variation
from tca.evolution.random_recipes import random_replacement_for
from tca.experiment.edits import Reverse, Smooth
from tca.experiment.experiment import Experiment
from tca.experiment.playback import Playback
from tca.render.camera import Camera, can_follow
from tca.render.look import restyled
from tca.render.palettes import another_palette
from tca.render.style import Style
from tca.screens import camera, clipboard
from tca.screens.browser import dialog
from tca.screens.cell_editor.editor import CellEditor, new_pattern
from tca.screens.context import Dialog
from tca.screens.dialogs.edit import cursor, generators, rule, world
from tca.screens.dialogs.file import loader, save
from tca.screens.dialogs.file.keep import Keep
from tca.screens.dialogs.help import fourier
from tca.screens.dialogs.help.about import About
from tca.screens.dialogs.help.keys import Help, Palette
from tca.screens.dialogs.help.menu import Menu
from tca.screens.dialogs.help.tour import Tour
from tca.screens.dialogs.new.rule_picker import RulePicker
from tca.screens.dialogs.panes import evolve, family
from tca.screens.dialogs.panes.hunt import HuntList
from tca.screens.dialogs.screensaver import randomize
from tca.screens.dialogs.time import timeline
from tca.screens.dialogs.view import look
from tca.screens.formula_editor.editor import FormulaEditor, new_formula
from tca.screens.keymap import ALWAYS, REPLACES, Action, Keymap, arrows, grouped, with_reach
from tca.screens.keys.controls import Controls
from tca.screens.rule_editor import editor
from tca.screens.rule_editor.elementary import Elementary
from tca.sim.builtin.digital import number_of
from tca.sim.continuous.rule import channels_of
from tca.sim.discrete.discrete_rule import inverse_of, runs_patterns
from tca.sim.protocols import Discrete, Smoothable
from tca.sim.recipe import Recipe


def _opens(dialog: Dialog) -> Callable[[Controls], object]:
    return lambda lab: lab.close() if lab.dialog is dialog else lab.open(dialog)


def _edit_rule(lab: Controls) -> object:
    recipe = lab.experiment.focused.recipe
    if recipe.rule.equations(recipe.values):
        return _opens(FormulaEditor)(lab)
    if recipe.rule.provenance.code_digest:
        return f"This rule is Python. Save {recipe.rule.provenance.path or 'its file'}, and the pane follows"
    if channels_of(recipe.rule):
        lab.open(rule.parameters)
        return "This rule has no equations. These settings are all of it"
    return _opens(editor.RuleEditor if number_of(recipe) is None else Elementary)(lab)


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
    if inverse_of(experiment.focused.recipe.rule):
        experiment.revise("reverse", lambda recipe: replace(recipe, rule=inverse_of(recipe.rule) or recipe.rule))
    else:
        able = [index for index in experiment.scope if experiment.panes[index].recipe.rule.reversible]
        experiment.edit("reverse", Reverse(), indices=able)
    return "Reversed"


def _follow(lab: Controls) -> str:
    follows = not Camera.of(lab.experiment.focused.recipe).follow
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


def _tiles(count: int, label: str) -> Action[Controls]:
    return Action(f"{count}-panes", str(count), label, lambda lab: family.tile(lab, count), "Hidden panes pause.")


def _any(test: Callable[[Recipe], object]) -> Callable[[Controls], bool]:
    """Whether it holds for some pane that changes go to."""
    return lambda lab: any(test(lab.experiment.panes[index].recipe) for index in lab.experiment.scope)


def _has_several_panes(lab: Controls) -> bool:
    return len(lab.experiment.panes) > 1


ONE_PANE = "There is only one pane. 4 or 9 shows more"
FOR_PATTERNS: dict[str, Any] = {"when": _any(lambda r: runs_patterns(r.rule)), "otherwise": "That is for patterns"}
IN_3D: dict[str, Any] = {"when": _any(lambda r: Camera.of(r).is_3d), "otherwise": "That is for 3D; 3 flips to it"}
SLICED: dict[str, Any] = {
    "when": _any(lambda r: r.rule.ndim > 2),
    "otherwise": "There is no further axis to slice along",
}

# fmt: off
GROUPS: dict[str, list[Action[Controls]]] = {
    "File": [
        *with_reach(REPLACES,
            Action("open", "o ctrl+o", "Open", _opens(dialog.browser), "Browse files, and the built-in patterns."),
            Action("next-file", "j", "Next file", lambda lab: loader.open_next(lab, 1),
                   "Of the folder, or of the list that you chose from."),
            Action("previous-file", "J", "Previous file", lambda lab: loader.open_next(lab, -1), "The one before."),
        ),
        Action("save-file", "S ctrl+s", "Save a picture or a file", _opens(save.snapshot),
               "A picture, a wallpaper, a film, a pattern or the whole experiment."),
        Action("keep", "K", "Keep under a name", _opens(Keep), "Its rule and settings. The name works as a rule."),
        Action("copy-text", "y", "Copy as text", clipboard.copy, "A tca line, a pattern or a creature."),
        *with_reach(ALWAYS,
            Action("suspend", "ctrl+z", "Suspend", lambda lab: lab.app.action_suspend_process(),
                   "The shell's fg returns."),
            Action("quit", "q ctrl+c ctrl+q", "Quit", lambda lab: lab.leave(), "Leaves the lab."),
        ),
    ],
    "New": with_reach(REPLACES,
        Action("rules", "r", "Choose a rule", _opens(RulePicker), "See the rules running, and search them."),
        Action("random-rule", "x", "Random rule",
               _revises("random rule", lambda lab, recipe: random_replacement_for(recipe, lab.experiment.rng)),
               "Another rule, with random parameters."),
        Action("random-parameters", "X", "Randomize parameters",
               _revises("random parameters", lambda lab, recipe: variation.randomize(recipe, lab.experiment.rng)),
               "The same rule, with random parameters and a new start."),
        Action("reseed", "s", "New start", lambda lab: lab.experiment.reseed(), "Reseeds it, with new randomness."),
        Action("mutants", "m", "Breed mutants", family.breed, "This pane is the master, and the rest its mutants."),
        Action("new-scene", "n", "New scene", lambda lab: lab.timers.new_scene(), "One such as the screensaver shows."),
        Action("new-parameters", "", "New parameters", lambda lab: lab.timers.new_scene(True),
               "Every pane keeps its rule and view."),
        Action("new-pattern", "N ctrl+n", "New pattern", new_pattern, "An empty, endless plane to draw on."),
        Action("new-formula", "E", "New formula", _opens(new_formula), "Begin from a wave, heat or a reaction."),
    ),
    "Edit": [
        Action("undo", "u", "Undo", _undo, "Takes back the last change, cells and all."),
        Action("redo", "U ctrl+r ctrl+y", "Redo", _redo, "Brings back what was undone."),
        Action("edit-rule", "e", "Edit the rule", _edit_rule, "Its equations, or else its parts."),
        Action("edit-cells", "k", "Edit cells", _edit_cells, "Draw, select and stamp, or touch a field."),
        Action("parameters", "p", "Parameters", _opens(rule.parameters), "The constants of the rule."),
        Action("world", "w", "World", _opens(world.world), "Start, edges and smoothing."),
        Action("generators", "G", "Generators", _opens(generators.generators), "Cells driven by a sine."),
        Action("ding", "d", "Disturb it", lambda lab: lab.experiment.ding(), "Dings a random place."),
        Action("smooth", "h", "Smooth", lambda lab: lab.experiment.edit("smooth", Smooth()),
               "Blurs the cells, and brings them to rest.", _any(lambda recipe: recipe.rule.makes(Smoothable)),
               "Only continuous cells can be smoothed"),
    ],
    "View": [
        Action("colours", "c", "Colours", _opens(look.colours), "The palette, and old monitors."),
        Action("random-colours", "C", "Randomize colours", _revises("random colours", _recoloured), "Another palette."),
        Action("view", "v", "View", _opens(look.view), "How the world is drawn."),
        Action("magnify", "+ =", "Magnify", lambda lab: camera.magnify(lab, 1), "Doubles the size of a cell."),
        Action("shrink", "- _", "Shrink", lambda lab: camera.magnify(lab, -1), "Halves the size of a cell."),
        Action("fit", "0", "Fit", camera.fit, "Frames the whole pattern, or resets the 3D camera."),
        Action("follow", "f", "Follow", _follow, "Keeps a pattern in view as it moves and grows.",
               lambda lab: can_follow(lab.experiment.focused.recipe.rule),
               "Only patterns and creatures can be followed"),
        *arrows("pan", "Pan", lambda lab, x, y: camera.pan(lab, x, y), "shift+"),
        Action("flip", "3", "Flip to 3D and back", camera.flip, "In 3D the arrows turn it, and + and - zoom.",
               lambda lab: lab.experiment.focused.recipe.rule.ndim > 1, "A 1D rule has no 3D view"),
        Action("raise", ">", "Raise the relief", lambda lab: camera.steer_3d(lab, "height", 0, -1), "In 3D.", **IN_3D),
        Action("lower", "<", "Lower the relief", lambda lab: camera.steer_3d(lab, "height", 0, 1), "In 3D.", **IN_3D),
        Action("next-slice", "pageup", "Next slice", lambda lab: camera.move_slice(lab, 1), "Past two dimensions.",
               **SLICED),
        Action("previous-slice", "pagedown", "Previous slice", lambda lab: camera.move_slice(lab, -1),
               "Past two dimensions.", **SLICED),
        Action("slice-axis", "A", "Slice another axis", lambda lab: camera.move_slice(lab, 0, True),
               "Past three dimensions.", **SLICED),
        Action("graphics", "P", "Sharp, or half blocks", lambda lab: lab.graphics.toggle(),
               "The sharpest pictures that the terminal has."),
        Action("bars", "H", "Hide or show the bars", lambda lab: lab.toggle_bars(), "The status bar and the footer."),
    ],
    "Time": [
        Action("pause", "space", "Pause or resume", _toggles("paused"), "Stops every pane.", reach=ALWAYS),
        Action("slower", "[", "Slower", _paces(-1), "Fewer steps a second."),
        Action("faster", "]", "Faster", _paces(1), "More steps a second."),
        Action("speed", "t", "Speed", _opens(look.speed), "Steps and frames per second."),
        Action("step", ".", "Single step", timeline.single_step, "Pauses, and takes one step."),
        Action("step-back", ",", "Step back", lambda lab: lab.experiment.step_back(), "Pauses, and goes back a step."),
        Action("restart", "home", "Restart", lambda lab: lab.experiment.restart(), "From the start, with your edits."),
        Action("timeline", "T", "Timeline", _opens(timeline.TimelinePanel), "A graph of the past, to move along."),
        Action("go-to", "g", "Go to generation", _opens(timeline.go_to), "Near or very far."),
        Action("halve-step", "{", "Halve the step", _paces(-1, "step_power"), "For patterns.", **FOR_PATTERNS),
        Action("double-step", "}", "Double the step", _paces(1, "step_power"), "Patterns can leap by powers of two.",
               **FOR_PATTERNS),
        Action("reverse", "R", "Reverse", _reverse, "Swaps past and present, so that waves run backwards.",
               _any(lambda recipe: recipe.rule.reversible or inverse_of(recipe.rule)),
               "This rule forgets its past, so it cannot run backwards"),
    ],
    "Panes": [
        Action("zoom", "enter", "Zoom in or out", _toggles("zoomed"), "The focused pane fills the screen.",
               _has_several_panes, ONE_PANE),
        *with_reach(REPLACES, _tiles(1, "One pane"), _tiles(4, "Four panes"), _tiles(9, "Nine panes")),
        *arrows("focus", "Move focus, or pan", lambda lab, x, y: camera.steer(lab, x, y)),
        Action("next-pane", "tab ctrl+right", "Next pane", lambda lab: camera.cycle_focus(lab, 1), "Moves the focus.",
               _has_several_panes, ONE_PANE),
        Action("previous-pane", "shift+tab ctrl+left", "Previous pane", lambda lab: camera.cycle_focus(lab, -1),
               "Moves it back.", _has_several_panes, ONE_PANE),
        Action("change-all", "a", "Change all, or the focus", _toggles("change_all"), "Chooses where changes go."),
        Action("linked-panes", "l", "Variations", _opens(family.linked_panes), "Mutants, breeding, a grid and a hunt."),
        Action("breed", "b", "Breeding", _opens(evolve.evolve), "Copies, crosses and evolution."),
        Action("sweep", "I", "Grid of parameters", _opens(evolve.information_grid), "Ramps them across the panes."),
        Action("hunt", "M", "Hunt for spaceships", _opens(HuntList), "Searches nearby rules for new spaceships."),
    ],
    "Screensaver": [
        Action("screensaver", "Z", "Start the screensaver", lambda lab: lab.timers.start_saver(), "Any key ends it."),
        Action("favourite", "*", "Add this pane as a favourite", randomize.add_favourite,
               "The screensaver next opens with it, and comes back to it."),
        Action("saver-settings", "", "Its settings", _opens(randomize.screensaver), "Retro or modern, and how long."),
        Action("randomize", "z", "Scenes and favourites", _opens(randomize.randomize), "What may be picked."),
    ],
    "Help": [
        Action("about", "i", "About this pane", _opens(About), "What you see, its rule, and what its pattern is."),
        Action("fourier", "F", "Waves in one cell", _opens(fourier.Fourier), "Its Fourier terms, in a 1D world."),
        Action("tour", "ctrl+t", "Take the tour", lambda lab: lab.open(Tour), "Ten steps, in five minutes.",
               reach=REPLACES),
        *with_reach(ALWAYS,
            Action("keys", "? f1", "Keys", _opens(Help), "Every key that works here."),
            Action("commands", "ctrl+p :", "Search the commands", _opens(Palette), "By any of their words."),
            Action("menu", "f10", "Menu", _opens(Menu)),
            Action("back", "escape", "Close, or zoom out", lambda lab: lab.back()),
        ),
    ],
}
LAB = Keymap("lab", "The lab", grouped(GROUPS))
# fmt: on


def keymap_for(experiment: Experiment) -> Keymap[Controls]:
    """Its footer has the few keys that matter most for the focused pane."""
    recipe = experiment.focused.recipe
    footer = {"menu": "menu"}
    if len(experiment.visible) > 1:
        footer |= {"zoom": "zoom in"}
    if experiment.is_linked:
        footer |= {"mutants": "breed from this", "undo": "undo", "linked-panes": "variations"}
    elif runs_patterns(recipe.rule) and recipe.origin:
        footer |= {"about": "identify", "edit-cells": "draw", "follow": "follow", "open": "open"}
    else:
        footer |= {"rules": "rule", "edit-rule": "edit", "parameters": "settings"}
    footer |= {"keys": "keys", "quit": "quit", "pause": "pause", "slower faster": "speed", "undo": "undo"}
    footer |= {
        "colours": "colours",
        "save-file": "save",
        "random-rule": "random",
        "mutants": "mutants",
        "graphics": "sharp",
    }
    return replace(LAB, footer=footer)
