"""Reads experiments of every version. `__init__.py` shows the layout of the zip and of its manifest.

The manifest is not checked against a schema. One of the wrong shape raises `KeyError`, `TypeError` or the like where
it is used, and `read` reports any of those as a damaged file.
"""

import io
import json
import re
import zipfile
import zlib
from dataclasses import fields, replace
from functools import cache
from tokenize import TokenError
from typing import Any

from tca.errors import TcaError, errors_located_at, excerpt, printable
from tca.experiment.edits import CELL_EDITS, Edit, Put, Retune, Stamp
from tca.experiment.history import Event
from tca.formats.document import MAX_NAME_LENGTH, Document, SavedHistory, cause_of
from tca.formats.experiment.archive import MANIFEST, VERSION, check_unpacked_size, read_arrays
from tca.formats.experiment.cells import BIG_INTEGER, read_cells, read_pattern
from tca.sim.continuous.formulas.rule import FormulaRule
from tca.sim.continuous.lenia.creature import Creature
from tca.sim.continuous.lenia.rule import SHARED_PARAMETERS
from tca.sim.parameters import Integer, Parameters, Settings, parse_all
from tca.sim.recipe import Origin, Recipe
from tca.sim.resolver import Resolver
from tca.sim.rule import Provenance, Rule
from tca.sim.stand_in import field_stand_in
from tca.sim.world import Size

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
ARRAY_ERRORS = (OverflowError, SyntaxError, TokenError)
MANIFEST_ERRORS = (ValueError, LookupError, TypeError, AttributeError)
DAMAGE_ERRORS = ZIP_ERRORS + ARRAY_ERRORS + MANIFEST_ERRORS

MAX_PANES = 9
# These only check numbers from the manifest. Each has a default, which is not used, and then its lowest and highest.
SEED = Integer(0, 0, 2**64)
WORLD_SIDE = Integer(1, 1, 2**256)
EDIT_SIDE = Integer(1, 1, BIG_INTEGER.high)
EDIT_FIELDS: Parameters = {
    "x": BIG_INTEGER,
    "y": BIG_INTEGER,
    "width": EDIT_SIDE,
    "height": EDIT_SIDE,
    "state": Integer(0, 0, 255),
    "seed": SEED,
}
"""The valid values of every field that one of the simple edits has."""
SWEEP_PANE_NAME = re.compile(r"[-+.e\d ·]+")
"""The name of a pane in a sweep, which is only the values that are swept.

A sweep and a family are the two kinds of linked panes, which share a start and keep step. In a sweep, parameters vary
from pane to pane. A family is a rule and its mutants.
"""


def read(data: bytes, resolver: Resolver) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _ExperimentReader(archive, resolver).read_document()
    except DAMAGE_ERRORS as error:
        raise TcaError(f"the file is damaged: {cause_of(error)}") from None


