"""What a pattern has been found to be."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from tca.objects.cycles.cycle import Cycle
from tca.objects.cycles.measures import box_of, mod_of, volatility_of
from tca.objects.cycles.periods import speed_of
from tca.objects.cycles.rule_range import rule_range
from tca.objects.cycles.separation import Splitter
from tca.objects.cycles.specimen import Specimen, kind_of
from tca.objects.pause import Pause
from tca.objects.settling.ash import Ash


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
        mod: The generations after which it comes back in any orientation.
        volatility: The share of an oscillator's cells that ever change.
        bounding_box: The (width, height) that holds every phase of an oscillator, or each phase of a spaceship.
        emits: What a gun or a puffer makes in a period, counted by apgcode.
        min_rule: The rule that has only the transitions that it uses.
        max_rule: The rule that has all but those that it must not have.
        settled_at: The generation from which it is nothing but separate objects, or is dead.
        census: Those objects, counted by apgcode, the commonest first.
        looked_to: For `unknown`, the generation that was reached.
        why_no_apgcode: For a still life, an oscillator or a spaceship that has no `apgcode`, the reason.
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
    mod: int | None = None
    volatility: float | None = None
    bounding_box: tuple[int, ...] | None = None
    emits: dict[str, int] | None = None
    why_no_apgcode: str | None = None

    @classmethod
    def moving(cls, period: int, displacement: tuple[int, ...], kind: str = "") -> Self:
        way, speed = (displacement, speed_of(displacement, period)) if any(displacement) else (None, None)
        return cls(kind or kind_of(period, displacement), period, way, speed)

    @classmethod
    def settled(cls, ash: Ash, generation: int) -> Self:
        """It has a period if all its objects move alike."""
        if not ash.clusters:
            return cls("dies", settled_at=generation)
        cycles = {cluster.cycle for cluster in ash.clusters}
        period = math.lcm(*[cycle.period for cycle in cycles])
        moves_alike = len({cycle.velocity for cycle in cycles}) == 1
        return cls("settles", period if moves_alike else None, settled_at=generation, census=census_of(ash.specimens))

    @classmethod
    def of(cls, cycle: Cycle, pause: Pause) -> Self:
        rule = cycle.rule
        motion = replace(cls.moving(cycle.period, cycle.displacement), heat=cycle.heat, bounding_box=box_of(cycle))
        motion = replace(motion, volatility=volatility_of(cycle, pause) if motion.kind == "oscillator" else None)
        if not rule.is_uniform:
            return replace(motion, why_no_apgcode="under this rule, a pattern's place matters too")
        parts = Splitter(rule, pause).objects_in(cycle)
        specimen = parts[0] if len(parts) == 1 and parts[0].has_cells else Specimen.spelled_out(cycle, pause)
        least, most = rule_range(cycle, pause)
        return replace(
            motion,
            mod=mod_of(cycle),
            apgcode=specimen.apgcode if specimen.has_cells else None,
            why_no_apgcode=None if specimen.has_cells else "only a pattern of two dimensions has one",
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
