"""Writes experiments. `__init__.py` shows the layout of the zip and of its manifest."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, BinaryIO, cast

from tca.experiment.edits import CELL_EDITS, Put, Retune, Stamp
from tca.experiment.history import Event, History
from tca.experiment.simulation import Simulation
from tca.formats.experiment.archive import MANIFEST, VERSION, check_unpacked_size
from tca.formats.experiment.cells import write_pattern, write_state
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.world import PatternWorld
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe
from tca.sim.saved import SavedState
from tca.sim.world import World

EDIT_NAMES = {edit_type: name for name, edit_type in CELL_EDITS.items()}
CAMERA_SETTINGS = ("zoom", "pan_x", "pan_y")


def write(
    file: BinaryIO, simulations: Sequence[Simulation], lab: Settings, with_cells: bool = True, is_private: bool = False
) -> None:
    """Write an experiment with a pane for each simulation.

    Without `with_cells`, each pane is written as it would restart. A private file is one that stays on this machine.
    It is not compressed, and it tells where the user's rule files are.
    """
    compression = zipfile.ZIP_STORED if is_private else zipfile.ZIP_DEFLATED
    with zipfile.ZipFile(file, "w", compression, compresslevel=1) as archive:
        writer = _ExperimentWriter(archive, is_private)
        panes = [writer.write_pane(str(index), simulation, with_cells) for index, simulation in enumerate(simulations)]
        manifest = {"format": "tca", "version": VERSION, "lab": dict(lab), "panes": panes}
        archive.writestr(MANIFEST, json.dumps(manifest))
        check_unpacked_size(archive)


def _state_of(world: World) -> Settings:
    """Return the state of a world that is not a `PatternWorld`. Every such world is saved as a `SavedState`."""
    return cast(SavedState, world.saved()).state


class _ExperimentWriter:
    """Writes the parts of an experiment into one zip.

    Each method puts its arrays in `folder`, and returns its part of the manifest.
    """

    def __init__(self, archive: zipfile.ZipFile, is_private: bool) -> None:
        self._archive = archive
        self._is_private = is_private
        self._member_of_rule_text: dict[str, str] = {}

    def write_pane(self, folder: str, simulation: Simulation, with_cells: bool) -> dict[str, Any]:
        look = simulation.world.recipe.look
        history = simulation.history
        if not with_cells:
            history = history.restarted(history.recipe.without_resumed_cells)
            if not history.events and not history.start.origin:
                return self._write_recipe(history.recipe) | {"look": dict(look)}
            simulation = Simulation(history)  # Cells from a file, or drawn ones, are written all the same.
        world = simulation.world
        start = history.start
        cells = self._write_cells(folder, world, look)
        pane = self._write_recipe(world.recipe) | cells
        pane["look"] = dict(look)
        # True if the history began from the seed, so that a restart goes back to that and not to the cells saved here.
        pane["resumed"] = not start.without_resumed_cells.origin
        cells_are_the_start = start.origin and not history.events and world.generation == start.first_generation
        if not cells_are_the_start:
            pane["history"] = self._write_history(f"{folder}/start", history)
        return pane

    def _write_cells(self, folder: str, world: World, look: Settings) -> dict[str, Any]:
        if not isinstance(world, PatternWorld):
            return write_state(self._archive, folder, _state_of(world))
        # Zoom and pan count from a box of cells, the world's `frame`. So if either is in use, that box is saved too.
        has_moved_camera = any(look.get(name) for name in CAMERA_SETTINGS)
        pattern = replace(world.saved(), frame=world.frame if has_moved_camera else None)
        return write_pattern(self._archive, folder, pattern)

    def _write_history(self, folder: str, history: History) -> dict[str, Any]:
        start = history.start
        cells = {}
        if isinstance(start.origin, SavedPattern):
            cells = write_pattern(self._archive, folder, start.origin)
        elif start.origin:
            cells = write_state(self._archive, folder, _state_of(start.create()))
        events = [self._write_event(f"{folder}/{index}", event) for index, event in enumerate(history.events)]
        return {"start": self._write_recipe(start) | cells | {"resumed": start.is_resumed}, "events": events}

    def _write_event(self, folder: str, event: Event) -> dict[str, Any]:
        generation, edit = event
        if isinstance(edit, Retune):
            flags = {"may_cut": edit.may_cut, "keeps_marked_cells": edit.keeps_marked_cells}
            return {"generation": generation, "edit": "retune", **flags, **self._write_tuning(edit)}
        if isinstance(edit, Put):
            cells = write_pattern(self._archive, folder, SavedPattern(edit.cells))
            return {"generation": generation, "edit": "put", "erases": edit.erases, **cells}
        if isinstance(edit, Stamp):
            return {"generation": generation, "edit": "stamp", **asdict(edit)}
        edit_fields = asdict(edit)  # type: ignore[call-overload]
        return {"generation": generation, "edit": EDIT_NAMES[type(edit)], **edit_fields}

    def _write_recipe(self, recipe: Recipe) -> dict[str, Any]:
        """Write all of a recipe but its cells and its look."""
        data = self._write_tuning(recipe) | {"seed": recipe.seed, "size": list(recipe.size)}
        if recipe.notes:
            data["notes"] = recipe.notes
        return data

    def _write_tuning(self, source: Recipe | Retune) -> dict[str, Any]:
        """Write a rule, its values and a name, which are what a retune can change."""
        data: dict[str, Any] = source.rule.data() | {"name": source.name, "values": dict(source.values)}
        if "path" in data and not self._is_private:
            data["path"] = ""
        if rule_text := data.pop("file_text", ""):
            data["rule_file"] = self._write_rule_file(rule_text)
        return data

    def _write_rule_file(self, rule_text: str) -> str:
        """Add the text of a .rule file to the zip unless it is there already, and return the name of its member."""
        if rule_text not in self._member_of_rule_text:
            member = f"rules/{len(self._member_of_rule_text)}.rule"
            self._archive.writestr(member, rule_text)
            self._member_of_rule_text[rule_text] = member
        return self._member_of_rule_text[rule_text]
