"""`tca run`: steps a world without a terminal, and saves or describes it."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path

from tca.commands.shared.options import (
    add_flag,
    add_json,
    add_pane,
    add_recipe,
    add_size,
    add_steps,
    add_value,
    open_options_of,
)
from tca.commands.shared.panes import Panes
from tca.commands.shared.progress import progress_bar
from tca.commands.shared.report import print_facts
from tca.errors import TcaError, errors_located_at, printable
from tca.experiment.playback import Playback
from tca.files.export import Export, compatibility_warning, print_rle, save, writer_for
from tca.files.options import OpenOptions
from tca.files.wallpaper import cells_for
from tca.render.films import FRAMES, Film
from tca.render.stills import SCALE, ImageSize
from tca.settings.atomic import refuse_existing
from tca.sim.parameters import Integer, Sides
from tca.sim.recipe import DEFAULT_SIZE
from tca.sim.stand_in import CellStandIn
from tca.sim.world import Size

FILM_SUFFIXES = (".gif", ".webp", ".csv")
"""The formats that record a run. Their writers take the `--steps` themselves."""
PICTURE_SUFFIXES = (".png", ".gif", ".webp")
"""The formats that are looked at, for which a world that was given no cells first takes its `head_start` steps."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?")
    add_recipe(parser)
    add_size(parser)
    add_steps(parser)
    about = "the file to write; its extension picks the format, and - prints RLE"
    parser.add_argument("-o", "--output", metavar="PATH", help=about)
    add_flag(parser, "--force", "replace the output if it exists")
    add_value(parser, "--scale", "N", SCALE, "pixels along the side of each cell in a picture", default=1)
    add_value(parser, "--resolution", "WxH", Sides(""), "the pixels of a picture or a film, in place of --scale")
    add_value(parser, "--frames", "N", FRAMES, "the frames of a film, which are spread over --steps")
    add_value(parser, "--fps", "N", Integer(20, 1, 50), "the frames of a film in a second", default=20)
    add_value(parser, "--skip", "N", Integer(0, 0, 10**60), "steps to take first, before a film or a series begins")
    add_flag(parser, "--no-loop", "end a film on its last step, with no return to its first")
    add_pane(parser)
    add_flag(parser, "--no-cells", "write only the recipe to a .tca file")
    add_json(parser)


def main(options: Namespace) -> None:
    steps = options.steps or 0
    prints_rle = options.output == "-"
    if prints_rle and options.json:
        raise TcaError("--json and -o - would both write to standard output; choose one")
    output = None if options.output is None or prints_rle else _checked_output(options)
    suffix = output.suffix.casefold() if output else ""
    is_film = suffix in FILM_SUFFIXES

    open_options = open_options_of(options, options.size, options.pane)
    resolution = Size.of(options.resolution or "")
    panes = Panes.of(options.file, open_options, _size_of_new_world(open_options, resolution))
    if caveat_of_file := panes.document.recipes[0].caveat:
        print(f"tca: {caveat_of_file}", file=sys.stderr)
    _advance_worlds(panes, options, 0 if is_film else steps, is_picture=suffix in PICTURE_SUFFIXES)

    with progress_bar("Writing") as show_progress:
        export = Export(
            [world.simulation for world in panes.worlds],
            panes.document.lab,
            with_cells=not options.no_cells,
            image_size=ImageSize(options.scale, resolution),
            film=Film(options.frames, steps or None, options.fps, show_progress, not options.no_loop),
            has_shown_quantity=open_options.sets_quantity,
        )
        if prints_rle:
            print_rle(export)
        elif output:
            save(export, output, options.force)
    if options.output and (note := compatibility_warning(export, output or Path("-.rle"))):
        print(f"tca: {printable(str(output or 'the pattern'))} is written, but {note}", file=sys.stderr)

    if options.json or options.output is None:
        if is_film:  # Writing it left the world as it was.
            panes.focused.step(steps)
        print_facts(panes.focused.describe(), options.json)


def _checked_output(options: Namespace) -> Path:
    """Return the path to write. An unknown format, or a file in the way, is refused before any work is done."""
    output = Path(options.output)
    writer_for(output)
    if not options.force:
        refuse_existing(output, "--force")
    return output


def _size_of_new_world(open_options: OpenOptions, resolution: Size | None) -> Size:
    """Return the size that a generated world has unless `--size` is given. It suits `--resolution`, if there is one."""
    if resolution and (recipe := open_options.base_recipe(0)):
        return cells_for(resolution, recipe)
    return DEFAULT_SIZE


def _advance_worlds(panes: Panes, options: Namespace, steps: int, is_picture: bool) -> None:
    """Step every world by `--skip`, and then by `steps`.

    For a picture with neither `--skip` nor `--steps`, a world that was given no cells skips its `head_start` steps.
    """
    skips_opening = is_picture and options.steps is None and options.skip is None
    place = errors_located_at(options.file) if options.file else nullcontext()
    with place, progress_bar("Running") as show_progress:
        for world in panes.worlds:
            if isinstance(world.rule, CellStandIn) and world.rule.is_malformed:
                raise TcaError(world.rule.fault)
            recipe = world.simulation.world.recipe
            skipped = options.skip or 0
            if skips_opening and not recipe.origin:
                skipped = Playback.of(recipe).head_start
            world.step(skipped + steps, show_progress)
