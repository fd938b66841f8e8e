"""PNG files, and a small font of strokes to write on them."""

import math
import struct
import zlib
from typing import Callable, Iterable

Point = tuple[float, float]
Stroke = tuple[Point, Point]

# Lines through points of a grid that is 4 wide and 6 high, each point as the digits of x and y.
GLYPHS = {
    "0": "10 01 05 16 36 45 41 30 10",
    "1": "15 26 20",
    "2": "05 16 36 45 44 01 00 40",
    "3": "05 16 36 45 44 33 23, 33 42 41 30 10 01",
    "4": "30 36 02 42",
    "5": "46 06 03 34 43 41 30 10 01",
    "6": "45 36 16 05 01 10 30 41 42 33 03",
    "7": "06 46 10",
    "8": "13 04 05 16 36 45 44 33 13 02 01 10 30 41 42 33",
    "9": "01 10 30 41 45 36 16 05 04 13 43",
    "A": "00 26 40, 12 32",
    "D": "00 06 36 45 41 30 00",
    "E": "40 00 06 46, 03 33",
    "F": "00 06 46, 03 33",
    "I": "20 26, 16 36, 10 30",
    "K": "00 06, 46 13 40, 03 13",
    "L": "06 00 40",
    "M": "00 06 23 46 40",
    "N": "00 06 40 46",
    "O": "10 01 05 16 36 45 41 30 10",
    "P": "00 06 36 45 44 33 03",
    "R": "00 06 36 45 44 33 03, 23 40",
    "T": "20 26, 06 46",
    "W": "06 10 24 30 46",
    "Y": "20 23, 06 23 46",
    ">": "15 33 11",
    "<": "35 13 31",
    " ": "",
}
ADVANCE = 6


def strokes(text: str) -> list[Stroke]:
    """The text's lines, centred on the origin."""
    found: list[Stroke] = []
    for i, letter in enumerate(text):
        left = ADVANCE * (i - (len(text) - 1) / 2) - 2
        for line in GLYPHS[letter].split(","):
            points = [(left + int(xy[0]), int(xy[1]) - 3.0) for xy in line.split()]
            found += zip(points, points[1:])
    return found


def ink(text: str, width: int, height: int, scale: float, slant: float = 0) -> list[list[float]]:
    """How much of each pixel the text covers, with `scale` pixels to a step of the grid."""
    cover = [[0.0] * width for _ in range(height)]
    reach = 0.62 * scale + 0.5
    for stroke in strokes(text):
        (ax, ay), (bx, by) = (
            (width / 2 + (x + slant * y) * scale, height / 2 - y * scale) for x, y in stroke
        )
        dx, dy = bx - ax, by - ay
        for y in range(max(0, int(min(ay, by) - reach)), min(height, int(max(ay, by) + reach) + 1)):
            for x in range(max(0, int(min(ax, bx) - reach)), min(width, int(max(ax, bx) + reach))):
                px, py = x + 0.5 - ax, y + 0.5 - ay
                along = min(1, max(0, (px * dx + py * dy) / (dx * dx + dy * dy)))
                distance = math.hypot(px - along * dx, py - along * dy)
                cover[y][x] = max(cover[y][x], min(1, reach - distance))
    return cover


def png(width: int, height: int, pixel: Callable[[int, int], Iterable[float]]) -> bytes:
    """`pixel` gives grey, grey and alpha, RGB or RGBA, from 0 to 255."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        check = zlib.crc32(kind + body)
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", check)

    def row(y: int) -> bytes:
        return bytes(min(255, max(0, round(c))) for x in range(width) for c in pixel(x, y))

    rows = [row(y) for y in range(height)]
    kind = (0, 4, 2, 6)[len(rows[0]) // width - 1]
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, kind, 0, 0, 0))
    body = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows), 9))
    return b"\x89PNG\r\n\x1a\n" + header + body + chunk(b"IEND", b"")
