"""The rigged footballer. His kit, skin and hair are white materials, which the game colours."""

import math
from typing import Iterator

import moves
from glb_writer import Material, Model
from lettering import ink, png
from solids import Mesh, Ring, Vertex, Weights, linear, oval
from vectors import Vec, unit

NUMBERS, CELL = 11, 64  # the shirt numbers stand side by side in one picture
HEAD: Weights = (("head", 1),)


def bones(first: str, second: str = "", share: float = 0.5) -> Weights:
    return ((first, 1 - share), (second, share)) if second else ((first, 1),)


def level(
    at: Vec, width: float, depth: float, material: str, weights: Weights, sides: int = 10
) -> Ring:
    """A level ring, for lofts that are listed from the bottom up."""
    squareness = 0.07 if sides > 12 else 0
    return Ring(oval(at, (width, 0, 0), (0, 0, depth), sides, squareness), material, weights)


def trunk(mesh: Mesh) -> None:
    sections = [
        (0.8, 0.0, 0, 0, "shorts", bones("hips")),
        (0.83, -0.003, 0.1, 0.085, "shorts", bones("hips")),
        (0.92, -0.008, 0.17, 0.118, "shorts", bones("hips")),
        (0.97, -0.006, 0.17, 0.118, "shirt", bones("hips")),
        (0.96, -0.005, 0.19, 0.132, "shirt", bones("hips")),
        (1.1, 0, 0.158, 0.112, "shirt", bones("hips", "spine", 0.6)),
        (1.22, 0.004, 0.168, 0.118, "shirt", bones("spine", "chest", 0.3)),
        (1.34, 0.008, 0.192, 0.13, "shirt", bones("chest")),
        (1.44, 0.002, 0.204, 0.118, "shirt", bones("chest")),
        (1.5, -0.006, 0.19, 0.09, "shirt", bones("chest")),
        (1.53, -0.006, 0.085, 0.072, "trim", bones("chest")),
        (1.55, -0.004, 0.066, 0.064, "skin", bones("chest")),
        (1.548, -0.004, 0.055, 0.055, "skin", bones("chest")),
        (1.64, 0.004, 0.054, 0.056, "skin", HEAD),
    ]

    def stripes(material: str, middle: Vec) -> str:
        side = int(math.atan2(abs(middle[0]) / 0.18, middle[2] / 0.12) / math.pi * 8)
        return "stripe" if material == "shirt" and side in (1, 3, 4, 6) else material

    mesh.loft([level((0, y, z), w, d, m, b, 16) for y, z, w, d, m, b in sections], stripes)


def number_patch(mesh: Mesh) -> None:
    def corner(column: int, row: int) -> Vertex:
        x = 0.135 - 0.045 * column
        y, depth, weights = (
            (1.44, 0.124, bones("chest")),
            (1.34, 0.13, bones("chest")),
            (1.22, 0.122, bones("spine", "chest", 0.3)),
            (1.16, 0.121, bones("spine")),
        )[row]
        z = -depth * (1 - (abs(x) / 0.19) ** 2.6) ** (1 / 2.6) - 0.003
        uv = column / 6 / NUMBERS, (1.44 - y) / 0.28
        return Vertex((x, y, z), unit((x * 3, 0, -1)), uv=uv, weights=weights)

    for i in range(6):
        for j in range(3):
            quad = corner(i, j), corner(i, j + 1), corner(i + 1, j + 1), corner(i + 1, j)
            mesh.fan("number", quad)


def left_arm(mesh: Mesh) -> None:
    arm, forearm = bones("arm_l"), bones("forearm_l")
    sections = [
        (0.292, 0.79, 0, 0, "hands", forearm),
        (0.296, 0.81, 0.026, 0.04, "hands", forearm),
        (0.298, 0.865, 0.034, 0.05, "hands", forearm),
        (0.293, 0.925, 0.028, 0.032, "skin", forearm),
        (0.275, 1.09, 0.046, 0.048, "skin", forearm),
        (0.26, 1.17, 0.043, 0.046, "skin", bones("arm_l", "forearm_l")),
        (0.246, 1.265, 0.053, 0.057, "trim", arm),
        (0.246, 1.26, 0.063, 0.067, "trim", arm),
        (0.242, 1.29, 0.065, 0.069, "shirt", arm),
        (0.222, 1.41, 0.071, 0.076, "shirt", arm),
        (0.198, 1.475, 0.066, 0.07, "shirt", bones("arm_l", "chest", 0.2)),
        (0.165, 1.512, 0, 0, "shirt", bones("arm_l", "chest", 0.6)),
    ]
    mesh.loft([level((x, y, 0), w, d, m, b, 8) for x, y, w, d, m, b in sections])
    mesh.egg("hands", (0.28, 0.875, 0.046), (0.016, 0.034, 0.018), forearm, 5)


