"""Puts what a pattern has been found to be into words."""

import re
from collections.abc import Mapping

from tca.objects.cycles.specimen import name_of
from tca.objects.identify.identity import Identity
from tca.sim.discrete.rule import CellRule
from tca.sim.rule import Rule

KINDS_BY_LETTER = {"s": "still life", "p": "p{} oscillator", "q": "p{} spaceship"}
"""The words for each letter in an apgcode's prefix. The number after the letter goes in the braces."""


def _label_of(apgcode: str, rule: Rule) -> str:
    """Return an object's common name, or else its kind."""
    if isinstance(rule, CellRule) and (name := name_of(apgcode, rule)):
        return name
    letter, number = re.findall(r"([spq])(\d+)", apgcode)[0]
    return KINDS_BY_LETTER[letter].format(number)


def _headline(identity: Identity, start: int) -> str:
    match identity.kind:
        case "unknown":
            return f"unknown, as far as generation {identity.looked_to:,}"
        case "settles" | "dies" if identity.settled_at == start:
            return "settled already" if identity.kind == "settles" else "empty"
        case "settles" | "dies":
            return f"{identity.kind} at generation {identity.settled_at:,}"
    return identity.kind.replace("-", " ")


def _census_lines(census: dict[str, int], rule: Rule) -> list[str]:
    """Lay out a census as a table, with a count, a label and an apgcode on each line."""
    labels = {apgcode: _label_of(apgcode, rule) for apgcode in census}
    count_width = len(f"{max(census.values(), default=0):,}")
    label_width = max(map(len, labels.values()), default=0)
    return [f"{count:{count_width},} {labels[apgcode]:{label_width}}  {apgcode}" for apgcode, count in census.items()]


def in_words(census: Mapping[str, int], rule: Rule) -> str:
    """Write a census as a phrase, such as `4 blinkers, block`."""
    phrases = []
    for apgcode, count in census.items():
        label = _label_of(apgcode, rule)
        phrases.append(f"{count} {_plural(label)}" if count > 1 else label)
    return ", ".join(phrases) or "nothing"


def _plural(noun: str) -> str:
    return f"{noun}s".replace("loafs", "loaves").replace("bakerys", "bakeries")


def describe_identity(identity: Identity, rule: Rule, start: int) -> dict[str, str | list[str]]:
    """Return the facts that apply, as text under their headings. `start` is the generation it was identified from."""
    facts: dict[str, str | list[str]] = {"kind": _headline(identity, start)}
    if identity.name:
        facts["name"] = identity.name
    if identity.period and identity.kind != "still-life":
        facts["period"] = f"{identity.period:,}"
    if identity.displacement:
        facts["speed"] = f"{identity.speed}, by ({', '.join(map(str, identity.displacement))})"
    if identity.heat:
        facts["heat"] = f"{identity.heat:.2f}".rstrip("0").rstrip(".")
    if identity.mod and identity.mod != identity.period:
        facts["mod"] = f"{identity.mod:,}"
    if identity.volatility:
        facts["volatility"] = f"{identity.volatility:.2f}"
    if identity.bounding_box:
        facts["box"] = " × ".join(f"{side:,}" for side in identity.bounding_box)
    if identity.apgcode:
        facts["apgcode"] = identity.apgcode
    elif identity.why_no_apgcode:
        facts["apgcode"] = f"none: {identity.why_no_apgcode}"
    if identity.min_rule:
        facts["min rule"] = identity.min_rule
    if identity.max_rule:
        facts["max rule"] = identity.max_rule
    if identity.census:
        heading = "leaves" if identity.kind == "settles" else "made of"
        facts[heading] = _census_lines(identity.census, rule)
    if identity.emits:
        facts["emits"] = _census_lines(identity.emits, rule)
    return facts


def summarise_identity(identity: Identity, rule: Rule, start: int) -> str:
    """Say what a pattern is in one line, such as `spaceship, period 4, c/4 diagonal, glider`."""
    facts = describe_identity(identity, rule, start)
    period = f"period {facts['period']}" if "period" in facts else None
    return ", ".join(str(part) for part in (facts["kind"], period, identity.speed, identity.name) if part)
