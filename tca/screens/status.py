"""What the two lines below the board say."""

import fnmatch
from collections.abc import Callable, Iterable, Sequence
from textwrap import shorten
from typing import Any, NamedTuple

from rich.text import Text

from tca.experiment.experiment import Experiment
from tca.experiment.playback import FLAT_OUT, Playback
from tca.render.facts import shortened
from tca.screens.board.frame import Frame
from tca.screens.keymap import Command, Keymap, spelled
from tca.screens.state.hunt import Hunt
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN, WRONG
from tca.screens.widgets.text import spread, styled
from tca.sim import catalog
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.names import slug
from tca.sim.recipe import Recipe


def status_line(experiment: Experiment, frame: Frame | None, hunt: Hunt | None, width: int, greeting: str = "") -> Text:
    pane = experiment.focused
    recipe = pane.recipe
    pace = Playback.of(pane.recipe).pace
    is_current = frame and frame.request.pane.recipe.rule == recipe.rule
    rule = frame.rule_title if frame and is_current else recipe.rule.title
    title = shortened(rule, width // 2 - 9) if recipe.title == recipe.rule.title else recipe.title
    left = styled((" paused ", CHOSEN) if experiment.paused else (" ▸", KEY), (f" {title}", PLAIN))
    left.truncate(max(20, width // 2), overflow="ellipsis")
    if fault := recipe.rule.fault or str(pane.run.fault or ""):
        return left + styled((f"  {fault}", WRONG))
    facts = ["flat out" if pace >= FLAT_OUT else f"{pace:g}/s"]
    if power := Playback.of(recipe).step_power:
        facts = [f"2^{power} × {facts[0]}"]
    if frame:
        facts = [*frame.facts, *(facts if not experiment.paused or power else [])]
    scope = [("changing all", KEY), (" · ", DIM)] if experiment.change_all else []
    scope += [(f"hunting {hunt.share:.0%}", KEY), (" · ", DIM)] if hunt and hunt.is_running else []
    right = styled(*scope, (f"{' · '.join(facts)} ", DIM))
    room = width - left.cell_len - right.cell_len - 3
    if frame and is_current and frame.has_died:
        advice = "u undoes the change" if experiment.undo_stack.depth and pane.run.history.events else "s starts again"
        left += styled((f"  It has died out; {advice}", KEY))
    elif greeting:
        left += styled((f"  {greeting}", KEY))
    elif room > 12:
        is_spelled = recipe.title != recipe.rule.title and runs_patterns(recipe.rule)
        about = f"{shortened(rule, min(room, 50))}  {description_of(recipe)}" if is_spelled else description_of(recipe)
        left += styled((f"  {shorten(about, room, placeholder='…') if len(about) > room else about}", DIM))
    return spread(left, right, width, keep_right=True)


def description_of(recipe: Recipe) -> str:
    """In one line."""
    preset = catalog.presets().get(slug(recipe.name)) if not recipe.origin or recipe.is_resumed else None
    own = recipe.caption or next(iter(recipe.comments), "") or (preset.description if preset else "")
    return " ".join((own or recipe.rule.description).partition("\n")[0][:300].split())


class FooterKey(NamedTuple):
    keys: str
    label: str
    run: Callable[[], object] | None = None


def footer_keys(keymap: Keymap[Any], commands: Sequence[Command]) -> list[FooterKey]:
    usable = {each.action.id: each for each in reversed(commands) if each.keys and each.is_available}
    found = [FooterKey("type", keymap.typing)] if keymap.typing else []
    for patterns, label in keymap.footer.items():
        if matching := [usable[id] for pattern in patterns.split() for id in fnmatch.filter(reversed(usable), pattern)]:
            found.append(FooterKey(spelled([each.keys[0] for each in matching]), label, matching[-1].run))
    return found


def footer_line(keys: Iterable[FooterKey], width: int) -> Text:
    line = Text(end="")
    for key, label, _ in keys:
        item = styled((f" {key}", KEY), (f" {label} ", DIM))
        if line.cell_len + item.cell_len > width + 1:
            break
        line += item
    line.rstrip()
    return line
