#!/usr/bin/env python3
"""Writes the playground's three meshes into ../models as glTF files."""

import base64
import json
import struct
from pathlib import Path

Point = tuple[float, float, float]


def write(name: str, points: list[Point], faces: list[list[int]]) -> None:
    """Each face is convex, and runs counter-clockwise when seen from outside."""
    indices = [i for f in faces for j in range(2, len(f)) for i in (f[0], f[j - 1], f[j])]
    data = b"".join(struct.pack("<3f", *points[i]) for i in indices)
    axes = list(zip(*struct.iter_unpack("<3f", data), strict=True))
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    accessor: dict[str, object] = {
        "bufferView": 0,
        "componentType": 5126,
        "count": len(indices),
        "type": "VEC3",
        "min": [min(axis) for axis in axes],
        "max": [max(axis) for axis in axes],
    }
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.6}}],
        "accessors": [accessor],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }
    path = Path(__file__).parent.parent / "models" / f"{name}.gltf"
    path.write_text(json.dumps(document) + "\n", encoding="utf-8")


def slide() -> None:
    """A chute that falls along X, and whose sides flatten out toward its foot."""
    points: list[Point] = []
    for step in range(7):
        left = 1 - step / 6
        points += [(2 - 4 * left, 2.6 * left**2 + 0.3 * left * abs(z), z) for z in (-1, 0, 1)]
    write("slide", points, [[i + 1, i + 4, i + 3, i] for i in range(18) if i % 3 < 2])


def ramp() -> None:
    points: list[Point] = [(x, y, z) for x, y in ((0, 0), (0, 0.75), (2, 0)) for z in (-0.8, 0.8)]
    write("ramp", points, [[2, 3, 5, 4], [1, 5, 3], [0, 2, 4], [0, 1, 3, 2], [0, 4, 5, 1]])


def gem() -> None:
    points: list[Point] = [(0.35, 0, 0), (0, 0, -0.35), (-0.35, 0, 0), (0, 0, 0.35)]
    faces = [face for i in range(4) for face in ([i, (i + 1) % 4, 4], [(i + 1) % 4, i, 5])]
    write("gem", [*points, (0, 0.45, 0), (0, -0.25, 0)], faces)


if __name__ == "__main__":
    slide()
    ramp()
    gem()
