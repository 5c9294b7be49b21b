"""The continuous rule that a formula stands for, and how a recipe takes on an edited formula."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

from tca.errors import RuleError, TcaError, printable
from tca.sim.arrays import Random
from tca.sim.continuous.formulas.cost import MAX_COST, TRANSFORM_COST, estimate_cost
from tca.sim.continuous.formulas.formula import PREDEFINED_NAMES, Formula
from tca.sim.continuous.formulas.mutation import mutate_formula
from tca.sim.continuous.formulas.nodes import walk
from tca.sim.continuous.formulas.parameters import (
    lines_for_other_parameters,
    parameters_of_typed,
    spell_number,
    write_values,
)
from tca.sim.continuous.formulas.start import apply_start_lines
from tca.sim.continuous.formulas.stepper import FormulaStepper
from tca.sim.continuous.formulas.sweep import expand_functions, is_uniform
from tca.sim.continuous.formulas.updates import build_updates
from tca.sim.continuous.rule import FieldRule
from tca.sim.continuous.starts import OWN_START, STARTS
from tca.sim.continuous.world import Field
from tca.sim.parameters import Choice, Parameters, Settings, defaults, parse_all
from tca.sim.recipe import Recipe
from tca.sim.rule import Cost, Provenance, Rule

TYPED_LOOKS: dict[int, Settings] = {1: {"palette": "lagoon"}, 2: {"palette": "lagoon", "pace": 150}}
"""How a typed formula is shown, by its dimensions."""
LOOP_OPERATIONS = 10
"""About how many operations a sweep takes for each cell, besides those of its formula."""
MAX_DESCRIPTION_CHARACTERS = 300
MAX_MUTANT_NAME_CHARACTERS = 60


@dataclass(eq=False, repr=False)
class FormulaRule(FieldRule):
    """A continuous rule that is a formula. `typed_rule` makes a user's, and `built_in` makes tca's own."""

    stepper: FormulaStepper
    is_built_in: bool = False

    @classmethod
    def of(cls, name: str, description: str, stepper: FormulaStepper, parameters: Parameters, **fields: Any) -> Self:
        """Make a rule, with all the fields that follow from its formula filled in."""
        formula = stepper.formula
        return cls(
            name,
            description,
            formula.ndim,
            stepper,
            formula.variables,
            parameters,
            reversible=any(node.operation == "past" for node in formula.leaves),
            has_velocity=len(formula.variables) > 1 and "max_velocity" in parameters,
            **fields,
        )

    def __post_init__(self) -> None:
        self.provenance = Provenance(is_typed_formula=not self.is_built_in)
        super().__post_init__()
        self.formula = self.stepper.formula
        limits_of_first = self.formula.limits.get(self.channels[0], ())
        # The first variable is taken to stay within `max_intensity` if its `limit` line reads that.
        self.is_clamped = PREDEFINED_NAMES["max_intensity"] in walk(limits_of_first)
        # A built-in rule whose `start` lines only set its later variables has no start of its own to offer.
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
        next_values = self.stepper.updates.next_values
        estimate = estimate_cost(next_values)
        if estimate > MAX_COST:  # Even expanding it would be slow.
            return estimate
        by_cell = [node for node in walk(expand_functions(next_values), is_uniform) if not is_uniform(node)]
        return LOOP_OPERATIONS + sum(TRANSFORM_COST if node.operation == "ring" else 1 for node in by_cell)

    def name_with(self, values: Settings) -> str:
        is_retuned = any(values[name] != parameter.default for name, parameter in self.own_parameters.items())
        if is_retuned and not self.is_built_in:
            return stored_rule(self.equations(values)).name
        return self.name

    def data(self) -> dict[str, Any]:
        if self.is_built_in:
            return super().data()
        return super().data() | {"formula": self.formula.text}

    def can_change_to(self, other: Rule) -> bool:
        """Tell whether a world can change to `other` and keep its cells. In an edit, variables may come and go."""
        is_edit = isinstance(other, FormulaRule) and not (self.is_built_in and other.is_built_in)
        return other.ndim == self.ndim if is_edit else super().can_change_to(other)

    def start_remaining_variables(self, field: Field, first_variable: int) -> None:
        apply_start_lines(self.formula, field, first_variable)

    def can_level_out(self, variable: int) -> bool:
        return self._can_level_out[variable]

    @cached_property
    def _can_level_out(self) -> list[bool]:
        return [self.formula.can_level_out(variable) for variable in range(len(self.channels))]

    def equations(self, values: Settings) -> str:
        """Write the rule as a formula that could be typed, with these values for all its parameters.

        A built-in rule's ranges are left out, so that they do not stand in the way of someone who edits it.
        """
        text = write_values(self.formula, values, keeps_ranges=not self.is_built_in)
        lines = lines_for_other_parameters(self.formula, self.own_parameters, values)
        if not lines:
            return text
        if self.is_built_in and self.formula.definitions[-1].kind != "parameter":
            lines.insert(0, "")  # The parameters get a paragraph of their own.
        return "\n".join([text.rstrip(), *lines])

    def mutate_equations(self, recipe: Recipe, rng: Random, strength: float) -> Recipe:
        """Change one term of the formula, and name the recipe after the change."""
        if not strength:
            return recipe
        formula = stored_rule(self.equations(recipe.values)).formula
        mutation = mutate_formula(formula, self.constants(recipe.values), rng, strength)
        if not mutation:
            return recipe
        name = printable(mutation.title[:MAX_MUTANT_NAME_CHARACTERS])
        return replace(with_formula(recipe, mutation.text), name=name, seed=recipe.seed)


def description_in(text: str) -> str:
    """Give the comment that is the first line of a formula, which describes it, or nothing if there is none."""
    first_line = text.lstrip().splitlines()[0]
    if not first_line.startswith("#"):
        return ""
    return printable(first_line.lstrip("# ")[:MAX_DESCRIPTION_CHARACTERS])


def usual_start(formula: Formula) -> str:
    """Choose the default of the `start` setting: the formula's own start, if it has one for its first variable."""
    has_own_start = any(variable == 0 for variable, _ in formula.starts)
    return OWN_START if has_own_start else "fourier"


