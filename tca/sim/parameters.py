"""The kinds of parameter: numbers, choices, flags and text.

A parameter is declared once. Its field in a dialog, its handling by `--set`, how it is randomized and mutated, and how
it is checked when a file is read all follow from that declaration.

To *nudge* a value is to move it with the arrow keys. `clicks` counts the presses, and a *notch* is how far one press
moves a number. To *draw* a value is to pick one at random.
"""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self, TypeAlias

from tca.errors import TcaError, errors_located_at, excerpt
from tca.sim.arrays import Random, one_of
from tca.sim.names import match

Settings: TypeAlias = Mapping[str, Any]
"""The values of some parameters, by name."""

MAX_MAGNITUDE = 1e30
"""No number may be as large as this, which is well inside the range of a 32-bit float."""
NOTCHES = 100
"""About how many key presses cross the range of a linear number, or change a finely tuned one by its own size."""
LOG_NOTCH = 1.1
"""The factor by which one key press changes a logarithmic number."""
MAX_MUTATION = 0.9
"""The share of itself by which the strongest mutation can change a number. It is below 1, so that signs are kept."""
NEARBY_DRAW_STRENGTH = 0.15
"""The strength of the mutation that stands in for a random draw, when a number has no range to draw from."""
MAX_LINEAR_SLIDER = 10**4
MAX_LOG_SLIDER = 10**6

ON_WORDS = ("on", "true", "yes", "1")
OFF_WORDS = ("off", "false", "no", "0")
WIDTH_BY_HEIGHT = re.compile(r"0*([1-9]\d{0,17})\s*[x×]\s*0*([1-9]\d{0,17})")


@dataclass(frozen=True)
class Parameter(ABC):
    """The declaration of one setting: its default, the values it allows, and how it changes. It holds no value."""

    default: Any
    _: KW_ONLY
    label: str = ""
    """The words that dialogs show in place of the parameter's name, if that name is short or technical."""
    help: str = ""
    steady: bool = False
    """Whether randomizing and mutation leave the value alone."""
    restarts: bool = False
    """Whether a change of the value needs a fresh world."""
    when: Callable[[Settings], bool] = lambda settings: True
    """Tells whether the parameter matters, given the values of its siblings. Dialogs hide it otherwise."""

    @abstractmethod
    def parse(self, value: object) -> Any:
        """Check typed text or a plain value, and return it in this parameter's type."""

    @abstractmethod
    def describe(self) -> str:
        """Say in a few words which values are allowed."""

    def restore(self, value: object) -> Any:
        """Check a value from a saved file, which may be allowed more than a typed one is."""
        return self.parse(value)

    def may_keep(self, value: object) -> bool:
        """Tell whether a value that is left over from another rule can be used here."""
        return True

    def show(self, value: Any) -> str:
        return str(value)

    def nudge(self, value: Any, clicks: int) -> Any:
        """Return the value after some presses of the arrow keys. Negative `clicks` go down."""
        return value

    def draw(self, value: Any, rng: Random) -> Any:
        """Draw a random value to take the place of this one."""
        return value

    def mutate(self, value: Any, rng: Random, strength: float) -> Any:
        """Draw a value near this one. `strength` runs from 0, for no change, to 1."""
        return value

    def with_fine_notches(self) -> Self:
        """Return the same parameter with notches that are small enough to tune a rule by."""
        return self

    def with_default(self, default: object) -> Self:
        """Return the same parameter with another default."""
        return replace(self, default=self.parse(default))


Parameters: TypeAlias = Mapping[str, Parameter]


def _to_digits(number: float, digits: int) -> float:
    """Round to so many significant digits, so that the number reads well in a dialog or a file."""
    return float(f"{number:.{digits}g}")


