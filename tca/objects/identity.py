"""What a pattern has been found to be."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from tca.objects.cycles import Cycle
from tca.objects.pause import Pause
from tca.objects.periods import speed_of
from tca.objects.rule_range import rule_range
from tca.objects.separation import Splitter
from tca.objects.specimen import Specimen, kind_of
from tca.sim.notations.lifelike import LifeRule


@dataclass(frozen=True)
class Identity:
    """What `tca.identify` gives. A field that does not apply is None.

    Attributes:
        kind: still-life, oscillator, spaceship, gun, puffer, settles, dies or unknown.
        period: The generations after which it repeats, or its engine does, or all that it settles into does.
        displacement: How far it moves in a period, as (dx, dy). y counts downward.
        speed: Such as `c/4 diagonal`.
        apgcode: Its name in Catagolue's notation.
        name: Its common name.
        heat: The mean number of cells that change in a generation.
        min_rule: The rule that has only the transitions that it uses.
        max_rule: The rule that has all but those that it must not have.
        settled_at: The generation from which it is nothing but separate objects, or is dead.
        census: Those objects, counted by apgcode, the commonest first.
        looked_to: For `unknown`, the generation that was reached.
    """

    kind: str
    period: int | None = None
    displacement: tuple[int, ...] | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    heat: float | None = None
    min_rule: str | None = None
    max_rule: str | None = None
    settled_at: int | None = None
    census: dict[str, int] | None = None
    looked_to: int | None = None

    @classmethod
    def moving(cls, period: int, displacement: tuple[int, ...], kind: str = "") -> Self:
        way, speed = (displacement, speed_of(displacement, period)) if any(displacement) else (None, None)
        return cls(kind or kind_of(period, displacement), period, way, speed)

    @classmethod
    def of(cls, cycle: Cycle, pause: Pause) -> Self:
        rule = cycle.rule
        motion = replace(cls.moving(cycle.period, cycle.displacement), heat=cycle.heat)
        if not rule.is_uniform:
            return motion
        parts = Splitter(rule, pause).objects_in(cycle)
        specimen = Specimen.of(cycle) if parts[1:] else parts[0]
        least, most = rule_range(cycle, rule) if type(rule) is LifeRule else (None, None)
        return replace(
            motion,
            apgcode=specimen.apgcode if specimen.has_cells else None,
            name=specimen.name or None,
            min_rule=least.name if least else None,
            max_rule=most.name if most else None,
            census=census_of(parts) if parts[1:] else None,
        )

    def facts(self) -> dict[str, Any]:
        """The fields that apply, as `tca identify --json` prints them."""
        return {name: value for name, value in asdict(self).items() if value is not None}


def census_of(specimens: Iterable[Specimen]) -> dict[str, int]:
    return commonest_first(Counter(specimen.apgcode for specimen in specimens))


def commonest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
