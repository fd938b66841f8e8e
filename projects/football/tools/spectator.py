"""A spectator of some sixty triangles, who sits, claps, cheers and waves."""

import math
from typing import Callable, Iterator

from glb_writer import Frame, Material, Model, Skeleton
from solids import WHITE, Mesh, Ring, linear, oval
from vectors import X, Y, Z, Vec, around

SKELETON: Skeleton = {
    "body": ("", (0, 0.85, 0)),
    "thighs": ("body", (0, 0.85, 0)),
    "shins": ("thighs", (0, 0.44, 0)),
    "arm_l": ("body", (0.22, 1.36, 0)),
    "arm_r": ("body", (-0.22, 1.36, 0)),
}


def ring(at: Vec, width: float, depth: float, material: str, joint: str, color: Vec) -> Ring:
    x, y, z = at
    corners = (width, depth), (width, -depth), (-width, -depth), (-width, depth)
    return Ring([(x + dx, y, z + dz) for dx, dz in corners], material, ((joint, 1),), color)


def figure() -> Mesh:
    """Trousers and hair are dark vertex colours on the shirt's and the skin's materials."""
    mesh, trousers, hair = Mesh(), linear("4a5062"), linear("5c4c44")
    mesh.loft(
        [
            ring((0, 0, 0), 0.13, 0.05, "shirt", "shins", trousers),
            ring((0, 0.44, 0), 0.16, 0.07, "shirt", "thighs", trousers),
            ring((0, 0.85, 0), 0.17, 0.11, "shirt", "body", WHITE),
            ring((0, 1.38, 0), 0.21, 0.11, "shirt", "body", WHITE),
            ring((0, 1.48, 0), 0, 0, "shirt", "body", WHITE),
        ]
    )
    head = (1.43, 0.065, WHITE), (1.63, 0.125, hair), (1.75, 0, hair)
    mesh.loft(
        [
            Ring(oval((0, y, 0), (size, 0, 0), (0, 0, size), 5), "skin", (("body", 1),), color)
            for y, size, color in head
        ]
    )
    for joint in "arm_l", "arm_r":
        x = SKELETON[joint][1][0]
        arm = (0.72, 0, "skin"), (1.0, 0.062, "shirt"), (1.4, 0.075, "shirt")
        mesh.loft(
            [
                Ring(oval((x, y, 0), (size, 0, 0), (0, 0, size), 3), material, ((joint, 1),))
                for y, size, material in arm
            ]
        )
    return mesh


def posed(root: Vec, lean: float, sway: float, seated: bool, forward: float, out: float) -> Frame:
    turns = {
        "body": around(X, lean).after(around(Z, sway)),
        "thighs": around(Z, -sway).after(around(X, -lean - 86 * seated)),
        "shins": around(X, 86 * seated),
        "arm_l": around(Y, out * (forward < 100)).after(around(X, -forward)),
        "arm_r": around(Y, -out * (forward < 100)).after(around(X, -forward)),
    }
    if forward >= 100:
        turns["arm_l"] = turns["arm_l"].after(around(Z, out))
        turns["arm_r"] = turns["arm_r"].after(around(Z, -out))
    return Frame(root, turns)


# Seconds, and the pose for a wave that runs from -1 to 1.
SEAT: Vec = (0, 0.48, -0.3)
CLIPS: dict[str, tuple[float, Callable[[float], Frame]]] = {
    "sit": (3.2, lambda w: posed(SEAT, 9 + 5 * w, 3 * w, True, 42 + 4 * w, -14)),
    "clap": (0.5, lambda w: posed(SEAT, 2, 0, True, 76, -11 + 9 * w)),
    "cheer": (0.6, lambda w: posed((0, 0.96 + 0.11 * w, 0), -3, 0, False, 156 + 12 * w, 22)),
    "wave": (1.3, lambda w: posed((0.05 * w, 0.85, 0), 0, -12 * w, False, 168, 12)),
}


def files() -> Iterator[tuple[str, bytes]]:
    model = Model({"shirt": Material(roughness=1), "skin": Material(roughness=1)})
    model.rig(SKELETON).add("spectator", figure())
    for name, (seconds, frame) in CLIPS.items():
        model.clip(name, seconds, [frame(math.sin(math.tau * i / 8)) for i in range(9)])
    yield "models/spectator.glb", model.encode()
