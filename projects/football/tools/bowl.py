"""The plan of the stands, which the stadium's model and its seating share."""

import math
from typing import NamedTuple

from vectors import Vec, Y, add, around

BAY, CORNER = 12.0, 14.0  # a straight bay's width, and the radius of the corners' front wall
BAYS_LONG, BAYS_WIDE, WEDGES = 8, 5, 4
HALF_WEDGE = math.pi / 4 / WEDGES
TREAD, AISLE = 0.8, 1.1


class Tier(NamedTuple):
    depth: float  # of its first row, behind the front wall
    height: float
    rows: int
    rise: float

    def row(self, number: float) -> tuple[float, float]:
        return self.depth + number * TREAD, self.height + number * self.rise


LOWER, UPPER = Tier(0.4, 1.0, 27, 0.4), Tier(20.0, 16.2, 30, 0.56)


class Bay(NamedTuple):
    """A slice of the bowl. In its own space it faces +Z."""

    wedge: bool
    origin: Vec = (0, 0, 0)
    facing: float = 0

    def half_width(self, depth: float) -> float:
        return (CORNER + depth) * math.sin(HALF_WEDGE) if self.wedge else BAY / 2

    def at(self, across: float, depth: float, height: float) -> Vec:
        """A point in the world; `across` is from -1 to 1."""
        back = (CORNER + depth) * (math.cos(HALF_WEDGE) if self.wedge else 1)
        local = across * self.half_width(depth), height, -back
        return add(self.origin, around(Y, self.facing).apply(local))


def bays() -> list[Bay]:
    found = []
    for side in range(4):
        count, other = (BAYS_WIDE, BAYS_LONG) if side % 2 else (BAYS_LONG, BAYS_WIDE)
        turn, back = around(Y, 90 * side), -other * BAY / 2
        for i in range(count):
            found.append(Bay(False, turn.apply(((i - (count - 1) / 2) * BAY, 0, back)), 90 * side))
        centre = turn.apply((-count * BAY / 2, 0, back))
        found += [Bay(True, centre, 90 * (side + (i + 0.5) / WEDGES)) for i in range(WEDGES)]
    return found
