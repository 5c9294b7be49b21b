import os
import time
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from screensaver.card import draw_card
from screensaver.playing import PlayingScene
from screensaver.sequence import SceneSequence
from screensaver.transitions import Transition
from tca.evolution.faults import Fault
from tca.evolution.statistics import has_stripes
from tca.files.library import library_paths
from tca.files.user_resolver import UserResolver
from tca.render.look import with_settings
from tca.render.monitors import RETRO
from tca.render.picture import Picture
from tca.scenes.audition import audition
from tca.scenes.classics import allowed_kinds, pick_classic
from tca.scenes.deck import Deck
from tca.scenes.kinds import kinds
from tca.scenes.picker import ScenePicker
from tca.scenes.tour import find_pattern_files, find_stop
from tca.settings.preferences import RANDOMIZE, SAVER
from tca.sim.builtin.digital import elementary_values
from tca.sim.parameters import defaults
from tca.sim.protocols import Discrete
from tca.sim.resolver import resolve
from tca.sim.world import Size, World
from tca.terminal.depth import Depth
from tca.terminal.encoders.halfblocks import HalfBlocks
from tests.oracle import needs_bgolly, population_at

STAGE = Size(120, 80)


@pytest.mark.parametrize(
    ("name", "settings", "fault"),
    [
        ("wave-2d", {"start": "zero"}, Fault.FLAT),
        ("oscillators", {"start": "half-max"}, Fault.FLAT),
        ("standard", elementary_values(0), Fault.FLAT),
        ("heat-2d", {"increment": 0, "rate": 0}, Fault.FROZEN),
        ("standard", elementary_values(2), Fault.FROZEN),
        ("standard", elementary_values(51), Fault.FROZEN),
        ("wave", {"stable_dx": False, "dx": 0.03}, Fault.BLOWN_UP),
        ("wave-2d", {"start": "random"}, Fault.NOISE),
        ("standard", {"lambda": 0.93}, Fault.NOISE),
        ("zhabo-tide", {"pace": 60, "detail": 0.3}, Fault.FLASHING),
    ],
)
def test_dull_recipes_are_turned_away(name, settings, fault):
    assert audition(with_settings(resolve(name, 1), settings), STAGE, 10) is fault


def test_a_good_one_comes_back_past_its_opening():
    world = audition(resolve("ripple-tank", 1), STAGE, 10)
    assert isinstance(world, World)
    assert world.generation == 100


def test_the_stripe_test_allows_no_drift_faster_than_light():
    row = np.random.default_rng(0).integers(2, size=50)
    assert has_stripes(np.array([np.roll(row, step) for step in range(9)]), reach=1)
    assert not has_stripes(np.array([np.roll(row, 2 * step) for step in range(9)]), reach=1)


def picker_with(**settings):
    return ScenePicker(defaults(RANDOMIZE) | {"tour": False} | settings, np.random.default_rng(1), UserResolver())


def picks(picker=None, count=30, **settings):
    picker = picker or picker_with(interval=1, **settings)
    return [picker.pick_scene(STAGE)[0].recipe for _ in range(count)]


def classics(**settings):
    rng, settings = np.random.default_rng(1), defaults(RANDOMIZE) | settings
    return [pick_classic(kind, settings, STAGE, rng) for kind in allowed_kinds(settings) for _ in range(30)]


@pytest.mark.parametrize("kind", kinds(), ids=lambda kind: kind.name)
def test_every_classic_opens_by_its_title(kind):
    for recipe in (each for each in kind.recipes if not each.origin):
        assert resolve(recipe.title).rule.ndim in (1, recipe.rule.ndim)


@pytest.mark.parametrize("kind", kinds(), ids=lambda kind: kind.name)
def test_every_scene_moves_and_has_a_card_in_words(kind):
    for recipe in kind.recipes:
        world = replace(recipe, size=Size(64, 48)).create() if not recipe.origin else recipe.create()
        before = world.cells()
        world.step(3)
        assert not np.array_equal(world.cells(), before), recipe.title
        text = draw_card([world], Size(80, 24), Depth.MONO)[1]
        assert "/" not in text
        assert "…" not in text


def test_a_tour_shows_what_fits_and_passes_over_the_rest():
    Path("mine/guns").mkdir(parents=True)
    Path("mine/guns/long_row.rle").write_text("3o2b" * 18 + "4$" + "3o2b" * 18 + "4$3o!")
    Path("mine/tiny.rle").write_text("3o!")
    Path("mine/broken.rle").write_text("<html>")
    rng = np.random.default_rng(0)
    assert {find_stop(find_pattern_files("mine"), STAGE, UserResolver(), rng, False)[1].title for _ in range(9)} == {
        "Long Row"
    }
    Path("mine/rug.rle").write_text("x = 2, y = 2, rule = B234/S\n2o$2o!")
    picker = picker_with(tour=True, tour_folder="mine", cells="digital", interval=1)
    scenes = (picker.pick_candidates(STAGE)[0] for _ in range(40))
    assert "mine/rug.rle" in next(scene for scene in scenes if (scene.name, scene.origin) == ("Rug", "tour")).command