@dataclass(frozen=True)
class Real(Parameter):
    """A number from `low` to `high`."""

    low: float
    high: float
    _: KW_ONLY
    log: bool = False
    """Whether the number moves by ratios, and not by even steps."""
    random: tuple[float, float] | None = None
    """The range that randomizing draws from. Without one, draws stay near the present value."""
    is_fine: bool = False
    """Whether one notch is about a hundredth of the value, and not of the range."""

    def parse(self, value: object) -> Any:
        number = self._to_number(value)
        if not self.low <= number <= self.high:
            raise TcaError(f"{excerpt(value)} is outside {self.describe()}")
        return number

    def restore(self, value: object) -> Any:
        # Other programs save values past our limits, so the range is not enforced. But a number whose range is above
        # zero must be positive, since a rule may divide by it.
        number = self._to_number(value)
        if number <= 0 < self.low:
            return self.parse(value)
        return number

    def _to_number(self, value: object) -> float:
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if math.isnan(number) or abs(number) >= MAX_MAGNITUDE:
            raise TcaError(f"{excerpt(value)} is not a number from {self.describe()}")
        return number

    def describe(self) -> str:
        return f"{self.show(self.low)} to {self.show(self.high)}"

    def show(self, value: float) -> str:
        return f"{value:.6g}"

    @property
    def suits_a_slider(self) -> bool:
        """Whether the range is narrow enough for the position of a slider to mean anything."""
        return self.high < MAX_LOG_SLIDER if self.log else self.high <= MAX_LINEAR_SLIDER

    def limit(self, value: float) -> Any:
        """Return the nearest value that is within the range."""
        return float(min(max(value, self.low), self.high))

    def with_fine_notches(self) -> Self:
        return replace(self, is_fine=True)

    def nudge(self, value: float, clicks: int) -> Any:
        usual_size = abs(value) if self.log and value else abs(self.default)
        if self.is_fine and usual_size:
            return self.limit(_nudge_finely(value, clicks, usual_size))
        if self.log:
            return self.limit(self._nudge_by_ratio(value, clicks))
        notch = 10 ** round(math.log10((self.high - self.low) / NOTCHES or 1))
        return self.limit(round(value + clicks * notch, 12))

    def _nudge_by_ratio(self, value: float, clicks: int) -> float:
        """Multiply or divide the value. Ratios never reach zero, so there is a jump between that and the smallest."""
        if value < self._smallest_positive:
            return self._smallest_positive if clicks > 0 else self.low
        moved = _to_digits(value * LOG_NOTCH**clicks, 3)
        return moved if moved >= self._smallest_positive else self.low

    @property
    def _smallest_positive(self) -> float:
        """The smallest value above zero that a logarithmic number can be nudged to."""
        if self.low > 0:
            return self.low
        usual_value = self.default or self.high / 1000
        return float(usual_value) / 100

    def fraction(self, value: float) -> float:
        """Return how far along the range a value lies, from 0 to 1, for a slider."""
        value = self.limit(value)
        if self.log:
            smallest = self._smallest_positive
            return math.log(max(value / smallest, 1)) / math.log(self.high / smallest)
        return float(value - self.low) / (self.high - self.low or 1)

    def draw(self, value: float, rng: Random) -> Any:
        if self.random is None:
            return self.mutate(value, rng, NEARBY_DRAW_STRENGTH)
        low, high = self.random
        if self.log and low > 0:
            return self._tidy(math.exp(rng.uniform(math.log(low), math.log(high))))
        return self._tidy(rng.uniform(low, high))

    def mutate(self, value: float, rng: Random, strength: float) -> Any:
        if not strength:
            return value
        return self._tidy(value * (1 + MAX_MUTATION * strength * rng.uniform(-1, 1)))

    def _tidy(self, value: float) -> Any:
        return self.limit(_to_digits(value, 4))


def _nudge_finely(value: float, clicks: int, usual_size: float) -> float:
    """Move a value by notches of 1, 2 or 5 times a power of ten, each about a hundredth of its usual size."""
    slightly_over_a_notch = usual_size / (NOTCHES - 1)  # So that rounding does not rule out an exact hundredth.
    power_of_ten = 10 ** math.floor(math.log10(usual_size) - 2)
    notch = power_of_ten * max(digit for digit in (1, 2, 5) if digit * power_of_ten <= slightly_over_a_notch)
    moved = value + clicks * notch
    is_rounding_error = abs(moved) <= notch / (NOTCHES - 1)
    return 0 if is_rounding_error else _to_digits(moved, 6)


