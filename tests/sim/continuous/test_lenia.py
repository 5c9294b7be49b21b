import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import tca
from tca import formats
from tca.experiment.simulation import Simulation
from tca.render.colour import unpack
from tca.render.views import draw
from tca.rules import Cell, Real, Ring, Values, clamp, rule
from tca.sim.continuous.lenia.creature import built_in_creatures
from tca.sim.world import Size
from tests.outside import LIBRARIES, needs_libraries
from tests.screens.driving import asynchronous, lab, snapshot
from tests.sim.continuous.plain_lenia import stepper

ORBIUM = {"R": 13, "T": 10, "b": "1", "m": 0.15, "s": 0.015, "kn": 1, "gn": 1, "r": 1, "h": 1, "c": [0, 0]}


def written(*entries):
    Path("c.json").write_text(json.dumps(entries))
    return "c.json"


def creature(code="skimmer", **options):
    return tca.open(written(built_in_creatures()[code]), **options)


def tuning(world):
    return {name: world.settings[name] for name in world.rule.own_parameters}


@pytest.mark.long
@needs_libraries
@pytest.mark.parametrize(("file", "count"), [("animals.json", 548), ("212.json", 44), ("233s.json", 166)])
def test_chans_creatures_open_and_have_his_masses(file, count):
    recipes = [entry.open().recipes[0] for entry in formats.load(LIBRARIES / "lenia" / file).entries]
    assert len(recipes) == count
    rows = csv.DictReader((LIBRARIES / "lenia/expected.tsv").read_text().splitlines(), delimiter="\t")
    for row in (row for row in rows if row["file"] == file):
        world = replace(recipes[int(row["entry"]) - 1], size=Size(256, 256)).create()
        for steps in (0, 20):
            world.step(steps)
            expected = list(map(float, row[f"mass_{steps}"].split()))
            assert world.present.sum(axis=(1, 2), dtype=float) == pytest.approx(expected, rel=1e-3, abs=5e-4), row


@pytest.mark.parametrize(("core", "growth"), [(1, 1), (2, 2), (3, 3), (4, 2)])
def test_every_shape_agrees_with_the_plain_statement(core, growth):
    shared = ORBIUM | {"R": 7.3, "kn": core, "gn": growth}
    params = [
        shared | {"b": "1/2,1,1/3", "m": 0.5, "s": 0.03},
        shared | {"c": [0, 1], "r": 0.7, "h": 0.3, "m": 0.45, "s": 0.05},
        shared | {"c": [1, 1], "h": 0.9, "m": 0.52, "s": 0.02},
    ]
    model, cells = (
        tca.open(written({"params": params, "cells": ["A", "A"]})),
        np.random.default_rng(1).random((2, 21, 34)),
    )
    world, step = tca.create(model.rule, cells=cells, **tuning(model)), stepper(params, (21, 34))
    assert np.allclose(world.step(2).to_numpy(), step(step(cells)), atol=1e-4)


@pytest.mark.parametrize("code", built_in_creatures())
def test_a_built_in_creature_lives_and_moves(code):
    world = creature(code, size=(80, 80))
    start = world.to_numpy()
    later = world.step(150).to_numpy()
    assert later.sum() == pytest.approx(start.sum(), rel=0.35)
    assert np.abs(later - start).sum() > 0.4 * start.sum()


@pytest.mark.parametrize("is_saved_first", [False, True])
def test_a_creature_is_scaled_with_its_radius(is_saved_first):
    small = creature(size=(128, 128))
    small.save("a.tca")
    large = tca.open("a.tca", radius=26) if is_saved_first else creature(size=(128, 128), radius=26)
    assert large.step(100).to_numpy().sum() == pytest.approx(4 * small.step(100).to_numpy().sum(), rel=0.05)


def test_several_creatures_are_each_scaled_where_they_are():
    world = tca.create("lenia", size=(300, 200), seed=1).step(20)
    world.save("a.tca")
    assert tca.open("a.tca", radius=20).step(20).to_numpy().sum() == pytest.approx(
        world.to_numpy().sum() * (20 / 13) ** 2, rel=0.06
    )


def test_a_scaled_creature_gets_room_to_live():
    assert creature(radius=39).step(100).to_numpy().sum() == pytest.approx(9 * creature().to_numpy().sum(), rel=0.1)


def test_a_preset_that_is_named_as_the_rule_brings_its_parameters():
    tca.create("gray-scott", size=(20, 20)).save("a.tca")
    assert tca.open("a.tca", rule="mitosis").settings["feed"] == 0.0367


def test_the_camera_follows_a_creature_across_the_edge():
    world = creature(follow=True, size=(64, 48), palette="mono").simulation.world
    for _ in range(12):
        world.step(15)
        light = unpack(draw(world, Size(64, 48)).pixels)[..., 0]
        middle = [np.average(places, weights=light) for places in np.indices(light.shape)]
        assert middle == pytest.approx([24, 32], abs=1.5)


