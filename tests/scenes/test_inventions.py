"""What the screensaver invents, and how it chooses."""

import json
import os
import re
import shlex
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from screensaver.card import draw_card
from tca.evolution.faults import Fault
from tca.files.opener import open_document
from tca.files.sharing import recipe_of_command
from tca.files.user_resolver import UserResolver
from tca.render.look import settings_of, with_settings
from tca.scenes.inventions.draft import Draft
from tca.scenes.inventions.families import FAMILIES
from tca.scenes.inventions.invent import MAX_INVENTION_TRIES, invent_scene
from tca.scenes.inventions.staging import stage
from tca.scenes.memory import Memory, remember_for_the_browser
from tca.scenes.novelty import Candidate, measure_traits, novelty
from tca.scenes.picker import ScenePicker
from tca.settings.folders import scene_memory_path, shown_scenes
from tca.settings.preferences import RANDOMIZE
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.parameters import defaults
from tca.sim.resolver import resolve
from tca.sim.world import Size, World
from tca.terminal.depth import Depth

pytestmark = pytest.mark.sweep

STAGE = Size(120, 72)
IS_CONFORMANCE = bool(os.environ.get("TCA_CONFORMANCE"))
SCENES = 240 if IS_CONFORMANCE else 8
WAVES = "u'' = {}*laplace(u); start u = clouds({})"


def inventors():
    pairs = ((family, inventor) for family in FAMILIES for inventor in dict.fromkeys(family.inventors))
    return [pytest.param(family._replace(inventors=[inventor]), id=family.name) for family, inventor in pairs]


@pytest.mark.parametrize("family", inventors())
def test_every_inventor_succeeds_and_its_card_shows_the_rule(family):
    rng, settings = np.random.default_rng(0), defaults(RANDOMIZE) | {"interval": 1}
    tries = (invent_scene(family, "modern", settings, STAGE, STAGE, rng) for _ in range(MAX_INVENTION_TRIES))
    world = next((each for each in tries if isinstance(each, World)), None)
    assert world, "it would lose its turn in the screensaver"
    rule, text = world.recipe.rule, draw_card([world], Size(160, 48), Depth.MONO)[1]
    assert re.fullmatch("[A-Z][a-z]{3,15}", world.recipe.title)
    assert world.recipe.title.upper() in text
    assert rule.name in text if runs_patterns(rule) else " = " in text


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        ("u' = -u; start u = 1", Fault.FLAT),
        ("next u = u; start u = clouds(6)", Fault.FROZEN),
        ("next u = random()", Fault.NOISE),
        ("u' = u^2; start u = 1 + clouds(12)", Fault.BLOWN_UP),
        ("1D; next u = u.l; start u = clouds(9)", Fault.PLAIN),
        ("B1357/S1357", Fault.NOISE),
    ],
)
def test_a_dull_invention_is_turned_away(rule, fault):
    assert stage(Draft(resolve(rule, 1).with_look(head_start=20)), STAGE, 10) is fault


def test_what_was_measured_sets_the_pace_the_scale_and_the_contrast():
    def look(text, **settings):
        return stage(Draft(with_settings(resolve(text, 1), settings)), STAGE, 10).recipe.look

    usual = look(WAVES.format(0.04, 4))
    assert look(WAVES.format(0.01, 4))["pace"] == pytest.approx(2 * usual["pace"], rel=0.2)
    assert look(WAVES.format(0.04, 8))["detail"] == pytest.approx(2 * usual["detail"], rel=0.25)
    assert 0.5 ** usual["contrast"] == pytest.approx(0.27, abs=0.08)


def test_a_scene_unlike_the_recent_ones_is_preferred():
    def candidate(name, seed):
        world = resolve(name, seed).create()
        world.step(900)
        return Candidate(name, "classic", "any", "modern", measure_traits(world, STAGE), "")

    recent = [candidate("hodge", 1), candidate("life", 1)]
    assert novelty(candidate("wave", 2), recent) > 2 * max(novelty(candidate(each.name, 2), recent) for each in recent)


