"""The `tca saver` command, which plays the screensaver, lists its scenes, or helps to set it up."""

import json
import math
import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import cast

from screensaver.console import Console
from screensaver.hosts import HOSTS, setup_lines
from screensaver.player import Player
from screensaver.sequence import SceneSequence
from tca.commands.shared.options import (
    COLOURS_HELP,
    FPS_HELP,
    add_flag,
    add_graphics,
    add_recipe,
    add_value,
    complete_with,
    open_options_of,
    require_terminal,
)
from tca.errors import TcaError, printable
from tca.files.export import Export, save
from tca.files.options import OpenOptions
from tca.interrupts import SIGNAL_EXIT_BASE
from tca.render.monitors import MODERN
from tca.scenes.memory import Memory
from tca.scenes.novelty import Candidate
from tca.scenes.picker import FixedRecipe, ScenePicker
from tca.settings.folders import last_scene_path
from tca.settings.profile import SECTIONS, Profile
from tca.sim.arrays import random_from
from tca.sim.jit.kernels import Kernel
from tca.sim.jit.memory import limit_compiler_memory
from tca.sim.parameters import Integer, Real
from tca.sim.recipe import DEFAULT_SIZE
from tca.sim.world import Size
from tca.terminal.display import Display
from tca.terminal.flash import FlashGuard
from tca.terminal.pacer import Pacer
from tca.terminal.scheduler import FrameScheduler

SIZE_WITHOUT_A_TERMINAL = (120, 40)
"""The columns and rows for which scenes are listed when the output is not a terminal."""
PIXELS_PER_ROW = 2
"""Scenes are listed as for half blocks, which put two pixels in each character."""
SEQUENCE_RANDOM_STREAM = 1
"""Keeps the choice of wipes apart from the choice of scenes, so that `--list` gives the scenes that are played."""


def add_arguments(parser: ArgumentParser) -> None:
    add_recipe(parser)
    add_value(parser, "--panes", "N", SECTIONS["randomize"]["panes"], "1, 4 or 9")
    add_value(parser, "--fps", "N", SECTIONS["saver"]["fps"], FPS_HELP)
    add_value(parser, "--colors", "DEPTH", SECTIONS["lab"]["colors"], COLOURS_HELP)
    add_graphics(parser)
    add_value(parser, "--interval", "S", SECTIONS["randomize"]["interval"], "seconds that each scene lasts")
    add_value(parser, "--duration", "S", Real(math.inf, 0, 1e9), "seconds until it exits", default=math.inf)
    add_flag(parser, "--retro", "show every scene as a monitor of the 1980s would")
    add_value(parser, "--list", "N", Integer(10, 1, 10_000), "print the next N scenes, in place of showing them")
    add_flag(parser, "--json", "with --list, print JSON")
    add_flag(parser, "--blanker", "for GNU screen: ask the terminal nothing, and leave its mouse alone")
    add_flag(parser, "--settings", "open the form of its settings")
    about_setup = "print the lines that start it on idle in tmux, screen or zsh"
    complete_with(parser.add_argument("--setup", metavar="HOST", help=about_setup), HOSTS)


def main(options: Namespace) -> int:
    profile = Profile.load()
    open_options = open_options_of(options)
    profile.override("lab", colors=options.colors)
    if options.settings:
        return _open_settings_form(options, profile, open_options)
    if options.setup is not None:
        print(setup_lines(options.setup))
        return 0
    profile.override("saver", fps=options.fps, graphics=options.graphics)
    palettes = "retro" if options.retro else None
    profile.override("randomize", interval=options.interval, panes=options.panes, palettes=palettes)
    if options.list:
        return _list_scenes(profile, open_options, options.list, options.json)
    if options.json:
        raise TcaError("--json goes with --list")
    return _play(profile, open_options, options.duration, options.blanker)


def _open_settings_form(options: Namespace, profile: Profile, open_options: OpenOptions) -> int:
    from tca.commands.lab import open_lab  # Only the form needs Textual, which is slow to import.

    profile.override("lab", fps=options.fps, graphics=options.graphics)
    pane_count = None if options.panes == "mixed" else options.panes
    return open_lab([], open_options, pane_count, profile, begins_with="saver")


