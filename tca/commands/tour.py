"""`tca tour`: opens the lab, with its guided tour."""

from argparse import ArgumentParser, Namespace

from tca.commands.lab import open_lab
from tca.commands.shared.options import add_graphics
from tca.files.options import OpenOptions
from tca.settings.profile import Profile


def add_arguments(parser: ArgumentParser) -> None:
    add_graphics(parser)


def main(options: Namespace) -> int:
    profile = Profile.load()
    profile.override("lab", graphics=options.graphics)
    return open_lab([], OpenOptions(), panes=1, profile=profile, begins_with="tour")
