"""What the two lines below the board say.

▸ Gosper glider gun  B3/S23  The first known gun.        generation 120 · 61 cells · 60/s     the status bar
  title              remark                              facts
f10 menu  i identify  k draw  f follow  o open  ? keys  q quit                                the footer
"""

import fnmatch
from collections.abc import Callable, Iterable, Sequence
from textwrap import shorten
from typing import Any, NamedTuple

from rich.text import Text

from tca.experiment.experiment import Experiment
from tca.experiment.playback import FLAT_OUT, Playback
from tca.render.facts import shorten_title
from tca.screens.board.frame import Frame
from tca.screens.keymap import Command, Keymap, format_keys
from tca.screens.state.hunt import Hunt
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN, WRONG
from tca.screens.widgets.text import spread, styled, word_at
from tca.sim import catalog
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.names import slug
from tca.sim.recipe import Recipe

PAUSED_MARK = " paused "
MIN_TITLE_COLUMNS = 20
"""The title is cut to half the width of the screen, but never to fewer columns than this."""
COLUMNS_BESIDE_REMARK = 3
MIN_DESCRIPTION_COLUMNS = 13
"""With less room than this, the description is left out."""
MAX_RULE_COLUMNS = 50
"""A rule that is spelled out before the description is shortened to this."""
MAX_DESCRIPTION_CHARACTERS = 300


def status_line(experiment: Experiment, frame: Frame | None, hunt: Hunt | None, width: int, greeting: str = "") -> Text:
    """Write the status bar for the focused pane, whose latest frame is `frame`."""
    pane = experiment.focused
    recipe = pane.recipe
    # Just after the rule has changed, the latest frame is still of the old one.
    current_frame = frame if frame and frame.request.pane.recipe.rule == recipe.rule else None
    rule_title = current_frame.rule_title if current_frame else recipe.rule.title

    left = _title(experiment, rule_title, width)
    if fault := recipe.rule.fault or str(pane.run.fault or ""):
        return left + styled((f"  {fault}", WRONG))
    right = _facts(experiment, frame, hunt)

    room = width - left.cell_len - right.cell_len - COLUMNS_BESIDE_REMARK
    if current_frame and current_frame.has_died:
        can_undo = experiment.undo_stack.depth and pane.run.history.events
        advice = "u undoes the change" if can_undo else "s starts again"
        left += styled((f"  It has died out; {advice}", KEY))
    elif greeting:
        left += styled((f"  {greeting}", KEY))
    elif room >= MIN_DESCRIPTION_COLUMNS:
        left += styled((f"  {_rule_and_description(recipe, rule_title, room)}", DIM))
    return spread(left, right, width, keep_right=True)


def _title(experiment: Experiment, rule_title: str, width: int) -> Text:
    """Write the start of the status bar: whether the lab is paused, and the name of the world or else of its rule."""
    recipe = experiment.focused.recipe
    name = recipe.title
    if name == recipe.rule.title:
        name = shorten_title(rule_title, width // 2 - len(PAUSED_MARK) - 1)
    mark = (PAUSED_MARK, CHOSEN) if experiment.paused else (" ▸", KEY)
    title = styled(mark, (f" {name}", PLAIN))
    title.truncate(max(MIN_TITLE_COLUMNS, width // 2), overflow="ellipsis")
    return title


def _facts(experiment: Experiment, frame: Frame | None, hunt: Hunt | None) -> Text:
    """Write the end of the status bar: any modes that are easy to forget, the frame's facts, and the speed."""
    parts = []
    if experiment.change_all:
        parts += [("changing all", KEY), (" · ", DIM)]
    if hunt and hunt.is_running:
        parts += [(f"hunting {hunt.share_done:.0%}", KEY), (" · ", DIM)]

    playback = Playback.of(experiment.focused.recipe)
    speed = "flat out" if playback.pace >= FLAT_OUT else f"{playback.pace:g}/s"
    if playback.step_power:
        speed = f"2^{playback.step_power} × {speed}"
    facts = list(frame.facts) if frame else []
    if not frame or not experiment.paused or playback.step_power:  # The size of a step matters even while paused.
        facts.append(speed)
    return styled(*parts, (f"{' · '.join(facts)} ", DIM))


def _rule_and_description(recipe: Recipe, rule_title: str, columns: int) -> str:
    """Describe a world in some columns. A pattern that has a name of its own has its rule put first."""
    text = description_of(recipe)
    if recipe.title != recipe.rule.title and runs_patterns(recipe.rule):
        text = f"{shorten_title(rule_title, min(columns, MAX_RULE_COLUMNS))}  {text}"
    return shorten(text, columns, placeholder="…") if len(text) > columns else text


def description_of(recipe: Recipe) -> str:
    """Describe a world in one line, by its caption, its file's first comment, its preset or else its rule."""
    is_generated = not recipe.origin or recipe.is_resumed
    preset = catalog.presets().get(slug(recipe.name)) if is_generated else None
    first_comment = recipe.comments[0] if recipe.comments else ""
    preset_description = preset.description if preset else ""
    description = recipe.caption or first_comment or preset_description or recipe.rule.description
    first_line = description.partition("\n")[0][:MAX_DESCRIPTION_CHARACTERS]
    return " ".join(first_line.split())


class FooterKey(NamedTuple):
    """One item of the footer: some keys as they are written, their label, and what a click on them does."""

    keys: str
    label: str
    run: Callable[[], object] | None = None


def footer_keys(keymap: Keymap[Any], commands: Sequence[Command]) -> list[FooterKey]:
    """List the items that the keymap wants in the footer, apart from those that no key can do just now."""
    usable: dict[str, Command] = {}
    for command in commands:
        if command.keys and command.is_available:
            usable.setdefault(command.action.id, command)  # A dialog's own action hides the lab's of the same id.

    items = [FooterKey("type", keymap.typing)] if keymap.typing else []
    for id_patterns, label in keymap.footer.items():
        matches = [usable[id] for pattern in id_patterns.split() for id in fnmatch.filter(usable, pattern)]
        if matches:
            first_keys = [command.keys[0] for command in matches]
            items.append(FooterKey(format_keys(first_keys), label, matches[-1].run))
    return items


def footer_line(items: Iterable[FooterKey], width: int) -> Text:
    """Write the footer, with as many whole items as fit."""
    line = Text(end="")
    for item in items:
        text = styled((f" {item.keys}", KEY), (f" {item.label} ", DIM))
        if line.cell_len + text.cell_len > width + 1:  # The space after the last item need not fit.
            break
        line += text
    line.rstrip()
    return line


def footer_key_at(items: Sequence[FooterKey], column: int) -> FooterKey | None:
    """Return the item that `footer_line` puts at a column, if there is one."""
    index = word_at(column, [f" {item.keys} {item.label} " for item in items])
    return None if index is None else items[index]
