"""The stadium: one straight bay and one wedge repeated round the bowl, and boards and flags."""

import math
from typing import Iterator

from bowl import AISLE, LOWER, UPPER, Bay, Tier, bays
from glb_writer import Material, Model
from lettering import ink, png
from solids import WHITE, Mesh, linear
from vectors import Vec, Y, add, around, mix, times

# Words, and the colours of the board's two ends and of its letters.
ADVERTS = [
    ("TANDEM", "0c1440", "1c3ca8", "ffffff"),
    ("<< REWIND", "ffc81e", "ff9018", "1a1420"),
    ("TANDEM", "f4f4f4", "d8e0f0", "d8232f"),
    ("FORK IT", "0c6048", "18a878", "ffffff"),
    ("TANDEM", "14141c", "30303c", "ffc81e"),
    ("REPLAY >>", "a01878", "5820b0", "ffffff"),
]
BOARD = 384, 48
CONCRETE, STEEL, DARK = linear("8a8c94"), linear("d4d8e0"), linear("161a26")
BACK, TOP = UPPER.row(UPPER.rows)
EAVES, LIP = (BACK + 0.5, TOP + 4), (17.0, TOP + 6.5)  # the roof's edges: depth and height
Section = tuple[float, float]


def adverts() -> bytes:
    width, height = BOARD
    covers = [ink(words, width, height, 4.8, 0.2) for words, *_ in ADVERTS]

    def pixel(x: int, y: int) -> list[float]:
        _, left, right, letters = ADVERTS[y // height]
        cover, along = covers[y // height][y % height][x], x // 8 * 8 / width
        channels = zip(*map(bytes.fromhex, (left, right, letters)))
        return [(a + (b - a) * along) * (1 - cover) + c * cover for a, b, c in channels]

    return png(width, height * len(ADVERTS), pixel)


def advert(mesh: Mesh, left: Vec, right: Vec, height: float, number: int) -> None:
    top, bottom = ((number % len(ADVERTS) + edge) / len(ADVERTS) for edge in (0.04, 0.96))
    corners = [left, right, add(right, Y, height), add(left, Y, height)]
    mesh.face("adverts", corners, uvs=[(0.01, bottom), (0.99, bottom), (0.99, top), (0.01, top)])


def strip(
    mesh: Mesh,
    bay: Bay,
    material: str,
    start: Section,
    end: Section,
    color: Vec = WHITE,
    span: tuple[float, float] = (-1, 1),
) -> None:
    """Sweeps a line across a bay. A line that rises or leads back faces the pitch or the sky."""
    left, right = span
    corners = bay.at(left, *start), bay.at(right, *start), bay.at(right, *end), bay.at(left, *end)
    mesh.face(material, corners, color)


def terrace(mesh: Mesh, bay: Bay, tier: Tier) -> None:
    for row in range(tier.rows):
        (depth, height), (back, top) = tier.row(row), tier.row(row + 1)
        shade = 1 - 0.6 * (row / tier.rows) ** 2
        edge = 1 - AISLE / 2 / bay.half_width(depth)
        for start, end, light in ((depth, height), (back, height), 1), (
            (back, height),
            (back, top),
            0.6,
        ):
            seats, steps = times(linear("30384c"), shade * light), times(CONCRETE, shade * light)
            strip(mesh, bay, "structure", start, end, seats)
            for span in (-1, -edge), (edge, 1):
                raised = [(d - 0.04, h + 0.04) for d, h in (start, end)]
                strip(mesh, bay, "structure", raised[0], raised[1], steps, span)


def walls(mesh: Mesh, bay: Bay) -> None:
    (depth, floor), front = LOWER.row(LOWER.rows), UPPER.depth - 0.3
    strip(mesh, bay, "structure", (-4.5, 0.02), (0, 0.02), linear("2a3348"))
    strip(mesh, bay, "structure", (0, 0), (0, 1.7), linear("1c2544"))
    strip(mesh, bay, "structure", (0, 1.7), (0.3, 1.7), CONCRETE)
    strip(mesh, bay, "structure", (0.3, 1.7), (LOWER.depth, LOWER.height), DARK)
    strip(mesh, bay, "structure", (depth, floor), (depth, 15.4), DARK)
    for i in range(4):
        glow = ((depth - 0.05, floor + 1.3), (depth - 0.05, floor + 3.1))
        strip(mesh, bay, "windows", *glow, WHITE, (i / 2 - 0.96, i / 2 - 0.54))
    strip(mesh, bay, "structure", (depth, 15.2), (front, 15.2), DARK)
    advert(mesh, bay.at(-1, front, 15.2), bay.at(1, front, 15.2), 1.6, 0 if bay.wedge else 4)
    strip(mesh, bay, "structure", (front, 16.8), (UPPER.depth, UPPER.height), DARK)
    strip(mesh, bay, "structure", (BACK, TOP), EAVES, DARK)
    strip(mesh, bay, "windows", (BACK, TOP + 2.2), (BACK, TOP + 2.5), WHITE, (-0.7, 0.7))
    strip(mesh, bay, "structure", EAVES, (BACK - 6, 0), linear("59627a"))


def roof(mesh: Mesh, bay: Bay) -> None:
    lip = LIP[0], LIP[1] + 1.3
    strip(mesh, bay, "roof", EAVES, LIP)
    strip(mesh, bay, "structure", LIP, lip, linear("1c2544"))
    strip(mesh, bay, "structure", lip, EAVES, STEEL)
    for across in -1, 0:
        tip, heel = bay.at(across, LIP[0], LIP[1] - 0.2), bay.at(across, BACK, TOP + 1)
        eaves = bay.at(across, EAVES[0], EAVES[1] - 0.2)
        mesh.rod("structure", tip, heel, 0.16, 4, STEEL)
        for i in range(1, 7):
            a, b = (i / 7, (i + 1) / 7) if i % 2 else ((i + 1) / 7, i / 7)
            mesh.rod("structure", mix(tip, heel, a), mix(tip, eaves, b), 0.09, 3, STEEL)
    wide = 9 / bay.half_width(LIP[0])
    low, high = (LIP[0] - 0.7, LIP[1] - 4.4), (LIP[0] - 2.8, LIP[1] + 5.4)
    corners = bay.at(-wide, *low), bay.at(wide, *low), bay.at(wide, *high), bay.at(-wide, *high)
    mesh.face("glare", corners, uvs=[(0, 1), (1, 1), (1, 0), (0, 0)])
    for i in range(6):
        lamp = (LIP[0] - 0.1, LIP[1] + 0.2), (LIP[0] - 0.5, LIP[1] + 1.1)
        strip(mesh, bay, "lamps", *lamp, WHITE, (i * 0.16 - 0.46, i * 0.16 - 0.34))


def bay_mesh(wedge: bool) -> Mesh:
    mesh, bay = Mesh(), Bay(wedge)
    terrace(mesh, bay, LOWER)
    terrace(mesh, bay, UPPER)
    walls(mesh, bay)
    roof(mesh, bay)
    return mesh


def boards(mesh: Mesh) -> None:
    for side in range(4):
        count, distance = (9, 57.5) if side % 2 else (14, 38.5)
        turn = around(Y, 90 * side)
        for i in range(count):
            left, right = (turn.apply(((i + k - count / 2) * 7.8, 0, -distance)) for k in (0, 1))
            advert(mesh, left, right, 1, i + side)
            foot = turn.apply((0, 0, -0.45))
            back = [add(right, foot), add(left, foot), add(left, Y), add(right, Y)]
            mesh.face("structure", back, DARK)


def flags(mesh: Mesh) -> None:
    """One flies over each bay, in the colours of the team whose half it is."""
    for number, bay in enumerate(bays()):
        foot = bay.at(0, LIP[0] + 1, LIP[1] + 1)
        mesh.rod("structure", foot, add(foot, Y, 7), 0.09, 4, STEEL)
        team = linear("d8232f" if foot[0] < 0 else "4fb0ee")
        edge = [(i * 0.8, 4.4 - 0.1 * i, 0.12 * i * math.sin(number + i * 1.7)) for i in range(6)]
        for i in range(5):
            for row in range(3):
                a, b = (add(add(foot, point), Y, row * 0.85) for point in edge[i : i + 2])
                square = [a, b, add(b, Y, 0.85), add(a, Y, 0.85)]
                mesh.face("cloth", square, WHITE if (i + row) % 2 else team)


def halo(x: int, y: int) -> tuple[float, float]:
    return 255, 170 * max(0, 1 - math.hypot(x - 31.5, y - 31.5) / 31) ** 2.5


def files() -> Iterator[tuple[str, bytes]]:
    model = Model(
        {
            "structure": Material(),
            "roof": Material(linear("343c5c"), glow=0.5),
            "cloth": Material(two_sided=True),
            "windows": Material(linear("a88858"), 0.3, glow=0.6),
            "glare": Material(image=png(64, 64, halo), glow=1, alpha="BLEND"),
            "lamps": Material(linear("fffaf0"), glow=1),
            "adverts": Material(roughness=0.6, image=adverts(), glow=0.5),
        }
    )
    for name, wedge in ("bay", False), ("wedge", True):
        places = [(bay.origin, around(Y, bay.facing)) for bay in bays() if bay.wedge == wedge]
        model.add(name, bay_mesh(wedge), places)
    rest = Mesh()
    boards(rest)
    flags(rest)
    yield "models/stadium.glb", model.add("boards", rest).encode()
