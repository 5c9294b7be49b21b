"""Loads rules from the user's own .py files, and explains the mistakes in them.

Loading a file runs it. So the only files that are loaded are those that the user names, or puts in their rules folder.
Importing this module also teaches `pickle` to send such a rule to another process.
"""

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
from tca.errors import TcaError, errors_located_at, printable
from tca.render.look import with_settings
from tca.sim.continuous.python.stepper import PythonStepper
from tca.sim.continuous.rule import FieldRule
from tca.sim.discrete.discrete_rule import named_grid, runs_patterns
from tca.sim.jit.functions import fingerprint
from tca.sim.names import slug
from tca.sim.recipe import Recipe
from tca.sim.rule import Provenance, Rule
from tca.sim.world import Size

TRIAL_SIZE = Size(8, 8)
"""A new rule takes one step in a world this small, to prove that it compiles."""
COLOUR_ESCAPE = r"\x1b\[\d+m"
NUMBA_CAUSE = r"(?:Unknown attribute|Untyped global|Use of unsupported|Cannot unify|Can't unify|NRT required).*"
"""Matches the one line of numba's long error messages that tells the user something."""
MAX_NUMBA_CAUSE_CHARACTERS = 100
MAX_CAUSE_CHARACTERS = 300
"""The causes of errors are cut to these lengths, so that they fit in a notification."""


def load_rules(path: Path, compiles: bool = True, expected_digest: str | None = None) -> list[FieldRule]:
    """Run a .py file, and return every rule that it declares. An error names the line of the mistake.

    Each rule is checked, and with `compiles` it is also stepped once. If `expected_digest` is given, the file is run
    only if that is its SHA-256.
    """
    path = path.absolute()
    with errors_located_at(printable(str(path))):
        status = path.stat()
        source = path.read_bytes()
        digest = hashlib.sha256(source).hexdigest()
        if expected_digest not in (None, digest):
            raise TcaError("the file has changed")
        module = _new_module(path, digest)
        line_to_blame = 1
        try:
            exec(compile(source, path, "exec"), vars(module))
            rules = _rules_declared_in(module)
            for rule in rules:
                line_to_blame = _stencil(rule).update.__code__.co_firstlineno
                rule.provenance = Provenance(path, (status.st_mtime_ns, status.st_size), digest)
                _check_rule(rule, compiles)
        except (Exception, SystemExit) as error:
            raise TcaError(_explain_error(error, path, line_to_blame)) from None
    return rules


def _new_module(path: Path, digest: str) -> ModuleType:
    """Register a module for a file to run in. It has all of `tca.rules` already, so the file needs no imports."""
    module = ModuleType(f"tca_user_rule_{digest[:16]}")
    vars(module).update({name: getattr(api, name) for name in api.__all__}, __file__=str(path))
    sys.modules[module.__name__] = module
    return module


def _rules_declared_in(module: ModuleType) -> list[FieldRule]:
    """Return the module's own rules, and not any that it imported."""
    all_rules = [value for value in vars(module).values() if isinstance(value, FieldRule)]
    rules = [rule for rule in all_rules if _stencil(rule).update.__module__ == module.__name__]
    if not rules:
        raise TcaError('there is no rule here; put @rule("name") above a function')
    return rules


def prepare_declared_rule(rule: FieldRule) -> FieldRule:
    """Check a rule that was declared in a program, in a notebook or at the prompt, and record a hash of its code."""
    update = _stencil(rule).update
    try:
        _check_rule(rule, compiles=True)
    except Exception as error:
        explanation = _explain_error(error, Path(update.__code__.co_filename), update.__code__.co_firstlineno)
        raise TcaError(f"{rule.name}: {explanation}") from error
    if not rule.provenance.code_digest:
        rule.provenance = Provenance(code_digest=fingerprint(update))
    return rule


def _stencil(rule: FieldRule) -> PythonStepper:
    """Return the stepper that holds the user's function as `update`. `@rule` gives every rule one of this type."""
    return cast(PythonStepper, rule.stepper)


