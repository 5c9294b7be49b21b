"""`tca`: opens the lab."""

import os
import shutil
import sys
from argparse import Namespace
from concurrent.futures import wait
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from tca.commands.options import adjusted, checked, from_file, generated, need_terminal, seed_of, size_of
from tca.experiment.experiment import Experiment
from tca.experiment.history import History
from tca.experiment.runner import on_a_thread
from tca.experiment.standing import take_standing
from tca.keeping import Keeper, kept_experiments
from tca.opening import library
from tca.places import last_scene_path
from tca.profile import SECTIONS, Profile
from tca.render.depth import Depth
from tca.sim import catalog
from tca.sim.arrays import new_seed, random_from
from tca.sim.errors import TcaError, excerpt, located, printable
from tca.sim.names import slug, suggestion
from tca.sim.recipe import Recipe, world_size
from tca.terminal import chosen_depth, detect

COLOUR_SYSTEMS = {
    Depth.TRUE: "truecolor",
    Depth.INDEXED: "256",
    Depth.BASIC: "standard",
    Depth.CONSOLE: "standard",
    Depth.MONO: "standard",
}


def experiment_for(options: Namespace, profile: Profile) -> Experiment:
    seed = seed_of(options)
    rng, size = random_from(seed, 3), size_of(options, world_size(*shutil.get_terminal_size()))
    seeds = [seed, *(new_seed(rng) for _ in range(8))]
    documents = [from_file(path, options, seed) for path in options.file]
    opened = [history for document in documents for history in document.histories]
    if len(opened) > 9:
        raise TcaError(f"the lab has nine panes, and these files need {len(opened)}")
    first = None if opened else generated(options, seed, size)
    named = [first, *(first.reseeded(rng) for _ in range(8))] if first else []
    showcase = [
        replace(catalog.recipe_for(name, seed), size=size) for name, seed in zip(catalog.SHOWCASE, seeds, strict=True)
    ]
    if not opened and not named:
        showcase = _adjusted_where_possible(showcase, options)
    count = checked(options, "panes", SECTIONS["lab"]["panes"]) if options.panes else 0
    count = max(count, len(opened)) or (1 if named else profile["lab"]["panes"])
    experiment = Experiment([*opened, *map(History.of, [*named, *showcase])][:9], count, rng)
    if len(documents) == 1:
        with located(options.file[0]):
            saved = documents[0].lab
            is_retiled = bool(options.panes) and count != saved.get("shown", len(opened))
            take_standing(experiment, {**saved, "shown": count, "linked": False} if is_retiled else saved)
    for pane, path in zip_longest(experiment.panes, options.file[:1] if len(documents) == 1 else ()):
        with (
            located(path) if path else nullcontext(),
            pane.run.hold(),
        ):  # So that a world that cannot be made is refused here, in plain text.
            pass
        if pane.run.refusal:
            raise pane.run.refusal.error
    return experiment


def _adjusted_where_possible(recipes: list[Recipe], options: Namespace) -> list[Recipe]:
    for setting in options.set:
        one, before = Namespace(set=[setting]), list(recipes)
        for index, recipe in enumerate(recipes):
            with suppress(TcaError):
                recipes[index] = adjusted(recipe, one)
        if all(new is old for new, old in zip(recipes, before, strict=True)):
            adjusted(recipes[0], one)
    return recipes


def _keep(keeper: Keeper, experiment: Experiment) -> None:
    """The last save."""
    keeper.note(experiment, has_run_on=True)
    saving = on_a_thread(keeper.save)
    with suppress(OSError):  # The terminal may have gone.
        if not wait([saving], 0.5).done:
            print("tca: keeping your experiment…", file=sys.stderr)
    if error := saving.exception():
        with suppress(OSError):
            print(f"tca: the experiment could not be kept for --resume: {printable(str(error))}", file=sys.stderr)


def main(options: Namespace) -> int:
    if (
        len(options.file) == 1
        and options.file[0].isalpha()
        and not Path(options.file[0]).exists()
        and slug(options.file[0]) not in library()
    ):
        commands = suggestion(options.file[0], ("saver", "preview", "info", "run", "rules"))
        raise TcaError(f"no file or command is called {excerpt(options.file[0])}; {commands}")
    if options.last:
        if not last_scene_path().exists():
            raise TcaError("--last: the screensaver has kept nothing yet")
        options.file.insert(0, str(last_scene_path()))
    if options.resume:
        if not (kept := kept_experiments()):
            raise TcaError("--resume: the lab has kept nothing yet; it keeps an experiment once you change it")
        options.file.insert(0, str(kept[0].path))
    profile = Profile.load()
    for name in ("fps", "colors"):
        if getattr(options, name) is not None:
            profile.sections["lab"][name] = checked(options, name, SECTIONS["lab"][name])
    experiment = experiment_for(options, profile)
    if "-" in options.file and sys.stdout.isatty():  # The pattern has been read, so take keys from the terminal.
        with suppress(OSError):
            os.dup2(os.open(os.ttyname(1), os.O_RDWR), 0)
    need_terminal("the lab")
    detect()  # Now, while the terminal can still be asked.
    # Textual reads this as it is imported.
    os.environ["TEXTUAL_COLOR_SYSTEM"] = COLOUR_SYSTEMS[chosen_depth(profile["lab"]["colors"])]
    from tca.app import LabApp

    # The interface must get the GIL back quickly from simulation threads and from the compiler.
    sys.setswitchinterval(0.001)
    app = LabApp(experiment, profile, "Randomize" if options.settings else "")
    try:
        app.run()
    finally:
        _keep(app.lab.keeper, experiment)
    return app.return_code or 0
