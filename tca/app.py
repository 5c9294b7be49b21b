"""The lab, as a Textual application."""

from collections.abc import Sequence

from textual.app import App
from textual.filter import LineFilter, NoColor

from tca.profile import Profile
from tca.render.depth import Depth
from tca.screens.lab import Lab
from tca.screens.theme import THEME
from tca.sim.experiment import Experiment
from tca.sim.runner import Runner


class LabApp(App[None], inherit_bindings=False):
    TITLE = "tca"
    ENABLE_COMMAND_PALETTE = False
    CSS = "Toast { width: 64; max-width: 90%; padding: 0 1; margin: 0 1 2 0; background: $surface; }"

    def __init__(self, experiment: Experiment, profile: Profile) -> None:
        super().__init__()
        self.register_theme(THEME)
        self.theme = THEME.name
        self.runner = Runner()
        self.lab = Lab(experiment, profile, self.runner)
        self._no_colour = NoColor()

    def get_default_screen(self) -> Lab:
        return self.lab

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [self._no_colour] if self.lab.board.depth == Depth.MONO else []

    def on_unmount(self) -> None:
        self.runner.close()
