"""`tca saver`."""

import json
import math
import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import chain, islice
from typing import cast

from screensaver.console import Console
from screensaver.hosts import HOSTS, setup_lines
from screensaver.player import Player
from screensaver.scenes import SceneSequence
from tca.commands.shared.options import (
    ABOUT_COLOURS,
    ABOUT_FPS,
    add_flag,
    add_graphics,
    add_recipe,
    add_value,
    complete_with,
    need_terminal,
    open_options_of,
)
from tca.errors import TcaError, printable
from tca.files.export import Export, save
from tca.files.options import OpenOptions
from tca.render.monitors import MODERN
from tca.scenes.memory import Memory
from tca.scenes.picker import Fixed, ScenePicker
from tca.settings.folders import last_scene_path
from tca.settings.profile import SECTIONS, Profile
from tca.sim.arrays import random_from
from tca.sim.jit.kernels import Kernel
from tca.sim.jit.memory import limit_compiler_memory
from tca.sim.parameters import Integer, Real
from tca.sim.recipe import SMALLEST
from tca.sim.world import Size
from tca.terminal.display import Display
from tca.terminal.flash import FlashGuard
from tca.terminal.pacer import Pacer
from tca.terminal.scheduler import FrameScheduler


def add_arguments(parser: ArgumentParser) -> None:
    add_recipe(parser)
    add_value(parser, "--panes", "N", SECTIONS["randomize"]["panes"], "1, 4 or 9")
    add_value(parser, "--fps", "N", SECTIONS["saver"]["fps"], ABOUT_FPS)
    add_value(parser, "--colors", "DEPTH", SECTIONS["lab"]["colors"], ABOUT_COLOURS)
    add_graphics(parser)
    add_value(parser, "--interval", "S", SECTIONS["randomize"]["interval"], "seconds that each scene lasts")
    add_value(parser, "--duration", "S", Real(math.inf, 0, 1e9), "seconds until it exits", default=math.inf)
    add_flag(parser, "--retro", "show every scene as a monitor of the 1980s would")
    add_value(parser, "--list", "N", Integer(10, 1, 10_000), "print the next N scenes, in place of showing them")
    add_flag(parser, "--json", "with --list, print JSON")
    add_flag(parser, "--blanker", "for GNU screen: ask the terminal nothing, and leave its mouse alone")
    add_flag(parser, "--settings", "open the form of its settings")
    about = "print the lines that start it on idle in tmux, screen or zsh"
    complete_with(parser.add_argument("--setup", metavar="HOST", help=about), HOSTS)


def main(options: Namespace) -> int:
    profile = Profile.load()
    open_options = open_options_of(options)
    profile.override("lab", colors=options.colors)
    if options.settings:
        from tca.commands.lab import open_lab

        profile.override("lab", fps=options.fps, graphics=options.graphics)
        return open_lab(
            [], open_options, None if options.panes == "mixed" else options.panes, profile, begins_with="saver"
        )
    if options.setup is not None:
        print(setup_lines(options.setup))
        return 0
    profile.override("saver", fps=options.fps, graphics=options.graphics)
    profile.override(
        "randomize", interval=options.interval, panes=options.panes, palettes="retro" if options.retro else None
    )
    if options.list:
        return _list(profile, open_options, options.list, options.json)
    if options.json:
        raise TcaError("--json goes with --list")
    return _play(profile, open_options, options.duration, options.blanker)


def _picker(profile: Profile, open_options: OpenOptions, seed: int) -> ScenePicker:
    """With a seed that was given, it remembers nothing, so that the scenes are always the same."""
    memory = Memory.load() if open_options.seed is None else None
    return ScenePicker(profile["randomize"], random_from(seed), open_options.resolver, memory)


def _report(profile: Profile, problems: Sequence[str]) -> None:
    for problem in [*([f"{profile.fault}; the defaults were used"] if profile.fault else []), *problems]:
        print("tca:", printable(problem), file=sys.stderr)


def _list(profile: Profile, open_options: OpenOptions, count: int, as_json: bool) -> int:
    if open_options.rule or open_options.preset or open_options.settings:
        raise TcaError("--list takes no --rule, --preset or --set, since it lists the scenes that tca would choose")
    picker, scenes = _picker(profile, open_options, open_options.seed_or_random()), list[dict[str, object]]()
    columns, rows = shutil.get_terminal_size((120, 40))
    for each in islice(chain.from_iterable(picker.candidates(Size(columns, 2 * rows)) for _ in range(count)), count):
        facts = {name: getattr(each, name) for name in ("name", "command", "origin", "family", "monitor")}
        scenes.append(facts | {"retro": each.monitor != MODERN})
        if not as_json:
            print(printable(f"{each.name:24} {each.origin:9} {each.monitor:6} {each.command}"), flush=True)
    if as_json:
        print(json.dumps(scenes, indent=2))
    _report(profile, picker.problems)
    return 0


def _play(profile: Profile, open_options: OpenOptions, seconds: float, is_blanker: bool) -> int:
    seed = open_options.seed_or_random()
    settings = profile["saver"]
    colours = profile["lab"]["colors"]
    fixed = cast(Fixed, open_options.new_recipe) if open_options.new_recipe(seed, SMALLEST) else None
    if open_options.settings and not fixed:
        raise TcaError("--set needs a --rule or a --preset to set it on")
    need_terminal("the screensaver")
    limit_compiler_memory()
    Kernel.may_be_interpreted = True  # The first frames do not wait for the encoder.
    cap = 1000 * settings["ssh_kb_per_second"] if "SSH_CONNECTION" in os.environ else math.inf
    # GNU screen's blanker is not inside screen, as far as its environment tells.
    display = Display.of(colours, "blocks" if is_blanker else settings["graphics"], may_ask=not is_blanker)
    pacer = Pacer(cap, display.late_replies)
    encoder = display.encoder(Size(*shutil.get_terminal_size()))
    scheduler = FrameScheduler(encoder, settings["fps"], pacer, FlashGuard() if settings["flash_guard"] else None)
    picker = _picker(profile, open_options, seed)
    scenes = SceneSequence(
        picker, settings, random_from(seed, 1), encoder, fixed, open_options.seed is None and not fixed
    )
    with Console(pacer, is_blanker) as console:
        Player(console, display, scheduler, scenes, settings["title_card"]).play(seconds)
    problems = list(picker.problems)
    if scenes.simulations:
        try:
            save(Export(scenes.simulations, is_private=True), last_scene_path(), overwrite=True, make_folder=True)
        except TcaError as error:
            problems.append(f"the last scene was not kept: {error}")
    if not console.is_gone:
        _report(profile, problems)
    return 128 + console.ended_by if console.ended_by else 0
