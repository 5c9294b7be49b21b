"""Saves panes to files in the background. Each file gets a new, numbered name, so nothing is overwritten.

Three things here are called a snapshot. `profile["snapshot"]` is the section of the profile with the settings for
saving, `runner.snapshot` copies a running world, and `make_snapshot` prepares any file but a film or a wallpaper.
"""

import io
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path

from tca.experiment.pane import Pane
from tca.experiment.state import state_of
from tca.files import wallpaper
from tca.files.export import Export, compatibility_warning, save_numbered, writer_for
from tca.render.films import Film
from tca.render.stills import ImageSize
from tca.screens.context import Context
from tca.screens.panels.waiting import Waiting
from tca.settings.atomic import typed_path
from tca.sim.world import Size

FILM_SUFFIXES = (".gif", ".webp")
SAMPLE_FRAMES = 4
"""How many frames are filmed to estimate the size of a whole film."""


def save_panes(lab: Context, panes: Sequence[Pane], suffix: str) -> None:
    """Start saving some panes, in the format that the suffix names. A film is of one pane, and shows its progress."""
    job = _SaveJob(lab, panes, suffix)
    if suffix in FILM_SUFFIXES:
        job.start_with_progress(job.make_film, "Film", "Filming")
    else:
        job.start(job.make_snapshot)


def save_wallpaper(lab: Context, pane: Pane) -> None:
    """Start running a pane's rule again at the size of a screen, and save a picture of it."""
    job = _SaveJob(lab, [pane], ".png")
    job.start_with_progress(job.make_wallpaper, "Wallpaper", "Running it at full size")


def estimate_film_megabytes(lab: Context, pane: Pane, suffix: str) -> float:
    """Estimate the size of a film from its first few frames. This is slow, so call it on another thread."""
    sample = _film_export(lab, pane, Film(SAMPLE_FRAMES, loops=False))
    file = io.BytesIO()
    write = writer_for(Path(f"film{suffix}"))
    write(sample, file)
    bytes_per_frame = file.tell() / SAMPLE_FRAMES
    frames: int = lab.profile["snapshot"]["frames"]
    return bytes_per_frame * frames / 1e6


def _film_export(lab: Context, pane: Pane, film: Film) -> Export:
    image_size = ImageSize(lab.profile["snapshot"]["film_scale"])
    return Export([lab.runner.snapshot(pane)], image_size=image_size, film=film)


class _SaveJob:
    """One save. It copies the settings when it is made, since the user may change them while it runs."""

    def __init__(self, lab: Context, panes: Sequence[Pane], suffix: str) -> None:
        self._lab = lab
        self._panes = panes
        self._suffix = suffix
        self._settings = dict(lab.profile["snapshot"])
        self._lab_state = state_of(lab.experiment)
        if len(panes) == 1:
            self._lab_state |= {"focus": 0, "mode": "free"}  # A pane that is saved alone is linked to no others.

    def start(self, make_export: Callable[[], Export]) -> None:
        self._lab.in_background(partial(self._write, make_export), is_save=True)

    def start_with_progress(
        self, make_export: Callable[[Callable[[float], None]], Export], title: str, activity: str
    ) -> None:
        """Start the save under a dialog that shows its progress, and that cancels it when closed."""
        waiting = Waiting(self._lab, title, activity)
        self._lab.open(lambda lab: waiting)
        write = partial(self._write, partial(make_export, waiting.report))
        self._lab.in_background(write, always=waiting.finish, is_save=True)

    # The rest runs on another thread.

    def make_snapshot(self) -> Export:
        simulations = [self._lab.runner.snapshot(pane) for pane in self._panes]
        image_size = ImageSize(self._settings["scale"])
        return Export(simulations, self._lab_state, self._settings["with_cells"], image_size=image_size)

    def make_film(self, report_progress: Callable[[float], None]) -> Export:
        film = Film(approximate_frames=self._settings["frames"], progress=report_progress)
        return _film_export(self._lab, self._panes[0], film)

    def make_wallpaper(self, report_progress: Callable[[float], None]) -> Export:
        simulation = self._lab.runner.snapshot(self._panes[0])
        resolution = Size.of(self._settings["resolution"]) or wallpaper.DEFAULT_RESOLUTION
        image_size = ImageSize(1, resolution)
        image_size.size_for([simulation.world])  # Refuses a picture that is too large, before the long run.
        enlarged = wallpaper.rerun_enlarged(simulation, resolution, report_progress)
        return Export([enlarged], self._lab_state, with_cells=False, image_size=image_size)

    def _write(self, make_export: Callable[[], Export]) -> str:
        """Write the file, and return a message for the footer."""
        try:
            export = make_export()
            path = save_numbered(export, typed_path(self._settings["folder"]), self._suffix)
        except CancelledError:
            return "Cancelled, so nothing was saved"
        if warning := compatibility_warning(export, path):
            self._lab.app.notify(f"{warning}.", markup=False)
        return f"Saved {path}"
