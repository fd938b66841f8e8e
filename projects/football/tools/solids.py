"""Builds meshes from polygons and lofted rings."""

import math
from typing import Callable, NamedTuple, Sequence

from vectors import X, Y, ZERO, Vec, add, cross, sub, times, unit

Weights = tuple[tuple[str, float], ...]
WHITE: Vec = (1, 1, 1)


class Vertex(NamedTuple):
    position: Vec
    normal: Vec
    color: Vec = WHITE  # linear
    uv: tuple[float, float] = (0, 0)
    weights: Weights = ()


class Ring(NamedTuple):
    """A cross-section of a loft. `material` is that of the band which begins at it."""

    points: list[Vec]
    material: str
    weights: Weights = ()
    color: Vec = WHITE


def linear(code: str) -> Vec:
    """An sRGB colour such as "ff8800" in linear light."""
    r, g, b = (((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in bytes.fromhex(code))
    return r, g, b


def oval(centre: Vec, across: Vec, along: Vec, sides: int, squareness: float = 0) -> list[Vec]:
    """Points from `along` round toward `across`. A loft runs along their cross product."""
    points = []
    for i in range(sides):
        sine, cosine = math.sin(math.tau * i / sides), math.cos(math.tau * i / sides)
        bulge = 1 + squareness * (2 * sine * cosine) ** 2
        points.append(add(add(centre, across, sine * bulge), along, cosine * bulge))
    return points


class Mesh:
    """Triangles by the name of their material. Anticlockwise is the front."""

    def __init__(self) -> None:
        self.parts: dict[str, list[Vertex]] = {}

    def fan(self, material: str, corners: Sequence[Vertex]) -> None:
        for b, c in zip(corners[1:], corners[2:]):
            if len({corners[0].position, b.position, c.position}) == 3:
                self.parts.setdefault(material, []).extend((corners[0], b, c))

    def face(
        self,
        material: str,
        points: Sequence[Vec],
        color: Vec = WHITE,
        uvs: Sequence[tuple[float, float]] = (),
        weights: Weights = (),
    ) -> None:
        """A flat, convex polygon."""
        normal = unit(cross(sub(points[2], points[0]), sub(points[-1], points[1])))
        places = zip(points, uvs or [(0, 0)] * len(points))
        self.fan(material, [Vertex(p, normal, color, uv, weights) for p, uv in places])

    def loft(
        self, rings: Sequence[Ring], paint: Callable[[str, Vec], str] = lambda name, _: name
    ) -> None:
        """A smooth skin over rings. `paint` may change a quad's material by its middle."""
        sides = len(rings[0].points)

        def vertex(row: int, side: int, color: Vec) -> Vertex:
            ring, side = rings[row], side % sides
            before, after = rings[max(row - 1, 0)], rings[min(row + 1, len(rings) - 1)]
            lengthwise = sub(after.points[side], before.points[side])
            normal = cross(sub(ring.points[(side + 1) % sides], ring.points[side - 1]), lengthwise)
            if ring.points[0] == ring.points[1]:  # a pole
                points = (before if row else after).points
                normal = times(cross(sub(points[1], points[0]), sub(points[2], points[0])), 1e3)
                normal = times(normal, 1 if row else -1)
            return Vertex(ring.points[side], unit(normal), color, weights=ring.weights)

        for row, ring in enumerate(rings[:-1]):
            for side in range(sides):
                places = (row, side), (row, side + 1), (row + 1, side + 1), (row + 1, side)
                quad = [vertex(r, s, ring.color) for r, s in places]
                middle = ZERO
                for corner in quad:
                    middle = add(middle, corner.position, 0.25)
                self.fan(paint(ring.material, middle), quad)

    def rod(
        self, material: str, start: Vec, end: Vec, radius: float, sides: int = 6, color: Vec = WHITE
    ) -> None:
        """An open tube."""
        axis = unit(sub(end, start))
        across = unit(cross(axis, X if abs(axis[1]) > 0.9 else Y))
        a, b = times(across, radius), times(cross(across, axis), radius)
        self.loft([Ring(oval(at, a, b, sides), material, (), color) for at in (start, end)])

    def egg(
        self, material: str, centre: Vec, radii: Vec, weights: Weights = (), sides: int = 8
    ) -> None:
        rings, count = [], sides // 2 + 1
        for i in range(count + 1):
            size = round(math.sin(math.pi * i / count), 9)
            at = add(centre, Y, -radii[1] * math.cos(math.pi * i / count))
            points = oval(at, (radii[0] * size, 0, 0), (0, 0, radii[2] * size), sides)
            rings.append(Ring(points, material, weights))
        self.loft(rings)

    def include(self, other: "Mesh", change: Callable[[Vertex], Vertex], mirror: bool) -> None:
        """Adds a changed copy of another mesh. A mirrored one has its triangles turned back."""
        for material, corners in other.parts.items():
            ordered = reversed(corners) if mirror else corners
            self.parts.setdefault(material, []).extend(change(corner) for corner in ordered)
