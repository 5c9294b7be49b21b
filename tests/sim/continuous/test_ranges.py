"""Parameters whose ranges are in a formula's text, and the built-in rules that are declared with them."""

import numpy as np
import pytest

import tca
from tca.errors import TcaError
from tca.sim import catalog
from tca.sim.continuous.formulas.built_in import Refinement, built_in
from tca.sim.continuous.formulas.rule import typed_rule, with_formula
from tca.sim.parameters import Flag, Real, defaults
from tca.sim.recipe import Recipe

FEED = "u' = feed*(1 - u)\nfeed = 0.035 from 0 to 0.1  # How fast u comes in"


def test_a_range_makes_a_parameter_that_keeps_to_it():
    assert typed_rule(FEED).own_parameters["feed"] == Real(0.035, 0, 0.1, help="How fast u comes in")
    tca.create(FEED, feed=0.1)
    with pytest.raises(TcaError, match=r"outside 0 to 0\.1"):
        tca.create(FEED, feed=0.2)


def test_the_numbers_of_a_range_may_have_signs_and_exponents():
    parameter = typed_rule("next u = a*u; a = -1 FROM -2.5 TO +1e2").own_parameters["a"]
    assert (parameter.default, parameter.low, parameter.high) == (-1, -2.5, 100)


def test_from_and_to_are_still_free_as_names():
    text = "next u = from + to*gap; from = 1 from 0 to 2; to = 3; gap = to - from"
    assert np.all(tca.create(text).step(1).to_numpy() == 7)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("a = 1 from", "like rate = 0.5 from 0 to 1"),
        ("a = 1 from 0", "like rate = 0.5 from 0 to 1"),
        ("a = 1 from 0 to", "like rate = 0.5 from 0 to 1"),
        ("a = 1 from 0 until 2", "like rate = 0.5 from 0 to 1"),
        ("a = 1 from 0 to 2*3", "like rate = 0.5 from 0 to 1"),
        ("a = 1 from u to 2", "like rate = 0.5 from 0 to 1"),
        ("a = 1 from 2 to 0", "from a lower number to a higher one"),
        ("a = 1 from 1 to 1", "from a lower number to a higher one"),
        ("a = 3 from 0 to 2", "3 is outside 0 to 2"),
        ("a = 1 from 0 to 1e30", "a number is at most"),
        ("dt = 0.1 from 0 to 1", "dt must be above 0"),
    ],
)
def test_a_faulty_range_is_explained(statement, message):
    with pytest.raises(TcaError, match=message):
        typed_rule(f"u' = laplace(u); {statement}")


def test_a_typed_formula_keeps_its_range_when_its_value_changes():
    rule = typed_rule(FEED)
    values = defaults(rule.parameters)
    assert rule.equations(values) == FEED
    assert rule.equations(values | {"feed": 0.05}) == FEED.replace("0.035", "0.05")
    assert rule.name_with(values | {"feed": 0.05}) == "u' = feed*(1 - u); feed = 0.05 from 0 to 0.1"


def test_a_saved_value_past_the_range_still_gives_a_formula():
    rule = typed_rule(FEED)
    assert rule.name_with(defaults(rule.parameters) | {"feed": 0.5}) == "u' = feed*(1 - u); feed = 0.5"


def test_a_built_in_rule_is_shown_without_its_ranges():
    rule = built_in(
        "test", FEED, look={}, description="A test.", feed=Refinement(log=True), is_on=Flag(True, help="A flag")
    )
    assert list(rule.own_parameters) == ["feed", "is_on", "max_intensity"]
    assert rule.own_parameters["feed"] == Real(0.035, 0, 0.1, log=True, help="How fast u comes in")
    shown = "u' = feed*(1 - u)\nfeed = 0.035  # How fast u comes in\nis_on = 1  # A flag"
    assert rule.equations(defaults(rule.parameters)) == shown


def test_giving_a_built_in_rule_a_range_makes_it_a_typed_one():
    recipe = Recipe.of(catalog.rules()["heat"])
    text = recipe.rule.equations(recipe.values).replace("rate = 0.5", "rate = 0.5 from 0 to 0.7")
    assert with_formula(recipe, text).rule.own_parameters["rate"].high == 0.7


def test_a_built_in_limit_hides_what_is_not_a_number_only_if_the_rule_promises_that_there_is_none():
    text = "next u = sqrt(-1 - u^2); limit u = 1"
    with pytest.raises(TcaError, match="blew up"):
        Recipe.of(built_in("test", text, look={})).create().step(1)
    Recipe.of(built_in("test", text, look={}, is_never_nan=True)).create().step(1)
