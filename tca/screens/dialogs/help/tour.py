"""The guided tour: a bar below the panes, with the whole lab still at hand. The panes come back after it."""

from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.widgets import Static

from tca.experiment.pane import Pane
from tca.files.opener import open_document
from tca.render.look import with_settings
from tca.screens.context import Context
from tca.screens.keymap import KEEPS, REPLACES, Action, Keymap, spelled
from tca.screens.panels.panel import Panel
from tca.screens.theme import DIM, KEY, PLAIN
from tca.screens.thumbnails import Thumbnails
from tca.screens.widgets.text import styled
from tca.sim.parameters import Settings
from tca.sim.resolver import resolve


class Step(NamedTuple):
    world: str
    """A rule or, after @, a built-in pattern."""
    text: str
    action: str
    result: str
    settings: Settings = {}


# fmt: off
STEPS = (
    Step("rule-30", "This is one row of cells, drawn again below itself at every step. Each cell looks only at itself "
         "and its two neighbours, and yet the whole is chaos.", "edit-rule", "to see the eight cases of its rule",
         {"view": "scroll", "pace": 8, "head_start": 10}),
    Step("life", "In Conway's Life, the cells fill a plane. A cell is born with three live neighbours, and survives "
         "with two or three.", "pause", "to pause it, and again to go on"),
    Step("@gosper-gun", "People have found machines that work in Life. This one fires a glider every 30 steps.",
         "about", "to have tca work out what it is"),
    Step("plucked-string", "A cell can also hold any number, such as the height of a string. The string is at the "
         "bottom, and its past scrolls up above it.", "ding", "to pluck it somewhere"),
    Step("ripple-tank", "The same rule in a plane makes ripples. The colour of a cell is its height.",
         "flip", "to see it as a landscape"),
    Step("oregonator", "These cells are a chemical that fires, and then must rest. Wherever a wave is broken, it "
         "curls into a spiral.", "random-colours", "for other colours"),
    Step("gray-scott", "Here one chemical feeds on another, and draws a maze. A small change to such a rule makes "
         "something quite different.", "mutants", "to fill the panes with its mutants"),
    Step("lenia", "In Lenia, each cell sees far round itself. Soft creatures form, and glide.",
         "ding", "to add a creature"),
    Step("mitosis", "Each of these rules is a few equations, which you can change while it runs. Typing "
         "+ 0.03*ddx(catalyst) would make the spots drift.", "edit-rule", "to type, and then esc"),
    Step("ginzburg-landau", "The screensaver invents rules that no one has seen before. After the tour, the menu "
         "shows all that the lab can do.", "screensaver", "to start it; any key ends it", {"monitor": "ega"}),
)
# fmt: on


class Tour(Panel):
    DEFAULT_CSS = "Tour { dock: bottom; height: auto; max-height: 50%; margin: 0; background: $surface; }"
    is_bar = True

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Tour")
        self.styles.width = "100%"
        self._text = Static()
        self._borrowed = Thumbnails(lab.experiment)
        self._place = 0
        self.go(0)

    def compose(self) -> ComposeResult:
        yield self._text

    @property
    def keymap(self) -> Keymap[Any]:
        return TOUR

    def dismiss(self) -> None:
        self._borrowed.take_back()

    def go(self, by: int) -> str | None:
        if self._place + by == len(STEPS):
            self.lab.close(self)
            return "That was the tour"
        self._place = max(0, self._place + by)
        step = STEPS[self._place]
        if step.world.startswith("@"):
            recipe = open_document(step.world[1:]).recipes[0]
        else:
            recipe = with_settings(resolve(step.world, 1), step.settings).sized(self.lab.board.world_size)
        self._borrowed.show([Pane.start(recipe)], 1, 0)
        keys = next(command.keys for command in self.lab.lab_commands if command.action.id == step.action)
        count = (f"{self._place + 1}/{len(STEPS)}  ", DIM)
        press = styled(("Press ", PLAIN), (spelled(keys[:1] or ["f10"]), KEY), (f" {step.result}.", PLAIN))
        self._text.update(styled(count, (step.text, PLAIN)) + "\n" + press)
        return None


TOUR = Keymap[Tour](
    "tour",
    "The tour",
    [
        Action("next", "enter", "Next step", lambda tour: tour.go(1), "Of the tour."),
        Action("previous", "backspace", "Step before", lambda tour: tour.go(-1), "Of the tour."),
    ],
    {"next": "next step", "previous": "step before", "back": "leave the tour", "menu": "menu"},
    (KEEPS, REPLACES),
)
