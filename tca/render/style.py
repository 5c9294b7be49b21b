"""The settings that say how a world is coloured. None of them affects the cells."""

from dataclasses import dataclass

from tca.render.monitors import MODERN, RETRO
from tca.render.palettes import PALETTE
from tca.sim.declared import SettingsGroup, setting
from tca.sim.discrete.discrete_rule import authors_colours, runs_patterns
from tca.sim.parameters import Choice, Coefficient, Flag, Integer, Real, Settings
from tca.sim.protocols import Discrete
from tca.sim.rule import Rule

RANGE_HELP = "The palette covers the values in use (auto), all that are allowed (full), those from 0 up, or fixed ones"
COLOURING_HELP = (
    "Dead cells fade in a trail or a long glow. Age, automatic and distance: how long, why and where each lives"
)


def is_continuous(rule: Rule) -> bool:
    return not rule.makes(Discrete)


def _has_fixed_range(settings: Settings) -> bool:
    return bool(settings["range"] == "fixed")


@dataclass(frozen=True)
class Style(SettingsGroup):
    """The part of a recipe's look that chooses its colours. Each field is a setting of the same name."""

    palette: str = setting(PALETTE)
    monitor: str = setting(Choice(MODERN, (MODERN, *RETRO), help="Show it as a monitor of the 1980s would"))
    bands: int = setting(
        Integer(2, 2, 512, log=True, help="How often the colours run through. More show finer detail"), is_continuous
    )
    contrast: float = setting(
        Real(1, 0.25, 8, log=True, help="Above 1, all but the highest values are darker"), is_continuous
    )
    shift: float = setting(Real(0, 0, 1, help="Turns the palette, as palette cycling does"), is_continuous)
    range: str = setting(Choice("auto", ("auto", "full", "positive", "fixed"), help=RANGE_HELP), is_continuous)
    range_low: float = setting(
        Coefficient(0, -1e18, 1e18, when=_has_fixed_range, label="darkest at", help="The darkest value"), is_continuous
    )
    range_high: float = setting(
        Coefficient(1, -1e18, 1e18, when=_has_fixed_range, label="brightest at", help="The brightest value"),
        is_continuous,
    )
    colouring: str = setting(
        Choice("trail", ("trail", "glow", "age", "automatic", "distance", "plain"), help=COLOURING_HELP), runs_patterns
    )
    rule_colours: bool = setting(Flag(True, help="Use the colours that come with the rule"), authors_colours)
