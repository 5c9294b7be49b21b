"""Writes experiments."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, BinaryIO, cast

from tca.experiment.edits import CELL_EDITS, Put, Retune, Stamp
from tca.experiment.history import Event, History
from tca.experiment.simulation import Simulation
from tca.formats.experiment.archive import MANIFEST, VERSION, check_size
from tca.formats.experiment.cells import write_pattern, write_state
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.world import PatternWorld
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe
from tca.sim.saved import SavedState
from tca.sim.world import World

EDIT_NAMES = {kind: name for name, kind in CELL_EDITS.items()}


def write(
    file: BinaryIO, simulations: Sequence[Simulation], lab: Settings, with_cells: bool = True, is_private: bool = False
) -> None:
    """A private file stays on this machine. It is not compressed, and it tells where the user's rule files are."""
    compression = zipfile.ZIP_STORED if is_private else zipfile.ZIP_DEFLATED
    with zipfile.ZipFile(file, "w", compression, compresslevel=1) as archive:
        writer = _Writer(archive, is_private)
        panes = [writer.pane(str(number), each, with_cells) for number, each in enumerate(simulations)]
        archive.writestr(MANIFEST, json.dumps({"format": "tca", "version": VERSION, "lab": dict(lab), "panes": panes}))
        check_size(archive)


def _state_of(world: World) -> Settings:
    return cast(SavedState, world.saved()).state


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, is_private: bool) -> None:
        self._archive = archive
        self._is_private = is_private
        self._rule_files: dict[str, str] = {}
        """The name in the zip of each text."""

    def pane(self, folder: str, simulation: Simulation, with_cells: bool) -> dict[str, Any]:
        look = simulation.world.recipe.look
        history = simulation.history
        if not with_cells:
            history = history.restarted(history.recipe.without_resumed_cells)
            if not history.events and not history.start.origin:
                return self._recipe(history.recipe) | {"look": dict(look)}
            simulation = Simulation(history)  # Cells from a file, or drawn ones, are written all the same.
        world = simulation.world
        start = history.start
        if isinstance(world, PatternWorld):
            is_aimed = any(look.get(name) for name in ("zoom", "pan_x", "pan_y"))
            pattern = replace(world.saved(), frame=world.frame if is_aimed else None)
            cells = write_pattern(self._archive, folder, pattern)
        else:
            cells = write_state(self._archive, folder, _state_of(world))
        pane = (
            self._recipe(world.recipe) | cells | {"look": dict(look), "resumed": not start.without_resumed_cells.origin}
        )
        is_its_start = start.origin and not history.events and world.generation == start.first_generation
        return pane if is_its_start else pane | {"history": self._history(f"{folder}/start", history)}

    def _history(self, folder: str, history: History) -> dict[str, Any]:
        start = history.start
        cells = {}
        if isinstance(start.origin, SavedPattern):
            cells = write_pattern(self._archive, folder, start.origin)
        elif start.origin:
            cells = write_state(self._archive, folder, _state_of(start.create()))
        events = [self._event(f"{folder}/{number}", event) for number, event in enumerate(history.events)]
        return {"start": self._recipe(start) | cells | {"resumed": start.is_resumed}, "events": events}

    def _event(self, folder: str, event: Event) -> dict[str, Any]:
        generation, edit = event
        if isinstance(edit, Retune):
            flags = {"may_cut": edit.may_cut, "keeps_marked_cells": edit.keeps_marked_cells}
            return {"generation": generation, "edit": "retune", **flags, **self._tuning(edit)}
        if isinstance(edit, Put):
            cells = write_pattern(self._archive, folder, SavedPattern(edit.cells))
            return {"generation": generation, "edit": "put", "erases": edit.erases, **cells}
        if isinstance(edit, Stamp):
            return {"generation": generation, "edit": "stamp", **asdict(edit)}
        return {"generation": generation, "edit": EDIT_NAMES[type(edit)], **asdict(edit)}  # type: ignore[call-overload]

    def _recipe(self, recipe: Recipe) -> dict[str, Any]:
        notes = {"notes": recipe.notes} if recipe.notes else {}
        return self._tuning(recipe) | {"seed": recipe.seed, "size": list(recipe.size), **notes}

    def _tuning(self, tuned: Recipe | Retune) -> dict[str, Any]:
        data: dict[str, Any] = tuned.rule.data() | {"name": tuned.name, "values": dict(tuned.values)}
        if "path" in data and not self._is_private:
            data["path"] = ""
        if text := data.pop("file_text", ""):
            if text not in self._rule_files:
                self._rule_files[text] = f"rules/{len(self._rule_files)}.rule"
                self._archive.writestr(self._rule_files[text], text)
            data["rule_file"] = self._rule_files[text]
        return data