def test_classics_keep_to_the_settings():
    assert {recipe.rule.ndim for recipe in classics()} == {1, 2, 3}
    assert {recipe.look["view"] for recipe in classics(dimensions="1d", views_1d="split")} == {"split"}
    assert len({recipe.look["view"] for recipe in classics(dimensions="1d", views_1d="all")}) == 6
    assert "sheet" in {recipe.look.get("view") for recipe in classics(cells="analog")}
    assert {r.look["palette"] for r in classics(colours=False) if r.title == "Hodge"} == {"sunset"}
    assert all(recipe.values["bump"] for recipe in classics(cells="analog", dimensions="1d"))


@pytest.mark.sweep
def test_all_scenes_keep_to_the_settings():
    is_sweep = bool(os.environ.get("TCA_CONFORMANCE"))
    planes = picks(count=16 if is_sweep else 3, dimensions="2d", cells="analog", palettes="modern", views_2d="3d")
    assert {(r.rule.ndim, r.rule.makes(Discrete), r.look.get("monitor")) for r in planes} == {(2, False, None)}
    assert {recipe.look["view"] for recipe in planes} <= {"sheet", "torus"}
    rows = picks(count=8 if is_sweep else 3, dimensions="1d", cells="digital")
    assert {(recipe.rule.ndim, recipe.rule.makes(Discrete)) for recipe in rows} == {(1, True)}
    assert any(not recipe.notes for recipe in rows)  # A classic.
    lines = picks(count=20 if is_sweep else 3, dimensions="1d", cells="analog", palettes="retro")
    monitors = {recipe.look["monitor"] for recipe in lines}
    assert monitors <= set(RETRO)
    if is_sweep:
        assert any(not recipe.notes for recipe in planes)
        assert monitors == set(RETRO)


@pytest.mark.sweep(sample=1)
@pytest.mark.parametrize(
    "settings", [{"cells": "analog"}, {"cells": "digital"}, {"panes": 4}], ids=["spares", "two families", "a grid"]
)
def test_no_family_comes_twice_running(settings):
    picker, families = picker_with(interval=1, dimensions="1d", **settings), []
    while len(families) < 16:
        families += [candidate.family for candidate in picker.pick_candidates(STAGE)]
    assert all(first != second for first, second in pairwise(families)), families


def test_a_deck_keeps_its_shares_while_no_name_comes_twice_running():
    deck, turns, names = Deck(np.random.default_rng(0)), {kind.name: kind.turns for kind in kinds()}, [""]
    for _ in range(20 * sum(turns.values())):
        names.append(deck.draw(turns, avoid=names[-1:]))
    assert all(first != second for first, second in pairwise(names))
    assert all(abs(names.count(name) - 20 * count) <= count for name, count in turns.items())
    assert deck.draw({"only": 1}, avoid=["only"]) == "only"


@pytest.mark.long
def test_favourites_come_back_and_have_children_and_a_missing_one_is_reported(tca, monkeypatch):
    monkeypatch.setattr("tca.scenes.picker.FAVOURITE_SHARE", 1)
    tca("run", "--rule", "winfree", "--set", "gain=0.5", "-o", "mine.tca")
    Path("broken.tca").write_bytes(Path("mine.tca").read_bytes()[:999])
    picker = picker_with(favourites=["mine.tca", "gone.CA", "broken.tca"], interval=1, dimensions="1d")
    recipes = picks(picker, 18)
    gains = [recipe.values["gain"] for recipe in recipes if recipe.is_resumed]
    assert len(set(gains)) > 5
    assert gains == pytest.approx([0.5] * len(gains), rel=0.05)
    children = [recipe for recipe in recipes if recipe.caption == "A child of Winfree."]
    assert len({child.rule.name for child in children}) > 2
    assert ["gone.CA" in picker.problems[0], "broken.tca" in picker.problems[1]] == [True, True]
    picker.settings["panes"] = 4
    scene = picker.pick_candidates(Size(240, 160))
    assert [each.origin for each in scene].count("favourite") == 1
    assert len({each.world.recipe.look.get("monitor", "modern") for each in scene}) == 1
    assert all((f"monitor={each.monitor}" in each.command) == (each.monitor != "modern") for each in scene)


