"""Choosing a rule by eye: a list, beside the rules of its present page running in the panes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from rich.text import Text
from textual import events

from tca.errors import TcaError
from tca.experiment.experiment import PANE_COUNTS
from tca.experiment.pane import Pane
from tca.render.camera import Camera
from tca.screens.context import Context
from tca.screens.panels.picker import Picker, grouped_or_matching
from tca.screens.thumbnails import Thumbnails, blank_pane
from tca.screens.widgets.rows import Item
from tca.settings.folders import golly_folders, own_rule_folders, rule_files_in
from tca.sim import catalog
from tca.sim.arrays import new_seed
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.known_rules import ALIASES, KNOWN
from tca.sim.names import slug, titled
from tca.sim.notations import parse_rule
from tca.sim.recipe import FIT_ALL, Preset, Recipe
from tca.sim.rule import Rule
from tca.sim.world import Size

BEST = (
    *("oregonator", "gray-scott", "life", "lenia", "hodge", "ripple-tank"),
    *("cyclic", "rule-30", "snowflake", "star-wars", "olive-shell", "ginzburg-landau"),
)
ROOMY, NARROW_WIDTH = 120, 30
"""With fewer columns than the first, the list has the second, and there are four thumbnails."""


@dataclass(frozen=True)
class RuleItem(Item):
    name: str = ""
    """Nothing, if it cannot be tried without running the user's code or compiling a table."""


def _in_small(recipe: Recipe) -> Recipe:
    """A field is seen from further off, or else it is made smaller, if it is always shown whole."""
    if recipe.rule.ndim != 2 or runs_patterns(recipe.rule):
        return recipe
    return recipe.sized(Size(112, 80)) if Camera.of(recipe).detail == FIT_ALL else recipe.with_look(detail=3)


def _rule_files(folders: list[Path]) -> list[Path]:
    return [path for folder in folders for path in rule_files_in(folder) if not path.stem.endswith("-shared")]


def rule_groups(lab: Context) -> dict[str, list[Item]]:
    experiment = lab.experiment
    for fault in lab.resolver.load_folder():
        lab.show_error(fault)

    def start(name: str) -> None:
        def fresh(old: Recipe) -> Recipe:
            return lab.resolver.recipe(name, new_seed(experiment.rng)).sized(lab.board.world_size)

        experiment.revise(f"change to {titled(name)}", fresh, intent="open")

    groups: dict[str, list[Item]] = {}
    listed: set[str] = set()

    def add(group: str, name: str, help: str, note: str, label: str = "", can_try: bool = True) -> None:
        if slug(name) not in listed:
            listed.add(slug(name))
            item = RuleItem(label or titled(name), help, partial(start, name), note, name=name * can_try)
            groups.setdefault(group, []).append(item)

    def add_built_in(group: str, each: Rule | Preset) -> None:
        add(group, each.name, each.description, f"{(each.rule if isinstance(each, Preset) else each).ndim}D")

    for name in lab.profile["rules"]:
        spelling = " ".join(lab.profile.spelling_of(name).split())
        add("Yours", name, spelling[:200], "yours", can_try=not spelling.endswith(".py"))
    for rule in lab.resolver.python_rules.values():
        add("Yours", rule.name, rule.description, f"{rule.ndim}D")
    for path in _rule_files(own_rule_folders()):
        add("Yours", path.stem, f"The rule file {path}.", "file", path.stem, can_try=False)
    for name in BEST:
        add_built_in("To begin with", catalog.presets().get(name) or catalog.rules()[name])
    for family, members in catalog.families().items():
        for each in sorted(members, key=lambda each: (isinstance(each, Rule), each.name)):
            add_built_in(family, each)
    for name, spelling in {**KNOWN, "wireworld": "WireWorld", **ALIASES}.items():
        add("Named rules", name, f"{spelling}. {parse_rule(spelling).description}", spelling[:10])
    for path in _rule_files(golly_folders()):
        add("Rule files", path.stem, f"The rule file {path}.", "file", path.stem, can_try=False)
    return groups


class RulePicker(Picker):
    DEFAULT_CSS = "RulePicker > #hint { height: 4; }"
    shows_all = shows_faults = True

    def __init__(self, lab: Context) -> None:
        is_roomy = lab.app.size.width >= ROOMY
        self.WIDTH, self._page_size = (self.WIDTH, 9) if is_roomy else (NARROW_WIDTH, 4)
        self._thumbnails = Thumbnails(lab.experiment)
        self._page: list[RuleItem] = []
        super().__init__(lab, "Choose a rule", partial(grouped_or_matching, rule_groups(lab), width=self.WIDTH - 2))

    def on_mount(self) -> None:
        self.call_later(self._preview)

    def _page_of(self, rows: Sequence[object], place: int) -> list[RuleItem]:
        """It never runs past a heading."""
        headings = [at for at, row in enumerate(rows) if isinstance(row, Text)]
        first = max((at + 1 for at in headings if at < place), default=0)
        start = place - (place - first) % self._page_size
        end = min([start + self._page_size, *(at for at in headings if at > place)])
        return [row for row in rows[start:end] if isinstance(row, RuleItem)]

    def _pane(self, item: RuleItem) -> Pane:
        with suppress(TcaError):
            if item.name:
                return Pane.start(_in_small(replace(self.lab.resolver.recipe(item.name, 1), name=item.label)))
        return blank_pane(item.label)

    def _preview(self) -> None:
        chosen = self._rows.chosen
        if not self.display:
            return
        self.hides_status = isinstance(chosen, RuleItem) and not chosen.name
        if not isinstance(chosen, RuleItem):
            self.dismiss()
        elif (page := self._page_of(self._rows.rows, self._rows.place)) == self._page:
            self.lab.experiment.focus = page.index(chosen)
        else:
            self._page = page
            count = next(count for count in PANE_COUNTS if count >= len(page))
            self._thumbnails.show(list(map(self._pane, page)), count, page.index(chosen))
        self.lab.follow()

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """A click on a thumbnail chooses it, and a second takes it."""
        focus, chosen = self.lab.experiment.focus, self._rows.chosen
        if isinstance(event, events.MouseDown) and isinstance(chosen, RuleItem) and chosen in self._page:
            by = min(focus, len(self._page) - 1) - self._page.index(chosen)
            self._rows.move(by) if by else self.choose()
        return True

    def dismiss(self) -> None:
        self._thumbnails.take_back()
        self._page = []
