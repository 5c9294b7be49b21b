"""`tca`: opens the lab.

The *lab* is the full-screen interface. It shows an *experiment*: nine *panes*, each with a world of its own. The
*profile* is the user's saved settings.
"""

import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tca.commands.shared.options import (
    COLOURS_HELP,
    FPS_HELP,
    add_flag,
    add_graphics,
    add_pane,
    add_recipe,
    add_size,
    add_value,
    open_options_of,
    require_terminal,
)
from tca.commands.shared.progress import reading
from tca.commands.shared.warm_up import never_wait_for_the_encoder
from tca.errors import TcaError, errors_located_at, excerpt, printable
from tca.experiment.experiment import PANE_COUNTS, Experiment
from tca.experiment.history import History
from tca.experiment.runner import start_on_thread
from tca.experiment.state import restore_state
from tca.files.autosave import Autosaver, list_autosaves
from tca.files.discovery import Openable
from tca.files.file_list import FileList
from tca.files.library import library_paths
from tca.files.options import OpenOptions
from tca.formats.document import Document
from tca.settings.atomic import is_folder
from tca.settings.folders import greeted_path, is_private, last_scene_path
from tca.settings.log import explain_error
from tca.settings.profile import SECTIONS, Profile
from tca.sim import catalog
from tca.sim.arrays import new_seed, random_from
from tca.sim.jit.memory import limit_compiler_memory
from tca.sim.names import slug, suggestion
from tca.sim.parameters import Choice
from tca.sim.recipe import Recipe, world_size
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tca.terminal.depth import Depth
from tca.terminal.display import Display

if TYPE_CHECKING:
    from tca.screens.app import LabApp
    from tca.screens.context import Dialog

MAX_PANES = max(PANE_COUNTS)
MIN_SCREEN_FOR_NINE_PANES = Size(110, 32)
"""The columns and rows below which the lab starts with four panes, unless the profile says otherwise."""
LAB_RANDOM_STREAM = 3
"""The stream of the seed that the lab draws from, so that its choices are independent of any world's cells."""
QUIET_SAVE_SECONDS = 0.5
"""The time that the last autosave may take before the user is told what the wait is for."""
GIL_SWITCH_SECONDS = 0.001
"""The interface must get the GIL back this quickly from simulation threads and from the compiler."""
STDIN_DESCRIPTOR = 0
STDOUT_DESCRIPTOR = 1
TEXTUAL_COLOUR_SYSTEMS = {
    Depth.TRUE: "truecolor",
    Depth.INDEXED: "256",
    Depth.BASIC: "standard",
    Depth.CONSOLE: "standard",
    Depth.MONO: "standard",
}


def _first_experiment(
    files: Sequence[str], open_options: OpenOptions, panes: int | None, profile: Profile, display: Display
) -> tuple[Experiment, list[Document]]:
    """Build the experiment that the lab starts with, and return it with the documents that were opened for it.

    All nine panes are filled, though fewer may be shown. The worlds of the files come first. Without any, a rule that
    the options name fills them all, with a different seed in each. Any panes that are left get the showcase, which
    is the fixed list of presets in `catalog.SHOWCASE`.
    """
    seed = open_options.seed_or_random()
    screen = Size(*shutil.get_terminal_size())
    rng = random_from(seed, LAB_RANDOM_STREAM)
    size = open_options.size_or(world_size(display.encoder(screen).largest_world(*screen)))
    showcase_seeds = [seed, *(new_seed(rng) for _ in range(MAX_PANES - 1))]

    documents = [open_options.open_file(path, seed) for path in files]
    from_files = [history for document in documents for history in document.histories]
    if len(from_files) > MAX_PANES:
        raise TcaError(f"the lab has nine panes, and these files need {len(from_files)}")
    named: list[Recipe] = []
    if not from_files and (first := open_options.new_recipe(seed, size)):
        named = [first, *(first.reseeded(rng) for _ in range(MAX_PANES - 1))]
    showcase = [
        resolve(name, pane_seed).sized(size) for name, pane_seed in zip(catalog.SHOWCASE, showcase_seeds, strict=True)
    ]
    if not from_files and not named:
        showcase = _apply_settings_where_possible(showcase, open_options)

    shown_count = max(panes or 0, len(from_files))
    if not shown_count:
        shown_count = 1 if named else _usual_pane_count(profile, screen)
    histories = from_files + [History.of(recipe) for recipe in named + showcase]
    experiment = Experiment(histories[:MAX_PANES], shown_count, rng)
    with errors_located_at(files[0]) if len(documents) == 1 else nullcontext():
        if len(documents) == 1:
            saved_state = documents[0].lab
            if panes and shown_count != saved_state.get("shown", len(from_files)):
                saved_state = {**saved_state, "shown": shown_count, "mode": "free"}
            restore_state(experiment, saved_state)
        for pane in experiment.panes:
            pane.run.build()  # So that a world that cannot be made is refused here, in plain text.
    return experiment, documents


