"""While a stamp floats, works out in the background what putting it down would lead to."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from time import monotonic
from typing import NamedTuple

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.objects.collide.placings import LONGEST_SIDE, Scene
from tca.objects.cycles.cycle import Cycle, cycle_of
from tca.screens.context import Context
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region

LONGEST_PERIOD, MOST_WORK, SEARCH_SECONDS = 1000, 10**6, 2


class Situation(NamedTuple):
    pane: Pane
    generation: int
    hole: Region | None


@lru_cache(maxsize=8)
def _cycle_at_origin(stamp: Pattern, rule: CellRule, turn: int) -> Cycle | None:
    can_repeat = rule.has_objects and max(stamp.bounds.size) <= LONGEST_SIDE and stamp.highest_state < rule.states
    return cycle_of(stamp, rule, LONGEST_PERIOD, turn, most_work=MOST_WORK) if can_repeat else None


def rule_for(stamp: Pattern, rule: CellRule) -> CellRule:
    """A stamp that has no marks leaves no trail as it is stepped."""
    return ((rule.unmarked or rule) if stamp.highest_state == 1 else rule).on(None)


def phases_of(stamp: Pattern, rule: CellRule, generation: int, first: int = 0) -> list[Pattern]:
    """A period of them, from `first` phases after this one. There are none if it does not repeat."""
    cycle = _cycle_at_origin(stamp.moved_to((0, 0)), rule_for(stamp, rule), generation % rule.cycle)
    steps = range(0, cycle.length, rule.cycle) if cycle else ()
    return [cycle.at(step + first * rule.cycle).moved(stamp.origin) for step in steps if cycle]


class Forecast:
    def __init__(self, lab: Context, later: Callable[..., None]) -> None:
        """`later` does some work while keys wait, and then uses its result."""
        self._lab = lab
        self._editor = lab.editor_state
        self._later = later
        self._scene: tuple[Situation, Scene | None] | None = None
        self._asked: tuple[Situation, Pattern] | None = None
        self._is_busy = False
        self._answer = 0, ""
        self._search: tuple[tuple[Situation, Pattern], Iterator[tuple[Pattern, int] | None]] | None = None

    @property
    def text(self) -> str:
        if not self._editor.floating:
            return ""
        period, outcome = self._answer
        phase = self._editor.phase
        about = (
            f"phase {phase % period + 1} of {period}" if period > 1 else f"stepped {phase}" * (not period and phase > 0)
        )
        text = " · ".join(filter(None, (about, outcome if self._lab.experiment.paused else "")))
        return text[:1].upper() + text[1:]

    @property
    def _question(self) -> tuple[Situation, Pattern] | None:
        pane = self._lab.experiment.focused
        stamp = self._editor.floating
        return (Situation(pane, pane.run.history.generation, self._editor.hole), stamp) if stamp else None

    def follow(self) -> None:
        """One answer is worked out at a time, so a stamp that moves fast skips some."""
        question = self._question
        if not question:
            self._asked, self._answer = None, (0, "")
        elif question != self._asked and not self._is_busy and self._lab.experiment.paused:
            self._asked, self._is_busy = question, True
            self._lab.in_background(lambda: self._work_out(*question), self._take, always=self._finish)

    def _finish(self) -> None:
        self._is_busy = False

    def _take(self, answer: tuple[int, str]) -> None:
        self._answer = answer

    def _scene_for(self, situation: Situation) -> Scene | None:
        """None on a grid with edges, where nothing is sure to settle."""
        if not self._scene or self._scene[0] != situation:
            world = self._lab.runner.snapshot(situation.pane).world
            scene = None
            if isinstance(world, PatternWorld) and not any(world.grid.size) and world.rule.has_objects:
                cells = world.pattern - Pattern.rectangle(situation.hole) if situation.hole else world.pattern
                scene = Scene(cells, world.rule, world.generation)
            self._scene = situation, scene
        return self._scene[1]

    def _phases(self, situation: Situation, stamp: Pattern) -> list[Pattern]:
        rule = situation.pane.recipe.rule
        return phases_of(stamp, rule, situation.generation) if isinstance(rule, CellRule) else []

    def _work_out(self, situation: Situation, stamp: Pattern) -> tuple[int, str]:
        scene = self._scene_for(situation)
        return len(self._phases(situation, stamp)), scene.forecast(stamp) if scene and scene.can_forecast(stamp) else ""

    def _placings(self, situation: Situation, stamp: Pattern, phase: int) -> Iterator[tuple[Pattern, int] | None]:
        scene = self._scene_for(situation)
        if not (scene and scene.can_forecast(stamp) and scene.settles):
            raise TcaError("That needs something to hit: a small pattern that settles, on an endless plane")
        phases = self._phases(situation, stamp) or [stamp]
        for found in scene.clean_placings(phases):
            yield found and (phases[found[0]].moved(found[1]), phase + found[0])

    def jump(self) -> None:
        """To the next clean placing. The search goes on from where it was, unless the stamp has been moved."""
        if not (question := self._question):
            return
        self._lab.experiment.paused = True
        if not self._search or self._search[0] != question:
            self._search = question, self._placings(*question, self._editor.phase)
        placings = self._search[1]

        def search() -> tuple[Pattern, int] | str:
            deadline = monotonic() + SEARCH_SECONDS
            for found in placings:
                if found or monotonic() > deadline:
                    return found or "None yet; press it again to look further"
            return "No other placing near here gives something clean"

        def show(found: tuple[Pattern, int] | str) -> str | None:
            if isinstance(found, str):
                return found
            self._editor.carry(*found)
            self._search = (question[0], found[0]), placings
            return None

        self._later(search, show)
