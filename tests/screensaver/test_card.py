"""The card that names each scene."""

from dataclasses import replace

from screensaver.card import draw_card
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tca.terminal.depth import Depth


def test_a_caption_that_is_cut_ends_in_an_ellipsis():
    world = replace(resolve("life"), caption="very " * 100).create()
    card = draw_card([world], Size(80, 24), Depth.TRUE)
    assert "very…" in card.text
    assert "?" not in card.text
