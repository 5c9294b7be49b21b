"""`tca saver`."""

import math
import os
import sys
from argparse import Namespace

from screensaver.console import Console
from screensaver.hosts import setup_lines
from screensaver.player import Player
from screensaver.show import Show
from tca.commands.options import checked, generated, need_terminal, seed_of
from tca.export import Export, save
from tca.places import last_scene_path
from tca.profile import SECTIONS, Profile
from tca.render.pacing import Pacer
from tca.scenes.director import Director
from tca.sim.arrays import Random, new_seed, random_from
from tca.sim.errors import TcaError, printable
from tca.sim.parameters import Real
from tca.sim.recipe import SMALLEST, Recipe
from tca.terminal import chosen_depth, detect

OVERRIDES = {"fps": "saver", "colors": "lab", "interval": "randomize", "panes": "randomize"}


def main(options: Namespace) -> int:
    if options.setup is not None:
        print(setup_lines(options.setup))
        return 0
    profile, seed = Profile.load(), seed_of(options)
    for name, section in OVERRIDES.items():
        if getattr(options, name) is not None:
            profile.sections[section][name] = checked(options, name, SECTIONS[section][name])
    duration = checked(options, "duration", Real(math.inf, 0, 1e9))
    is_fixed = generated(options, seed, SMALLEST) is not None
    if options.set and not is_fixed:
        raise TcaError("--set needs a --rule or a --preset to set it on")
    need_terminal("the screensaver")

    def fixed(rng: Random) -> Recipe:
        recipe = generated(options, new_seed(rng), console.world_size)
        assert recipe
        return recipe

    cap = 1000 * profile["saver"]["ssh_kb_per_second"] if "SSH_CONNECTION" in os.environ else math.inf
    choice = profile["lab"]["colors"]
    late_replies = detect().late_replies if choice == "auto" and not options.blanker else 0
    console = Console(Pacer(chosen_depth(choice, may_ask=not options.blanker), cap, late_replies), options.blanker)
    director = Director(profile["randomize"], random_from(seed))
    show = Show(director, profile["saver"], random_from(seed, 1), fixed if is_fixed else None)
    with console:
        Player(console, show, profile["saver"]).play(duration)
    complaints = [f"{profile.fault}; the defaults were used"] * bool(profile.fault) + director.complaints
    if show.simulations:
        try:
            save(Export(show.simulations, is_private=True), last_scene_path(), overwrite=True, make_folder=True)
        except TcaError as error:
            complaints.append(f"the last scene was not kept: {error}")
    if not console.is_gone:
        for complaint in complaints:
            print("tca:", printable(complaint), file=sys.stderr)
    return 128 + console.ended_by if console.ended_by else 0
