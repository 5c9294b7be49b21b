"""A continuous rule that is a formula: one that was typed, or one that is built in."""

import textwrap
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from tca.errors import RuleError, TcaError, printable
from tca.sim.arrays import Random
from tca.sim.continuous.formulas.cost import MAX_COST, cost_of
from tca.sim.continuous.formulas.expressions import LARGEST
from tca.sim.continuous.formulas.formula import GIVEN, Formula
from tca.sim.continuous.formulas.mutation import mutation_of
from tca.sim.continuous.formulas.nodes import walk
from tca.sim.continuous.formulas.start import start_cells
from tca.sim.continuous.formulas.stepper import FormulaStepper
from tca.sim.continuous.formulas.sweep import expanded, is_uniform
from tca.sim.continuous.rule import FieldRule
from tca.sim.continuous.shared_parameters import intensity
from tca.sim.continuous.starts import OWN_START, STARTS
from tca.sim.continuous.world import Field
from tca.sim.parameters import Choice, Coefficient, Flag, Parameter, Parameters, Settings, defaults, parse_all
from tca.sim.recipe import Recipe
from tca.sim.rule import Cost, Provenance, Rule

USUAL_LOOK = {"palette": "lagoon", "pace": 150}
SCALES = {
    "dt": "The time that one step stands for. If the world blows up, lower it",
    "dx": "The distance between cells",
    "max_intensity": "The size of starts, dings and generators",
}


def spelled_number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


@dataclass(eq=False, repr=False)
class FormulaRule(FieldRule):
    stepper: FormulaStepper
    is_built_in: bool = False

    def __post_init__(self) -> None:
        self.provenance = Provenance(is_typed_formula=not self.is_built_in)
        super().__post_init__()
        self.formula = self.stepper.formula
        self.is_clamped = GIVEN["max_intensity"] in walk(self.formula.limits.get(self.channels[0], ()))
        if self.formula.starts and (self.start == OWN_START or not self.is_built_in):
            usual = self.world_parameters["start"]
            start = Choice(self.start, (OWN_START, *STARTS), restarts=True, help=usual.help)
            self.world_parameters = {**self.world_parameters, "start": start}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FormulaRule) and (self.name, self.formula.text) == (other.name, other.formula.text)

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def title(self) -> str:
        return super().title if self.is_built_in else "Formula"

    @cached_property
    def cost(self) -> Cost:  # type: ignore[override]
        return Cost(self._count_operations(), needs_numba=False)

    def _count_operations(self) -> int:
        if (cost := cost_of(self.formula.updates)) > MAX_COST:  # Even expanding it would be slow.
            return cost
        nodes = walk(expanded(self.formula.updates), is_uniform)
        return 10 + sum(200 if node.operation == "ring" else not is_uniform(node) for node in nodes)

    def name_with(self, values: Settings) -> str:
        is_retuned = any(values[name] != each.default for name, each in self.own_parameters.items())
        return stored_rule(self.equations(values)).name if is_retuned and not self.is_built_in else self.name

    def data(self) -> dict[str, Any]:
        return super().data() | ({} if self.is_built_in else {"formula": self.formula.text})

    def carries_on(self, other: Rule) -> bool:
        """While a formula is edited, variables come and go."""
        is_edit = isinstance(other, FormulaRule) and not (self.is_built_in and other.is_built_in)
        return other.ndim == self.ndim if is_edit else super().carries_on(other)

    def start_others(self, field: Field, first_variable: int) -> None:
        start_cells(self.formula, field, first_variable)

    def can_level_out(self, variable: int) -> bool:
        return self._are_same_everywhere[variable]

    @cached_property
    def _are_same_everywhere(self) -> list[bool]:
        return list(map(self.formula.is_same_everywhere, range(len(self.channels))))

    def equations(self, values: Settings) -> str:
        text = self.formula.text
        for name, given in reversed(self.formula.parameters.items()):
            start, end = given.span
            text = text if values[name] == given.number else text[:start] + spelled_number(values[name]) + text[end:]
        used = {token.text for each in self.formula.definitions for token in each.body}
        lines = []
        for name, parameter in self.own_parameters.items():
            is_idle = name in SCALES and values[name] == 1 and name not in used
            if name == "dx" and isinstance(self.own_parameters.get("stable_dx"), Flag) and values["stable_dx"]:
                lines.append("dx = dx_ratio*dt")
            elif (
                name not in (*self.formula.parameters, "stable_dx")
                and not is_idle
                and (name in used or parameter.when(values))
            ):
                comment = f"  # {parameter.help}" if parameter.help else ""
                lines.append(f"{name} = {spelled_number(values[name])}{comment}")
        return "\n".join([text.rstrip(), *([""] if self.is_built_in else []), *lines]) if lines else text

    def mutate_equations(self, recipe: Recipe, rng: Random, strength: float) -> Recipe:
        formula = stored_rule(self.equations(recipe.values)).formula
        mutation = mutation_of(formula, self.constants(recipe.values), rng, strength) if strength else None
        if not mutation:
            return recipe
        mutant = with_formula(recipe, mutation.text)
        return replace(mutant, name=printable(mutation.title[:60]), seed=recipe.seed)


