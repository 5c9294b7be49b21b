'''Declares tca's own formula rules, for the modules of `tca.sim.builtin`.

The text is just what a user could type, and gives each number its value, its range and its help:

    heat = built_in(
        "heat",
        """
        1D
        u' = rate/2*laplace(u)

        rate = 0.5 from 0 to 1  # How fast heat spreads
        """,
        description="Heat spreads along a rod until it is even.",
        rate=Refinement(random=(0.2, 0.9)),
        look={"palette": "ember"},
    )

Users are shown the text with the present values in it, and without the ranges.
'''

import textwrap
from dataclasses import dataclass, replace
from typing import Any

from tca.sim.continuous.formulas.formula import Formula
from tca.sim.continuous.formulas.parameters import default_scale, parameters_in_text
from tca.sim.continuous.formulas.rule import FormulaRule, description_in, usual_start
from tca.sim.continuous.formulas.stepper import FormulaStepper
from tca.sim.continuous.formulas.updates import build_updates
from tca.sim.parameters import Parameter, Real, Settings

SCALE_LABELS = {"dt": "time step", "dx": "cell spacing", "max_intensity": "highest value"}
"""What dialogs call the scales of a built-in rule. A typed formula's parameters keep the names that were typed."""


@dataclass(frozen=True, kw_only=True)
class Refinement:
    """What a formula's text cannot say about one of its parameters.

    The fields mean what those of `Real` do. For example, `steady` keeps randomizing and mutation away from the value.
    """

    label: str = ""
    log: bool = False
    random: tuple[float, float] | None = None
    steady: bool = False
    restarts: bool = False

    def apply_to(self, parameter: Real) -> Real:
        return replace(
            parameter,
            label=self.label or parameter.label,
            log=self.log,
            random=self.random,
            steady=self.steady or parameter.steady,
            restarts=self.restarts or parameter.restarts,
        )


def built_in(
    name: str,
    text: str,
    /,
    *,
    look: Settings,
    description: str = "",
    start: str = "",
    lively: bool = True,
    border: int = 1,
    steps_per_row: int = 1,
    is_never_nan: bool = False,
    **keywords: Parameter | Refinement,
) -> FormulaRule:
    """Declare a built-in rule.

    Its parameters are those in its text, then those that keywords add, then `max_intensity` if neither gives that.
    If it has no `dt`, its time step is always 1.

    Args:
        look: The settings with which it is best shown.
        description: A sentence for the lists of rules. Without it, the comment on the text's first line is used.
        start: A name in `STARTS`. Without it, the rule starts as a typed formula would.
        lively: False if it soon settles or turns to noise unless it is tuned, so that it is never picked at random.
        border: How many cells deep the border is that a fixed or absorbing `edge` holds.
        steps_per_row: For a 1D rule, how many steps each row of the picture stands for by default.
        is_never_nan: A promise that, with any parameters in range, no variable with a `limit` is ever NaN. The sweep
            then leaves out its checks on those variables, and is quicker.
        keywords: Each `Refinement` refines the text's parameter of that name. Each `Parameter` adds one that the text
            may use: a flag, a choice, or one that several rules share.
    """
    added = {key: value for key, value in keywords.items() if isinstance(value, Parameter)}
    formula = Formula(textwrap.dedent(text).strip(), other_parameters=added)
    in_text = parameters_in_text(formula)
    for key, value in keywords.items():
        if isinstance(value, Refinement):
            in_text[key] = value.apply_to(in_text[key])
    parameters: dict[str, Any] = {**in_text, **added}
    parameters.setdefault("max_intensity", default_scale("max_intensity"))
    for key, label in SCALE_LABELS.items():
        if key in parameters:
            parameters[key] = replace(parameters[key], label=label)

    updates = build_updates(formula.equations, has_dt="dt" in parameters, is_never_nan=is_never_nan)
    rule = FormulaRule.of(
        name,
        description or description_in(formula.text),
        FormulaStepper(formula, updates, border),
        parameters,
        start=start or usual_start(formula),
        look=look,
        lively=lively,
        is_built_in=True,
    )
    if steps_per_row > 1:
        usual = rule.world_parameters["steps_per_row"]
        rule.world_parameters = {**rule.world_parameters, "steps_per_row": usual.with_default(steps_per_row)}
    return rule
