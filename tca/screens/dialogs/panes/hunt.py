"""Starts and stops a hunt, and lists the gallery of finds."""

from collections.abc import Iterable
from functools import cache, partial

from rich.text import Text

from tca.files import finds
from tca.files.opener import open_document
from tca.objects.soups.hunt import RULES, hunted_rule, ranked
from tca.objects.soups.run import Soups
from tca.screens.context import Context
from tca.screens.dialogs.edit.symmetry import symmetry_picker
from tca.screens.dialogs.file.loader import show_object
from tca.screens.panels.picker import Picker, matching
from tca.screens.state.hunt import Hunt
from tca.screens.theme import DIM
from tca.screens.widgets.rows import GAP, WIDTH, Item, heading
from tca.screens.widgets.text import progress_bar, styled
from tca.sim.arrays import new_seed
from tca.sim.names import counted


class HuntList(Picker):
    def __init__(self, lab: Context) -> None:
        self.lab = lab
        self._rule = lab.experiment.focused.recipe.rule
        self._earlier = list[finds.Find]()
        self._item = cache(self._item_for)  # The list knows an item by its identity.
        self._shown: dict[tuple[str, str], Item] = {}
        self._stop = Item(
            "Stop the hunt", "What it has found is kept. It goes on if you close this list.", self._toggle
        )
        about = f"Tries {RULES:,} rules like {self._rule.name[:40]}, for spaceships that it lacks."
        self._start = Item("Hunt near this rule", about, self._toggle)
        super().__init__(lab, "Hunt", self._listed)

    def on_mount(self) -> None:
        self.set_interval(0.5, self.relist)
        self.lab.in_background(finds.finds, self._earlier.extend, always=partial(self.call_later, self.relist))

    def _item_for(self, find: finds.Find) -> Item:
        def show() -> None:
            show_object(self.lab, open_document(find.path, self.lab.resolver))

        room = WIDTH - len(find.title) - 4
        note = find.rule if len(find.rule) <= room else f"{find.rule[: max(0, room - 1)]}…"
        return Item(find.title, f"{find.rule} {find.apgcode}", show, note, previews=True)

    def _listed(self, query: str) -> list[Item | Text]:
        hunt = self.lab.hunt
        shown = set[str]()

        def section(title: str, found: Iterable[finds.Find]) -> list[Item | Text]:
            """An object that works in many rules is listed once, and keeps the rule that it was first listed with."""
            items = []
            codes = {self._item(find): find.apgcode for find in found}
            for item in matching(list(codes), query) if query.strip() else codes:
                if codes[item] not in shown:
                    shown.add(codes[item])
                    items.append(self._shown.setdefault((query, codes[item]), item))
            return [GAP, heading(title), *items] if items else []

        tried = ranked(hunt.trials.copy()) if hunt else []
        latest = section("This hunt, best first", (finds.Find.of(each, t.rule) for t in tried for each in t.finds))
        rows = [*latest, *section("Earlier finds", self._earlier)]
        return rows[1:] if query.strip() else [*self._controls(), *rows]

    def _controls(self) -> list[Item | Text]:
        symmetry = Item(
            "Symmetry of soups", "Symmetric soups find larger objects.", self._choose_symmetry, self.lab.symmetry
        )
        if not (hunt := self.lab.hunt):
            return [self._start, symmetry]
        summary = styled((f" {_summary(hunt)}", DIM))
        if not hunt.is_running:
            return [self._start, symmetry, summary]
        return [self._stop, Text(" ") + progress_bar(hunt.share, 29, self.lab.app.console), summary]

    def _choose_symmetry(self) -> None:
        self.lab.open(symmetry_picker)

    def choose(self) -> None:
        if isinstance(item := self._rows.chosen, Item) and item.press == self._choose_symmetry:
            return self._choose_symmetry()
        if self._rows.chosen not in (self._start, self._stop):
            return super().choose()
        self.dismiss()
        self.lab.perform(self._toggle)
        return self.relist()

    def _toggle(self) -> None:
        lab = self.lab
        if lab.hunt and lab.hunt.is_running:
            lab.hunt.stop()
            return
        start = hunted_rule(self._rule)
        hunt = Hunt(start, Soups(new_seed(lab.experiment.rng), lab.symmetry).checked(start))
        if lab.hunt:
            self._earlier[:0] = [finds.Find.of(each, t.rule) for t in ranked(lab.hunt.trials) for each in t.finds]
        lab.hunt, timer = hunt, lab.board.set_interval(1, lab.follow)
        lab.in_background(hunt.run, lambda _: f"The hunt is over: {_summary(hunt)}. M lists them", always=timer.stop)


def _summary(hunt: Hunt) -> str:
    ships = {ship.apgcode for trial in hunt.trials.copy() for ship in trial.new_ships}
    return f"{counted(len(ships), 'new spaceship')} in {counted(len(hunt.trials), 'rule')}"
