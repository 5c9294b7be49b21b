"""Reads and writes Bert Chan's catalogues of Lenia's creatures.

    [
      {"code": ">1", "name": "class: Exokernel"},
      {"code": "O2u", "name": "Orbium unicaudatus", "params": {"R": 13, "T": 10, ...}, "cells": "7.MD6.qL$..."}
    ]

An object with `params` and `cells` is a creature. An object whose code is >1 to >4 is a heading of that rank, and
a bare string is a heading too. Some files have no list round them, and end each value with a comma.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from tca.errors import TcaError, errors_located_at, printable
from tca.formats.document import MAX_NAME_LENGTH, Document, Entry
from tca.sim.continuous.lenia.creature import Creature
from tca.sim.continuous.lenia.entries import params_of, rule_and_values
from tca.sim.geometry.region import Region
from tca.sim.protocols import Layered
from tca.sim.recipe import FIT_ALL, Recipe
from tca.sim.world import World

HEADING_DEPTHS = {">1": 0, ">2": 1, ">3": 2, ">4": 3}
"""How many headings are above a heading with each code."""


def read(text: str) -> Document:
    text = text.rstrip()
    if not text.lstrip().startswith("["):
        text = f"[{text.removesuffix(',')}]"
    try:
        items = json.loads(text)
    except json.JSONDecodeError as error:
        raise TcaError(f"line {error.lineno}: this is not JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise TcaError("the JSON is nested too deeply, or has a number too long, for a catalogue") from None
    entries = tuple(_list_creatures(items))
    if not entries:
        raise TcaError("the JSON holds no creature of Lenia, which would have params and cells")
    return Document.from_entries(entries)


def _list_creatures(items: list[Any]) -> Iterator[Entry]:
    headings: list[str] = []
    creature_count = 0
    for item in items:
        if isinstance(item, str):
            headings = [printable(item)]
        elif not isinstance(item, dict):
            continue
        elif "params" in item and "cells" in item:
            creature_count += 1
            given_name = item.get("name") or item.get("code") or f"Creature {creature_count}"
            name = printable(str(given_name))[:MAX_NAME_LENGTH]
            yield Entry(name, _group_name(headings), partial(_read_creature, item, name, tuple(headings)))
        elif (code := str(item.get("code"))) in HEADING_DEPTHS:
            headings = [*headings[: HEADING_DEPTHS[code]], printable(str(item.get("name", "")))]


def _group_name(headings: list[str]) -> str:
    """Join the lowest two headings, without the word for each rank, which is all that the list has room for."""
    return " · ".join(heading.rpartition(": ")[2] for heading in headings[-2:]) or "Creatures"


def _read_creature(item: dict[str, Any], name: str, headings: tuple[str, ...]) -> Document:
    with errors_located_at(name):
        try:
            rule, values = rule_and_values(item["params"])
            recipe = Recipe.of(rule, **values)
            channel_texts = [item["cells"]] if isinstance(item["cells"], str) else item["cells"]
            creature = Creature.parse(channel_texts, recipe.values["radius"])
        except KeyError as error:
            raise TcaError(f"its params lack {error}") from None
        except (TypeError, ValueError, AttributeError, OverflowError):
            raise TcaError("its params or its cells are not of the form that Lenia writes") from None
        if not creature.suits(rule):
            raise TcaError(f"its kernels use {len(rule.channels)} channels, and it has cells for {len(creature.cells)}")
    size = creature.room_under({"radius": creature.radius})
    recipe = replace(recipe, origin=replace(creature, comments=headings), size=size, name=name)
    return Document("Lenia", (recipe.with_look(detail=FIT_ALL).with_settings_as_defaults(),))


def write(world: World) -> str:
    """Return a world of Lenia as the JSON of one creature."""
    recipe = world.recipe
    params = params_of(recipe.rule, recipe.values)
    assert isinstance(world, Layered)
    layers = world.layers(Region.box(0, 0, *recipe.size))
    channel_texts = Creature.cut_from(layers, recipe.values["radius"]).texts
    # Chan's program writes a lone channel's cells with no list round them.
    cells = channel_texts if len(channel_texts) > 1 else channel_texts[0]
    return json.dumps({"code": "", "name": recipe.title, "cname": "", "params": params, "cells": cells}) + "\n"