@pytest.mark.sweep
def test_the_list_has_its_shares_and_each_command_runs(tca):
    scenes = json.loads(tca("saver", "--list", SCENES, "--seed", 11, "--json").out)
    origins = Counter(scene["origin"] for scene in scenes)
    if IS_CONFORMANCE:  # The shares hold only over whole rounds, of about 40 scenes each.
        assert origins["invented"] >= 0.55 * SCENES
        assert 0.15 * SCENES <= origins["classic"] <= 0.35 * SCENES
        assert 0.4 * SCENES <= sum(scene["retro"] for scene in scenes) <= 0.6 * SCENES
        assert max(Counter(scene["family"] for scene in scenes).values()) <= 0.2 * SCENES
    assert all(first["family"] != second["family"] for first, second in pairwise(scenes))
    for scene in scenes:
        assert tca("run", *shlex.split(scene["command"])[1:], "--steps", 2).status == 0, scene
    assert json.loads(tca("saver", "--list", 3, "--seed", 11, "--json").out) == scenes[:3]
    assert not scene_memory_path().exists()


@pytest.mark.long
def test_a_command_makes_the_very_same_scene():
    picker = ScenePicker(defaults(RANDOMIZE) | {"interval": 1, "tour": False}, np.random.default_rng(5), UserResolver())
    for scene in (picker.pick_candidates(STAGE)[0] for _ in range(16)):
        if not scene.world.recipe.origin:
            again = recipe_of_command(scene.command, UserResolver(), STAGE).create()
            again.step(scene.world.generation)
            assert np.array_equal(again.cells(), scene.world.cells()), scene.command
            assert settings_of(again.recipe) == settings_of(scene.world.recipe)


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1}', '{"version": 1, "recent": [{}], "spares": {}}', "\xff"])
def test_a_damaged_memory_counts_as_none(text):
    scene_memory_path().parent.mkdir(parents=True)
    scene_memory_path().write_text(text, "latin-1")
    assert Memory.load() == Memory(newest_favourite="")


def test_a_spare_that_no_longer_opens_is_passed_over():
    def picker(memory):
        settings = defaults(RANDOMIZE) | {"interval": 1, "dimensions": "1d"}
        return ScenePicker(settings, np.random.default_rng(1), UserResolver(), memory)

    first = picker(Memory())
    for _ in range(3):
        first.pick_scene(STAGE)
    first.memory.store()
    scene_memory_path().write_text(scene_memory_path().read_text().replace("--rule", "--gone"))
    memory = Memory.load()
    assert [each.name for each in memory.recent] == [each.name for each in first.memory.recent]
    assert "--gone" not in picker(memory).pick_candidates(STAGE)[0].command


def test_the_latest_fifty_scenes_are_remembered():
    for number in range(53):
        remember_for_the_browser([replace(resolve("wave", number), name="../Scene")])
    assert [open_document(path).recipes[0].seed for path in shown_scenes()] == list(range(52, 2, -1))


def test_a_scene_that_was_picked_and_not_shown_stays_spare():
    picker = ScenePicker(defaults(RANDOMIZE) | {"interval": 1}, np.random.default_rng(1), UserResolver())
    shown, unshown = (picker.pick_candidates(STAGE)[0].name for _ in range(2))
    picker.memory.store(is_latest_shown=False)
    memory = Memory.load()
    assert [each.name for each in memory.recent] == [shown]
    assert unshown in [each.name for spares in memory.spares.values() for each in spares]


def test_a_new_favourite_opens_the_next_launch_and_only_that(tca):
    tca("run", "--rule", "hodge", "--steps", 5, "-o", "mine.tca")

    def first_origin():
        settings = defaults(RANDOMIZE) | {"interval": 1, "favourites": ["mine.tca"], "dimensions": "1d"}
        picker = ScenePicker(settings, np.random.default_rng(1), UserResolver(), Memory.load())
        (scene,) = picker.pick_candidates(STAGE)
        picker.memory.store()
        return scene.origin

    assert [first_origin(), first_origin()] == ["favourite", "invented"]
