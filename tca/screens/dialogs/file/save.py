"""Saving experiments, pictures and patterns. Each gets a new name, so nothing is overwritten."""

import io
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.experiment.state import state_of
from tca.files import wallpaper
from tca.files.export import Export, caveat, save_numbered, writer_for
from tca.render.films import Film
from tca.render.stills import ImageSize
from tca.screens.context import Context
from tca.screens.dialogs.fields import profile_fields
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.panels.waiting import Waiting
from tca.screens.widgets.rows import GAP, FieldRow, Item, Row
from tca.settings.atomic import typed_path
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.protocols import Roaming
from tca.sim.world import Size

PATTERNS = {".rle": "For Golly and nearly all else.", ".mc": "For huge patterns.", ".cells": "As a picture in text."}
MESHES = {".ply": "For Blender and MeshLab.", ".wrl": "VRML 2.0."}
FILMS, SAMPLE_FRAMES = (".gif", ".webp"), 4
NAMES = {"scale": "picture scale", "resolution": "wallpaper size", "frames": "film frames"}


def _film_of(lab: Context, pane: Pane, film: Film) -> Export:
    image_size = ImageSize(lab.profile["snapshot"]["film_scale"])
    return Export([lab.runner.snapshot(pane)], image_size=image_size, film=film)


def _estimate(lab: Context, pane: Pane, suffix: str) -> str:
    """From its first few frames."""
    sample, file = _film_of(lab, pane, Film(SAMPLE_FRAMES, loops=False)), io.BytesIO()
    writer_for(Path(f"film{suffix}"))(sample, file)
    megabytes = file.tell() / SAMPLE_FRAMES * lab.profile["snapshot"]["frames"] / 1e6
    return f"about {max(megabytes, 0.1):.{0 if megabytes > 2 else 1}f} MB"


def _save(lab: Context, panes: Sequence[Pane], suffix: str, is_wallpaper: bool = False) -> None:
    settings = dict(lab.profile["snapshot"])
    state = state_of(lab.experiment)
    state |= {} if len(panes) > 1 else {"focus": 0, "mode": "free"}

    waiting = None
    if is_wallpaper or suffix in FILMS:
        waiting = Waiting(lab, *(("Wallpaper", "Running it at full size") if is_wallpaper else ("Film", "Filming")))
        lab.open(lambda lab: waiting)

    def show(share: float) -> None:
        if waiting:
            waiting.report(share)

    def work() -> str:
        simulations, image_size = [lab.runner.snapshot(pane) for pane in panes], ImageSize(settings["scale"])
        if is_wallpaper:
            resolution = Size.of(settings["resolution"]) or wallpaper.USUAL
            image_size = ImageSize(1, resolution)
            image_size.size_for([simulations[0].world])  # So that one that is too large is refused at once.
            simulations = [wallpaper.enlarged(simulations[0], resolution, show)]
        export = Export(simulations, state, settings["with_cells"] and not is_wallpaper, image_size=image_size)
        if suffix in FILMS:
            export = _film_of(lab, panes[0], Film(roughly=settings["frames"], progress=show))
        path = save_numbered(export, typed_path(settings["folder"]), suffix)
        if note := caveat(export, path):
            lab.app.notify(f"{note}.", markup=False)
        return f"Saved {path}"

    def work_unless_cancelled() -> str:
        with suppress(CancelledError):
            return work()
        return "Cancelled, so nothing was saved"

    lab.in_background(work_unless_cancelled, always=waiting.finish if waiting else lambda: None, is_save=True)


def snapshot(lab: Context) -> Panel:
    experiment = lab.experiment
    estimates: dict[object, str] = {}

    def estimate(suffix: str) -> str:
        pane, settings = experiment.focused, lab.profile["snapshot"]
        key = suffix, pane.run, settings["film_scale"], settings["frames"]

        def work() -> None:
            with suppress(TcaError):
                estimates[key] = _estimate(lab, pane, suffix)

        if key not in estimates:
            estimates[key] = ""
            lab.in_background(work)
        return estimates[key]

    def rows() -> list[Row]:
        def item(label: str, help: str, panes: Sequence[Pane], suffix: str, is_wallpaper: bool = False) -> Item:
            note = f"{estimate(suffix)} {suffix}" if suffix in FILMS else suffix
            return Item(
                label, f"{help} Nothing is overwritten.", partial(_save, lab, panes, suffix, is_wallpaper), note
            )

        one = [experiment.focused]
        every = experiment.panes
        rule = experiment.focused.recipe.rule
        picture = "A picture that tca can open again."
        size = lab.profile["snapshot"]["resolution"] or "x".join(map(str, wallpaper.USUAL))
        whole = "It opens just as it is now."
        return [
            item("Picture of this pane", picture, one, ".png"),
            *([item("Picture of every pane", picture, every, ".png")] if len(every) > 1 else []),
            item("Wallpaper", f"It runs the rule again, to fill {size} pixels.", one, ".png", is_wallpaper=True),
            item("Film", "An animation of its next few seconds.", one, ".gif"),
            item("Film, in colour", "It has every colour, and is smaller than a GIF.", one, ".webp"),
            item("Experiment, this pane", whole, one, ".tca"),
            *([item("Experiment, every pane", whole, every, ".tca")] if len(every) > 1 else []),
            *(
                item(f"Pattern as {suffix}", help, one, suffix)
                for suffix, help in PATTERNS.items()
                if runs_patterns(rule)
            ),
            *([item("Creature", "As in Lenia's catalogues.", one, ".json")] if rule.makes(Roaming) else []),
            *(item(f"Surface as {suffix}", help, one, suffix) for suffix, help in MESHES.items() if rule.ndim > 1),
            GAP,
            *(
                replace(row, plain_name=NAMES.get(row.name, row.plain_name))
                for row in profile_fields(lab, "snapshot")
                if isinstance(row, FieldRow)
            ),
        ]

    return Form(lab, "Save", rows)
