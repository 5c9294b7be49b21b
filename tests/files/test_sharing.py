"""Kept names, and the line that makes a world again."""

import json
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tca.errors import TcaError
from tca.evolution.variation import mutate
from tca.files.options import OpenOptions
from tca.files.sharing import command_for, kept_form, recipe_of_command
from tca.files.user_resolver import UserResolver
from tca.render.look import settings_of, with_settings
from tca.settings.folders import rules_folder
from tca.settings.profile import Profile
from tca.sim import catalog
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tests.sim.continuous.test_formulas import GRAY_SCOTT

RULES = [*catalog.presets(), *catalog.rules(), GRAY_SCOTT, "B36/S23:T50,40", "3D4,5/5", "rule-110"]


@pytest.mark.parametrize("name", dict.fromkeys(RULES), ids=lambda name: name[:30])
def test_a_line_and_a_kept_name_give_the_same_world_again(name):
    recipe = mutate(resolve(name, 7), np.random.default_rng(1), 0.2)
    recipe = with_settings(recipe, {"palette": "cga", "pace": 7})
    Profile.load().update("rules", {"mine": kept_form(recipe)})
    wide = recipe.sized(Size(220, 104)) if recipe.rule.ndim < 3 else recipe
    for expected, found in (
        (wide, recipe_of_command(command_for(wide), UserResolver(), Size(300, 200))),
        (recipe, UserResolver().recipe("Mine", 7)),
    ):
        assert (found.rule.name, found.seed) == (expected.rule.name, 7)
        assert settings_of(found) == settings_of(expected)
        assert np.array_equal(found.create().cells(), expected.create().cells())


def test_info_gives_a_line_that_a_shell_turns_into_the_same_run(tca):
    tca("run", "--rule", GRAY_SCOTT, "--set", "feed=0.031", "--size", "64x48", "--steps", "20", "-o", "a.tca")
    command = json.loads(tca("info", "a.tca", "--json").out)["command"]
    words = subprocess.check_output(["sh", "-c", f"printf '%s\\0' {command}"], text=True).split("\0")[:-1]
    assert words == shlex.split(command)
    tca("run", *words[1:], "--steps", "20", "-o", "b.npy")
    tca("run", "a.tca", "-o", "a.npy")
    assert np.array_equal(np.load("a.npy"), np.load("b.npy"))
    assert "command" not in json.loads(tca("info", "glider", "--json").out)


@pytest.mark.parametrize("name", ["evil.py", "evil", "kept"])
def test_a_pasted_line_never_loads_code(name):
    rules_folder().mkdir(parents=True)
    for path in (Path("evil.py"), rules_folder() / "evil.py"):
        path.write_text("open('ran', 'w')")
    Profile.load().update("rules", {"kept": "evil.py"})
    with pytest.raises(TcaError):
        recipe_of_command(f"tca --rule {name}", UserResolver(), Size(200, 100))
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("tca --rule life -o a.rle", "'-o': it takes only"),
        ("tca --rule 'life", "never closed"),
        ("tca --seed 1", "no rule"),
    ],
)
def test_a_bad_line_is_refused(line, words):
    with pytest.raises(TcaError, match=words):
        recipe_of_command(line, UserResolver(), Size(200, 100))


@pytest.mark.parametrize("edge", [None, "fixed", "endless"])
@pytest.mark.parametrize("size", [None, Size(12, 10), Size(31, 17)], ids=str)
@pytest.mark.parametrize("rule", ["3D5..7/6", "4D5/5", "life", "critters", "B3/S23:T0,17", "B3/S23:T31,17", "1D1/1"])
def test_a_line_makes_a_world_of_the_same_size(rule, size, edge):
    options = OpenOptions(rule, settings={"edge": edge} if edge else {}, size=size)
    try:
        recipe = options.new_recipe(7, Size(211, 103))
        world = recipe.create()
    except TcaError:
        assert ":" in rule or rule == "critters"  # These refuse some sizes and edges.
        return
    again = recipe_of_command(command_for(recipe), UserResolver(), Size(300, 200)).create()
    assert (again.grid, again.pattern) == (world.grid, world.pattern)
