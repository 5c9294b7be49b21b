"""Lays out each kind of discrete rule as lines of spots that can be walked and toggled.

A spot is a place that the editor's cursor can rest on. In a Life-like rule, a count is a number of live neighbours,
and Hensel's letters name its arrangements, as the `a` does in B2a. A block is one arrangement of 3x3 cells, as a number
with a bit for each. Modern CA and MCell are other programs, whose notations tca reads.
"""

from dataclasses import dataclass
from functools import partial

from rich.style import Style
from rich.text import Text

from tca.screens.rule_editor.neighbourhood import draw_neighbourhood
from tca.screens.rule_editor.spots import GridLine, Spot
from tca.screens.theme import DIM, KEY, MUTED, PLAIN
from tca.screens.widgets.text import styled
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.discrete.transitions import NE
from tca.sim.names import counted
from tca.sim.notations.hensel import letters_of
from tca.sim.notations.lifelike import LifeRule, blocks_of
from tca.sim.notations.mcell.parts import PartedRule, RulePart
from tca.sim.notations.modern import COUNTING_CODES, ModernRule

ON = KEY
OFF = Style(color=MUTED)
SPOT_COLUMNS = 28
"""The room for the spots of one line, beside the margin with its heading."""

BIRTH_HEADING = "born"
SURVIVAL_HEADING = "survive"
DEFAULT_EXPANDED_COUNT = 3
LETTERS_PER_LINE = 7

# Modern CA has a table for each step and state, which are chosen from lines of tabs.
MAX_TABS = 9
SCROLLED_TABS = 7
"""If there are more than `MAX_TABS` tabs, this many are shown, round the chosen one."""
TABLE_SIDE = 5
"""A table is indexed by how many sides and how many corners are counted, each from 0 to 4."""
MEANING_OF_CODES = (
    "by none of its neighbours",
    "by all eight",
    "only by those at its sides",
    "only by those at its corners",
)
"""How a cell is counted under each of the letters in `COUNTING_CODES`."""

MIN_DENSE_TABLE_COLUMNS = 10
"""An MCell table with this many columns keeps them all on one line, by having only one space between its entries."""


@dataclass
class ExpandedParts:
    """Which parts of a rule are laid out in full, where the rule is too large to show all at once."""

    is_survival: bool = False
    """Whether the letters shown, in a Life-like rule, are those of survival and not of birth."""
    count: int = DEFAULT_EXPANDED_COUNT
    """The count of neighbours whose letters are shown, in a Life-like rule."""
    step: int = 0
    """The step whose table is shown, in a Modern CA rule."""
    state: int = 0
    """The state whose table is shown, in a Modern CA rule."""

    def expand_count(self, is_survival: bool, count: int) -> None:
        self.is_survival = is_survival
        self.count = count

    def expand_lowest_birth(self, rule: LifeRule) -> None:
        """Choose the lowest count at which a rule has any birth, since that shapes the rule the most."""
        birth_counts = (count for count in range(rule.neighbour_count) if any(rule.letters(False, count).values()))
        self.count = next(birth_counts, DEFAULT_EXPANDED_COUNT)


def grid_lines(rule: SpelledRule, expanded: ExpandedParts) -> list[GridLine]:
    """Lay out a rule. A kind of rule that has no grid gets no lines, and can be edited only as text."""
    if isinstance(rule, LifeRule) and rule.style == "counts":
        return _lifelike_lines(rule, expanded)
    if isinstance(rule, LifeRule) and rule.style == "wolfram":
        return _wolfram_lines(rule)
    if isinstance(rule, PartedRule):
        return [line for part in rule.parts for line in _part_lines(rule, part)]
    if isinstance(rule, ModernRule):
        return _modern_lines(rule, expanded)
    return []


def _option_label(option: object, is_on: bool) -> Text:
    return styled((f"[{option}]", ON) if is_on else (f" {option} ", OFF))


