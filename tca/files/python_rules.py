"""Loads rules from the user's own .py files. Only a file that they name, or keep in their rules folder, is run."""

import copyreg
import hashlib
import pkgutil
import re
import sys
import traceback
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from tca import rules as api
from tca.errors import TcaError, located, printable
from tca.render.look import with_settings
from tca.sim.continuous.python.stepper import Stencil
from tca.sim.continuous.rule import FieldRule
from tca.sim.discrete.discrete_rule import named_grid, runs_patterns
from tca.sim.jit.functions import fingerprint
from tca.sim.names import slug
from tca.sim.recipe import Recipe
from tca.sim.rule import Provenance, Rule
from tca.sim.world import Size


def load_rules(path: Path, compiles: bool = True, expected_digest: str | None = None) -> list[FieldRule]:
    """Every rule in the file, each of which has been tried out. An error names the line of the mistake."""
    path = path.absolute()
    with located(printable(str(path))):
        status, source = path.stat(), path.read_bytes()
        digest = hashlib.sha256(source).hexdigest()
        if expected_digest not in (None, digest):
            raise TcaError("the file has changed")
        module = ModuleType(f"tca_user_rule_{digest[:16]}")
        vars(module).update({name: getattr(api, name) for name in api.__all__}, __file__=str(path))
        sys.modules[module.__name__] = module
        line = 1
        try:
            exec(compile(source, path, "exec"), vars(module))
            declared = [value for value in vars(module).values() if isinstance(value, FieldRule)]
            found = [rule for rule in declared if _stencil(rule).update.__module__ == module.__name__]
            if not found:
                raise TcaError('there is no rule here; put @rule("name") above a function')
            for rule in found:
                rule.provenance = Provenance(path, (status.st_mtime_ns, status.st_size), digest)
                line = _stencil(rule).update.__code__.co_firstlineno
                _try_out(rule, compiles)
        except (Exception, SystemExit) as error:
            raise TcaError(_explained(error, path, line)) from None
    return found


def tried_out(rule: FieldRule) -> FieldRule:
    """For a rule that was declared in a program, in a notebook or at the prompt."""
    update = _stencil(rule).update
    try:
        _try_out(rule, compiles=True)
    except Exception as error:
        place = Path(update.__code__.co_filename), update.__code__.co_firstlineno
        raise TcaError(f"{rule.name}: {_explained(error, *place)}") from error
    if not rule.provenance.code_digest:
        rule.provenance = Provenance(code_digest=fingerprint(update))
    return rule


def _stencil(rule: FieldRule) -> Stencil:
    return cast(Stencil, rule.stepper)


def _try_out(rule: FieldRule, compiles: bool) -> None:
    recipe = with_settings(Recipe.of(rule, start=rule.start), rule.look)
    _stencil(rule).check(rule.constants(recipe.values))
    if compiles:
        replace(recipe, size=Size(8, 8)).create().step()


def _explained(error: BaseException, path: Path, line: int) -> str:
    frames = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    if isinstance(error, SyntaxError):
        return f"line {error.lineno or 1}: {error.msg}"
    if type(error).__module__.startswith("numba"):
        text = re.sub(r"\x1b\[\d+m", "", str(error))
        place = re.search(rf"{re.escape(path.name)}(?:\", line | \()(\d+)", text)
        cause = re.search(
            r"(?:Unknown attribute|Untyped global|Use of unsupported|Cannot unify|Can't unify|NRT required).*", text
        )
        return f"line {place[1] if place else line}: this cannot be compiled; keep to arithmetic, math and if" + (
            f" ({cause[0][:100]})" if cause else ""
        )
    cause_text = str(error) if isinstance(error, TcaError) else f"{type(error).__name__}: {error}"
    return f"line {frames[-1] if frames else line}: {printable(cause_text)[:300]}"


def reloaded(recipe: Recipe, rules: list[Rule]) -> Recipe:
    """The recipe under the new version of its rule. Values that the user has tuned are kept."""
    rule = next((rule for rule in rules if slug(rule.name) == slug(recipe.rule.name)), rules[0])
    if runs_patterns(rule) and runs_patterns(recipe.rule):
        return replace(recipe, rule=rule.on(named_grid(recipe.rule)))
    fresh = Recipe.of(rule, recipe.seed)
    old = recipe.rule.parameters
    values = dict(fresh.values)
    for name, parameter in rule.parameters.items():
        if name in old and old[name].default == parameter.default and old[name].describe() == parameter.describe():
            values[name] = recipe.values[name]
    look = {**rule.look, **{k: v for k, v in recipe.look.items() if v != recipe.rule.look.get(k)}}
    return replace(
        recipe, rule=rule, values=values, look=look, origin=recipe.origin if rule.carries_on(recipe.rule) else None
    )


def _pickled(rule: FieldRule) -> tuple[Any, ...]:
    """A rule that is code goes by where that is, as a function does."""
    if not rule.provenance.code_digest or rule.fault:
        return rule.__reduce__()
    if rule.provenance.path:
        return _loaded_again, (rule.provenance.path, rule.provenance.code_digest, rule.name)
    update = _stencil(rule).update
    return _imported, (f"{update.__module__}:{update.__qualname__}",)


def _loaded_again(path: Path, digest: str, name: str) -> FieldRule:
    return next(rule for rule in load_rules(path, compiles=False, expected_digest=digest) if rule.name == name)


def _imported(name: str) -> FieldRule:
    return tried_out(pkgutil.resolve_name(name))


copyreg.pickle(FieldRule, _pickled)