def typed_rule(text: str) -> FormulaRule:
    """Make the rule of a formula that was typed. Raises a `RuleError` if it has a mistake, or is too large to run."""
    rule = stored_rule(text)
    try:
        rule.formula.check_cost()
    except RuleError as error:
        raise error.about(text) from None
    return rule


@lru_cache(maxsize=64)
def stored_rule(text: str) -> FormulaRule:
    """Make the rule of a formula that is from a file, or that tca has written out itself.

    Unlike `typed_rule`, this accepts one that is too large, so that saved cells still open. Running it raises.
    """
    try:
        formula = Formula(text)
    except RuleError as error:
        raise error.about(text) from None
    has_description = text.lstrip().startswith("#")
    return FormulaRule.of(
        formula.one_line,
        description_in(text) if has_description else "A formula. In the lab, e edits it.",
        FormulaStepper(formula, build_updates(formula.equations)),
        parameters_of_typed(formula),
        start=usual_start(formula),
        look=TYPED_LOOKS[formula.ndim],
        lively=False,
    )


def with_formula(recipe: Recipe, text: str) -> Recipe:
    """Put a recipe under an edited formula. Its world keeps its cells, unless its start was edited or it cannot."""
    old_rule = recipe.rule
    new_rule = typed_rule(text)
    if retuned := _retune_built_in(recipe, new_rule):
        return retuned

    values = defaults(new_rule.parameters)
    for key, parameter in new_rule.world_parameters.items():
        if key in recipe.values and parameter.may_keep(recipe.values[key]):
            values[key] = recipe.values[key]
    name = recipe.name if old_rule.provenance.is_typed_formula else f"{recipe.title}, edited"
    edited = replace(recipe, rule=new_rule, values=values, name=name, preset_defaults={}, caption="")
    if old_rule.can_change_to(new_rule):
        old_starts = stored_rule(old_rule.equations(recipe.values)).formula.starts
        if old_starts == new_rule.formula.starts:
            return edited

    if new_rule.start == OWN_START:
        values = values | {"start": OWN_START}
    # A recipe with another seed makes a new world.
    return replace(edited, values=values, seed=(recipe.seed + 1) % 2**64, origin=None, is_resumed=False)


def _retune_built_in(recipe: Recipe, edited: FormulaRule) -> Recipe | None:
    """Keep a built-in rule, with new values, if an edit has changed only numbers and those are within its ranges."""
    old_rule = recipe.rule
    old_text = "" if old_rule.provenance.is_typed_formula else old_rule.equations(recipe.values)
    if not old_text:
        return None
    unedited = typed_rule(old_text)
    if unedited.formula.structure != edited.formula.structure:
        return None
    old_values = defaults(unedited.own_parameters)
    new_values = defaults(edited.own_parameters)
    changes = {name: spell_number(value) for name, value in new_values.items() if value != old_values[name]}
    try:
        return recipe.with_values(parse_all(old_rule.own_parameters, changes))
    except TcaError:
        return None
