"""`tca run`: steps a world without a terminal, and saves or describes it."""

from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from tca.commands.options import checked, from_file, generated, seed_of
from tca.commands.progress import advance
from tca.commands.report import report
from tca.export import SCALE, Export, save, writer_for
from tca.files import refuse_existing
from tca.formats.document import Document
from tca.sim.errors import TcaError, located
from tca.sim.parameters import Integer
from tca.sim.recipe import SMALLEST
from tca.sim.world import describe

STEPS = Integer(0, 0, 10**60)


def main(options: Namespace) -> None:
    seed, steps = seed_of(options), checked(options, "steps", STEPS)
    scale = checked(options, "scale", SCALE.starting_at(1))
    output = None if options.output is None else Path(options.output)
    if output:
        writer_for(output)
        if not options.force:
            refuse_existing(output)
    if options.file is not None:
        document = from_file(options.file, options, seed)
    elif recipe := generated(options, seed, SMALLEST):
        document = Document("", (recipe,))
    else:
        raise TcaError("there is nothing to run: name a file, a --rule or a --preset")
    with located(options.file) if options.file else nullcontext():
        worlds = [recipe.create() for recipe in document.recipes]
        for world in worlds:
            if getattr(world.recipe.rule, "is_malformed", False):
                raise TcaError(world.recipe.rule.fault)
            advance(world, steps)
    if output:
        save(Export(worlds, scale, document.lab, not options.no_cells), output, options.force)
    if options.json or not output:
        report(describe(worlds[document.focus]), options.json)