def _usual_pane_count(profile: Profile, screen: Size) -> int:
    chosen = profile["lab"]["panes"]
    if chosen != "auto":
        return int(chosen)
    is_roomy = screen.width >= MIN_SCREEN_FOR_NINE_PANES.width and screen.height >= MIN_SCREEN_FOR_NINE_PANES.height
    return 9 if is_roomy else 4


def _apply_settings_where_possible(recipes: list[Recipe], open_options: OpenOptions) -> list[Recipe]:
    """Give each `--set` to the recipes that can take it. It is an error only if none can."""
    for name, value in open_options.settings.items():
        one_setting = replace(open_options, settings={name: value})
        before = list(recipes)
        for index, recipe in enumerate(recipes):
            with suppress(TcaError):
                recipes[index] = one_setting.with_settings(recipe)
        if all(new is old for new, old in zip(recipes, before, strict=True)):
            one_setting.with_settings(recipes[0])  # This raises the error that was suppressed.
    return recipes


def _autosave_on_exit(autosave: Autosaver, experiment: Experiment) -> None:
    """Save the experiment for `--resume`, and say so if that is slow or fails."""
    autosave.note(experiment, worlds_have_advanced=True)
    saving = start_on_thread(autosave.save)
    with suppress(OSError):  # The terminal may have gone.
        if not wait([saving], QUIET_SAVE_SECONDS).done:
            print("tca: keeping your experiment…", file=sys.stderr)
    if error := saving.exception():
        with suppress(OSError):
            print(
                f"tca: the experiment could not be kept for --resume: {printable(explain_error(error))}",
                file=sys.stderr,
            )


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="*")
    add_recipe(parser)
    add_size(parser)
    add_pane(parser)
    add_value(parser, "--panes", "N", Choice(9, PANE_COUNTS), "1, 4 or 9")
    add_value(parser, "--fps", "N", SECTIONS["lab"]["fps"], FPS_HELP)
    add_value(parser, "--colors", "DEPTH", SECTIONS["lab"]["colors"], COLOURS_HELP)
    add_graphics(parser)
    add_flag(parser, "--last", "open the scene that the screensaver last showed")
    add_flag(parser, "--resume", "carry on from where the lab last ended")


def _refuse_mistyped_command(word: str, commands: Sequence[str]) -> None:
    """Raise if a lone argument is a plain word that names no file and no built-in pattern, as in `tca cenus`."""
    if word.isalpha() and not os.path.lexists(word) and slug(word) not in library_paths():
        hint = suggestion(word, [*commands, *library_paths()]) or "`tca --help` lists the commands"
        raise TcaError(f"no file or command is called {excerpt(word)}; {hint}")


def main(options: Namespace) -> int:
    files = list(options.file)
    if len(files) == 1:
        _refuse_mistyped_command(files[0], options.commands)
    if options.last:
        if not last_scene_path().exists():
            raise TcaError("--last: the screensaver has kept nothing yet")
        files.insert(0, str(last_scene_path()))
    if options.resume:
        autosaves = list_autosaves()
        if not autosaves:
            raise TcaError("--resume: the lab has kept nothing yet; it keeps an experiment once you change it")
        files.insert(0, str(autosaves[0].path))
    profile = Profile.load()
    profile.override("lab", fps=options.fps, colors=options.colors, graphics=options.graphics)
    return open_lab(files, open_options_of(options, options.size, options.pane), options.panes, profile)


