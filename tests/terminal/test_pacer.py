"""The scheduler and its pacer, against a simulated link and clock."""

import numpy as np
import pytest

from tca.render.picture import Picture
from tca.terminal.depth import Depth
from tca.terminal.encoders.halfblocks import HalfBlocks
from tca.terminal.pacer import Pacer
from tca.terminal.scheduler import FrameScheduler

BEST = HalfBlocks(Depth.TRUE)
SIZES = dict(zip((BEST, *BEST.cheaper), (280_000, 47_000, 30_000, 16_000, 12_000, 8_000, 5_000), strict=True))


def simulate(rate_at, seconds, delay=0.02, pacer=None, start_up=0):
    """When each frame was sent, how long it took to be drawn, and its quality."""
    pacer, frames = pacer or Pacer(), []
    scheduler = FrameScheduler(BEST, 30, pacer)
    pacer.begin_session(0)
    link_free, replies = 0, [2 * delay + start_up]
    for now in np.arange(0, seconds, 0.002):
        while replies and replies[0] <= now:
            pacer.record_reply(replies.pop(0))
        if scheduler.seconds_to_wait(now) > 0:
            continue
        if not scheduler.begin(now, (written := []).append):
            replies.append(now + len(written[0]) / rate_at(now) + 2 * delay)
        else:
            while not scheduler.accept(size := SIZES[quality := scheduler.encoder], now):
                pass
            scheduler.sent(size, now)
            link_free = max(link_free, now) + size / rate_at(now)
            replies.append(link_free + 2 * delay)
            frames.append((now, link_free + delay - now, quality))
            assert len(replies) <= 2
    return frames


def test_a_fast_link_gets_every_frame_at_its_best():
    frames = simulate(lambda now: 1e8, 5, delay=0.001)
    assert len(frames) > 135
    assert {quality for *_, quality in frames} == {BEST}


def test_a_distant_link_is_not_mistaken_for_a_thin_one():
    assert {quality for *_, quality in simulate(lambda now: 1e8, 5, delay=0.1)} == {BEST}


@pytest.mark.parametrize("start_up", [0, 0.1])
def test_a_slow_link_never_queues_even_at_the_first_frame(start_up):
    frames = simulate(lambda now: 125_000, 20, start_up=start_up)
    assert max(wait for _, wait, _ in frames) < 0.25
    assert len(frames) > 5 * 20


def test_colours_go_before_detail_and_both_come_back():
    frames = simulate(lambda now: 1e8 if now < 5 or now > 45 else 6e5 if now < 25 else 125_000, 60)

    def quality_at(moment):
        return next(quality for now, _, quality in frames if now > moment)

    assert quality_at(4) == quality_at(58) == BEST
    assert quality_at(20) == HalfBlocks(Depth.INDEXED)
    assert quality_at(40).block != (1, 1)


def test_a_cap_on_bytes_holds():
    frames = simulate(lambda now: 1e8, 20, pacer=Pacer(200_000))
    assert 100_000 < sum(SIZES[quality] for *_, quality in frames) / 20 <= 202_000


def test_a_terminal_that_never_answers_gets_frames_and_no_more_probes():
    pacer = Pacer()
    pacer.begin_session(0)
    assert pacer.seconds_to_wait(0.1) > 0
    assert pacer.seconds_to_wait(1) == 0
    assert pacer.budget_bytes > 10**6
    assert pacer.record_update(10**6, 1) == ""
    assert pacer.seconds_to_wait(1.01) == 0


@pytest.mark.parametrize("quality", BEST.cheaper)
def test_a_lone_cell_survives_any_quality(quality):
    picture = Picture(np.zeros((10, 11), np.uint32), ground=0)
    picture.pixels[9, 10] = 0xFFFFFF
    assert quality.codes(picture)[9, 10] == 231


def test_a_quick_reply_to_a_tiny_update_does_not_make_the_link_look_fast():
    pacer = Pacer()
    pacer.begin_session(0)
    pacer.record_reply(0.001)
    for now, size, seconds in ((1, 20_000, 0.161), (2, 700, 0.002)):
        pacer.record_update(size, now)
        pacer.record_reply(now + seconds)
    assert pacer.budget_bytes == pytest.approx(0.14 * 125_000)
