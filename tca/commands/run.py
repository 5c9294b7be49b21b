"""`tca run`: steps a world without a terminal, and saves or describes it."""

import time
from argparse import Namespace
from pathlib import Path

from tca.commands.options import checked, from_file, generated, seed_of
from tca.commands.report import report
from tca.export import SCALE, Export, save, writer_for
from tca.files import refuse_existing
from tca.sim.errors import TcaError
from tca.sim.parameters import Integer
from tca.sim.recipe import SMALLEST
from tca.sim.world import World, describe

STEPS = Integer(0, 0, 10**60)


def advance(world: World, steps: int) -> None:
    """Step in batches of about a tenth of a second, so that Ctrl-C is heard."""
    if steps and world.recipe.rule.fault:
        raise TcaError(world.recipe.rule.fault)
    batch = 1
    while steps:
        started = time.monotonic()
        world.step(min(batch, steps))
        steps -= min(batch, steps)
        batch *= 2 if time.monotonic() - started < 0.1 else 1


def main(options: Namespace) -> None:
    seed, steps = seed_of(options), checked(options, "steps", STEPS)
    scale = checked(options, "scale", SCALE.starting_at(1))
    output = None if options.output is None else Path(options.output)
    if output:
        writer_for(output)
        if not options.force:
            refuse_existing(output)
    if options.file is not None:
        recipes = from_file(options.file, options, seed)
    elif recipe := generated(options, seed, SMALLEST):
        recipes = [recipe]
    else:
        raise TcaError("there is nothing to run: name a file, a --rule or a --preset")
    worlds = [recipe.create() for recipe in recipes]
    for world in worlds:
        advance(world, steps)
    if output:
        save(Export(worlds, scale), output, options.force)
    if options.json or not output:
        report(describe(worlds[0]), options.json)
