"""Random keys, clicks and resizes. `make monkey` presses 10,000."""

import asyncio
import random
import shutil
import string
from pathlib import Path

import pytest
from textual import events

from tca.errors import TcaError
from tca.screens.keys.lab_keys import LAB
from tests.formats.test_patterns import CASES
from tests.screens.driving import asynchronous, lab

WORLDS = [
    "",
    "gosper-gun --graphics kitty",
    "--rule wave",
    "--rule 4D20..40/25..30",
    "--rule two-step-brain",
    "--rule standard",
    "--rule hodge --graphics sextants",
    "nd-6d-flat-axes.rle",
    ". --graphics sixel",
]
LEAVING = {"Quit", "Suspend", "Screensaver"}
COMMANDS = [action.keys.split()[0] for action in LAB.actions if action.keys and action.label not in LEAVING]
DIALOGS = [*"ekpwcvtlbIGFiMzKSrogT?:", "f10", "ctrl+t"]
WITHIN = [
    "up",
    "down",
    "down",
    "down",
    "left",
    "right",
    "right",
    "shift+right",
    "shift+left",
    "enter",
    "enter",
    "space",
    "delete",
    "backspace",
    "escape",
    "end",
    "tab",
]
# No / or ~, so that whatever folder gets typed lies near the test's own.
CHARACTERS = string.digits * 3 + "BSbsac-.,+*()[:é"


@pytest.mark.long
@pytest.mark.timeout(1500)
@pytest.mark.parametrize("seed", range(len(WORLDS)), ids=WORLDS)
@asynchronous
async def test_nothing_crashes_or_hangs(seed, monkeypatch, presses, monkey_seed):
    shutil.copytree(CASES, deep := Path(*"abcdefghijkl"))
    monkeypatch.chdir(deep)
    monkeypatch.setattr("tca.screens.background.timers.Timers.start_saver", lambda self: None)
    monkeypatch.setattr("tca.screens.state.hunt.USUAL_RULE_COUNT", 3)
    rng = random.Random(seed + monkey_seed)
    async with lab(*WORLDS[seed].split()) as t:
        t.app.exit = t.app.action_suspend_process = lambda *args, **kwargs: None
        for _ in range(presses // len(WORLDS)):
            async with asyncio.timeout(30):
                roll, (width, height) = rng.random(), t.app.size
                if roll < 0.02:
                    await t.pilot.resize_terminal(rng.choice([1, 9, 40, 80, 80, 160]), rng.choice([1, 4, 24, 24, 48]))
                elif roll < 0.1:
                    kind = rng.choice(
                        [
                            events.MouseDown,
                            events.MouseUp,
                            events.MouseUp,
                            events.MouseMove,
                            events.MouseScrollUp,
                            events.MouseScrollDown,
                        ]
                    )
                    t.app.post_message(
                        kind(
                            None,
                            rng.randrange(width),
                            rng.randrange(height),
                            0,
                            0,
                            rng.choice([1, 1, 3]),
                            False,
                            False,
                            False,
                        )
                    )
                elif t.lab.panel and roll < 0.85:
                    await t.press(rng.choice(WITHIN if roll < 0.68 else CHARACTERS))
                else:
                    await t.press(rng.choice(DIALOGS if rng.random() < 0.25 else COMMANDS))
        await t.pilot.resize_terminal(80, 24)
        await t.press("escape " * 40)
        await t.until(
            lambda: t.lab.panel is None and (t.lab.board.focused.frame or t.lab.board.tiles[t.experiment.focus].problem)
        )
        assert not [pane.run.fault for pane in t.experiment.panes if not isinstance(pane.run.fault, TcaError | None)]
        del t.app.exit
