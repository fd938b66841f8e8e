"""The pitch: mown grass, its lines and corner flags; and its outline for the radar."""

import itertools
import math
import random
from typing import Iterator

from glb_writer import Material, Model
from lettering import Point, png
from solids import Mesh, Vertex, linear
from vectors import Vec, Y, mix, times

LENGTH, WIDTH = 52.5, 34.0  # from the centre spot
STRIPE = LENGTH / 10
LINE, PAINT_HEIGHT = 0.18, 0.012


def arc(x: float, z: float, radius: float, start: float, end: float) -> list[Point]:
    steps = max(8, int(abs(end - start) * radius / 45))
    angles = (math.radians(start + (end - start) * i / steps) for i in range(steps + 1))
    return [(x + radius * math.cos(angle), z + radius * math.sin(angle)) for angle in angles]


def markings() -> list[list[Point]]:
    """Lines through points, as the laws of the game place them."""
    half: list[list[Point]] = [[(0, -WIDTH), (LENGTH, -WIDTH), (LENGTH, WIDTH), (0, WIDTH)]]
    for depth, side in (16.5, 20.16), (5.5, 9.16):
        x = LENGTH - depth
        half.append([(LENGTH, -side), (x, -side), (x, side), (LENGTH, side)])
    half += [arc(LENGTH - 11, 0, 9.15, 127, 233), arc(LENGTH - 11, 0, 0.03, 0, 360)]
    half += [arc(LENGTH, WIDTH, 1, 180, 270), arc(LENGTH, -WIDTH, 1, 90, 180)]
    middle = [arc(0, 0, 9.15, 0, 360), arc(0, 0, 0.06, 0, 360), [(0.0, -WIDTH), (0.0, WIDTH)]]
    return half + [[(-x, -z) for x, z in line] for line in half] + middle


def paint(mesh: Mesh) -> None:
    for line in markings():
        for (ax, az), (bx, bz) in zip(line, line[1:]):
            scale = LINE / 2 / math.hypot(bx - ax, bz - az)
            dx, dz = (bx - ax) * scale, (bz - az) * scale
            corners = (
                (ax - dx + dz, az - dz - dx),
                (ax - dx - dz, az - dz + dx),
                (bx + dx - dz, bz + dz + dx),
                (bx + dx + dz, bz + dz - dx),
            )
            points = [(x, PAINT_HEIGHT, z) for x, z in corners]
            mesh.face("paint", points)


def grass_color(x: float, z: float, light: bool, crossing: bool) -> Vec:
    color = times(linear("62a63c" if light else "509434"), 1.035 if crossing else 0.965)
    blotch = math.sin(x * 0.31 + 2 * math.sin(z * 0.23)) * math.sin(z * 0.37 + x * 0.11)
    worn = math.exp(-(((abs(x) - LENGTH + 2.6) / 3) ** 2) - (z / 4) ** 2)
    beyond = max(0, abs(x) - LENGTH, abs(z) - WIDTH)
    color = mix(color, linear("9a9a58"), 0.45 * worn + 0.04 * (1 + blotch))
    return times(color, (1 + 0.04 * blotch) * (1 - 0.045 * min(beyond, 10)))


def grass(mesh: Mesh) -> None:
    band = WIDTH / 6
    for stripe, crossing in itertools.product(range(-12, 12), range(-8, 8)):
        for i, j in itertools.product((0, 0.5), (0, 0.5)):
            quad = []
            for di, dj in (0, 0), (0, 0.5), (0.5, 0.5), (0.5, 0):
                x, z = (stripe + i + di) * STRIPE, (crossing + j + dj) * band
                color = grass_color(x, z, stripe % 2 == 0, crossing % 2 == 0)
                quad.append(Vertex((x, 0, z), Y, color, (x / 5, z / 5)))
            mesh.fan("grass", quad)


def blades() -> bytes:
    """Grey noise that tiles: short streaks over clumps of two sizes."""
    size, chance = 256, random.Random(1)
    grid = [[chance.random() - 0.5 for _ in range(size)] for _ in range(size)]

    def smooth(x: int, y: int, wide: int, high: int) -> float:
        (i, u), (j, v) = divmod(x, wide), divmod(y, high)
        return sum(
            grid[(j + dj) % (size // high)][(i + di) % (size // wide)]
            * abs(1 - di - u / wide)
            * abs(1 - dj - v / high)
            for di in (0, 1)
            for dj in (0, 1)
        )

    def pixel(x: int, y: int) -> list[float]:
        value = 50 * smooth(x, y, 1, 2) + 24 * smooth(x, y, 4, 4) + 12 * smooth(x, y, 16, 16)
        return [220 + 4 * round(value / 4)]

    return png(size, size, pixel)


def corner_flags(mesh: Mesh) -> None:
    for x, z in itertools.product((-LENGTH, LENGTH), (-WIDTH, WIDTH)):
        mesh.rod("flag", (x, 0, z), (x, 1.6, z), 0.025)
        cloth = [(x, 1.58, z), (x, 1.2, z), (x + 0.5, 1.34, z + 0.16)]
        mesh.face("flag", cloth, linear("ffd21e"))


def radar(upright: bool) -> bytes:
    scale, chalk = 2.4, set()
    width, height = int(2 * LENGTH * scale) + 2, int(2 * WIDTH * scale) + 2
    for line in markings():
        for a, b in zip(line, line[1:]):
            steps = int(math.dist(a, b) * scale * 2) + 1
            for i in range(steps):
                x, z = (a[k] + (b[k] - a[k]) * i / steps for k in (0, 1))
                left, top = int((x + LENGTH) * scale + 0.01), int((z + WIDTH) * scale + 0.01)
                chalk |= {(left + dx, top + dy) for dx in (0, 1) for dy in (0, 1)}
    if upright:
        width, height, chalk = height, width, {(y, x) for x, y in chalk}
    return png(width, height, lambda x, y: (255, 150) if (x, y) in chalk else (10, 130))


def files() -> Iterator[tuple[str, bytes]]:
    mesh, texture = Mesh(), blades()
    for part in grass, paint, corner_flags:
        part(mesh)
    materials = {
        "grass": Material(roughness=0.95, image=texture),
        "paint": Material(linear("f0f4ea"), 0.95),
        "flag": Material(two_sided=True),
    }
    yield "models/pitch.glb", Model(materials).add("pitch", mesh).encode()
    yield "art/radar.png", radar(False)
    yield "art/radar_upright.png", radar(True)