def _wrapped(heading: str, spots: list[Spot], per_line: int) -> list[GridLine]:
    """Share some spots among as many lines as they need. Only the first line has the heading."""
    return [
        GridLine(heading if start == 0 else "", spots[start : start + per_line])
        for start in range(0, len(spots), per_line)
    ]


# Life-like rules, such as B3/S23 and B2-a/S12


def _lifelike_lines(rule: LifeRule, expanded: ExpandedParts) -> list[GridLine]:
    """Make a line of counts for birth and another for survival, with Hensel's letters below the expanded count."""
    lines = []
    for is_survival, heading in ((False, BIRTH_HEADING), (True, SURVIVAL_HEADING)):
        counts = [_count_spot(rule, is_survival, count, expanded) for count in range(rule.neighbour_count + 1)]
        lines.append(GridLine(heading, counts))
        if is_survival == expanded.is_survival and letters_of(rule.shape, expanded.count):
            letters = rule.letters(is_survival, expanded.count)
            spots = [_letter_spot(rule, is_survival, expanded.count, letter, on) for letter, on in letters.items()]
            lines += _wrapped("", spots, LETTERS_PER_LINE)
    return lines


def _count_spot(rule: LifeRule, is_survival: bool, count: int, expanded: ExpandedParts) -> Spot:
    """Make the spot that toggles a whole count. It is in round brackets if only some of its letters are on."""
    letters_on = rule.letters(is_survival, count).values()
    is_partly_on = any(letters_on) and not all(letters_on)
    label = styled((f"({count})", ON)) if is_partly_on else _option_label(count, all(letters_on))
    help = f"Whether a {'live cell survives' if is_survival else 'cell is born'} with {count} neighbours."
    toggle = partial(rule.toggled, blocks_of(rule.shape, is_survival, count))
    return Spot(label, help, toggle, on_visit=partial(expanded.expand_count, is_survival, count))


def _letter_spot(rule: LifeRule, is_survival: bool, count: int, letter: str, is_on: bool) -> Spot:
    """Make the spot that toggles one arrangement of a count of neighbours, under a picture of that arrangement."""
    live_neighbours = letters_of(rule.shape, count)[letter]
    picture = draw_neighbourhood(live_neighbours, is_alive=is_survival, is_lit=is_on, is_hexagonal=rule.shape == "H")
    label = (f"[{letter}]" if is_on else letter).center(len(picture[0]))
    help = f"{'Survival' if is_survival else 'Birth'} on {count}{letter}: this arrangement, turned or mirrored."
    toggle = partial(rule.toggled, blocks_of(rule.shape, is_survival, count, letter))
    return Spot(styled((label, ON if is_on else OFF)), help, toggle, picture)


# Wolfram's rules as Golly runs them, such as W110


def _wolfram_lines(rule: LifeRule) -> list[GridLine]:
    """Make a spot for each arrangement of the three cells above, from 111 down to 001. Nothing is born under 000."""
    spots = []
    for cells_above, blocks in enumerate(rule.block_groups(), start=1):
        is_on = rule.entries[cells_above * NE]  # Multiplying by NE shifts the three bits into a block's top row.
        picture = styled((f"{cells_above:03b}".replace("0", "·").replace("1", "█"), PLAIN))
        label = styled((" █ ", ON) if is_on else (" · ", OFF))
        spots.append(Spot(label, "The cell below these three.", partial(rule.toggled, blocks), (picture,)))
    spots.reverse()
    return [GridLine("", spots)]


# Modern CA


def _modern_lines(rule: ModernRule, expanded: ExpandedParts) -> list[GridLine]:
    """Make the tabs that choose a step and a state, then how that state is counted, then its table of results."""
    expanded.step = min(expanded.step, len(rule.steps) - 1)
    expanded.state = min(expanded.state, rule.states - 1)
    code_spots = [
        _code_spot(rule, expanded.step, expanded.state, code, meaning)
        for code, meaning in zip(COUNTING_CODES, MEANING_OF_CODES, strict=True)
    ]
    lines = [
        _tab_line(expanded, "step", tab_count=len(rule.steps), first_label=1),
        _tab_line(expanded, "state", tab_count=rule.states, first_label=0),
        GridLine("counted", code_spots),
        GridLine("corners  0  1  2  3  4", []),
    ]
    for sides in range(TABLE_SIDE):
        spots = [_result_spot(rule, expanded.step, expanded.state, sides, corners) for corners in range(TABLE_SIDE)]
        lines.append(GridLine(counted(sides, "side"), spots))
    return lines


