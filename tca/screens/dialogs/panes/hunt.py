"""The Hunt dialog, which starts and stops a search of nearby rules for spaceships, and lists the finds.

The hunt itself is `lab.hunt`, and goes on while this dialog is closed. It runs soups, which are small random starts,
under each rule, and a trial is the result for one rule. A find is an object that a hunt has saved. Its apgcode is
Catagolue's name for it, such as `xq4_153` for the glider.
"""

from collections.abc import Iterable
from functools import cache, partial

from rich.text import Text

from tca.files import finds
from tca.files.opener import open_document
from tca.objects.soups.hunt import USUAL_RULE_COUNT, checked_start_rule, rank_trials
from tca.objects.soups.run import Soups
from tca.screens.context import Context
from tca.screens.dialogs.edit.symmetry import symmetry_picker
from tca.screens.dialogs.file.loader import show_object
from tca.screens.panels.picker import Picker, matching_items
from tca.screens.state.hunt import Hunt
from tca.screens.theme import DIM
from tca.screens.widgets.rows import GAP, ROW_WIDTH, Item, heading
from tca.screens.widgets.text import progress_bar, styled
from tca.sim.arrays import new_seed
from tca.sim.names import counted

RELIST_SECONDS = 0.5
STATUS_SECONDS = 1
"""How often the lab is redrawn during a hunt, since its status bar shows the progress."""
PROGRESS_BAR_COLUMNS = 29
ROW_SPACING_COLUMNS = 4
"""The spaces in a row, round a find's title and before the name of its rule."""
MAX_RULE_NAME_CHARACTERS = 40


class HuntList(Picker):
    """The dialog with the controls of the hunt, and below those the finds of this hunt and of earlier ones."""

    def __init__(self, lab: Context) -> None:
        # A picker lists its rows as it is made, so all that they need is set up first.
        self.lab = lab
        self._rule = lab.experiment.focused.recipe.rule
        self._earlier_finds: list[finds.Find] = []
        self._item_for = cache(self._make_item)  # A picker knows an item by its identity, so each is made only once.
        self._first_listed: dict[tuple[str, str], Item] = {}
        """The item that each object was first listed as, by the query and the object's apgcode."""
        rule_name = self._rule.name[:MAX_RULE_NAME_CHARACTERS]
        start_help = f"Tries {USUAL_RULE_COUNT:,} rules like {rule_name}, for spaceships that it lacks."
        stop_help = "What it has found is kept. It goes on if you close this list."
        self._start_button = Item("Hunt near this rule", start_help, self._start_or_stop)
        self._stop_button = Item("Stop the hunt", stop_help, self._start_or_stop)
        super().__init__(lab, "Hunt", self._rows_matching)

    def on_mount(self) -> None:
        self.set_interval(RELIST_SECONDS, self.relist)
        self.lab.in_background(
            finds.list_finds, self._earlier_finds.extend, always=partial(self.call_later, self.relist)
        )

    def _rows_matching(self, query: str) -> list[Item | Text]:
        latest_finds = _finds_of(self.lab.hunt) if self.lab.hunt else []
        listed_apgcodes: set[str] = set()
        rows: list[Item | Text] = []
        for title, section_finds in (("This hunt, best first", latest_finds), ("Earlier finds", self._earlier_finds)):
            if items := self._unlisted_items(section_finds, query, listed_apgcodes):
                rows += [GAP, heading(title), *items]
        if query.strip():
            return rows[1:]  # A search hides the controls, so the first gap is not needed.
        return [*self._control_rows(), *rows]

    def _unlisted_items(self, candidates: Iterable[finds.Find], query: str, listed_apgcodes: set[str]) -> list[Item]:
        """Make items for the finds that match a query and are not yet in `listed_apgcodes`, and add them to that.

        An object that works in many rules is listed once, and stays with the rule that it was first listed with.
        """
        apgcode_of = {self._item_for(find): find.apgcode for find in candidates}
        matches = matching_items(list(apgcode_of), query) if query.strip() else list(apgcode_of)
        items = []
        for item in matches:
            apgcode = apgcode_of[item]
            if apgcode not in listed_apgcodes:
                listed_apgcodes.add(apgcode)
                items.append(self._first_listed.setdefault((query, apgcode), item))
        return items

    def _make_item(self, find: finds.Find) -> Item:
        def show_find() -> None:
            show_object(self.lab, open_document(find.path, self.lab.resolver))

        room_for_rule = ROW_WIDTH - len(find.title) - ROW_SPACING_COLUMNS
        note = find.rule
        if len(note) > room_for_rule:
            note = note[: max(0, room_for_rule - 1)] + "…"
        return Item(find.title, f"{find.rule} {find.apgcode}", show_find, note, previews=True)

    def _control_rows(self) -> list[Item | Text]:
        symmetry_help = "Symmetric soups find larger objects."
        symmetry_button = Item("Symmetry of soups", symmetry_help, self._choose_symmetry, self.lab.symmetry)
        hunt = self.lab.hunt
        if not hunt:
            return [self._start_button, symmetry_button]
        summary = styled((f" {_summary_of(hunt)}", DIM))
        if not hunt.is_running:
            return [self._start_button, symmetry_button, summary]
        progress = Text(" ") + progress_bar(hunt.share_done, PROGRESS_BAR_COLUMNS, self.lab.app.console)
        return [self._stop_button, progress, summary]

    def choose(self) -> None:
        """Press the highlighted row. A find closes the dialog, as in any picker, but the controls leave it open."""
        row = self._rows.chosen
        if isinstance(row, Item) and row.press == self._choose_symmetry:
            self._choose_symmetry()
        elif row in (self._start_button, self._stop_button):
            self.dismiss()  # Takes back any find that is being previewed.
            self.lab.perform(self._start_or_stop)
            self.relist()
        else:
            super().choose()

    def _choose_symmetry(self) -> None:
        self.lab.open(symmetry_picker)

    def _start_or_stop(self) -> None:
        if self.lab.hunt and self.lab.hunt.is_running:
            self.lab.hunt.stop()
        else:
            self._start_hunt()

    def _start_hunt(self) -> None:
        lab = self.lab
        rule = checked_start_rule(self._rule)
        soups = Soups(new_seed(lab.experiment.rng), lab.symmetry).checked(rule)
        hunt = Hunt(rule, soups)
        if lab.hunt:
            self._earlier_finds[:0] = _finds_of(lab.hunt)  # In place, since a background job may yet extend it.
        lab.hunt = hunt
        timer = lab.board.set_interval(STATUS_SECONDS, lab.update_screen)
        lab.in_background(hunt.run, lambda _: f"The hunt is over: {_summary_of(hunt)}. M lists them", always=timer.stop)


def _finds_of(hunt: Hunt) -> list[finds.Find]:
    """List a hunt's finds, with those of the best rule first."""
    trials = rank_trials(hunt.trials.copy())  # A copy, since the hunt's thread adds to the list.
    return [finds.Find.of(specimen, trial.rule) for trial in trials for specimen in trial.finds]


def _summary_of(hunt: Hunt) -> str:
    ships = {ship.apgcode for trial in hunt.trials.copy() for ship in trial.new_ships}
    return f"{counted(len(ships), 'new spaceship')} in {counted(len(hunt.trials), 'rule')}"
