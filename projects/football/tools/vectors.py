"""Vectors and rotations."""

import math
from typing import NamedTuple

Vec = tuple[float, float, float]
X: Vec = (1, 0, 0)
Y: Vec = (0, 1, 0)
Z: Vec = (0, 0, 1)
ZERO: Vec = (0, 0, 0)


def add(a: Vec, b: Vec, scale: float = 1) -> Vec:
    return a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale


def sub(a: Vec, b: Vec) -> Vec:
    return add(a, b, -1)


def times(a: Vec, scale: float) -> Vec:
    return add(ZERO, a, scale)


def mix(a: Vec, b: Vec, share: float) -> Vec:
    return add(a, sub(b, a), share)


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(a: Vec) -> Vec:
    length = math.sqrt(dot(a, a))
    return times(a, 1 / length) if length > 1e-12 else Y


class Turn(NamedTuple):
    """A unit quaternion."""

    x: float = 0
    y: float = 0
    z: float = 0
    w: float = 1

    def apply(self, point: Vec) -> Vec:
        axis = self.x, self.y, self.z
        twice = times(cross(axis, point), 2)
        return add(add(point, twice, self.w), cross(axis, twice))

    def after(self, other: "Turn") -> "Turn":
        a, b = (self.x, self.y, self.z), (other.x, other.y, other.z)
        return Turn(*add(add(cross(a, b), a, other.w), b, self.w), self.w * other.w - dot(a, b))


def around(axis: Vec, degrees: float) -> Turn:
    half = math.radians(degrees) / 2
    return Turn(*times(axis, math.sin(half)), math.cos(half))
