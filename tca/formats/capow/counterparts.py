"""Turns the settings of one of Capow's automata into a recipe, with the rule in tca that is its counterpart.

Capow is Rudy Rucker's program for continuous cellular automata. Its *digital* rules are those with discrete states.

A file names a built-in rule by a number, its type. It names any other by the path of a DLL, which Capow calls a user
rule, and then lists that rule's parameters by position.
"""

import math
from typing import Any, NamedTuple, TypeAlias

from tca.errors import TcaError, excerpt
from tca.sim import catalog
from tca.sim.line.digital import table_digits
from tca.sim.parameters import Settings, parse_all
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule
from tca.sim.stand_in import field_stand_in

CapowSettings: TypeAlias = dict[str, Any]
"""The fields of one saved automaton, by the names that `reader.py` gives them. Many are names of tca's parameters."""


class Counterpart(NamedTuple):
    """The rule in tca that does what one of Capow's does, and how to fill in its parameters."""

    rule_name: str
    user_parameters: str = ""
    """tca's names for a user rule's parameters, in the order that they are saved. A dash is one that is not used."""
    fixed: Settings = {}
    """Values that are built into Capow's rule, but are parameters in tca."""
    nonlinearity_field: str = "alpha"
    """The saved field that holds the rule's nonlinearity."""
    first_user_parameter: int = 1
    """The index at which the user parameters begin. Most rules save one other number first: how much to randomize."""


BUILT_IN_TYPES = {
    10: Counterpart("standard"),
    11: Counterpart("reversible"),
    12: Counterpart("wave"),
    13: Counterpart("big-nabe-wave"),
    14: Counterpart("driven-heat"),
    15: Counterpart("oscillators"),
    17: Counterpart("diverse-oscillators"),
    18: Counterpart("diverse-wave-oscillators"),
    19: Counterpart("quadratic-wave", fixed={"dx_ratio": 2}),
    20: Counterpart("boiling-wave", nonlinearity_field="beta"),
    21: Counterpart("wave"),
    22: Counterpart("wave"),
    23: Counterpart("oscillators"),
    24: Counterpart("wave-oscillators"),
    25: Counterpart("diverse-oscillators"),
    26: Counterpart("diverse-wave-oscillators"),
    27: Counterpart("quadratic-wave"),
    28: Counterpart("cubic-wave", nonlinearity_field="beta"),
    29: Counterpart("big-nabe-heat"),
    30: Counterpart("wave-2d"),
    31: Counterpart("heat-2d"),
}

# Runs of user parameters that several rules share.
_CHEMISTRY = "a_base b_base a_decay b_decay density min_b"
_DIFFUSING = f"a_diffusion b_diffusion {_CHEMISTRY}"
_REACTION = "a_production b_production a_decay b_decay max_intensity max_inhibitor"
_HODGE = "bottom stimulus_1 stimulus_2 increment"


def _wave(dx_ratio: float, name: str = "wave") -> Counterpart:
    return Counterpart(name, fixed={"dx_ratio": dx_ratio, "stable_dx": True})


USER_RULES = {
    "wave": Counterpart("wave", fixed={"dx_ratio": 2}),
    "wave stretch velocity": Counterpart("wave", fixed={"dx_ratio": 2}),
    "wave unstable": _wave(1),
    "wave half": _wave(math.sqrt(2)),
    "wave third": _wave(math.sqrt(1.5)),
    "wave unstable wrap": _wave(1, "wrapping-wave"),
    "oscillator wave": Counterpart("wave-oscillators", fixed={"dx_ratio": 2}),
    "oscillator chaotic": Counterpart("chaotic-oscillators"),
    "oscillator wave chaotic": Counterpart("chaotic-wave-oscillators"),
    "reaction diffusion": Counterpart("reaction-diffusion", f"a_diffusion b_diffusion {_REACTION}"),
    "reaction wave": Counterpart("reaction-wave", f"- - {_REACTION}"),
    "quadratic wave": Counterpart("quadratic-wave", fixed={"dx_ratio": 2}),
    "general cubic wave": Counterpart("general-cubic-wave", "quadratic cubic"),
    "2d activator inhibitor 9": Counterpart("activator-inhibitor", _DIFFUSING),
    "2d activator inhibitor 5": Counterpart("activator-inhibitor", _DIFFUSING, {"stencil": 5}),
    "2d activator inhibitor min": Counterpart("activator-inhibitor-min", _DIFFUSING),
    "2d activator inhibitor min 9": Counterpart("activator-inhibitor-min", _DIFFUSING),
    "2d activator inhibitor saturation 9": Counterpart("activator-inhibitor-saturation", f"{_DIFFUSING} saturation"),
    "2d activator inhibitor saturation 5": Counterpart(
        "activator-inhibitor-saturation", f"{_DIFFUSING} saturation", {"stencil": 5}
    ),
    "2d activator wave inhibitor diffuse": Counterpart("activator-wave", f"b_diffusion {_CHEMISTRY}"),
    "2d activator inhibitor wave": Counterpart("activator-inhibitor-wave", _CHEMISTRY),
    "2d winfree zhabo new": Counterpart("winfree", "a_diffusion b_diffusion threshold gain"),
    "2d boiling wave": Counterpart("boiling-wave-2d", "wave nonlinearity growth floor threshold"),
    "2d sandpile 5": Counterpart("sandpile"),
    "2d quadratic wave": Counterpart("quadratic-wave-2d"),
    "2d cubic wave": Counterpart("cubic-wave-2d"),
    "2d heat 9-neighbor": Counterpart("heat-2d", "increment", {"rate": 8 / 9, "corner_weight": 1}),
    "2d heat 5-neighbor": Counterpart("driven-heat-2d", "increment"),
    "2d life": Counterpart("analog-life"),
    "2d hodge": Counterpart("hodge", _HODGE),
    "2d hodge wave": Counterpart("hodge-wave", _HODGE),
    "2d pair": Counterpart("pair", "a_level a_feedback b_level b_feedback", first_user_parameter=0),
    "2d oscillator": Counterpart("oscillators-2d"),
    "2d oscillator wave": Counterpart("wave-oscillators-2d"),
    "2d oscillator chaotic": Counterpart("chaotic-oscillators-2d"),
    "2d oscillator wave chaotic": Counterpart("chaotic-wave-oscillators-2d"),
}
"""The counterpart of each user rule, by the name of its DLL in lower case."""

