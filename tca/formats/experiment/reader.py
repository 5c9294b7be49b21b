"""Reads experiments of every version."""

import io
import json
import re
import zipfile
import zlib
from dataclasses import fields, replace
from functools import cache
from tokenize import TokenError
from typing import Any

from tca.errors import TcaError, excerpt, located, printable
from tca.experiment.edits import CELL_EDITS, Edit, Put, Retune, Stamp
from tca.experiment.history import Event
from tca.formats.document import Document, SavedHistory
from tca.formats.experiment.archive import MANIFEST, VERSION, check_size, read_arrays
from tca.formats.experiment.cells import WHOLE, read_cells, read_pattern
from tca.sim.continuous.formulas.rule import FormulaRule
from tca.sim.continuous.lenia.creature import Creature
from tca.sim.continuous.lenia.rule import SHARED
from tca.sim.parameters import Integer, Parameters, Settings, parse_all
from tca.sim.recipe import Origin, Recipe
from tca.sim.resolver import Resolver
from tca.sim.rule import Provenance, Rule
from tca.sim.stand_in import field_stand_in
from tca.sim.world import Size

DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError, SyntaxError, TokenError),
    *(ValueError, LookupError, TypeError, AttributeError),
)
"""What zipfile, json and numpy raise, and what a manifest of the wrong shape does."""
LENGTH = Integer(1, 1, WHOLE.high)
EDIT_FIELDS: Parameters = {
    "x": WHOLE,
    "y": WHOLE,
    "width": LENGTH,
    "height": LENGTH,
    "state": Integer(0, 0, 255),
    "seed": Integer(0, 0, 2**64),
}


def read(data: bytes, resolver: Resolver) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Reader(archive, resolver).document()
    except DAMAGE as error:
        raise TcaError(f"the file is damaged: {printable(str(error))[:120]}") from None


def _keeps_marked_cells(retune: Settings) -> bool:
    """Releases 0.2 to 0.4 all wrote version 2. Only the order of a retune's keys tells 0.4 from those before it."""
    keys = list(retune)
    return bool(retune.get("keeps_marked_cells", keys.index("rule") < keys.index("name")))


