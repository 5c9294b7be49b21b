"""While a stamp floats, works out in the background what putting it down would lead to.

A stamp is the cells that float with the editor's cursor, and a hole is the box that they were lifted from. A scene
here is the `StampSurroundings` of a target, which runs the collisions. It has nothing to do with the screensaver.
"""

from collections.abc import Iterator
from functools import partial
from time import monotonic
from typing import NamedTuple

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.objects.collide.placings import StampSurroundings
from tca.screens.cell_editor.jobs import Jobs
from tca.screens.cell_editor.phases import phases_of
from tca.screens.context import Context
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region

SEARCH_SECONDS = 2
"""How long one press of the key searches for a clean hit. The next press carries on from there."""


class Target(NamedTuple):
    """The cells that a stamp would land among: those of a pane at one generation, less any that were lifted."""

    pane: Pane
    generation: int
    hole: Region | None


class Question(NamedTuple):
    """A stamp at one place above a target. A forecast holds for as long as its question is the same."""

    target: Target
    stamp: Pattern


class Answer(NamedTuple):
    """What was worked out for a question."""

    phase_count: int = 0
    """How many phases the stamp has, or 0 if it does not repeat."""
    outcome: str = ""
    """What putting the stamp down would lead to, in words, or "" if that cannot be told."""


class Placing(NamedTuple):
    """A stamp in some phase and at some place."""

    stamp: Pattern
    phase: int


class SearchResult(NamedTuple):
    """The result of one spell of searching for a clean hit."""

    placing: Placing | None
    is_exhausted: bool = False


class Forecast:
    """Tells what the floating cells would do if they were put down, and finds placings that give a clean hit.

    A hit is clean if it leaves at most one new object once everything has settled.
    """

    def __init__(self, lab: Context, jobs: Jobs) -> None:
        self._lab = lab
        self._state = lab.editor_state
        self._jobs = jobs
        self._last_question: Question | None = None
        self._answer = Answer()
        self._is_busy = False
        self._cached_scene: tuple[Target, StampSurroundings | None] | None = None
        self._search_question: Question | None = None
        """The question that `_search` carries on from. If the user has moved the stamp since, a new search starts."""
        self._search: Iterator[Placing | None] = iter(())

    @property
    def text(self) -> str:
        """The line for the status bar: the stamp's phase, and the outcome if the world is standing still."""
        if not self._state.floating:
            return ""
        phase_count = self._answer.phase_count
        phase = self._state.phase
        parts = []
        if phase_count > 1:
            parts.append(f"phase {phase % phase_count + 1} of {phase_count}")
        elif phase_count == 0 and phase > 0:
            parts.append(f"stepped {phase}")
        if self._answer.outcome and self._lab.experiment.paused:
            parts.append(self._answer.outcome)
        text = " · ".join(parts)
        return text[:1].upper() + text[1:]

    def _present_question(self) -> Question | None:
        if not self._state.floating:
            return None
        pane = self._lab.experiment.focused
        return Question(Target(pane, pane.run.history.generation, self._state.hole), self._state.floating)

    def follow(self) -> None:
        """Start on a new forecast if one is due. One is worked out at a time, so a stamp that moves fast skips some."""
        question = self._present_question()
        if not question:
            self._last_question = None
            self._answer = Answer()
        elif question != self._last_question and not self._is_busy and self._lab.experiment.paused:
            self._last_question = question
            self._is_busy = True
            self._lab.in_background(partial(self._work_out, question), self._store_answer, always=self._finish_working)

    def _store_answer(self, answer: Answer) -> None:
        self._answer = answer

    def _finish_working(self) -> None:
        self._is_busy = False

    def jump_to_clean_hit(self) -> None:
        """Move the stamp to the next placing that gives a clean hit."""
        question = self._present_question()
        if not question:
            return
        self._lab.experiment.paused = True
        if question != self._search_question:
            self._search_question = question
            self._search = self._clean_placings(question, self._state.phase)
        self._jobs.run(partial(_search_for_a_while, self._search), partial(self._show_search_result, question.target))

    def _show_search_result(self, target: Target, result: SearchResult) -> str | None:
        if result.placing:
            self._state.replace_floating(result.placing.stamp, result.placing.phase)
            self._search_question = Question(target, result.placing.stamp)  # This move does not restart the search.
            return None
        if result.is_exhausted:
            return "No other placing near here gives something clean"
        return "None yet; press it again to look further"

    # The rest runs on another thread.

    def _work_out(self, question: Question) -> Answer:
        scene = self._scene_for(question.target)
        phase_count = len(_phases_of_stamp(question))
        if scene and scene.can_forecast(question.stamp):
            return Answer(phase_count, scene.forecast(question.stamp))
        return Answer(phase_count)

    def _clean_placings(self, question: Question, present_phase: int) -> Iterator[Placing | None]:
        """Yield each clean placing, nearest first, and None for each other that is tried, so the caller can pause."""
        scene = self._scene_for(question.target)
        if not (scene and scene.can_forecast(question.stamp) and scene.settles):
            raise TcaError("That needs something to hit: a small pattern that settles, on an endless plane")
        phases = _phases_of_stamp(question) or [question.stamp]
        for hit in scene.clean_placings(phases):
            if hit is None:
                yield None
            else:
                phases_ahead, offset = hit
                yield Placing(phases[phases_ahead].moved(offset), present_phase + phases_ahead)

    def _scene_for(self, target: Target) -> StampSurroundings | None:
        if self._cached_scene is None or self._cached_scene[0] != target:
            self._cached_scene = (target, self._make_scene(target))
        _, scene = self._cached_scene
        return scene

    def _make_scene(self, target: Target) -> StampSurroundings | None:
        """Read a target's cells. Return None on a bounded grid, or if the rule's objects cannot be run alone."""
        world = self._lab.runner.snapshot(target.pane).world
        if not isinstance(world, PatternWorld) or any(world.grid.size) or not world.rule.has_objects:
            return None
        cells = world.pattern
        if target.hole:
            cells = cells - Pattern.rectangle(target.hole)
        return StampSurroundings(cells, world.rule, world.generation)


def _phases_of_stamp(question: Question) -> list[Pattern]:
    rule = question.target.pane.recipe.rule
    return phases_of(question.stamp, rule, question.target.generation) if isinstance(rule, CellRule) else []


def _search_for_a_while(placings: Iterator[Placing | None]) -> SearchResult:
    deadline = monotonic() + SEARCH_SECONDS
    for placing in placings:
        if placing or monotonic() > deadline:
            return SearchResult(placing)
    return SearchResult(None, is_exhausted=True)
