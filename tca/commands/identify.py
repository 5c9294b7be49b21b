"""`tca identify`: says what a pattern is."""

from argparse import ArgumentParser, Namespace

from tca.api.functions import SECONDS
from tca.commands.shared.options import add_json, add_pane, add_recipe, add_size, add_steps, add_value, open_options_of
from tca.commands.shared.panes import Panes
from tca.commands.shared.progress import progress_bar
from tca.commands.shared.report import print_facts
from tca.errors import errors_located_at
from tca.objects.identify.descriptions import describe_identity
from tca.objects.identify.run import identify


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    add_recipe(parser)
    add_size(parser)
    add_steps(parser)
    add_pane(parser)
    about = f"how long to look before the answer is unknown; {SECONDS.default:g} by default"
    add_value(parser, "--seconds", "S", SECONDS, about, default=SECONDS.default)
    add_json(parser)


def main(options: Namespace) -> None:
    world = Panes.of(options.file, open_options_of(options, options.size, options.pane)).focused
    with errors_located_at(options.file), progress_bar("Looking") as show_progress:
        world.step(options.steps or 0, show_progress)
        start = world.generation
        identity = identify(world.simulation.world, options.seconds, lambda generation, share: show_progress(share))
    facts = identity.facts() if options.json else describe_identity(identity, world.rule, start)
    print_facts(facts, options.json)