def build_app(
    files: Sequence[str], open_options: OpenOptions, panes: int | None, profile: Profile, begins_with: str = ""
) -> "LabApp":
    """Open the files and build the lab's app, without running it.

    `begins_with` is "saver" to open at the screensaver's settings, or "tour" to start the tour.
    """
    display = Display.of(profile["lab"]["colors"], profile["lab"]["graphics"])
    # A folder, or more files than there are panes, is listed in the browser instead of being opened.
    browses = len(files) > MAX_PANES or any(is_folder(file) for file in files)
    with reading(files):
        if browses:
            experiment, documents = _first_experiment([], open_options, panes or 1, profile, display)
        else:
            experiment, documents = _first_experiment(files, open_options, panes, profile, display)
    # Textual reads this as it is imported.
    os.environ["TEXTUAL_COLOR_SYSTEM"] = TEXTUAL_COLOUR_SYSTEMS[display.depth]
    from tca.screens.app import LabApp
    from tca.screens.browser.dialog import Browser
    from tca.screens.dialogs.help.tour import Tour
    from tca.screens.dialogs.screensaver.randomize import screensaver_dialog
    from tca.screens.state.browser import BrowserState

    browser_state = BrowserState(open_options if browses else OpenOptions(resolver=open_options.resolver))
    listing = None
    if browses:
        listing = FileList.of_paths(files)
    elif len(documents) == 1 and documents[0].entries and not open_options.rule and not open_options.settings:
        # The file is a collection of patterns, so the browser lists those.
        listing = FileList.of_entries(documents[0], Path(files[0]).name)
    elif len(files) == 1 and os.path.lexists(files[0]) and not is_private(path := Path(files[0]).absolute()):
        # When the browser is opened later, it starts at this file.
        browser_state.folder = path.parent.resolve()
        browser_state.opened = browser_state.highlighted = Openable(path.name, str(browser_state.folder / path.name))
    dialogs: dict[str, Dialog] = {"saver": screensaver_dialog, "tour": Tour}
    dialog = dialogs.get(begins_with)
    if listing and not dialog:
        dialog = partial(Browser, listing=listing)
    return LabApp(experiment, profile, browser_state, display, dialog)


def _record_launch() -> bool:
    """Leave a mark that the lab has been launched, and return whether this is the first time."""
    try:
        greeted_path().parent.mkdir(parents=True, exist_ok=True)
        greeted_path().touch(exist_ok=False)
    except OSError:
        return False
    return True


def open_lab(
    files: Sequence[str], open_options: OpenOptions, panes: int | None, profile: Profile, begins_with: str = ""
) -> int:
    """Run the lab until the user leaves it, and return the exit status. `begins_with` is as for `build_app`."""
    app = build_app(files, open_options, panes, profile, begins_with)
    if "-" in files and sys.stdout.isatty():  # The pattern has been read, so take keys from the terminal.
        with suppress(OSError):
            os.dup2(os.open(os.ttyname(STDOUT_DESCRIPTOR), os.O_RDWR), STDIN_DESCRIPTOR)
    require_terminal("the lab")
    is_plain_launch = not (files or open_options.rule or open_options.preset or begins_with == "saver")
    if is_plain_launch:
        is_first_launch = _record_launch()
        if is_first_launch and begins_with != "tour":
            app.lab.greeting = "New here? ctrl+t starts a five-minute tour"
    sys.setswitchinterval(GIL_SWITCH_SECONDS)
    limit_compiler_memory()
    never_wait_for_the_encoder()
    try:
        app.run()
    finally:
        _autosave_on_exit(app.lab.autosave, app.lab.experiment)
    return app.return_code or 0