def test_a_favourite_that_fails_its_audition_is_shown_all_the_same(tca, monkeypatch):
    monkeypatch.setattr("tca.scenes.picker.FAVOURITE_SHARE", 1)
    tca("run", "glider", "-o", "mine.tca")
    assert picks(picker_with(favourites=["mine.tca"], dimensions="1d"), 2)[1].create().population == 5


def test_a_scene_that_dies_is_ended_early():
    def dies(**settings):
        playing = PlayingScene([with_settings(resolve("wave-2d", 1), settings).create()], 0, cycles_colours=False)
        return any(playing.has_died(STAGE, second) for second in range(20))

    assert dies(start="zero")
    assert not dies()


@pytest.mark.parametrize("size", [Size(1, 2), Size(80, 48)])
def test_every_transition_goes_steadily_from_the_old_to_the_new(size):
    old, new = Picture.filled(size, 0), Picture.filled(size, 0xFF)
    for seed, monitor in product(range(40), ("modern", *RETRO)):
        transition = Transition(np.random.default_rng(seed), monitor)
        means = [transition.between(old, new, progress).pixels.mean() for progress in np.linspace(0, 1, 9)]
        assert means == sorted(means)
        assert (means[0], means[-1]) == (0, pytest.approx(255, abs=1))


@needs_bgolly
@pytest.mark.parametrize("name", ["breeder", "diamond-breeder"])
def test_a_breeder_grows_as_the_square_of_time_in_bgolly(name):
    populations = [
        population_at(library_paths()[name], "Generations", generation) for generation in range(192, 500, 48)
    ]
    (growth,) = set(np.diff(populations, 2))
    assert growth > 1000


def test_gollys_tour_takes_only_symmetric_patterns():
    Path("rug.rle").write_text("x = 2, y = 2, rule = B234/S\n2o$2o!")
    Path("steps.rle").write_text("3o2b" * 18 + "9$bb" + "3o3b" * 9 + "14$" + "3o4b" * 9 + "!")

    def stops(is_choosy):
        rng, paths = np.random.default_rng(0), [Path("rug.rle"), Path("steps.rle")]
        return {find_stop(paths, STAGE, UserResolver(), rng, is_choosy)[1].title for _ in range(12)}

    assert (stops(False), stops(True)) == ({"Rug", "Steps"}, {"Rug"})


SMALL, LARGE = Size(80, 48), Size(200, 100)


@pytest.mark.sweep(sample=3)
@pytest.mark.parametrize(
    ("kind", "screen"),
    [(kind, SMALL) for kind in kinds()] + [(kind, LARGE) for kind in kinds() if kind.name in ("creatures", "machines")],
    ids=lambda each: getattr(each, "name", None) or each.width,
)
def test_every_scene_can_pass_its_audition(kind, screen):
    """One that never does would silently drop out of the screensaver."""
    rng = np.random.default_rng(0)
    for recipe in kind.recipes:
        picked = (pick_classic(kind._replace(recipes=[recipe]), defaults(RANDOMIZE), screen, rng) for _ in range(20))
        assert any(isinstance(audition(each, screen, 30), World) for each in picked), recipe.title


def test_four_creatures_begin_apart_and_meet():
    (creatures,) = (kind for kind in kinds() if kind.name == "creatures")
    meetings = creatures._replace(recipes=[recipe for recipe in creatures.recipes if "meet" in recipe.caption])
    rng = np.random.default_rng(0)
    tried = (audition(pick_classic(meetings, defaults(RANDOMIZE), STAGE, rng), STAGE, 30) for _ in range(9))
    world = next(each for each in tried if isinstance(each, World))
    parts, count = ndimage.label(ndimage.maximum_filter(world.cells() > 0.1, 5))
    assert count == 4
    world.step(240)
    assert world.cells()[parts == 0].sum() > world.cells().sum() / 4
    assert max(world.cells()[len(parts) // 2].max(), world.cells()[:, parts.shape[1] // 2].max()) > 0.5


def test_scanlines_do_not_darken_a_picture_that_is_shown_again():
    def still(seed, size):
        return with_settings(resolve("hodge", seed), {"pace": 0.25, "head_start": 0})

    settings = defaults(SAVER) | {"scanlines": True, "transitions": False}
    scenes = SceneSequence(picker_with(), settings, np.random.default_rng(0), HalfBlocks(Depth.TRUE), still)
    while not (first := scenes.picture(STAGE, 0)):
        time.sleep(0.01)
    expected = first.pixels.copy()
    assert np.array_equal(scenes.picture(STAGE, 0).pixels, expected)
