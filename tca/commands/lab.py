"""`tca`: opens the lab."""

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
    ABOUT_COLOURS,
    ABOUT_FPS,
    add_flag,
    add_graphics,
    add_pane,
    add_recipe,
    add_size,
    add_value,
    need_terminal,
    open_options_of,
)
from tca.commands.shared.progress import reading
from tca.commands.shared.warm_up import never_wait_for_the_encoder
from tca.errors import TcaError, excerpt, located, printable
from tca.experiment.experiment import PANE_COUNTS, Experiment
from tca.experiment.history import History
from tca.experiment.runner import on_a_thread
from tca.experiment.state import restore_state
from tca.files.autosave import Autosave, kept_experiments
from tca.files.discovery import Found
from tca.files.file_list import FileList
from tca.files.library import library
from tca.files.options import OpenOptions
from tca.formats.document import Document
from tca.settings.atomic import is_folder
from tca.settings.folders import greeted_path, is_private, last_scene_path
from tca.settings.log import explained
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

COLOUR_SYSTEMS = {
    Depth.TRUE: "truecolor",
    Depth.INDEXED: "256",
    Depth.BASIC: "standard",
    Depth.CONSOLE: "standard",
    Depth.MONO: "standard",
}


def _opened(
    files: Sequence[str], open_options: OpenOptions, panes: int | None, profile: Profile, display: Display
) -> tuple[Experiment, list[Document]]:
    seed = open_options.seed_or_random()
    screen = Size(*shutil.get_terminal_size())
    rng = random_from(seed, 3)
    size = open_options.size_or(world_size(display.encoder(screen).cells(*screen)))
    seeds = [seed, *(new_seed(rng) for _ in range(8))]
    documents = [open_options.open_file(path, seed) for path in files]
    opened = [history for document in documents for history in document.histories]
    if len(opened) > 9:
        raise TcaError(f"the lab has nine panes, and these files need {len(opened)}")
    first = None if opened else open_options.new_recipe(seed, size)
    named = [first, *(first.reseeded(rng) for _ in range(8))] if first else []
    showcase = [resolve(name, seed).sized(size) for name, seed in zip(catalog.SHOWCASE, seeds, strict=True)]
    if not opened and not named:
        showcase = _adjusted_where_possible(showcase, open_options)
    usual = profile["lab"]["panes"]
    columns, rows = shutil.get_terminal_size()
    usual = usual if usual != "auto" else 9 if columns >= 110 and rows >= 32 else 4
    count = max(panes or 0, len(opened)) or (1 if named else usual)
    experiment = Experiment([*opened, *map(History.of, [*named, *showcase])][:9], count, rng)
    with located(files[0]) if len(documents) == 1 else nullcontext():
        if len(documents) == 1:
            saved = documents[0].lab
            is_retiled = panes and count != saved.get("shown", len(opened))
            restore_state(experiment, {**saved, "shown": count, "mode": "free"} if is_retiled else saved)
        for pane in experiment.panes:
            pane.run.build()  # So that a world that cannot be made is refused here, in plain text.
    return experiment, documents


def _adjusted_where_possible(recipes: list[Recipe], open_options: OpenOptions) -> list[Recipe]:
    """Each setting goes to the recipes that can take it. It is an error only if none can."""
    for name, value in open_options.settings.items():
        one = replace(open_options, settings={name: value})
        before = list(recipes)
        for index, recipe in enumerate(recipes):
            with suppress(TcaError):
                recipes[index] = one.with_settings(recipe)
        if all(new is old for new, old in zip(recipes, before, strict=True)):
            one.with_settings(recipes[0])
    return recipes


def _keep(autosave: Autosave, experiment: Experiment) -> None:
    """The last save."""
    autosave.note(experiment, has_run_on=True)
    saving = on_a_thread(autosave.save)
    with suppress(OSError):  # The terminal may have gone.
        if not wait([saving], 0.5).done:
            print("tca: keeping your experiment…", file=sys.stderr)
    if error := saving.exception():
        with suppress(OSError):
            print(f"tca: the experiment could not be kept for --resume: {printable(explained(error))}", file=sys.stderr)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="*")
    add_recipe(parser)
    add_size(parser)
    add_pane(parser)
    add_value(parser, "--panes", "N", Choice(9, PANE_COUNTS), "1, 4 or 9")
    add_value(parser, "--fps", "N", SECTIONS["lab"]["fps"], ABOUT_FPS)
    add_value(parser, "--colors", "DEPTH", SECTIONS["lab"]["colors"], ABOUT_COLOURS)
    add_graphics(parser)
    add_flag(parser, "--last", "open the scene that the screensaver last showed")
    add_flag(parser, "--resume", "carry on from where the lab last ended")


