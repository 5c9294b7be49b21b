"""A world's colours."""

from dataclasses import dataclass

from tca.render.monitors import MODERN, RETRO
from tca.render.palettes import PALETTE
from tca.sim.declared import Declared, setting
from tca.sim.discrete.discrete_rule import authors_colours, runs_patterns
from tca.sim.parameters import Choice, Coefficient, Flag, Integer, Real, Settings
from tca.sim.protocols import Discrete
from tca.sim.rule import Rule

RANGES = "The palette covers the values in use (auto), all that are allowed (full), those from 0 up, or fixed ones"
COLOURINGS = (
    "Dead cells fade in a trail or a long glow. Age, automatic and distance: how long, why and where each lives"
)


def is_continuous(rule: Rule) -> bool:
    return not rule.makes(Discrete)


def _is_fixed(settings: Settings) -> bool:
    return bool(settings["range"] == "fixed")


def is_patterned(rule: Rule) -> bool:
    return runs_patterns(rule)


@dataclass(frozen=True)
class Style(Declared):
    palette: str = setting(PALETTE)
    monitor: str = setting(Choice(MODERN, (MODERN, *RETRO), help="Show it as a monitor of the 1980s would"))
    bands: int = setting(
        Integer(2, 2, 512, log=True, help="How often the colours run through. More show finer detail"), is_continuous
    )
    contrast: float = setting(
        Real(1, 0.25, 8, log=True, help="Above 1, all but the highest values are darker"), is_continuous
    )
    shift: float = setting(Real(0, 0, 1, help="Turns the palette, as palette cycling does"), is_continuous)
    range: str = setting(Choice("auto", ("auto", "full", "positive", "fixed"), help=RANGES), is_continuous)
    range_low: float = setting(Coefficient(0, -1e18, 1e18, when=_is_fixed, help="The darkest value"), is_continuous)
    range_high: float = setting(Coefficient(1, -1e18, 1e18, when=_is_fixed, help="The brightest value"), is_continuous)
    colouring: str = setting(
        Choice("trail", ("trail", "glow", "age", "automatic", "distance", "plain"), help=COLOURINGS), is_patterned
    )
    rule_colours: bool = setting(
        Flag(True, help="Use the colours that come with the rule"), lambda rule: authors_colours(rule)
    )