def left_leg(mesh: Mesh) -> None:
    thigh, shin = bones("thigh_l"), bones("shin_l")
    sections = [
        (0.11, 0.07, -0.01, 0.038, 0.046, "socks", bones("foot_l")),
        (0.11, 0.16, -0.01, 0.039, 0.044, "socks", shin),
        (0.108, 0.35, -0.012, 0.064, 0.072, "socks", shin),
        (0.107, 0.415, -0.004, 0.063, 0.069, "trim", shin),
        (0.106, 0.46, 0.002, 0.06, 0.064, "skin", shin),
        (0.106, 0.462, 0.002, 0.054, 0.058, "skin", shin),
        (0.105, 0.525, 0.012, 0.06, 0.066, "skin", bones("thigh_l", "shin_l")),
        (0.104, 0.6, 0.012, 0.07, 0.076, "skin", thigh),
        (0.102, 0.69, 0.008, 0.082, 0.088, "shorts", thigh),
        (0.103, 0.675, 0.008, 0.095, 0.102, "shorts", thigh),
        (0.097, 0.82, 0.002, 0.099, 0.111, "shorts", thigh),
        (0.088, 0.93, -0.008, 0.094, 0.112, "shorts", bones("thigh_l", "hips", 0.4)),
        (0.07, 0.99, -0.006, 0.06, 0.08, "shorts", bones("hips")),
    ]
    mesh.loft([level((x, y, z), w, d, m, b) for x, y, z, w, d, m, b in sections])
    boot = [
        (0.2, 0.024, 0, 0),
        (0.18, 0.027, 0.034, 0.022),
        (0.11, 0.034, 0.052, 0.034),
        (0.03, 0.053, 0.049, 0.053),
        (-0.05, 0.056, 0.044, 0.056),
        (-0.078, 0.045, 0, 0),
    ]
    rings = [oval((0.11, y, z), (w, 0, 0), (0, h, 0), 8, 0.14) for z, y, w, h in boot]
    mesh.loft([Ring(points, "boots", bones("foot_l")) for points in rings])


def head(mesh: Mesh) -> None:
    sections = [
        (1.578, 0.055, 0, 0),
        (1.592, 0.044, 0.052, 0.062),
        (1.64, 0.02, 0.09, 0.104),
        (1.71, 0.008, 0.107, 0.12),
        (1.78, 0.004, 0.106, 0.12),
        (1.835, 0, 0.074, 0.086),
        (1.86, 0, 0, 0),
    ]
    mesh.loft([level((0, y, z), w, d, "skin", HEAD, 12) for y, z, w, d in sections])
    mesh.egg("skin", (0, 1.692, 0.124), (0.017, 0.028, 0.022), HEAD, 6)
    mesh.egg("features", (0, 1.64, 0.117), (0.026, 0.005, 0.009), HEAD, 6)


def left_of_face(mesh: Mesh) -> None:
    mesh.egg("skin", (0.106, 1.705, 0.002), (0.014, 0.03, 0.02), HEAD, 6)
    mesh.egg("features", (0.044, 1.724, 0.113), (0.012, 0.016, 0.008), HEAD, 6)
    mesh.egg("hair", (0.046, 1.756, 0.11), (0.028, 0.007, 0.012), HEAD, 6)


def hair(bulk: float, quiff: float) -> Mesh:
    """A cap whose edge runs from the brow, over the ears, to the nape."""
    rings = []
    for share, size in ((0, 0.9), (0.05, 1), (0.45, 1.03), (0.75, 0.84), (0.93, 0.48), (1, 0)):
        radii = ((0.112 + bulk) * size, 0, 0), (0, 0, (0.125 + bulk) * size)
        points = []
        for x, _, z in oval((0, 0, 0), *radii, 12):
            front = z / (0.125 + bulk)
            edge = 1.735 + (0.055 if front > 0 else 0.085) * front
            top = 1.878 + bulk + quiff * max(front, 0)
            points.append((x, edge + (top - edge) * share, z - bulk * 0.3))
        rings.append(Ring(points, "hair", HEAD))
    mesh = Mesh()
    mesh.loft(rings)
    return mesh


def body() -> Mesh:
    mesh, left = Mesh(), Mesh()
    for part in trunk, number_patch, head:
        part(mesh)
    for part in left_arm, left_leg, left_of_face:
        part(left)

    def to_right(v: Vertex) -> Vertex:
        return v._replace(
            position=(-v.position[0], *v.position[1:]),
            normal=(-v.normal[0], *v.normal[1:]),
            weights=tuple((joint.replace("_l", "_r"), share) for joint, share in v.weights),
        )

    mesh.include(left, lambda v: v, mirror=False)
    mesh.include(left, to_right, mirror=True)
    return mesh


def files() -> Iterator[tuple[str, bytes]]:
    cells = [ink(str(n), CELL, CELL, 7 if n < 10 else 5.2) for n in range(1, NUMBERS + 1)]
    atlas = png(CELL * NUMBERS, CELL, lambda x, y: (255, 255 * cells[x // CELL][y][x % CELL]))
    cloth = ("shirt", "stripe", "trim", "shorts", "socks")
    materials = {name: Material(roughness=0.75) for name in (*cloth, "hair")} | {
        "skin": Material(roughness=0.55),
        "hands": Material(roughness=0.55),
        "boots": Material(roughness=0.35),
        "features": Material(linear("241812"), 0.4),
        "number": Material(image=atlas, alpha="MASK"),
    }
    bun = hair(0.003, 0)
    bun.egg("hair", (0, 1.85, -0.115), (0.05, 0.05, 0.055), HEAD)
    model = Model(materials).rig(moves.SKELETON).add("body", body())
    model.add("quiff", hair(0.006, 0.05)).add("curls", hair(0.036, 0)).add("bun", bun)
    for clip in moves.clips():
        model.clip(*clip)
    yield "models/footballer.glb", model.encode()
