"""Numbers as they are written in a page: their precision, their spelling and their tolerance."""

import re
from dataclasses import dataclass
from decimal import Decimal

_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
NUMBER = re.compile(
    rf"(?P<sign>[-+−]?)(?P<digits>{_DIGITS})(?P<exponent>e[-+]?\d+)?(?P<percent>%?)"
    r"(?:±(?P<tolerance>\d+(?:\.\d+)?(?:e[-+]?\d+)?)%?)?"
)
#: What prose may not hold unbound: a decimal, a percentage, a power of ten or three digits in a row.
LOOSE = re.compile(
    r"(?<![A-Za-z0-9])(?:\d*\.?\d+(?:\s?%|\s+per ?cent\b|[eE][-+]?\d+)"
    r"|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.\d+|\d{3,})"
)
_TOLERANCE_RULE = "5% of the value; for a small value 0.02, or 20 units of its last digit if that is less"


@dataclass(frozen=True)
class Written:
    """A number with the precision and style in which it is written."""

    text: str  # without its tolerance
    value: Decimal
    tolerance: Decimal
    spec: str

    @classmethod
    def parse(cls, text: str) -> "Written":
        match = NUMBER.fullmatch(text)
        if not match:
            raise ValueError(f"{text!r} is not a number such as 2.78, -0.5, 1,260, 34%, 1e-08 or 0.51±0.02")
        shift = -2 if match["percent"] else 0
        sign = match["sign"].replace("−", "-")
        value = Decimal(sign + match["digits"].replace(",", "") + (match["exponent"] or ""))
        decimals = len(match["digits"].partition(".")[2])
        grouping = "," if "," in match["digits"] else ""
        kind = "e" if match["exponent"] else match["percent"] or "f"
        spec = f"{'+' if sign == '+' else ''}z{grouping}.{decimals}{kind}"
        tolerance = Decimal(match["tolerance"] or 0).scaleb(shift)
        return cls(text.partition("±")[0], value.scaleb(shift), tolerance, spec)

    @property
    def unit(self) -> Decimal:
        """What one step of the last digit is worth."""
        return Decimal(1).scaleb(int(self.value.as_tuple().exponent))

    @property
    def oversized(self) -> bool:
        return self.tolerance > max(abs(self.value) / 20, min(Decimal("0.02"), 20 * self.unit))

    def spell(self, live: float) -> "Written":
        """A live value, written in the same way."""
        return Written.parse(format(live, self.spec))

    def admits(self, live: "Written") -> bool:
        return abs(self.value - live.value) <= self.tolerance


def over_the_cap(number: str) -> str:
    """What to say of a number whose tolerance is `oversized`."""
    return f"the tolerance of {number} is over the cap: {_TOLERANCE_RULE}"


def without_negative_zeros(text: str) -> str:
    """`-0.0000` and `0.0000` differ by rounding noise alone, so a page only ever shows the second."""
    return re.sub(r"(?<![\w.)\]-])-(?=0\.0*(?![\d.])(?!e))", " ", text)
