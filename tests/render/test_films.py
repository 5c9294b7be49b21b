import numpy as np
import pytest
from PIL import Image, ImageSequence

import tca as library


def film(tca, name, *arguments):
    tca("run", *arguments, "-o", name)
    frames, durations = [], []
    with Image.open(name) as image:
        for frame in ImageSequence.Iterator(image):
            frames.append(np.array(frame.convert("RGB"), int))
            durations.append(frame.info["duration"])
    return frames, durations


@pytest.mark.parametrize(
    ("arguments", "period"), [(["pulsar"], 3), (["pentadecathlon"], 15), (["glider", "--set", "follow=on"], 4)]
)
def test_a_periodic_pattern_loops_exactly(tca, arguments, period):
    frames, _ = film(tca, "a.webp", *arguments)
    assert len(frames) % period == 0
    assert not np.array_equal(frames[0], frames[1])
    assert np.array_equal(frames, np.roll(frames, period, axis=0))


def test_any_other_film_fades_into_its_first_frame(tca):
    def jump(*options):
        frames, _ = film(tca, f"{len(options)}.gif", "--rule", "wave-2d", "--seed", 1, "--scale", 1, *options)
        return np.abs(frames[-1] - frames[0]).mean()

    assert jump() < 0.2 * jump("--no-loop")


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_a_film_keeps_its_frame_rate(tca, name):
    assert sum(film(tca, name, "--rule", "life", "--size", "40x30", "--frames", 30, "--fps", 30)[1]) == 1000


def test_a_film_can_skip_its_opening(tca):
    options = "--rule", "life", "--seed", 1, "--size", "40x30", "--no-loop"
    whole, _ = film(tca, "a.webp", *options, "--steps", 9)
    assert np.array_equal(film(tca, "b.webp", *options, "--skip", 6, "--steps", 3)[0], whole[6:])


def test_a_film_too_wide_for_its_format_is_refused(tca):
    assert tca("run", "glider", "--frames", 2, "--resolution", "17000x2", "-o", "a.webp").refused("16,383")


def test_a_large_picture_gets_a_large_world(tca):
    tca("run", "--rule", "wave-2d", "--resolution", "1920x1080", "-o", "a.png")
    assert library.open("a.png").describe()["size"] == [960, 540]


def test_a_short_loop_has_its_afterglow_from_the_first_frame(tca):
    frames, _ = film(tca, "a.webp", "pulsar", "--set", "colouring=glow", "--frames", 12, "--steps", 12)
    assert np.abs(frames[0] - frames[9]).max() <= 2


def test_a_loop_has_its_afterglow_from_the_first_frame(tca):
    frames, _ = film(tca, "a.webp", "pentadecathlon", "--set", "colouring=glow")
    assert np.abs(np.array(frames) - np.roll(frames, 15, axis=0)).max() <= 2