EDGE_CODES = {0: "zero", 1: "fixed", 2: "wrap", 3: "free", 4: "absorb"}
SHOWN_CELLS_CODES = {0: "all", 1: "odd", 2: "even"}
VIEW_CODES = {648: "cycle-down", 649: "scroll", 650: "wire", 651: "graph", 652: "split", 653: "point", 654: "flat"}
MAX_DIGITAL_STATE = 15
MIN_BANDS = 2
MAX_BANDS = 512
DEFAULT_PACE = 30
"""The generations a second for a rule that has no pace of its own."""
MAX_PACE = 60


def make_recipe(settings: CapowSettings) -> Recipe:
    """Make the recipe for a saved automaton, with everything but its size and its cells."""
    rule, counterpart = _find_counterpart(settings)
    user_names = counterpart.user_parameters.split()
    user_values = settings.get("user_values", [])[counterpart.first_user_parameter :]
    if len(user_values) < len(user_names):
        raise TcaError(f"{rule.name} needs {len(user_names)} parameters, and the file holds {len(user_values)}")
    if settings["edge"] not in EDGE_CODES or not math.isfinite(settings.get("time", 0)):
        raise TcaError("the file is damaged: its edge or its clock is not one that Capow writes")

    # Gather everything that could be a parameter, and then keep only what this rule has.
    candidates = dict(settings)
    candidates["edge"] = EDGE_CODES[settings["edge"]]
    candidates["start"] = "fourier"
    candidates["generator"] = bool(settings["generator"])
    if rule.makes(Discrete):
        candidates["table"] = table_digits(settings["table"].clip(0, MAX_DIGITAL_STATE))
    else:
        candidates["stable_dx"] = bool(settings["stable_dx"])
        candidates["nonlinearity"] = settings[counterpart.nonlinearity_field]
    candidates.update(zip(user_names, user_values, strict=False))
    candidates.update(counterpart.fixed)
    values = {name: candidates[name] for name in rule.parameters if name in candidates}
    recipe = Recipe.of(rule).with_values(parse_all(rule.parameters, values, stored=True))
    return recipe.with_look(**_make_look(settings, rule))


def _find_counterpart(settings: CapowSettings) -> tuple[Rule, Counterpart]:
    if "dll_path" not in settings:
        if settings["type"] not in BUILT_IN_TYPES:
            raise TcaError(f"the file is damaged: Capow has no type {settings['type']}")
        counterpart = BUILT_IN_TYPES[settings["type"]]
        return catalog.rules()[counterpart.rule_name], counterpart
    # The path is only a label. It names a file on the author's computer, and is never opened.
    dll_name = settings["dll_path"].rpartition("\\")[2].casefold().removesuffix(".dll")
    if dll_name in USER_RULES:
        counterpart = USER_RULES[dll_name]
        return catalog.rules()[counterpart.rule_name], counterpart
    fault = f"tca has no counterpart of Capow's rule file {excerpt(dll_name)}; name a rule to run instead"
    ndim = 2 if VIEW_CODES.get(settings["view"]) == "flat" else 1
    return field_stand_in(dll_name, ndim, fault), Counterpart("")


def _make_look(settings: CapowSettings, rule: Rule) -> Settings:
    look = {
        "view": VIEW_CODES.get(settings["view"]),
        "cells": SHOWN_CELLS_CODES.get(settings["shown_cells"]),
        "palette": "capow",
    }
    if rule.makes(Discrete):
        return look
    anchor_colours = [f"#{rgb.tobytes().hex()}" for rgb in settings["anchor_colours"]]
    is_monochrome = settings["is_monochrome"] or len(anchor_colours) < 2
    return look | {
        "palette": "mono" if is_monochrome else " ".join(anchor_colours),
        "bands": min(max(settings["bands"], MIN_BANDS), MAX_BANDS),
        "range": "full",
        "detail": 2,
        "quantity": rule.quantities[1 if settings["shows_second_value"] else 0],
        "pace": min(rule.look.get("pace", DEFAULT_PACE), MAX_PACE),
    }
