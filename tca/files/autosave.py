"""Saves the experiments that the user has changed, so that they can be resumed.

An experiment's undo stack divides it into numbered *pieces of work*: a new one begins when the user opens something
else, or replaces a pane that they had drawn on. Each piece has one autosave, with a name such as

    brians-brain-+3--9f2c41d7.tca      the focused pane's title, the number of other panes, and a random suffix

The suffix means that two labs never write over each other. resume.tca is a link to the latest autosave.
A *pane* is one of the lab's worlds, with its history. A `Moment` is one entry of the undo stack: all the panes as they
were after one change. Only its first `count` panes are on the *board*, the part of the screen that shows them.
"""

import os
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tca.errors import TcaError
from tca.experiment.experiment import Experiment
from tca.experiment.pane import Pane
from tca.experiment.runner import Runner
from tca.experiment.simulation import Simulation
from tca.experiment.state import state_of
from tca.experiment.undo import Moment
from tca.files.export import MAX_NAME_CHARACTERS, Export, save, words_for_name
from tca.formats.experiment.archive import has_user_cells
from tca.settings.folders import autosave_folder, resume_path
from tca.sim.parameters import Settings

MAX_AUTOSAVES = 20
"""Beyond this many, the oldest autosaves are deleted, unless they have cells that were drawn, pasted or loaded."""
MAX_REPLAY_SECONDS = 3
"""The longest wait for a pane that is replaying its history to reach the generation that it should be at.

The pane is then saved as far as it has got, with its whole history.
"""
STALE_DRAFT_SECONDS = 86_400
"""A half-written file that is older than this was left by a lab that was killed, and is deleted."""
SUFFIX_SEPARATOR = "--"
SUFFIX_BYTES = 4


class AutosaveFile(NamedTuple):
    """An autosave on disk."""

    saved_at: float
    path: Path

    @property
    def name(self) -> str:
        """The file's stem, without its random suffix."""
        return self.path.stem.partition(SUFFIX_SEPARATOR)[0]


def list_autosaves() -> list[AutosaveFile]:
    """List the autosaves, the latest first."""
    autosaves = []
    for path in (*autosave_folder().glob("*.tca"), *_legacy_autosaves()):
        with suppress(OSError):  # Another lab may have just replaced it.
            autosaves.append(AutosaveFile(path.stat().st_mtime, path))
    return sorted(autosaves, reverse=True)


def _legacy_autosaves() -> list[Path]:
    """List the autosaves of the first release, which stored its two beside the folder rather than in it."""
    return [path for path in resume_path().parent.glob("resume*.tca") if not path.is_symlink()]


class _Snapshot(NamedTuple):
    """An experiment as it was when a change was noted. No cells are copied until it is written."""

    moment: Moment
    lab_state: Settings


class Autosaver:
    """Notes each change to an experiment at once, and writes the changes to disk later, perhaps on another thread."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._last_noted: _Snapshot | None = None
        self._unsaved: dict[int, _Snapshot] = {}
        """The latest snapshot of each piece of work that has yet to be written, by the number of the piece."""
        self._paths: dict[int, Path] = {}
        """The file that each piece of work was last written to."""
        self._unsaved_lock = threading.Lock()
        self._writing_lock = threading.Lock()

    def note(self, experiment: Experiment, worlds_have_advanced: bool = False) -> bool:
        """Note the experiment as it is, and return whether there is something new to save.

        This is quick, so call it after every change. With `worlds_have_advanced`, an experiment that is just as it
        was last noted counts as new too, since its worlds have reached later generations.
        """
        moment = experiment.undo_stack.present
        snapshot = _Snapshot(moment, state_of(experiment))
        if not moment.is_changed or (snapshot == self._last_noted and not worlds_have_advanced):
            return False
        with self._unsaved_lock:
            self._unsaved.pop(moment.work_number, None)  # Move it to the end, so that the latest is saved last.
            self._unsaved[moment.work_number] = snapshot
            self._last_noted = snapshot
        return True

    def save(self) -> None:
        """Write what has been noted. Any thread may call this.

        A piece of work that cannot be written does not hold up the others. The first such error is raised at the end.
        """
        errors = []
        with self._writing_lock:
            with self._unsaved_lock:
                unsaved = self._unsaved.copy()
            for work_number, snapshot in unsaved.items():
                try:
                    self._write(work_number, snapshot)
                except Exception as error:
                    errors.append(error)
                    continue
                with self._unsaved_lock:
                    if self._unsaved.get(work_number) is snapshot:  # Otherwise it changed while it was being written.
                        del self._unsaved[work_number]
        if errors:
            raise errors[0]

    def _write(self, work_number: int, snapshot: _Snapshot) -> None:
        moment = snapshot.moment
        simulations = self._copy_simulations(moment)
        if not simulations:
            return
        name = _name_for(moment.panes[snapshot.lab_state["focus"]], moment.count)
        export = Export(simulations, snapshot.lab_state, is_private=True)
        old_path = self._paths.get(work_number)
        # The lab's list of files may be showing this one, so its path stays the same for as long as its name does.
        path = old_path if old_path and old_path.name.startswith(name + SUFFIX_SEPARATOR) else _new_path(name)
        save(export, path, overwrite=path == old_path, make_folder=True)
        self._paths[work_number] = path

        with suppress(OSError):  # The work is safe by now, and the rest is only tidying.
            if old_path and old_path != path:
                old_path.unlink(missing_ok=True)
            for legacy_path in _legacy_autosaves():
                legacy_path.rename(_new_path(legacy_path.stem))
            _point_resume_link_at(path)
            _delete_old_files()

    def _copy_simulations(self, moment: Moment) -> list[Simulation]:
        """Copy the panes that are on the board, and those off it that have ever been run or edited."""
        on_board = moment.panes[: moment.count]
        off_board = [pane for pane in moment.panes[moment.count :] if pane.run.is_built or pane.run.history.events]
        simulations = []
        for pane in (*on_board, *off_board):
            with suppress(TcaError):  # A pane that could never be made is left out, and the others are still saved.
                simulations.append(self._runner.snapshot(pane, MAX_REPLAY_SECONDS))
        return simulations


def _name_for(focused: Pane, pane_count: int) -> str:
    words = words_for_name(focused.recipe.title)
    if pane_count > 1:
        words.append(f"+{pane_count - 1}")
    return "-".join(words)[:MAX_NAME_CHARACTERS]


def _new_path(name: str) -> Path:
    return autosave_folder() / f"{name}{SUFFIX_SEPARATOR}{os.urandom(SUFFIX_BYTES).hex()}.tca"


def _point_resume_link_at(path: Path) -> None:
    """Make the link under another name and then rename it, so that resume.tca is never missing."""
    draft_link = path.with_name(f".{path.stem}")
    draft_link.symlink_to(path.relative_to(resume_path().parent))
    draft_link.replace(resume_path())


@cache
def _is_irreplaceable(autosave: AutosaveFile) -> bool:
    return has_user_cells(autosave.path)


def _delete_old_files() -> None:
    for autosave in list_autosaves()[MAX_AUTOSAVES:]:
        if not _is_irreplaceable(autosave):
            autosave.path.unlink(missing_ok=True)
    for draft in autosave_folder().glob(".*"):
        if time.time() - draft.lstat().st_mtime > STALE_DRAFT_SECONDS:
            draft.unlink()
