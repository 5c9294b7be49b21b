"""Drives the real interface by its keys, with no terminal."""

import asyncio
import functools
import time
from contextlib import asynccontextmanager

from textual import events

from tca import cli
from tca.commands.lab import build_app
from tca.commands.shared.options import open_options_of
from tca.experiment.edits import Draw
from tca.settings.profile import Profile
from tests.panes import snapshot


def asynchronous(test):
    return functools.wraps(test)(lambda *args, **kwargs: asyncio.run(test(*args, **kwargs)))


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app, self.lab, self.experiment = pilot, pilot.app, pilot.app.lab, pilot.app.lab.experiment

    async def press(self, keys):
        """Names of keys, with spaces between."""
        for key in keys.split():
            self.app.post_message(events.Key(key, key if len(key) == 1 else " " if key == "space" else None))
        await self.pilot.pause()

    async def type(self, text):
        await self.press(" ".join(char.replace(" ", "space") for char in text))

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.pilot.pause()

    async def choose(self, label, value=None):
        """Walk to a row of the open form, then press it or type a value into it."""
        for _ in range(60):
            chosen = self.lab.panel._rows.chosen
            if label in (chosen.label, getattr(chosen, "name", "").replace("_", " ")):
                await self.press("enter")
                if value is not None:
                    await self.type(str(value))
                    await self.press("enter")
                return
            self.lab.panel._rows.move(1)
        raise AssertionError(f"no row {label!r} in\n{self.text}")

    async def go(self, generation):
        await self.press("g")
        await self.type(str(generation))
        await self.press("enter")
        await self.until(lambda: self.lab.panel is None)

    def draw(self, cells, state=1):
        for x, y in cells:
            self.experiment.edit("drawing", Draw(x, y, state), merge=True)
        self.lab.update_screen()

    async def until(self, condition, timeout=30):
        holds = (lambda: condition in self.text) if isinstance(condition, str) else condition
        end = time.monotonic() + timeout
        while not holds():
            assert time.monotonic() < end, f"never saw {condition!r}:\n{self.text}"
            await asyncio.sleep(0.03)

    @property
    def text(self):
        toasts = [notification.message for notification in self.app._notifications]
        return "\n".join([*(strip.text for strip in self.lab._compositor.render_strips()), *toasts])

    @property
    def recipe(self):
        return self.experiment.focused.recipe

    @property
    def world(self):
        return snapshot(self.experiment.focused).world


@asynccontextmanager
async def lab(*arguments, size=(80, 24), paused=False):
    options, profile = cli.parser_for("lab").parse_args(["--seed", "1", *map(str, arguments)]), Profile.load()
    profile.sections["lab"] |= {"colors": "truecolor", "fps": 15, "panes": 9, "graphics": options.graphics or "blocks"}
    open_options = open_options_of(options, options.size)
    app = build_app(options.file, open_options, options.panes, profile)
    app.lab.experiment.paused |= paused
    async with app.run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.until(lambda: driver.lab.board.focused.frame)
        yield driver
