"""Bert Chan's catalogues of Lenia's creatures: a JSON list, or JSON values that each end in a comma."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from tca.errors import TcaError, located, printable
from tca.formats.document import Document, Entry
from tca.sim.continuous.lenia.creature import Creature
from tca.sim.continuous.lenia.entries import params_of, rule_and_values
from tca.sim.geometry.region import Region
from tca.sim.protocols import Layered
from tca.sim.recipe import FIT_ALL, Recipe
from tca.sim.world import World


def read(text: str) -> Document:
    text = text.rstrip()
    try:
        values = json.loads(text if text.lstrip().startswith("[") else f"[{text.removesuffix(',')}]")
    except json.JSONDecodeError as error:
        raise TcaError(f"line {error.lineno}: this is not JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise TcaError("the JSON is nested too deeply, or has a number too long, for a catalogue") from None
    if not (entries := tuple(_entries(values))):
        raise TcaError("the JSON holds no creature of Lenia, which would have params and cells")
    return Document.listing(entries)


def _entries(values: list[Any]) -> Iterator[Entry]:
    headings: list[str] = []
    count = 0
    for value in values:
        if isinstance(value, str):
            headings = [printable(value)]
        elif isinstance(value, dict) and "params" in value and "cells" in value:
            count += 1
            name = printable(str(value.get("name") or value.get("code") or f"Creature {count}"))[:200]
            # The list has room for the lowest two ranks, without the word for each rank.
            group = " · ".join(heading.rpartition(": ")[2] for heading in headings[-2:])
            yield Entry(name, group or "Creatures", partial(_opened, value, name, tuple(headings)))
        elif isinstance(value, dict) and (code := str(value.get("code"))) in (">1", ">2", ">3", ">4"):
            headings = [*headings[: int(code[1]) - 1], printable(str(value.get("name", "")))]


def _opened(entry: dict[str, Any], name: str, headings: tuple[str, ...]) -> Document:
    with located(name):
        try:
            rule, values = rule_and_values(entry["params"])
            plain = Recipe.of(rule, **values)
            texts = entry["cells"]
            creature = Creature.parse([texts] if isinstance(texts, str) else texts, plain.values["radius"])
        except KeyError as error:
            raise TcaError(f"its params lack {error}") from None
        except (TypeError, ValueError, AttributeError, OverflowError):
            raise TcaError("its params or its cells are not of the form that Lenia writes") from None
        if not creature.suits(rule):
            raise TcaError(f"its kernels use {len(rule.channels)} channels, and it has cells for {len(creature.cells)}")
    origin = replace(creature, comments=headings)
    recipe = replace(plain, origin=origin, size=creature.room_under({"radius": creature.radius}), name=name)
    return Document("Lenia", (recipe.with_look(detail=FIT_ALL).as_usual(),))


def write(world: World) -> str:
    """As one entry. Chan's program writes a lone channel's cells with no list round them."""
    params = params_of(world.recipe.rule, world.recipe.values)
    recipe = world.recipe
    assert isinstance(world, Layered)
    texts = Creature.cut_from(world.layers(Region.box(0, 0, *recipe.size)), recipe.values["radius"]).texts
    entry = {"code": "", "name": recipe.title, "cname": "", "params": params, "cells": texts if texts[1:] else texts[0]}
    return json.dumps(entry) + "\n"
