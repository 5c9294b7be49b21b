"""The lab, the saver and the preview know of an encoder only what its interface says."""

import pyte
import pytest

from screensaver.player import Player
from tca.render.picture import Picture
from tca.sim.world import Size
from tca.terminal.depth import Depth
from tca.terminal.display import Display
from tca.terminal.encoder import Encoder
from tca.terminal.scheduler import FrameScheduler
from tests.screens.driving import asynchronous, lab


class Digits(Encoder):
    """Two pixels by three, as sextants are. Each character is how many of its pixels are lit."""

    name, pixels_per_character, block, cheaper = "digits", Size(2, 3), None, ()

    def codes(self, picture):
        return (picture.pixels != picture.ground).astype("int32")

    def rows(self, codes, shown=None, compiled=True):
        counts = codes.reshape(len(codes) // 3, 3, -1, 2).sum(axis=(1, 3))
        return ["".join(map(str, row)) for row in counts]


@pytest.fixture(autouse=True)
def digits(monkeypatch):
    monkeypatch.setattr("tca.terminal.display.HalfBlocks", Digits)


def lit(rows):
    return sum(int(char) for row in rows for char in row)


def test_a_preview(tca):
    *rows, _ = tca("preview", "glider", "--size", "4x3").out.splitlines()
    assert ([len(row) for row in rows], lit(rows)) == ([4, 4], 5)


@asynchronous
async def test_the_lab():
    async with lab("glider", "--set", "zoom=-2", paused=True) as t:
        frame = t.lab.board.focused.frame
        assert frame.codes.shape[::-1] == (160, 66)
        rows = [strip.crop(10, 70).render(t.app.console) for strip in frame.strips]
        assert ({len(row) for row in rows}, len(rows), lit(rows)) == ({60}, 22, 5)


def test_the_saver():
    class Screen(pyte.Screen):
        size, is_over, is_sending, needs_repaint = Size(30, 10), False, False, True

        def wait(self, seconds):
            pass

        def write(self, data, is_image=False):
            pyte.ByteStream(self).feed(data)
            self.is_over = True

    class Scenes:
        playing, monitor = None, "modern"

        def picture(self, size, *_):
            return Picture.filled(size, 1)._replace(ground=0)

    screen = Screen(30, 10)
    Player(screen, Display(Depth.TRUE), FrameScheduler(Digits(Depth.TRUE), 30), Scenes(), has_cards=True).play(5)
    assert screen.display == ["6" * 30] * 10