def _check_rule(rule: FieldRule, compiles: bool) -> None:
    """Raise if the rule's look or its function is at fault. With `compiles`, also take one real step."""
    recipe = with_settings(Recipe.of(rule, start=rule.start), rule.look)
    _stencil(rule).check(rule.constants(recipe.values))
    if compiles:
        replace(recipe, size=TRIAL_SIZE).create().step()


def _explain_error(error: BaseException, path: Path, default_line: int) -> str:
    """Describe an error in one line, which begins with the number of the line of `path` that caused it."""
    if isinstance(error, SyntaxError):
        return f"line {error.lineno or 1}: {error.msg}"
    if type(error).__module__.startswith("numba"):
        return _explain_numba_error(error, path, default_line)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    line = frames[-1].lineno if frames else default_line
    cause = str(error) if isinstance(error, TcaError) else f"{type(error).__name__}: {error}"
    return f"line {line}: {printable(cause)[:MAX_CAUSE_CHARACTERS]}"


def _explain_numba_error(error: BaseException, path: Path, default_line: int) -> str:
    text = re.sub(COLOUR_ESCAPE, "", str(error))
    # numba gives a place either as `"file.py", line 3` or as `file.py (3)`.
    place = re.search(rf"{re.escape(path.name)}(?:\", line | \()(\d+)", text)
    line = place[1] if place else default_line
    message = f"line {line}: this cannot be compiled; keep to arithmetic, math and if"
    if cause := re.search(NUMBA_CAUSE, text):
        message += f" ({cause[0][:MAX_NUMBA_CAUSE_CHARACTERS]})"
    return message


def with_reloaded_rule(recipe: Recipe, rules: list[Rule]) -> Recipe:
    """Return the recipe under the new version of its rule, which is among the `rules` of a file that has changed.

    What the user has tuned carries over, unless the file now declares that parameter differently.
    """
    old_rule = recipe.rule
    namesakes = [rule for rule in rules if slug(rule.name) == slug(old_rule.name)]
    new_rule = namesakes[0] if namesakes else rules[0]
    if runs_patterns(new_rule) and runs_patterns(old_rule):
        return replace(recipe, rule=new_rule.with_grid(named_grid(old_rule)))

    values = dict(Recipe.of(new_rule, recipe.seed).values)
    for name, parameter in new_rule.parameters.items():
        old = old_rule.parameters.get(name)
        if old is not None and old.default == parameter.default and old.describe() == parameter.describe():
            values[name] = recipe.values[name]
    chosen_look = {name: value for name, value in recipe.look.items() if value != old_rule.look.get(name)}
    origin = recipe.origin if new_rule.can_change_to(old_rule) else None
    return replace(recipe, rule=new_rule, values=values, look={**new_rule.look, **chosen_look}, origin=origin)


def _reduce_for_pickle(rule: FieldRule) -> tuple[Any, ...]:
    """Pickle a rule that is Python code by saying where that code is, just as functions are pickled.

    Any other rule is pickled in the usual way. So is one with a `fault`, which only stands in for code that is missing.
    """
    if not rule.provenance.code_digest or rule.fault:
        return rule.__reduce__()
    if rule.provenance.path:
        return _unpickle_from_file, (rule.provenance.path, rule.provenance.code_digest, rule.name)
    update = _stencil(rule).update
    return _unpickle_from_module, (f"{update.__module__}:{update.__qualname__}",)


def _unpickle_from_file(path: Path, digest: str, name: str) -> FieldRule:
    rules = load_rules(path, compiles=False, expected_digest=digest)
    return next(rule for rule in rules if rule.name == name)


def _unpickle_from_module(qualified_name: str) -> FieldRule:
    return prepare_declared_rule(pkgutil.resolve_name(qualified_name))


copyreg.pickle(FieldRule, _reduce_for_pickle)