class _Reader:
    def __init__(self, archive: zipfile.ZipFile, resolver: Resolver) -> None:
        self._archive = archive
        self._resolver = resolver
        self._version = VERSION
        self._stand_ins: dict[str, Rule] = {}
        self._rule_text = cache(lambda member: archive.read(member).decode())

    def document(self) -> Document:
        check_size(self._archive)
        manifest = json.loads(self._archive.read(MANIFEST))
        if (version := manifest["version"]) not in range(1, VERSION + 1):
            raise TcaError(f"it is of version {excerpt(version)}, from a newer tca; this one reads up to {VERSION}")
        self._version = version
        if not 1 <= len(manifest["panes"]) <= 9:
            raise ValueError("it must hold one to nine panes")
        recipes = []
        pasts = dict[Origin | None, SavedHistory]()
        for number, pane in enumerate(manifest["panes"]):
            self._stand_in_if_missing(pane, number)
        if all(pane["rule"] in self._stand_ins for pane in manifest["panes"]):
            self._stand_ins.clear()  # With nothing else to show, it is better refused.
        for number, pane in enumerate(manifest["panes"]):
            with located(f"pane {number + 1}"):
                pane = self._upgraded(pane, number) if version == 1 else pane
                recipes.append(recipe := replace(self._recipe(str(number), pane), look=dict(pane["look"])))
                if "history" in pane and (past := self._past(f"{number}/start", pane["history"], recipe)):
                    pasts[recipe.origin] = past
        lab = dict(manifest["lab"])
        if version == 1 and lab.pop("linked", False):  # It told a ramp from a family by the names of the panes.
            lab["mode"] = "sweep" if re.fullmatch(r"[-+.e\d ·]+", recipes[0].name) else "family"
        return Document("tca experiment", tuple(recipes), lab, pasts)

    def _stand_in_if_missing(self, pane: Settings, number: int) -> None:
        """A pane whose rule is missing keeps its cells and its history, and does not keep the others shut."""
        if pane.get("user_rule") and "state" in pane:
            try:
                self._rule(pane)
            except TcaError as error:
                channels = len(read_arrays(self._archive, str(number))["present"])
                rule = field_stand_in(pane["rule"], pane["ndim"], str(error), channels, pane["values"])
                rule.provenance = Provenance(code_digest=str(pane.get("digest") or "unknown"))
                self._stand_ins[pane["rule"]] = rule

    def _upgraded(self, pane: dict[str, Any], number: int) -> dict[str, Any]:
        """From version 1."""
        if f"{number}.rule" in self._archive.namelist():
            pane["rule_file"] = f"{number}.rule"
        if pane["rule"] == "chaotic-wave-oscillators-2d":  # Its pendulums swung by one radian at the maximum.
            pane["values"]["radian"] = pane["values"]["max_intensity"]
        return pane

    def _recipe(self, folder: str, data: Settings) -> Recipe:
        """The look is left for the caller."""
        recipe = self._tuning(data, Integer(0, 0, 2**64).parse(data["seed"]))
        size = Size(*(Integer(1, 1, 2**256).parse(side) for side in data["size"]))
        origin = read_cells(self._archive, folder, data, recipe.rule)
        if origin and not origin.suits(recipe.rule):
            raise ValueError("its cells do not suit its rule")
        notes = tuple(printable(str(note)) for note in data.get("notes", ()))
        return replace(recipe, size=size, origin=origin, is_resumed=bool(data.get("resumed")), notes=notes)

    def _tuning(self, data: Settings, seed: int = 0) -> Recipe:
        rule = self._rule(data)
        plain = Recipe.of(rule, seed)
        # The user may have dropped a parameter from their rule since.
        saved = {
            name: value
            for name, value in data["values"].items()
            if name in rule.parameters or not rule.provenance.code_digest
        }
        values = parse_all(rule.parameters, saved, stored=True)
        needs_mirror = isinstance(rule, FormulaRule) and rule.formula.needs_mirror
        if self._version < 3 and needs_mirror and values.get("edge") == "free":
            values = {**values, "edge": "repeat"}  # That is how it ran.
        rule.settle(plain.values, values, plain.seed)
        return replace(plain, values={**plain.values, **values}, name=printable(str(data["name"]))[:200])

    def _rule(self, data: Settings) -> Rule:
        if data.get("user_rule") and data["rule"] in self._stand_ins:
            return self._stand_ins[data["rule"]]
        # Before release 0.4, only the values told that a rule was continuous.
        implied = {"channels": 2} if "max_intensity" in data["values"] else {}
        text = self._rule_text(data["rule_file"]) if "rule_file" in data else ""
        return self._resolver.from_data({**implied, **data, "file_text": text})

    def _past(self, folder: str, data: Settings, saved: Recipe) -> SavedHistory | None:
        """None if it does not suit the user's rule file as that is now."""
        try:
            return self._checked_past(folder, data, saved)
        except (TcaError, ValueError):
            if all(
                each.get("digest", saved.rule.provenance.code_digest) == saved.rule.provenance.code_digest
                for each in (data["start"], *data["events"])
            ):
                raise
        return None

    def _checked_past(self, folder: str, data: Settings, saved: Recipe) -> SavedHistory:
        start = self._recipe(folder, data["start"])
        events = tuple(
            Event(WHOLE.parse(event["generation"]), self._edit(f"{folder}/{number}", event))
            for number, event in enumerate(data["events"])
        )
        generations = [start.first_generation, *(event.generation for event in events)]
        retuned = [edit.applied_to(start) for _, edit in events if isinstance(edit, Retune)]
        is_sound = (
            saved.origin
            and generations == sorted(generations)
            and start.first_generation <= saved.first_generation
            and all(each.starts_like(start) for each in (replace(saved, origin=start.origin), *retuned))
        )
        if not is_sound:
            raise ValueError("its history does not lead to its cells")
        return SavedHistory(start, events, saved)

    def _edit(self, folder: str, data: Settings) -> Edit:
        if data["edit"] == "put":
            cells = read_pattern(self._archive, folder, data["pattern"]).cells
            if cells.ndim != 2:
                raise ValueError("an edit's cells are not 2D")
            return Put(cells, bool(data["erases"]))
        if data["edit"] == "stamp":
            creature = Creature.parse(data["texts"], SHARED["radius"].parse(data["radius"]))
            return Stamp(creature.texts, creature.radius)
        if data["edit"] == "retune":
            retune = Retune.to(self._tuning(data))
            return replace(retune, may_cut=bool(data["may_cut"]), keeps_marked_cells=_keeps_marked_cells(data))
        kind = CELL_EDITS[data["edit"]]
        return kind(**parse_all(EDIT_FIELDS, {field.name: data[field.name] for field in fields(kind)}))  # type: ignore[arg-type]