class _ExperimentReader:
    """Turns the manifest and the arrays of one zip into a `Document`.

    In each method, `folder` is where in the zip the arrays are that go with that part of the manifest.
    """

    def __init__(self, archive: zipfile.ZipFile, resolver: Resolver) -> None:
        self._archive = archive
        self._resolver = resolver
        self._version = VERSION
        self._stand_ins: dict[str, Rule] = {}
        """For each of the user's rules that can no longer be found, a rule that shows its cells but cannot run."""
        self._read_rule_file = cache(lambda member: archive.read(member).decode())

    def read_document(self) -> Document:
        check_unpacked_size(self._archive)
        manifest = json.loads(self._archive.read(MANIFEST))
        version = manifest["version"]
        if version not in range(1, VERSION + 1):
            raise TcaError(f"it is of version {excerpt(version)}, from a newer tca; this one reads up to {VERSION}")
        self._version = version
        panes = manifest["panes"]
        if not 1 <= len(panes) <= MAX_PANES:
            raise ValueError("it must hold one to nine panes")
        self._make_stand_ins(panes)

        recipes = []
        pasts: dict[Origin | None, SavedHistory] = {}
        for index, pane in enumerate(panes):
            with errors_located_at(f"pane {index + 1}"):
                if version == 1:
                    self._upgrade_version_1_pane(pane, index)
                recipe = replace(self._read_recipe(str(index), pane), look=dict(pane["look"]))
                recipes.append(recipe)
                if "history" in pane:
                    past = self._read_history_unless_stale(f"{index}/start", pane["history"], recipe)
                    if past:
                        pasts[recipe.origin] = past

        lab = dict(manifest["lab"])
        if version == 1 and lab.pop("linked", False):  # Version 1 told a sweep from a family by the panes' names.
            lab["mode"] = "sweep" if SWEEP_PANE_NAME.fullmatch(recipes[0].name) else "family"
        return Document("tca experiment", tuple(recipes), lab, pasts)

    def _make_stand_ins(self, panes: list[Settings]) -> None:
        """Let a pane whose rule is missing keep its cells and its history, so that the other panes still open."""
        for index, pane in enumerate(panes):
            if not (pane.get("user_rule") and "state" in pane):
                continue
            try:
                self._read_rule(pane)
            except TcaError as error:
                channels = len(read_arrays(self._archive, str(index))["present"])
                stand_in = field_stand_in(pane["rule"], pane["ndim"], str(error), channels, pane["values"])
                stand_in.provenance = Provenance(code_digest=str(pane.get("digest") or "unknown"))
                self._stand_ins[pane["rule"]] = stand_in
        if all(pane["rule"] in self._stand_ins for pane in panes):
            self._stand_ins.clear()  # With nothing else to show, it is better to refuse the file.

    def _upgrade_version_1_pane(self, pane: dict[str, Any], index: int) -> None:
        if f"{index}.rule" in self._archive.namelist():
            pane["rule_file"] = f"{index}.rule"
        if pane["rule"] == "chaotic-wave-oscillators-2d":  # Its pendulums swung by one radian at the maximum.
            pane["values"]["radian"] = pane["values"]["max_intensity"]

    def _read_recipe(self, folder: str, data: Settings) -> Recipe:
        """Read all of a recipe but its look."""
        recipe = self._read_tuning(data, SEED.parse(data["seed"]))
        size = Size(*(WORLD_SIDE.parse(side) for side in data["size"]))
        origin = read_cells(self._archive, folder, data, recipe.rule)
        if origin and not origin.suits(recipe.rule):
            raise ValueError("its cells do not suit its rule")
        notes = tuple(printable(str(note)) for note in data.get("notes", ()))
        return replace(recipe, size=size, origin=origin, is_resumed=bool(data.get("resumed")), notes=notes)

    def _read_tuning(self, data: Settings, seed: int = 0) -> Recipe:
        """Make a recipe from a rule, its values and a name, which are what a retune can change."""
        rule = self._read_rule(data)
        default_recipe = Recipe.of(rule, seed)
        # The user may have dropped a parameter from their rule since the file was saved.
        is_users_rule = bool(rule.provenance.code_digest)
        saved = {name: value for name, value in data["values"].items() if name in rule.parameters or not is_users_rule}
        values = parse_all(rule.parameters, saved, stored=True)
        needs_mirror = isinstance(rule, FormulaRule) and rule.formula.needs_mirror
        if self._version < 3 and needs_mirror and values.get("edge") == "free":
            values = {**values, "edge": "repeat"}  # Before version 3, that is how such a formula ran at a free edge.
        # The result is not needed. This is called so that the rule can refuse values that do not go together.
        rule.apply_changes(default_recipe.values, values, default_recipe.seed)
        name = printable(str(data["name"]))[:MAX_NAME_LENGTH]
        return replace(default_recipe, values={**default_recipe.values, **values}, name=name)

    def _read_rule(self, data: Settings) -> Rule:
        if data.get("user_rule") and data["rule"] in self._stand_ins:
            return self._stand_ins[data["rule"]]
        rule_data = dict(data)
        if "max_intensity" in data["values"]:  # Before release 0.4, only the values told that a rule was continuous.
            rule_data.setdefault("channels", 2)
        rule_data["file_text"] = self._read_rule_file(data["rule_file"]) if "rule_file" in data else ""
        return self._resolver.from_data(rule_data)

    def _read_history_unless_stale(self, folder: str, data: Settings, saved: Recipe) -> SavedHistory | None:
        """Read a pane's history, or return None if it no longer fits because the user has changed their rule's file."""
        try:
            return self._read_history(folder, data, saved)
        except (TcaError, ValueError):
            current_digest = saved.rule.provenance.code_digest
            tunings = (data["start"], *data["events"])
            if any(tuning.get("digest", current_digest) != current_digest for tuning in tunings):
                return None
            raise

    def _read_history(self, folder: str, data: Settings, saved: Recipe) -> SavedHistory:
        start = self._read_recipe(folder, data["start"])
        events = tuple(
            Event(BIG_INTEGER.parse(event["generation"]), self._read_edit(f"{folder}/{index}", event))
            for index, event in enumerate(data["events"])
        )
        history = SavedHistory(start, events, saved)
        if not _leads_to_saved_cells(history):
            raise ValueError("its history does not lead to its cells")
        return history

    def _read_edit(self, folder: str, data: Settings) -> Edit:
        if data["edit"] == "put":
            cells = read_pattern(self._archive, folder, data["pattern"]).cells
            if cells.ndim != 2:
                raise ValueError("an edit's cells are not 2D")
            return Put(cells, bool(data["erases"]))
        if data["edit"] == "stamp":
            creature = Creature.parse(data["texts"], SHARED_PARAMETERS["radius"].parse(data["radius"]))
            return Stamp(creature.texts, creature.radius)
        if data["edit"] == "retune":
            retune = Retune.to(self._read_tuning(data))
            return replace(retune, may_cut=bool(data["may_cut"]), keeps_marked_cells=_keeps_marked_cells(data))
        edit_type = CELL_EDITS[data["edit"]]
        arguments = {field.name: data[field.name] for field in fields(edit_type)}  # type: ignore[arg-type]
        return edit_type(**parse_all(EDIT_FIELDS, arguments))


def _leads_to_saved_cells(history: SavedHistory) -> bool:
    """Check that the events are in order, and that every recipe on the way could share the history's start."""
    start, events, saved = history
    generations = [start.first_generation, *(event.generation for event in events)]
    retuned_recipes = [event.edit.applied_to(start) for event in events if isinstance(event.edit, Retune)]
    return (
        bool(saved.origin)
        and generations == sorted(generations)
        and start.first_generation <= saved.first_generation
        and all(recipe.starts_like(start) for recipe in (replace(saved, origin=start.origin), *retuned_recipes))
    )


def _keeps_marked_cells(retune: Settings) -> bool:
    """Read a retune's flag, or work out what it would have been in the release that wrote the file.

    The flag says whether a History rule's marked live cells stay alive under a plain rule. Up to release 0.3 they died.
    Releases 0.2 to 0.4 all wrote version 2, without the flag. Only the order of the keys tells 0.4 from the others.
    """
    keys = list(retune)
    is_from_release_0_4 = keys.index("rule") < keys.index("name")
    return bool(retune.get("keeps_marked_cells", is_from_release_0_4))
