"""The ball, a goal, and the marks that show whom a person controls."""

import itertools
import math
from typing import Iterator

from glb_writer import Material, Model
from lettering import png
from solids import WHITE, Mesh, Ring, Vertex, linear, oval
from vectors import ZERO, Vec, add, cross, dot, mix, sub, times, unit

BALL_RADIUS = 0.15  # larger than life, to be seen from the stands
CUT = 0.28  # of each edge of an icosahedron; less makes the dark panels smaller
GOAL_HALF, GOAL_HEIGHT, GOAL_DEPTH, POST = 3.66, 2.44, 2.2, 0.075


def panels() -> list[list[Vec]]:
    """An icosahedron with its corners cut off: twelve pentagons and twenty hexagons."""
    golden = (1 + math.sqrt(5)) / 2
    corners: list[Vec] = []
    for a, b in itertools.product((-1, 1), (-golden, golden)):
        corners += [(0, a, b), (a, b, 0), (b, 0, a)]

    def near(a: Vec, b: Vec) -> bool:
        return 0 < math.dist(a, b) < 2.1

    found = [[mix(a, b, CUT) for b in corners if near(a, b)] for a in corners]
    for trio in itertools.combinations(corners, 3):
        if all(near(a, b) for a, b in itertools.combinations(trio, 2)):
            found.append([mix(a, b, CUT) for a, b in itertools.permutations(trio, 2)])
    return found


def ball() -> Mesh:
    mesh = Mesh()

    def vertex(point: Vec, color: Vec, height: float = 1) -> Vertex:
        return Vertex(times(unit(point), BALL_RADIUS * height), unit(point), color)

    for points in panels():
        middle = ZERO
        for point in points:
            middle = add(middle, point, 1 / len(points))
        right = unit(sub(points[0], middle))
        up = cross(unit(middle), right)
        points.sort(key=lambda p: (math.atan2(dot(p, up), dot(p, right)) + 0.1) % math.tau)
        material = "patch" if len(points) == 5 else "leather"
        for a, b in zip(points, points[1:] + points[:1]):
            inner = [vertex(mix(p, middle, 0.12), WHITE) for p in (b, a)]
            seam = [vertex(p, times(WHITE, 0.35), 0.988) for p in (a, b)]
            mesh.fan(material, seam + inner)
            mesh.fan(material, [vertex(middle, WHITE), inner[1], inner[0]])
    return mesh


def netting(mesh: Mesh, corner: Vec, across: Vec, down: Vec, sag: Vec) -> None:
    def vertex(i: int, j: int) -> Vertex:
        u, v = i / 6, j / 4
        point = add(add(corner, across, u), down, v)
        uv = u * math.hypot(*across) / 0.16, v * math.hypot(*down) / 0.16
        return Vertex(add(point, sag, 16 * u * (1 - u) * v * (1 - v)), (0, 1, 0), uv=uv)

    for i, j in itertools.product(range(6), range(4)):
        mesh.fan("net", [vertex(i, j), vertex(i, j + 1), vertex(i + 1, j + 1), vertex(i + 1, j)])


def goal() -> Mesh:
    """Its line is X = 0, and its net is toward +X."""
    mesh, half, top, back = Mesh(), GOAL_HALF + POST, GOAL_HEIGHT + POST, GOAL_DEPTH
    mesh.rod("frame", (0, top, -half), (0, top, half), POST, 10)
    mesh.rod("frame", (back, 0.03, -half), (back, 0.03, half), 0.03)
    mesh.rod("frame", (back, top, -half), (back, top, half), 0.014)
    for z in -half, half:
        mesh.rod("frame", (0, 0, z), (0, top, z), POST, 10)
        mesh.egg("frame", (0, top, z), (POST, POST, POST))
        mesh.rod("frame", (0, 0.03, z), (back, 0.03, z), 0.03)
        mesh.rod("frame", (0, top, z), (back + 0.7, top + 0.2, z), 0.014)
        mesh.rod("frame", (back + 0.7, 0, z), (back + 0.7, top + 0.3, z), 0.04, 6, linear("30343c"))
        netting(mesh, (0, top, z), (back, 0, 0), (0, -top, 0), (0, 0, -z * 0.02))
    netting(mesh, (0, top, -half), (0, 0, 2 * half), (back, 0, 0), (0, -0.16, 0))
    netting(mesh, (back, top, -half), (0, 0, 2 * half), (0, -top, 0), (-0.14, 0, 0))
    return mesh


def ground_ring() -> Mesh:
    mesh = Mesh()
    inner, outer = (oval((0, 0.03, 0), (r, 0, 0), (0, 0, r), 32) for r in (0.62, 0.76))
    for i in range(32):
        mesh.face("mark", [inner[i - 1], outer[i - 1], outer[i], inner[i]])
    return mesh


def pointer() -> Mesh:
    """A cone over the head, and an arrow on the ground toward +Z."""
    mesh = Mesh()
    mesh.face("mark", [(-0.26, 0.03, 0.84), (0, 0.03, 1.24), (0.26, 0.03, 0.84)])
    sections = (2.3, 0), (2.68, 0.24), (2.68, 0)
    mesh.loft([Ring(oval((0, y, 0), (r, 0, 0), (0, 0, r), 8), "mark") for y, r in sections])
    return mesh


def files() -> Iterator[tuple[str, bytes]]:
    cords = png(32, 32, lambda x, y: (255, 235 if min(x, y) < 4 else 0))
    materials = {
        "leather": Material(roughness=0.35, glow=0.35),  # to stand out when it is small
        "patch": Material(linear("1c2448"), 0.35),
        "frame": Material(roughness=0.3, glow=0.1),
        "net": Material(image=cords, glow=0.25, alpha="BLEND", two_sided=True),
        "mark": Material(),
    }
    yield "models/ball.glb", Model(materials).add("ball", ball()).encode()
    yield "models/goal.glb", Model(materials).add("goal", goal()).encode()
    marker = Model(materials).add("ring", ground_ring()).add("pointer", pointer())
    yield "models/marker.glb", marker.encode()
