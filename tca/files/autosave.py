"""Keeps the experiments that someone has changed, so that they can be resumed."""

import os
import re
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
from tca.experiment.state import state_of
from tca.experiment.undo import Moment
from tca.files.export import Export, save
from tca.formats.experiment.archive import has_own_cells
from tca.settings.folders import kept_folder, resume_path
from tca.sim.parameters import Settings

MOST_KEPT = 20
"""Of older experiments, only those stay that have cells which no recipe could make again."""
PATIENCE = 3
"""Seconds to wait for a pane that is replaying. It is then kept as far as it has got, with its whole history."""
DAY = 86_400


class Kept(NamedTuple):
    saved_at: float
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem.partition("--")[0]


def kept_experiments() -> list[Kept]:
    """The latest first."""
    found = []
    for path in (*kept_folder().glob("*.tca"), *_unlisted()):
        with suppress(OSError):  # Another lab may have just replaced it.
            found.append(Kept(path.stat().st_mtime, path))
    return sorted(found, reverse=True)


def _unlisted() -> list[Path]:
    """The first release kept its two experiments beside the folder."""
    return [path for path in resume_path().parent.glob("resume*.tca") if not path.is_symlink()]


class _Work(NamedTuple):
    moment: Moment
    state: Settings


class Autosave:
    """Each piece of work has a file of its own, so that labs never write over each other."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._noted: _Work | None = None
        self._unsaved: dict[int, _Work] = {}
        self._paths: dict[int, Path] = {}
        self._noting, self._saving = threading.Lock(), threading.Lock()

    def note(self, experiment: Experiment, has_run_on: bool = False) -> bool:
        """Call this after every change; it is quick. Returns whether there is something new to save."""
        work = _Work(experiment.undo_stack.present, state_of(experiment))
        if not work.moment.is_changed or (work == self._noted and not has_run_on):
            return False
        with self._noting:
            self._unsaved.pop(work.moment.work, None)  # So that the latest is saved last.
            self._unsaved[work.moment.work] = self._noted = work
        return True

    def save(self) -> None:
        """Write what has been noted. Any thread may."""
        with self._saving:
            for key, work in self._unsaved.copy().items():
                self._write(key, work)
                with self._noting:
                    if self._unsaved.get(key) is work:
                        del self._unsaved[key]

    def _write(self, key: int, work: _Work) -> None:
        panes, count = work.moment.panes, work.moment.count
        off_board = [pane for pane in panes[count:] if pane.run.is_built or pane.run.history.events]
        simulations = []
        for pane in (*panes[:count], *off_board):
            with suppress(TcaError):  # A pane that could never be made is left out, and the others are still kept.
                simulations.append(self._runner.snapshot(pane, PATIENCE))
        if not simulations:
            return
        name = _name(panes[work.state["focus"]], count)
        older = self._paths.get(key)
        # The browser may be listing it, so it keeps its path for as long as it keeps its name.
        path = (
            older
            if older and older.name.startswith(f"{name}--")
            else kept_folder() / f"{name}--{os.urandom(4).hex()}.tca"
        )
        save(Export(simulations, work.state, is_private=True), path, overwrite=path == older, make_folder=True)
        self._paths[key] = path
        with suppress(OSError):  # The work is safe by now.
            _tidy(path, None if path == older else older)


def _name(focused: Pane, count: int) -> str:
    words = re.findall(r"[a-z0-9]+", focused.recipe.title.casefold())[:5]
    return "-".join([*words, *([f"+{count - 1}"] if count > 1 else [])])[:60]


@cache
def _is_irreplaceable(kept: Kept) -> bool:
    return has_own_cells(kept.path)


def _tidy(latest: Path, replaced: Path | None) -> None:
    """Point resume.tca at the latest, and remove what is no longer wanted."""
    if replaced:
        replaced.unlink(missing_ok=True)
    for path in _unlisted():
        path.rename(kept_folder() / f"{path.stem}--{os.urandom(4).hex()}.tca")
    link = latest.with_name(f".{latest.stem}")
    link.symlink_to(latest.relative_to(resume_path().parent))
    link.replace(resume_path())
    for kept in kept_experiments()[MOST_KEPT:]:
        if not _is_irreplaceable(kept):
            kept.path.unlink(missing_ok=True)
    for draft in kept_folder().glob(".*"):  # Left by a lab that was killed while it saved.
        if time.time() - draft.lstat().st_mtime > DAY:
            draft.unlink()