def main(options: Namespace) -> int:
    files = list(options.file)
    if len(files) == 1 and files[0].isalpha() and not os.path.lexists(files[0]) and slug(files[0]) not in library():
        commands = suggestion(files[0], [*options.commands, *library()]) or "`tca --help` lists the commands"
        raise TcaError(f"no file or command is called {excerpt(files[0])}; {commands}")
    if options.last:
        if not last_scene_path().exists():
            raise TcaError("--last: the screensaver has kept nothing yet")
        files.insert(0, str(last_scene_path()))
    if options.resume:
        if not (kept := kept_experiments()):
            raise TcaError("--resume: the lab has kept nothing yet; it keeps an experiment once you change it")
        files.insert(0, str(kept[0].path))
    profile = Profile.load()
    profile.override("lab", fps=options.fps, colors=options.colors, graphics=options.graphics)
    return open_lab(files, open_options_of(options, options.size, options.pane), options.panes, profile)


def app_for(
    files: Sequence[str], open_options: OpenOptions, panes: int | None, profile: Profile, begins_with: str = ""
) -> "LabApp":
    """It may begin at the `saver` settings, or with the `tour`."""
    display = Display.of(profile["lab"]["colors"], profile["lab"]["graphics"])
    browses = len(files) > max(PANE_COUNTS) or any(is_folder(file) for file in files)
    with reading(files):
        experiment, documents = _opened(
            [] if browses else files, open_options, (panes or 1) if browses else panes, profile, display
        )
    # Textual reads this as it is imported.
    os.environ["TEXTUAL_COLOR_SYSTEM"] = COLOUR_SYSTEMS[display.depth]
    from tca.screens.app import LabApp
    from tca.screens.browser.dialog import Browser
    from tca.screens.dialogs.help.tour import Tour
    from tca.screens.dialogs.screensaver.randomize import screensaver
    from tca.screens.state.browser import BrowserState

    browser_state = BrowserState(open_options if browses else OpenOptions(resolver=open_options.resolver))
    listing = None
    if browses:
        listing = FileList.of_paths(files)
    elif len(documents) == 1 and documents[0].entries and not open_options.rule and not open_options.settings:
        listing = FileList.of_entries(documents[0], Path(files[0]).name)
    elif len(files) == 1 and os.path.lexists(files[0]) and not is_private(path := Path(files[0]).absolute()):
        browser_state.folder = path.parent.resolve()
        browser_state.opened = browser_state.highlighted = Found(path.name, str(browser_state.folder / path.name))
    dialogs: dict[str, Dialog] = {"saver": screensaver, "tour": Tour}
    dialog = dialogs.get(begins_with) or (partial(Browser, listing=listing) if listing else None)
    return LabApp(experiment, profile, browser_state, display, dialog)


def _is_first_launch() -> bool:
    """It is true only once."""
    try:
        greeted_path().parent.mkdir(parents=True, exist_ok=True)
        greeted_path().touch(exist_ok=False)
    except OSError:
        return False
    return True


def open_lab(
    files: Sequence[str], open_options: OpenOptions, panes: int | None, profile: Profile, begins_with: str = ""
) -> int:
    """Returns the exit status."""
    app = app_for(files, open_options, panes, profile, begins_with)
    if "-" in files and sys.stdout.isatty():  # The pattern has been read, so take keys from the terminal.
        with suppress(OSError):
            os.dup2(os.open(os.ttyname(1), os.O_RDWR), 0)
    need_terminal("the lab")
    if (
        not (files or open_options.rule or open_options.preset or begins_with == "saver")
        and _is_first_launch()
        and not begins_with
    ):
        app.lab.greeting = "New here? ctrl+t starts a five-minute tour"
    # The interface must get the GIL back quickly from simulation threads and from the compiler.
    sys.setswitchinterval(0.001)
    limit_compiler_memory()
    never_wait_for_the_encoder()
    try:
        app.run()
    finally:
        _keep(app.lab.autosave, app.lab.experiment)
    return app.return_code or 0
