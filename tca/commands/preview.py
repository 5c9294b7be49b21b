"""`tca preview`: one fitted frame and a caption, for people and for file managers."""

# Some imports are inside functions, so that commands which do not need them start sooner.

import os
import shutil
import sys
from argparse import ArgumentParser, Namespace

from tca.commands.shared.frames import caption, printed_frame, sharpest_text
from tca.commands.shared.options import (
    COLOURS_HELP,
    FPS_HELP,
    add_flag,
    add_graphics,
    add_pane,
    add_recipe,
    add_size,
    add_steps,
    add_value,
    open_options_of,
)
from tca.commands.shared.panes import Panes
from tca.commands.shared.progress import progress_bar
from tca.errors import TcaError
from tca.experiment.playback import Playback
from tca.experiment.simulation import Simulation
from tca.files.options import OpenOptions
from tca.render.style import Style
from tca.settings.atomic import is_folder
from tca.sim.parameters import Choice, Integer, Real
from tca.sim.recipe import world_size
from tca.sim.world import Size
from tca.terminal.depth import DEPTHS, Depth
from tca.terminal.detection import can_ask, chosen_depth, depth_from, has_typed_ahead
from tca.terminal.display import MAX_MOVING_PIXELS, MAX_STILL_PIXELS, Display, shades_if_text_monitor
from tca.terminal.encoder import Encoder
from tca.terminal.fzf import is_in_fzf, preview_size

MAX_ROOM = Size(2000, 1000)
"""The columns and rows of the largest preview."""
FOREVER_SECONDS = 1e9


def _room(size: Size | int | None) -> Size:
    """Return the columns and rows of text that the preview may fill: `--size`, or else fzf's pane or the terminal."""
    columns, rows = shutil.get_terminal_size()
    if sys.stdout.isatty():
        rows -= 1  # The prompt needs one.
    usual = preview_size() or Size(columns, rows)
    room = OpenOptions(size=size).size_or(Size(max(1, usual.width), max(1, usual.height)))
    if room.width > MAX_ROOM.width or room.height > MAX_ROOM.height:
        raise TcaError(f"--size: a preview has at most {MAX_ROOM.width} columns and {MAX_ROOM.height} rows")
    return room


def _colour_depth(choice: str | None) -> Depth:
    if choice:
        return chosen_depth(choice)
    if sys.stdout.isatty():
        return depth_from(os.environ)
    # A pipe leads to a file manager, which wants colour and may garble truecolor.
    return Depth.MONO if os.environ.get("NO_COLOR") else Depth.INDEXED


def _choose_display(options: Namespace) -> Display:
    """Choose the colours and the graphics. A pipe gets text, unless images are asked for."""
    usual_graphics = "auto" if sys.stdout.isatty() else "blocks"
    display = Display(_colour_depth(options.colors), options.graphics or usual_graphics)
    if display.needs_replies and can_ask() and not has_typed_ahead():
        display.ask()
    return display


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="*", help="several files, or a folder, make a contact sheet")
    add_recipe(parser)
    add_size(parser, "columns and rows of text")
    add_steps(parser)
    add_value(parser, "--colors", "DEPTH", Choice("", tuple(DEPTHS)), COLOURS_HELP)
    add_graphics(parser)
    add_pane(parser)
    add_flag(parser, "--play", "animate it in place, until Ctrl-C")
    add_value(parser, "--fps", "N", Integer(15, 1, 60), FPS_HELP, default=15)
    duration = Real(FOREVER_SECONDS, 0, FOREVER_SECONDS)
    add_value(parser, "--duration", "S", duration, "seconds until it exits", default=FOREVER_SECONDS)


def main(options: Namespace) -> int:
    files = options.file
    room = _room(options.size)
    is_sheet = len(files) > 1 or any(is_folder(file) for file in files)
    if not files and options.rule is None and options.preset is None:
        raise TcaError("there is nothing to preview: name a file, a --rule or a --preset")
    if is_sheet and options.play:
        raise TcaError("--play takes one file; to see many move, open them with `tca FOLDER`")
    open_options = open_options_of(options, pane=options.pane)
    display = _choose_display(options)
    # Dots are braille. Only an explicit `--graphics blocks` forbids them, and not a pipe's default of blocks.
    may_use_dots = options.graphics != "blocks"
    if is_in_fzf():  # fzf would leave the last file's image in place, even over an error.
        print(display.encoder(room).erase, end="", flush=True)
    if is_sheet:
        from tca.commands.shared.contact_sheet import print_sheet

        sheet_encoder = display.encoder(room, MAX_STILL_PIXELS)
        return print_sheet(files, open_options, options.steps or 0, sheet_encoder, room, may_use_dots)
    size = world_size(display.encoder(room).largest_world(*room))
    panes = Panes.of(files[0] if files else None, open_options, size, fits=True)
    simulation = _advance_first_world(panes, options.steps)

    def layout() -> tuple[Encoder, Size]:
        """Return the best encoder, and the columns and rows above the caption, for the terminal as it now is."""
        columns, rows = _room(options.size)
        picture_room = Size(columns, rows - 1)
        encoder = display.encoder(picture_room, MAX_MOVING_PIXELS if options.play else MAX_STILL_PIXELS)
        encoder = shades_if_text_monitor(encoder, Style.of(simulation.world.recipe).monitor)
        if may_use_dots:
            encoder = sharpest_text(encoder, simulation.world, picture_room)
        return encoder, picture_room

    if options.play:
        from tca.commands.shared.animation import play

        play(simulation, layout, options.fps, options.duration, display.late_replies)
        return 0
    encoder, picture_room = layout()
    if picture_room.height:
        print(printed_frame(simulation.world, picture_room, encoder))
    print(caption(simulation.world, room.width))
    return 0


def _advance_first_world(panes: Panes, steps: int | None) -> Simulation:
    """Step the first world to the frame that is shown.

    Without `steps`, a new world that was given no cells takes the steps of its `head_start` setting.
    """
    world = panes.worlds[0]
    recipe = world.simulation.world.recipe
    if steps is None and not (recipe.origin or world.generation):
        steps = Playback.of(recipe).head_start
    if steps and not recipe.rule.fault:
        with progress_bar("Running") as show_progress:
            world.step(steps, show_progress)
    return world.simulation
