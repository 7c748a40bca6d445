"""What a result's field means. That decides how it is printed, quoted and compared."""

from enum import Enum, auto
from typing import Annotated


class Quantity(Enum):
    NUMBER = auto()  # the default: a count, or a value in the measure's unit
    P_VALUE = auto()
    SHARE = auto()  # of a whole, printed as a percentage
    RELATIVE = auto()  # a gap or gain, printed as a percentage of any size and sign
    RATIO = auto()
    PARAMETER = auto()  # printed as it was given
    TWO_DECIMALS = auto()  # a mean place or a correlation
    WORD = auto()  # one of our own, such as a verdict
    NAME = auto()  # a user's name that an author may quote
    KEY = auto()  # tells a result, or a row of one, from its fellows
    COUNTED = auto()  # a list that is quoted by its length
    UNQUOTED = auto()  # too long for numbers.tex


PValue = Annotated[float, Quantity.P_VALUE]
Share = Annotated[float, Quantity.SHARE]
Relative = Annotated[float, Quantity.RELATIVE]
Ratio = Annotated[float, Quantity.RATIO]
Parameter = Annotated[float, Quantity.PARAMETER]
TwoDecimals = Annotated[float, Quantity.TWO_DECIMALS]
Key = Annotated[str, Quantity.KEY]
QuotedName = Annotated[str, Quantity.NAME]
CountedNames = Annotated[list[str], Quantity.COUNTED]
