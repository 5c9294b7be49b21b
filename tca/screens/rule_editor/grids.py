"""A discrete rule as rows of spots that can be walked and toggled."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from rich.style import Style
from rich.text import Text

from tca.screens.theme import ACCENT, DIM, FAINT, KEY, MUTED, PLAIN
from tca.screens.widgets.text import styled
from tca.sim.arrays import Array
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.discrete.transitions import CENTRE, NW, SE, E, N, S, W
from tca.sim.names import counted
from tca.sim.notations.hensel import letters_of
from tca.sim.notations.lifelike import LifeRule, blocks_of
from tca.sim.notations.mcell.parts import PartedRule, RulePart
from tca.sim.notations.modern import CODES, ModernRule

ON = KEY
OFF = Style(color=MUTED)
SQUARE = [[1 << 8 - 3 * y - x for x in range(3)] for y in range(3)]
HEXAGONS = [[0, NW, NW, N, N, 0, 0], [W, W, CENTRE, CENTRE, E, E, 0], [0, S, S, SE, SE, 0, 0]]
HEXAGONS = [row for row in HEXAGONS for _ in range(2)]
"""The weight of the cell in each half block of a picture."""


@dataclass(frozen=True)
class Spot:
    label: Text
    help: str
    press: Callable[[], SpelledRule | None]
    """Gives the rule as it becomes."""
    picture: tuple[Text, ...] = ()
    """Drawn above the label."""
    visit: Callable[[], None] = lambda: None
    lower: Callable[[], SpelledRule] | None = None
    """For a number, the opposite of `press`."""


Line: TypeAlias = tuple[str, list[Spot]]
"""A heading, and its spots."""


@dataclass
class Opened:
    """Which part of the rule is laid out in full."""

    alive: bool = False
    count: int = 3
    step: int = 0
    state: int = 0

    def open(self, **parts: int) -> None:
        vars(self).update(parts)


def lines_of(rule: SpelledRule, opened: Opened) -> list[Line]:
    if isinstance(rule, LifeRule) and rule.style == "counts":
        return _life(rule, opened)
    if isinstance(rule, LifeRule) and rule.style == "wolfram":
        return _wolfram(rule)
    if isinstance(rule, PartedRule):
        return [line for part in rule.parts for line in _part(rule, part)]
    return _modern(rule, opened) if isinstance(rule, ModernRule) else []


def _block(block: int, alive: bool, on: bool, shape: str) -> tuple[Text, ...]:
    """A neighbourhood in half blocks. The rows of a hexagon are staggered."""
    weights = HEXAGONS if shape else SQUARE

    def colour(y: int, x: int) -> str | None:
        if not (weight := weights[y][x] if y < len(weights) else 0):
            return None
        if weight == CENTRE:
            return "#e5534b" if alive else "#0b0d14"
        return (ACCENT if on else "#aab0c0") if block & weight else FAINT

    columns = range(len(weights[0]))
    return tuple(
        Text.assemble(*(_half_blocks(colour(y, x), colour(y + 1, x)) for x in columns))
        for y in range(0, len(weights), 2)
    )


def _half_blocks(upper: str | None, lower: str | None) -> tuple[str, Style]:
    return ("▀", Style(color=upper, bgcolor=lower)) if upper else ("▄" if lower else " ", Style(color=lower))


def _life(rule: LifeRule, opened: Opened) -> list[Line]:
    def count_spot(alive: bool, count: int) -> Spot:
        letters = rule.letters(alive, count).values()
        label = f"[{count}]" if all(letters) else f"({count})" if any(letters) else f" {count} "
        about = f"Whether a {'live cell survives' if alive else 'cell is born'} with {count} neighbours."
        toggle = partial(rule.toggled, blocks_of(rule.shape, alive, count))
        return Spot(
            styled((label, ON if any(letters) else OFF)),
            about,
            toggle,
            visit=partial(opened.open, alive=alive, count=count),
        )

    def letter_spot(letter: str, on: bool) -> Spot:
        alive = opened.alive
        count = opened.count
        about = f"{'Survival' if alive else 'Birth'} on {count}{letter}: this arrangement, turned or mirrored."
        toggle = partial(rule.toggled, blocks_of(rule.shape, alive, count, letter))
        picture = _block(letters_of(rule.shape, count)[letter], alive, on, rule.shape)
        label = (f"[{letter}]" if on else letter).center(len(picture[0]))
        return Spot(styled((label, ON if on else OFF)), about, toggle, picture)

    lines: list[Line] = []
    for alive, heading in ((False, "born"), (True, "survive")):
        lines.append((heading, [count_spot(alive, count) for count in range(rule.most + 1)]))
        if alive == opened.alive and letters_of(rule.shape, opened.count):
            spots = [letter_spot(*each) for each in rule.letters(alive, opened.count).items()]
            lines += [("", spots[start : start + 7]) for start in range(0, len(spots), 7)]
    return lines


def _wolfram(rule: LifeRule) -> list[Line]:
    def spot(above: int, blocks: Array) -> Spot:
        on = rule.entries[64 * above]
        picture = (styled((f"{above:03b}".replace("0", "·").replace("1", "█"), PLAIN)),)
        return Spot(
            styled((" █ ", ON) if on else (" · ", OFF)),
            "The cell below these three.",
            partial(rule.toggled, blocks),
            picture,
        )

    return [("", [spot(above, blocks) for above, blocks in enumerate(rule.parts(), 1)][::-1])]


def _modern(rule: ModernRule, opened: Opened) -> list[Line]:
    opened.open(step=min(opened.step, len(rule.steps) - 1), state=min(opened.state, rule.states - 1))
    number = opened.step
    state = opened.state
    step = rule.steps[number]

    def page(name: str, value: int, count: int, first: int) -> Line:
        start = max(0, min(value - 3, count - 7)) if count > 9 else 0
        spots = [
            Spot(
                styled((f"[{each + first}]", ON) if each == value else (f" {each + first} ", OFF)),
                f"Space shows the table of this {name}.",
                partial(opened.open, **{name: each}),
            )
            for each in range(start, min(count, start + (7 if count > 9 else 9)))
        ]
        return name, spots

    def code(letter: str, about: str) -> Spot:
        recoded = step._replace(codes=step.codes[:state] + letter + step.codes[state + 1 :])
        label = (f"[{letter}]", ON) if step.codes[state] == letter else (f" {letter} ", OFF)
        return Spot(
            styled(label), f"A cell in this state is counted {about}.", partial(rule.with_step, number, recoded)
        )

    def entry(sides: int, corners: int) -> Spot:
        result = int(step.results[state][5 * sides + corners])
        about = f"State {state}, with {sides} sides and {corners} corners counted, becomes {result}."
        following = partial(rule.with_result, number, state, 5 * sides + corners, (result + 1) % rule.states)
        return Spot(styled((f" {result} ", ON if result else DIM)), about, following)

    meanings = (
        "by none of its neighbours",
        "by all eight",
        "only by those at its sides",
        "only by those at its corners",
    )
    return [
        page("step", number, len(rule.steps), 1),
        page("state", state, rule.states, 0),
        ("counted", [code(*each) for each in zip(CODES, meanings, strict=True)]),
        ("corners  0  1  2  3  4", []),
        *((counted(sides, "side"), [entry(sides, corners) for corners in range(5)]) for sides in range(5)),
    ]


def _part(rule: PartedRule, part: RulePart) -> list[Line]:
    entries = rule.entries(part)
    is_set = isinstance(getattr(rule, part.field), frozenset)
    width = max(len(str(each)) for each in (entries if is_set else entries.values())) if entries else 0

    def spot(index: int, value: int) -> Spot:
        text = f"{index if is_set else value:>{width}}"
        label = f"[{text}]" if is_set and value else f" {text}{' ' if part.columns < 10 else ''}"
        lower = None if is_set else partial(rule.nudged, part, index, -1)
        about = part.about(index) + (" + and - change it." if len(part.values) > 2 and lower else "")
        return Spot(styled((label, ON if value else OFF)), about, partial(rule.nudged, part, index, 1), lower=lower)

    spots = [spot(*entry) for entry in entries.items()]
    columns = 28 // (width + 2)
    columns = min(part.columns, columns) if part.columns < 10 else part.columns
    rows = [spots[start : start + columns] for start in range(0, len(spots), columns)]
    return [(part.heading if not number else "", row) for number, row in enumerate(rows)]
