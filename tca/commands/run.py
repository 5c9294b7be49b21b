"""`tca run`: steps a world without a terminal, and saves or describes it."""

import sys
from argparse import Namespace
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from tca.commands.options import checked, from_file, generated, seed_of
from tca.commands.progress import advance, progress_bar
from tca.commands.report import report
from tca.experiment.simulation import Simulation
from tca.export import Export, caveat, save, writer_for
from tca.files import refuse_existing
from tca.formats.document import Document
from tca.render.photos import FRAMES, SCALE, Film, Lens
from tca.sim.errors import TcaError, located, printable
from tca.sim.names import slug
from tca.sim.parameters import Integer, Sides
from tca.sim.recipe import SMALLEST
from tca.sim.world import Size, describe

STEPS = Integer(0, 0, 10**60)


def main(options: Namespace) -> None:
    seed, steps = seed_of(options), checked(options, "steps", STEPS)
    lens = Lens(checked(options, "scale", SCALE.starting_at(1)), Size.of(checked(options, "resolution", Sides(""))))
    output = None if options.output is None else Path(options.output)
    frames = checked(options, "frames", FRAMES.starting_at(min(steps + 1, FRAMES.default) if steps else FRAMES.default))
    film = Film(frames, steps or None, checked(options, "fps", Integer(20, 1, 50)))
    is_film = bool(output and output.suffix.casefold() == ".gif")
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
        simulations = list(map(Simulation, document.histories))
        for simulation in simulations:
            if simulation.refusal:
                raise simulation.refusal.error
            if getattr(simulation.world.recipe.rule, "is_malformed", False):
                raise TcaError(simulation.world.recipe.rule.fault)
            advance(simulation, steps * (not is_film))
    if output:
        with progress_bar("Filming") as show:
            names_grid = options.size is not None or any(slug(each).startswith("edge") for each in options.set)
            export = Export(simulations, document.lab, not options.no_cells, names_grid=names_grid)
            save(replace(export, lens=lens, film=replace(film, progress=show)), output, options.force)
        if note := caveat(export, output):
            print(f"tca: {printable(str(output))} is written, but {note}", file=sys.stderr)
    if options.json or not output:
        advance(simulations[document.focus], steps * is_film)
        report(describe(simulations[document.focus].world), options.json)