@dataclass(frozen=True)
class Integer(Real):
    """A whole number from `low` to `high`."""

    def parse(self, value: object) -> int:
        try:
            number = int(str(value).replace(",", ""))
        except ValueError:
            raise TcaError(f"{excerpt(value)} is not a whole number from {self.describe()}") from None
        if not self.low <= number <= self.high:
            raise TcaError(f"{excerpt(value)} is outside {self.describe()}")
        return number

    def restore(self, value: object) -> int:
        return self.parse(value)

    def show(self, value: float) -> str:
        return str(int(value))

    def limit(self, value: float) -> int:
        return round(min(max(value, self.low), self.high))

    def nudge(self, value: float, clicks: int) -> int:
        notch = max(1, int(value) // 8) if self.log else 1
        return self.limit(value + clicks * notch)


@dataclass(frozen=True)
class Coefficient(Real):
    """A number in a formula that has no natural range.

    A notch is one unit in the second digit of the default: 0.1 for a default of 4.5, and 0.001 for one of 0.05.
    """

    def describe(self) -> str:
        return "any number" if self.low < 0 else "a number above 0"

    def nudge(self, value: float, clicks: int) -> Any:
        if self.is_fine and self.default:
            return super().nudge(value, clicks)
        first_digit = math.floor(math.log10(abs(self.default or 0.1)))
        notch = 10 ** (first_digit - 1)
        moved = _to_digits(value + clicks * notch, 12)
        if self.low < 0 and abs(moved) < notch / 1000:  # What is left is rounding error.
            return 0.0
        if moved <= self.low:  # A number that must stay positive can still be brought ever nearer to zero.
            return self.limit(value / 2)
        return self.limit(moved)


@dataclass(frozen=True)
class Choice(Parameter):
    """One of a few names or numbers."""

    options: Sequence[Any]

    def parse(self, value: object) -> Any:
        by_name = {str(option): option for option in self.options}
        return by_name[match(str(value), by_name, "choice")]

    def may_keep(self, value: object) -> bool:
        return value in self.options

    def describe(self) -> str:
        return ", ".join(map(str, self.options))

    def nudge(self, value: Any, clicks: int) -> Any:
        if value not in self.options:
            return self.options[0 if clicks > 0 else -1]
        step = 1 if clicks > 0 else -1
        return self.options[(self.options.index(value) + step) % len(self.options)]

    def draw(self, value: Any, rng: Random) -> Any:
        return one_of(self.options, rng)


@dataclass(frozen=True)
class Flag(Parameter):
    """A setting that is on or off."""

    def parse(self, value: object) -> bool:
        word = str(value).strip().casefold()
        if word not in ON_WORDS + OFF_WORDS:
            raise TcaError(f"{excerpt(value)} is neither on nor off")
        return word in ON_WORDS

    def describe(self) -> str:
        return "on, off"

    def show(self, value: bool) -> str:
        return "on" if value else "off"

    def nudge(self, value: bool, clicks: int) -> bool:
        return not value

    def draw(self, value: bool, rng: Random) -> bool:
        return bool(rng.integers(2))


@dataclass(frozen=True)
class Text(Parameter):
    """Any text, without the spaces round it."""

    def parse(self, value: object) -> str:
        if not isinstance(value, str):
            raise TcaError(f"{excerpt(value)} is not text")
        return value.strip()

    def describe(self) -> str:
        return "text"


@dataclass(frozen=True)
class Sides(Text):
    """A width and a height, held as text such as "200x100". The empty text means that the size is automatic."""

    def parse(self, value: object) -> str:
        text = super().parse(value).casefold()
        if text in ("", "auto"):
            return ""
        sides = WIDTH_BY_HEIGHT.fullmatch(text)
        if not sides:
            raise TcaError(f"{excerpt(value)} is not {self.describe()}")
        return f"{sides[1]}x{sides[2]}"

    def describe(self) -> str:
        return "a size such as 200x100"

    def show(self, value: str) -> str:
        return value or "auto"


@dataclass(frozen=True)
class TextList(Parameter):
    """Any number of texts. A single text counts as a list of one."""

    def parse(self, value: object) -> tuple[str, ...]:
        texts = value if isinstance(value, list | tuple) else [value]
        return tuple(Text("").parse(text) for text in texts)

    def describe(self) -> str:
        return "a list of texts"


def defaults(parameters: Parameters) -> dict[str, Any]:
    return {name: parameter.default for name, parameter in parameters.items()}


def parse_all(parameters: Parameters, typed: Settings, stored: bool = False) -> dict[str, Any]:
    """Check names and values that a user typed or, with `stored`, that a file holds."""
    values = {}
    for typed_name, value in typed.items():
        name = match(typed_name, parameters, "parameter")
        parameter = parameters[name]
        with errors_located_at(name):
            values[name] = parameter.restore(value) if stored else parameter.parse(value)
    return values