def test_each_channel_has_a_colour_of_its_own():
    cells = np.zeros((3, 4, 4))
    cells[[0, 1, 2], 0, [0, 1, 2]] = 1
    colours = np.array(tca.create("crab", cells=cells).to_image())[0, :3]
    assert len({tuple(colour.argsort()) for colour in colours}) == 3


def test_a_saved_creature_that_lay_across_the_edge_opens_whole():
    world = creature("magnet")
    across = np.roll(world.to_numpy(), np.floor_divide(world.describe()["size"][::-1], 2), (1, 2))
    tca.create(world.rule, cells=across, **tuning(world)).save("mine.json")
    reopened = tca.open("mine.json", size=tuple(world.describe()["size"]))
    assert reopened.settings == world.settings
    assert reopened.step(20).to_numpy().sum() == pytest.approx(world.step(20).to_numpy().sum(), rel=1e-3)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"params": {"R": 13}, "cells": "A"}, "lack 'T'"),
        ({"params": ORBIUM | {"kn": 9}, "cells": "A"}, "outside 1 to 4"),
        ({"params": ORBIUM | {"b": "1/0"}, "cells": "A"}, "rings"),
        ({"params": ORBIUM | {"c": [0, 99]}, "cells": "A"}, "up to 6 channels"),
        ({"params": ORBIUM, "cells": ["A", "A"]}, "cells for 2"),
        ({"params": ORBIUM, "cells": "A%A"}, "more than two dimensions"),
        ({"params": ORBIUM, "cells": "999999999A"}, "limit"),
        ({"params": ORBIUM, "cells": "yZ"}, "is not a cell"),
        ({"params": 7, "cells": None}, "not of the form"),
        ({"name": "a heading"}, "no creature"),
    ],
)
def test_a_bad_entry_is_named(entry, cause):
    with pytest.raises(tca.TcaError, match=cause):
        tca.open(written(entry))


def test_a_rule_of_ones_own_can_be_lenia():
    @rule("my-lenia", mu=Real(0.15, 0, 1), near=Ring(13, weight=lambda x: (4 * x * (1 - x)) ** 4))
    def my_lenia(u: Cell, near: float, p: Values) -> float:
        return clamp(u.c + 0.1 * (2 * max(0.0, 1 - ((near - p.mu) / 0.045) ** 2) ** 4 - 1), 0.0, 1.0)

    cells, step = creature().to_numpy(), stepper([ORBIUM], creature().to_numpy().shape)
    assert np.allclose(tca.create(my_lenia, cells=cells).step(2).to_numpy(), step(step(cells[None]))[0], atol=1e-4)


@pytest.mark.parametrize(
    ("ring", "cause"),
    [
        (Ring("reach"), "radius"),
        (Ring(5, variable=1), "variable"),
        (Ring(13, 4, 13), "shares"),
        (Ring(5, weight=lambda x: 1 / x), "finite"),
        (Ring(5, weight=lambda x: x if x else 0), "numpy"),
    ],
)
def test_a_bad_ring_is_named(ring, cause):
    with pytest.raises(tca.TcaError, match=cause):
        rule("bad", near=ring)(lambda u, near, p: near)


@asynchronous
async def test_a_pasted_creature_joins_a_world_and_is_in_its_history():
    async with lab("--rule", "skimmer", "--set", "count=1", paused=True) as t:
        alone = t.world.cells().sum()
        await t.paste(json.dumps(built_in_creatures()["skimmer"]))
        await t.until(lambda: t.world.cells().sum() == pytest.approx(2 * alone, rel=0.05))
        await t.press(". . p")
        await t.until("growth")
        tca.World(snapshot(t.experiment.focused).history).save("two.tca")
        replayed = Simulation(formats.load("two.tca").histories[0].at(1))
        replayed.catch_up()
        assert replayed.world.cells().sum() == pytest.approx(2 * alone, rel=0.1)


def test_another_wiring_keeps_the_radius_but_another_table_does_not():
    """A digital row has a radius too, and its table is the right length for only one."""
    tca.create("lenia", radius=26).save("a.tca")
    assert tca.open("a.tca", rule="lenia:11,11").settings["radius"] == 26
    tca.create("standard", radius=2, states=4, seed=1).save("b.tca")
    settings = tca.open("b.tca", rule="reversible").settings
    assert len(settings["table"]) == settings["states"] ** (2 * settings["radius"] + 1)


def test_a_kaleidoscope_has_four_whole_creatures():
    one, four = (tca.create("skimmer", seed=1, count=1, kaleidoscope=each).to_numpy() for each in (False, True))
    assert np.array_equal(four, four[::-1])
    assert np.array_equal(four, four[:, ::-1])
    assert four.sum() == pytest.approx(4 * one.sum())
