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
from tca.commands.shared.report import report
from tca.errors import TcaError, located, printable
from tca.experiment.playback import Playback
from tca.files.export import Export, caveat, print_rle, save, writer_for
from tca.files.wallpaper import cells_for
from tca.render.films import FRAMES, Film
from tca.render.stills import SCALE, ImageSize
from tca.settings.atomic import refuse_existing
from tca.sim.parameters import Integer, Sides
from tca.sim.recipe import SMALLEST
from tca.sim.stand_in import CellStandIn
from tca.sim.world import Size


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
    prints = options.output == "-"
    output = None if options.output is None or prints else Path(options.output)
    is_film = bool(output and output.suffix.casefold() in (".gif", ".webp", ".csv"))  # These take the steps themselves.
    if prints and options.json:
        raise TcaError("--json and -o - would both write to standard output; choose one")
    if output:
        writer_for(output)
        if not options.force:
            refuse_existing(output, "--force")
    open_options = open_options_of(options, options.size, options.pane)
    resolution = Size.of(options.resolution or "")
    generated = resolution and open_options.base_recipe(0)
    panes = Panes.of(
        options.file, open_options, cells_for(resolution, generated) if resolution and generated else SMALLEST
    )
    is_seen = bool(output and output.suffix.casefold() in (".png", ".gif", ".webp"))
    if caveat_of_file := panes.document.recipes[0].caveat:
        print(f"tca: {caveat_of_file}", file=sys.stderr)
    with located(options.file) if options.file else nullcontext(), progress_bar("Running") as show:
        for world in panes.worlds:
            if isinstance(world.rule, CellStandIn) and world.rule.is_malformed:
                raise TcaError(world.rule.fault)
            recipe = world.simulation.world.recipe
            has_opening = is_seen and options.steps is None and options.skip is None and not recipe.origin
            opening = Playback.of(recipe).head_start if has_opening else options.skip or 0
            world.step(opening + (0 if is_film else steps), show)
    with progress_bar("Writing") as show:
        export = Export(
            [world.simulation for world in panes.worlds],
            panes.document.lab,
            with_cells=not options.no_cells,
            image_size=ImageSize(options.scale, resolution),
            film=Film(options.frames, steps or None, options.fps, show, not options.no_loop),
            has_shown_quantity=open_options.sets_quantity,
        )
        if prints:
            print_rle(export)
        elif output:
            save(export, output, options.force)
    if options.output and (note := caveat(export, output or Path("-.rle"))):
        print(f"tca: {printable(str(output or 'the pattern'))} is written, but {note}", file=sys.stderr)
    if options.json or options.output is None:
        report(panes.focused.step(steps if is_film else 0).describe(), options.json)
