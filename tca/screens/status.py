"""What the two lines below the board say."""

import fnmatch
from collections.abc import Iterable, Sequence
from typing import Any

from rich.text import Text

from tca.experiment.experiment import Experiment
from tca.experiment.playback import FLAT_OUT, Playback
from tca.render.facts import shortened
from tca.screens.background_hunt import Hunt
from tca.screens.board.frame import Frame
from tca.screens.keymap import Command, Keymap, spelled
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN, WRONG
from tca.screens.widgets.text import spread, styled


def status_line(experiment: Experiment, frame: Frame | None, hunt: Hunt | None, width: int) -> Text:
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
    has_room = room > min(len(rule), 12)
    if recipe.title != recipe.rule.title and has_room and (width >= 110 or recipe.rule.runs_patterns):
        left += styled((f"  {shortened(rule, min(room, 50))}", DIM))
    return spread(left, right, width, keep_right=True)


def footer_keys(keymap: Keymap[Any], commands: Sequence[Command]) -> list[tuple[str, str]]:
    """Pairs of some keys and their label."""
    first_keys = {each.action.id: each.keys[0] for each in reversed(commands) if each.keys and each.is_available}
    pairs = [("type", keymap.typing)] if keymap.typing else []
    for patterns, label in keymap.footer.items():
        ids = [id for pattern in patterns.split() for id in fnmatch.filter(reversed(first_keys), pattern)]
        pairs += [(spelled([first_keys[id] for id in ids]), label)] if ids else []
    return pairs


def footer_line(keys: Iterable[tuple[str, str]], width: int) -> Text:
    line = Text(end="")
    for key, label in keys:
        item = styled((f" {key}", KEY), (f" {label} ", DIM))
        if line.cell_len + item.cell_len > width + 1:
            break
        line += item
    line.rstrip()
    return line