def _make_picker(profile: Profile, open_options: OpenOptions, seed: int) -> ScenePicker:
    """Make the picker. If the user gave a seed it has no memory, so that the scenes are always the same."""
    memory = Memory.load() if open_options.seed is None else None
    return ScenePicker(profile["randomize"], random_from(seed), open_options.resolver, memory)


def _report_problems(profile: Profile, problems: Sequence[str]) -> None:
    if profile.fault:
        problems = [f"{profile.fault}; the defaults were used", *problems]
    for problem in problems:
        print("tca:", printable(problem), file=sys.stderr)


def _pick_for_ever(picker: ScenePicker) -> Iterator[Candidate]:
    columns, rows = shutil.get_terminal_size(SIZE_WITHOUT_A_TERMINAL)
    while True:
        yield from picker.pick_candidates(Size(columns, PIXELS_PER_ROW * rows))


def _scene_as_json(scene: Candidate) -> dict[str, object]:
    return {
        "name": scene.name,
        "command": scene.command,
        "origin": scene.origin,
        "family": scene.family,
        "monitor": scene.monitor,
        "retro": scene.monitor != MODERN,
    }


def _list_scenes(profile: Profile, open_options: OpenOptions, count: int, as_json: bool) -> int:
    if open_options.rule or open_options.preset or open_options.settings:
        raise TcaError("--list takes no --rule, --preset or --set, since it lists the scenes that tca would choose")
    picker = _make_picker(profile, open_options, open_options.seed_or_random())
    scenes = islice(_pick_for_ever(picker), count)
    if as_json:
        print(json.dumps([_scene_as_json(scene) for scene in scenes], indent=2))
    else:
        for scene in scenes:
            print(printable(f"{scene.name:24} {scene.origin:9} {scene.monitor:6} {scene.command}"), flush=True)
    _report_problems(profile, picker.problems)
    return 0


def _fixed_recipe(open_options: OpenOptions, seed: int) -> FixedRecipe | None:
    """Return what makes the recipe that the user asked for, or None if the scenes are left to tca."""
    if open_options.new_recipe(seed, DEFAULT_SIZE):
        # `new_recipe` gives None only if no rule or preset was asked for, whatever the seed and the size.
        return cast(FixedRecipe, open_options.new_recipe)
    if open_options.settings:
        raise TcaError("--set needs a --rule or a --preset to set it on")
    return None


def _play(profile: Profile, open_options: OpenOptions, seconds: float, is_blanker: bool) -> int:
    seed = open_options.seed_or_random()
    settings = profile["saver"]
    fixed = _fixed_recipe(open_options, seed)
    require_terminal("the screensaver")
    limit_compiler_memory()
    Kernel.may_be_interpreted = True  # The first frames do not wait for the encoder to be compiled.

    # GNU screen's blanker is not inside screen, as far as its environment tells.
    graphics = "blocks" if is_blanker else settings["graphics"]
    display = Display.of(profile["lab"]["colors"], graphics, may_ask=not is_blanker)
    max_bytes_per_second = 1000 * settings["ssh_kb_per_second"] if "SSH_CONNECTION" in os.environ else math.inf
    pacer = Pacer(max_bytes_per_second, display.late_replies)
    encoder = display.encoder(Size(*shutil.get_terminal_size()))
    scheduler = FrameScheduler(encoder, settings["fps"], pacer, FlashGuard() if settings["flash_guard"] else None)

    picker = _make_picker(profile, open_options, seed)
    stores_memory = open_options.seed is None and not fixed
    scenes = SceneSequence(picker, settings, random_from(seed, SEQUENCE_RANDOM_STREAM), encoder, fixed, stores_memory)
    with Console(pacer, is_blanker) as console:
        Player(console, display, scheduler, scenes, settings["title_card"]).play(seconds)

    problems = [*picker.problems, *_save_last_scene(scenes)]
    if not console.is_gone:
        _report_problems(profile, problems)
    return SIGNAL_EXIT_BASE + console.ending_signal if console.ending_signal else 0


def _save_last_scene(scenes: SceneSequence) -> list[str]:
    """Save the scene that was on show, so that the lab can open it. Return a message if that failed."""
    if scenes.simulations:
        try:
            save(Export(scenes.simulations, is_private=True), last_scene_path(), overwrite=True, make_folder=True)
        except TcaError as error:
            return [f"the last scene was not kept: {error}"]
    return []
