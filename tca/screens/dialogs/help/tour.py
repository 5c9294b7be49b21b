"""The guided tour: a bar below the panes, with the whole lab still at hand. The user's panes come back after it."""

from typing import Any, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from tca.experiment.pane import Pane
from tca.files.opener import open_document
from tca.render.look import with_settings
from tca.screens.context import Context
from tca.screens.keymap import LEAVES_WORLD, REPLACES_WORLD, Action, Keymap, format_keys
from tca.screens.panels.panel import Panel
from tca.screens.theme import DIM, KEY, PLAIN
from tca.screens.thumbnails import BorrowedPanes
from tca.screens.widgets.text import styled
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe
from tca.sim.resolver import resolve

SEED = 1
"""The tour is the same every time."""
MENU_KEY = "f10"
"""The key that is suggested for an action that the user has left with no key of its own."""


class TourStep(NamedTuple):
    """One stop on the tour: a world to watch, what to say about it, and a key to try."""

    world: str
    """The name of a rule or, after an @, of a built-in pattern."""
    text: str
    action: str
    """The id of the lab's action that the user is invited to try."""
    purpose: str
    """The end of the sentence that begins "Press" and names the action's key."""
    settings: Settings = {}


STEPS = (
    TourStep(
        world="rule-30",
        text="This is one row of cells, drawn again below itself at every step. Each cell looks only at itself and "
        "its two neighbours, and yet the whole is chaos.",
        action="edit-rule",
        purpose="to see the eight cases of its rule",
        settings={"view": "scroll", "pace": 8, "head_start": 10},
    ),
    TourStep(
        world="life",
        text="In Conway's Life, the cells fill a plane. A cell is born with three live neighbours, and survives with "
        "two or three.",
        action="pause",
        purpose="to pause it, and again to go on",
    ),
    TourStep(
        world="@gosper-gun",
        text="People have found machines that work in Life. This one fires a glider every 30 steps.",
        action="about",
        purpose="to have tca work out what it is",
    ),
    TourStep(
        world="plucked-string",
        text="A cell can also hold any number, such as the height of a string. The string is at the bottom, and its "
        "past scrolls up above it.",
        action="ding",
        purpose="to pluck it somewhere",
    ),
    TourStep(
        world="ripple-tank",
        text="The same rule in a plane makes ripples. The colour of a cell is its height.",
        action="flip",
        purpose="to see it as a landscape",
    ),
    TourStep(
        world="oregonator",
        text="These cells are a chemical that fires, and then must rest. Wherever a wave is broken, it curls into a "
        "spiral.",
        action="random-colours",
        purpose="for other colours",
    ),
    TourStep(
        world="gray-scott",
        text="Here one chemical feeds on another, and draws a maze. A small change to such a rule makes something "
        "quite different.",
        action="mutants",
        purpose="to fill the panes with its mutants",
    ),
    TourStep(
        world="lenia",
        text="In Lenia, each cell sees far round itself. Soft creatures form, and glide.",
        action="ding",
        purpose="to add a creature",
    ),
    TourStep(
        world="mitosis",
        text="Each of these rules is a few equations, which you can change while it runs. Typing "
        "+ 0.03*ddx(catalyst) would make the spots drift.",
        action="edit-rule",
        purpose="to type, and then esc",
    ),
    TourStep(
        world="ginzburg-landau",
        text="The screensaver invents rules that no one has seen before. After the tour, the menu shows all that the "
        "lab can do.",
        action="screensaver",
        purpose="to start it; any key ends it",
        settings={"monitor": "ega"},
    ),
)


class Tour(Panel):
    """The bar that leads through `STEPS`, running each step's world in a pane borrowed from the lab."""

    DEFAULT_CSS = "Tour { dock: bottom; height: auto; max-height: 50%; margin: 0; background: $surface; }"
    is_bar = True

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Tour")
        self.styles.width = "100%"
        self._caption = Static()
        self._borrowed_panes = BorrowedPanes(lab.experiment)
        self._step_index = 0
        self._show_step()

    def compose(self) -> ComposeResult:
        yield self._caption

    @property
    def keymap(self) -> Keymap[Any]:
        return TOUR_KEYMAP

    def dismiss(self) -> None:
        self._borrowed_panes.take_back()

    def next_step(self) -> str | None:
        if self._step_index == len(STEPS) - 1:
            self.lab.close(self)
            return "That was the tour"
        self._step_index += 1
        self._show_step()
        return None

    def previous_step(self) -> None:
        self._step_index = max(0, self._step_index - 1)
        self._show_step()

    def _show_step(self) -> None:
        step = STEPS[self._step_index]
        self._borrowed_panes.show([Pane.start(self._recipe_for(step))], 1, 0)
        counter = f"{self._step_index + 1}/{len(STEPS)}  "
        self._caption.update(styled((counter, DIM), (step.text, PLAIN)) + "\n" + self._invitation(step))

    def _recipe_for(self, step: TourStep) -> Recipe:
        if step.world.startswith("@"):
            return open_document(step.world.removeprefix("@")).recipes[0]
        return with_settings(resolve(step.world, SEED), step.settings).sized(self.lab.board.world_size)

    def _invitation(self, step: TourStep) -> Text:
        """Invite the user to try the step's action, by whatever key it has in their profile."""
        keys = next(command.keys for command in self.lab.lab_commands if command.action.id == step.action)
        return styled(("Press ", PLAIN), (format_keys(keys[:1] or [MENU_KEY]), KEY), (f" {step.purpose}.", PLAIN))


TOUR_KEYMAP = Keymap[Tour](
    "tour",
    "The tour",
    [
        Action("next", "enter", "Next step", Tour.next_step, "Of the tour."),
        Action("previous", "backspace", "Step before", Tour.previous_step, "Of the tour."),
    ],
    footer={"next": "next step", "previous": "step before", "back": "leave the tour", "menu": "menu"},
    passes=(LEAVES_WORLD, REPLACES_WORLD),
)