def _tab_line(expanded: ExpandedParts, field: str, tab_count: int, first_label: int) -> GridLine:
    """Make the line of tabs that sets a field of `expanded`, whose name is also the line's heading."""
    chosen = getattr(expanded, field)
    if tab_count <= MAX_TABS:
        shown = range(tab_count)
    else:
        first = max(0, min(chosen - SCROLLED_TABS // 2, tab_count - SCROLLED_TABS))
        shown = range(first, first + SCROLLED_TABS)
    help = f"Enter shows the table of this {field}."
    spots = [
        Spot(_option_label(tab + first_label, tab == chosen), help, partial(setattr, expanded, field, tab))
        for tab in shown
    ]
    return GridLine(field, spots)


def _code_spot(rule: ModernRule, step_index: int, state: int, code: str, meaning: str) -> Spot:
    """Make the spot that has a state counted in one way."""
    step = rule.steps[step_index]
    recoded_step = step._replace(codes=step.codes[:state] + code + step.codes[state + 1 :])
    label = _option_label(code, step.codes[state] == code)
    return Spot(label, f"A cell in this state is counted {meaning}.", partial(rule.with_step, step_index, recoded_step))


def _result_spot(rule: ModernRule, step_index: int, state: int, sides: int, corners: int) -> Spot:
    """Make the spot for one entry of a table. Pressing it moves the entry on to the next state."""
    entry = TABLE_SIDE * sides + corners
    result = int(rule.steps[step_index].results[state][entry])
    help = f"State {state}, with {sides} sides and {corners} corners counted, becomes {result}."
    move_on = partial(rule.with_result, step_index, state, entry, (result + 1) % rule.states)
    return Spot(styled((f" {result} ", ON if result else DIM)), help, move_on)


# MCell's families, whose rules are made of parts


def _part_lines(rule: PartedRule, part: RulePart) -> list[GridLine]:
    """Lay out one part of a rule: a set, whose members are toggled, or some numbers, which are raised and lowered."""
    entries = rule.entries(part)
    is_set = isinstance(getattr(rule, part.field), frozenset)
    shown_numbers = entries.keys() if is_set else entries.values()
    digits = max((len(str(number)) for number in shown_numbers), default=0)
    make_spot = _member_spot if is_set else _number_spot
    spots = [make_spot(rule, part, index, value, digits) for index, value in entries.items()]
    if part.columns >= MIN_DENSE_TABLE_COLUMNS:
        return _wrapped(part.heading, spots, part.columns)
    spots_that_fit = SPOT_COLUMNS // (digits + len("[]"))
    return _wrapped(part.heading, spots, min(part.columns, spots_that_fit))


def _member_spot(rule: PartedRule, part: RulePart, member: int, is_in_set: int, digits: int) -> Spot:
    text = str(member).rjust(digits)
    label = styled((f"[{text}]", ON) if is_in_set else (_padded(text, part), OFF))
    return Spot(label, part.explain(member), partial(rule.nudged, part, member, 1))


def _number_spot(rule: PartedRule, part: RulePart, index: int, value: int, digits: int) -> Spot:
    label = styled((_padded(str(value).rjust(digits), part), ON if value else OFF))
    help = part.explain(index)
    if len(part.values) > 2:
        help += " + and - change it."
    return Spot(label, help, partial(rule.nudged, part, index, 1), decrease=partial(rule.nudged, part, index, -1))


def _padded(text: str, part: RulePart) -> str:
    return f" {text}" if part.columns >= MIN_DENSE_TABLE_COLUMNS else f" {text} "