def _rule(
    name: str, description: str, formula: Formula, parameters: Parameters, border: int = 1, **options: Any
) -> FormulaRule:
    options.setdefault("reversible", any(node.operation == "past" for node in formula.leaves))
    options.setdefault("has_velocity", len(formula.variables) > 1 and "max_velocity" in parameters)
    stepper = FormulaStepper(formula, border)
    return FormulaRule(name, description, formula.ndim, stepper, formula.variables, parameters, **options)


def built_in(name: str, description: str, text: str, /, **keywords: Any) -> FormulaRule:
    """A keyword whose value is a parameter declares one, with a range of its own. The rest are `FieldRule`'s."""
    parameters = {key: value for key, value in keywords.items() if isinstance(value, Parameter)}
    parameters.setdefault("max_intensity", intensity(1))
    options = {key: value for key, value in keywords.items() if key not in parameters}
    lines = [line.strip() for line in textwrap.dedent(text).strip().splitlines()]
    return _rule(name, description, Formula("\n".join(lines), parameters), parameters, is_built_in=True, **options)


def _parameters(formula: Formula) -> Parameters:
    def names_in(nodes: Any) -> set[str]:
        return {node.value for node in walk(nodes) if node.operation == "parameter"}

    rings = (node.value for node in formula.leaves if node.operation == "ring")
    running = names_in(
        [*formula.updates, *(size for ring in rings for size in (ring.inner, ring.outer, *ring.heights))]
    )
    starts = walk(node for _, node in formula.starts)
    starting = names_in([*starts, *(node.value[0] for node in starts if node.operation == "clouds")])
    only_starting = starting - running - SCALES.keys()
    given = {name: (each.number, each.comment) for name, each in formula.parameters.items()}
    given |= {
        name: (1.0, "") for name in SCALES if name not in given and name in {"max_intensity", *running, *starting}
    }
    return {
        name: Coefficient(
            value,
            1e-12 if name in SCALES else -LARGEST,
            LARGEST,
            help=printable(comment[:200]).rstrip(".") or SCALES.get(name, ""),
            steady=name in SCALES or (name in only_starting and bool(running - SCALES.keys())),
            restarts=name in only_starting,
        )
        for name, (value, comment) in given.items()
    }


def typed_rule(text: str) -> FormulaRule:
    """The rule of a formula that was typed. A comment on its first line describes it."""
    rule = stored_rule(text)
    try:
        rule.formula.check_cost()
    except RuleError as error:
        raise error.about(text) from None
    return rule


@lru_cache(maxsize=64)
def stored_rule(text: str) -> FormulaRule:
    """Like `typed_rule`, but one that is too large is refused only when it is run, so that saved cells still open."""
    try:
        formula = Formula(text)
    except RuleError as error:
        raise error.about(text) from None
    first = text.lstrip().splitlines()[0]
    description = printable(first.lstrip("# ")[:300]) if first.startswith("#") else "A formula. In the lab, e edits it."
    start = OWN_START if any(variable == 0 for variable, _ in formula.starts) else "fourier"
    look = USUAL_LOOK if formula.ndim == 2 else {"palette": "lagoon"}
    return _rule(formula.one_line, description, formula, _parameters(formula), start=start, look=look, lively=False)


def famous(name: str, text: str, steps_per_row: int = 1, **look: Any) -> FormulaRule:
    """A built-in rule that is written just as a user would type it."""
    typed = stored_rule.__wrapped__(textwrap.dedent(text).strip())
    rule = replace(typed, name=name, look=look, is_built_in=True)
    if steps_per_row > 1:
        usual = rule.world_parameters["steps_per_row"]
        rule.world_parameters = {**rule.world_parameters, "steps_per_row": usual.starting_at(steps_per_row)}
    return rule


def _with_numbers(recipe: Recipe, rule: FormulaRule) -> Recipe | None:
    """If `rule` differs from a built-in one only in its numbers, and those are within its ranges."""
    old = recipe.rule
    if old.provenance.is_typed_formula or not (text := old.equations(recipe.values)):
        return None
    before = typed_rule(text)
    if before.formula.structure == rule.formula.structure:
        numbers, earlier = defaults(rule.own_parameters), defaults(before.own_parameters)
        changes = {name: spelled_number(value) for name, value in numbers.items() if value != earlier[name]}
        with suppress(TcaError):
            return recipe.with_values(parse_all(old.own_parameters, changes))
    return None


def with_formula(recipe: Recipe, text: str) -> Recipe:
    """The same world, under an edited formula. If its start has been edited, it begins again."""
    old, rule = recipe.rule, typed_rule(text)
    if retuned := _with_numbers(recipe, rule):
        return retuned
    values = defaults(rule.parameters)
    values |= {
        name: recipe.values[name]
        for name, parameter in rule.world_parameters.items()
        if name in recipe.values and parameter.may_keep(recipe.values[name])
    }
    name = recipe.name if old.provenance.is_typed_formula else f"{recipe.title}, edited"
    edited = replace(recipe, rule=rule, values=values, name=name, usual={}, caption="")
    if old.carries_on(rule) and stored_rule(old.equations(recipe.values)).formula.starts == rule.formula.starts:
        return edited
    values |= {"start": OWN_START} if rule.start == OWN_START else {}
    return replace(edited, seed=(recipe.seed + 1) % 2**64, origin=None, is_resumed=False)
