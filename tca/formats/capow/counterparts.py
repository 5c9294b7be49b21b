"""Capow's type codes and the names of its rule files, as tca's rules."""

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

Record: TypeAlias = dict[str, Any]


class Counterpart(NamedTuple):
    rule: str
    user: str = ""
    """The names of the user parameters, in the order they are saved."""
    fixed: Settings = {}
    nonlinearity: str = "alpha"
    first: int = 1
    """Where they begin. Most rules save the strength of their randomizing before them."""


TYPES = {
    10: Counterpart("standard"),
    11: Counterpart("reversible"),
    **dict.fromkeys((12, 21, 22), Counterpart("wave")),
    13: Counterpart("big-nabe-wave"),
    14: Counterpart("driven-heat"),
    **dict.fromkeys((15, 23), Counterpart("oscillators")),
    **dict.fromkeys((17, 25), Counterpart("diverse-oscillators")),
    **dict.fromkeys((18, 26), Counterpart("diverse-wave-oscillators")),
    19: Counterpart("quadratic-wave", fixed={"dx_ratio": 2}),
    20: Counterpart("boiling-wave", nonlinearity="beta"),
    24: Counterpart("wave-oscillators"),
    27: Counterpart("quadratic-wave"),
    28: Counterpart("cubic-wave", nonlinearity="beta"),
    29: Counterpart("big-nabe-heat"),
    30: Counterpart("wave-2d"),
    31: Counterpart("heat-2d"),
}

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
    "2d pair": Counterpart("pair", "a_level a_feedback b_level b_feedback", first=0),
    "2d oscillator": Counterpart("oscillators-2d"),
    "2d oscillator wave": Counterpart("wave-oscillators-2d"),
    "2d oscillator chaotic": Counterpart("chaotic-oscillators-2d"),
    "2d oscillator wave chaotic": Counterpart("chaotic-wave-oscillators-2d"),
}

EDGES = dict(enumerate(("zero", "fixed", "wrap", "free", "absorb")))
CELLS = dict(enumerate(("all", "odd", "even")))
VIEWS = dict(enumerate(("cycle-down", "scroll", "wire", "graph", "split", "point", "flat"), 648))


def _counterpart(record: Record) -> tuple[Rule, Counterpart]:
    if "path" not in record:
        if record["type"] not in TYPES:
            raise TcaError(f"the file is damaged: Capow has no type {record['type']}")
        return catalog.rules()[TYPES[record["type"]].rule], TYPES[record["type"]]
    # The path is only a label. It names a file on the author's computer, and is never opened.
    label = record["path"].rpartition("\\")[2].casefold().removesuffix(".dll")
    if label in USER_RULES:
        return catalog.rules()[USER_RULES[label].rule], USER_RULES[label]
    fault = f"tca has no counterpart of Capow's rule file {excerpt(label)}; name a rule to run instead"
    return field_stand_in(label, 2 if VIEWS.get(record["view"]) == "flat" else 1, fault), Counterpart("")


def recipe_of(record: Record) -> Recipe:
    """Everything but the cells."""
    found, counterpart = _counterpart(record)
    names = counterpart.user.split()
    user = record.get("user", [])[counterpart.first :]
    if len(user) < len(names):
        raise TcaError(f"{found.name} needs {len(names)} parameters, and the file holds {len(user)}")
    if record["edge"] not in EDGES or not math.isfinite(record.get("time", 0)):
        raise TcaError("the file is damaged: its edge or its clock is not one that Capow writes")
    saved = record | {"edge": EDGES[record["edge"]], "start": "fourier", "generator": bool(record["generator"])}
    if found.makes(Discrete):
        saved |= {"table": table_digits(record["table"].clip(0, 15))}
    else:
        saved |= {"stable_dx": bool(record["stable_dx"]), "nonlinearity": record[counterpart.nonlinearity]}
    saved |= dict(zip(names, user, strict=False)) | dict(counterpart.fixed)
    values = {name: saved[name] for name in found.parameters if name in saved}
    recipe = Recipe.of(found).with_values(parse_all(found.parameters, values, stored=True))
    return recipe.with_look(**_look(record, found))


def _look(record: Record, found: Rule) -> Settings:
    look = {"view": VIEWS.get(record["view"]), "cells": CELLS.get(record["cells"]), "palette": "capow"}
    if found.makes(Discrete):
        return look
    anchors = " ".join(f"#{anchor.tobytes().hex()}" for anchor in record["anchors"])
    return look | {
        "palette": "mono" if record["mono"] or len(record["anchors"]) < 2 else anchors,
        "bands": min(max(record["bands"], 2), 512),
        "range": "full",
        "detail": 2,
        "quantity": found.quantities[bool(record["second"])],
        "pace": min(found.look.get("pace", 30), 60),
    }
