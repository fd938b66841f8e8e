"""The footballer's skeleton and clips. A clip is a few key poses with curves through them."""

import math
from typing import Iterator

from glb_writer import Frame, Skeleton
from vectors import X, Y, Z, Turn, Vec, add, around, sub

# He faces +Z, so his left is +X.
SKELETON: Skeleton = {
    "hips": ("", (0, 0.98, 0)),
    "spine": ("hips", (0, 1.1, 0)),
    "chest": ("spine", (0, 1.28, 0)),
    "head": ("chest", (0, 1.56, 0)),
}
for side, sign in (("l", 1), ("r", -1)):
    SKELETON |= {
        f"arm_{side}": ("chest", (0.215 * sign, 1.445, 0)),
        f"forearm_{side}": (f"arm_{side}", (0.26 * sign, 1.17, 0)),
        f"hand_{side}": (f"forearm_{side}", (0.29 * sign, 0.82, 0.04)),
        f"thigh_{side}": ("hips", (0.095 * sign, 0.94, 0)),
        f"shin_{side}": (f"thigh_{side}", (0.105 * sign, 0.52, 0.01)),
        f"foot_{side}": (f"shin_{side}", (0.11 * sign, 0.09, -0.01)),
    }

# Balls about joints that stand for his outline, to rest each pose on the ground.
OUTLINE: list[tuple[str, Vec, float]] = [
    ("hips", (0, -0.03, 0), 0.13),
    ("chest", (0, 0.08, 0), 0.13),
    ("head", (0, 0.15, 0), 0.13),
    *(
        (f"{joint}_{side}", offset, radius)
        for side in "lr"
        for joint, offset, radius in (
            ("arm", (0.0, 0.0, 0.0), 0.05),
            ("shin", (0, 0, 0), 0.06),
            ("foot", (0, -0.06, -0.04), 0.03),
            ("foot", (0, -0.07, 0.17), 0.02),
        )
    ),
]

# Angles are in degrees. What a pose leaves out is 0.
#   body, back, head   lean forward, turn left, tilt right
#   arm_l, arm_r       swing forward, swing out, bend the elbow, twist inward
#   leg_l, leg_r       swing forward, swing out, bend the knee, point the toes, twist inward
#   at                 metres to his left, clear of the ground, and forward
Pose = dict[str, tuple[float, ...]]
WIDTHS = dict(body=3, back=3, head=3, arm_l=4, arm_r=4, leg_l=5, leg_r=5, at=3)


def pose(base: Pose | None = None, **parts: tuple[float, ...]) -> Pose:
    """`arms` and `legs` set both sides."""
    for both in ("arm", "leg"):
        if both + "s" in parts:
            parts[both + "_l"] = parts[both + "_r"] = parts.pop(both + "s")
    given = (base or {}) | parts
    return {part: (given.get(part, ()) + (0,) * width)[:width] for part, width in WIDTHS.items()}


def mirrored(p: Pose) -> Pose:
    trunk = {part: (p[part][0], -p[part][1], -p[part][2]) for part in ("body", "back", "head")}
    limbs = dict(arm_l=p["arm_r"], arm_r=p["arm_l"], leg_l=p["leg_r"], leg_r=p["leg_l"])
    return trunk | limbs | {"at": (-p["at"][0], *p["at"][1:])}


def stride(*half: Pose) -> list[tuple[float, Pose]]:
    """A cycle from the poses of its first step, which starts as the left foot lands."""
    poses = [*half, *map(mirrored, half), half[0]]
    return [(i / (len(poses) - 1), p) for i, p in enumerate(poses)]


# fmt: off
STAND = pose(body=(4,), back=(2,), head=(-5,), arms=(2, 3, 22, 15), legs=(12, 5, 15, -7, -8))
BREATHE = pose(STAND, back=(-1, 3), head=(-3, -8), arms=(0, 5, 18, 15), legs=(9, 5, 10, -5, -8))
SET = pose(body=(24,), back=(6,), head=(-26,), arms=(38, 20, 48, -15), legs=(56, 13, 52, -20, -10))
JOG = stride(
    pose(body=(7, -6), back=(3, 15), head=(-7, -8), leg_l=(36, 0, 16, -2), leg_r=(-14, 0, 52, 24),
         arm_l=(-38, 8, 72, 12), arm_r=(32, 4, 98, 24), at=(0, 0.01)),
    pose(body=(9, -2, 3), back=(4, 5, -3), head=(-10, -3), leg_l=(26, -2, 42, -25),
         leg_r=(12, 0, 92, 22), arm_l=(-18, 8, 80, 14), arm_r=(8, 6, 88, 18)),
    pose(body=(8, 4, 1), back=(3, -10), head=(-8, 6), leg_l=(-12, -1, 16, 4),
         leg_r=(48, 0, 84, 10), arm_l=(18, 6, 92, 20), arm_r=(-28, 8, 76, 12)),
    pose(body=(7, 7), back=(2, -17), head=(-6, 9), leg_l=(-22, 0, 26, 30), leg_r=(52, 0, 50, 0),
         arm_l=(36, 4, 100, 24), arm_r=(-42, 8, 70, 12), at=(0, 0.07)),
)
SPRINT = stride(
    pose(body=(15, -8), back=(5, 20), head=(-16, -11), leg_l=(50, 0, 22, 4), leg_r=(-8, 0, 88, 30),
         arm_l=(-52, 10, 68, 8), arm_r=(56, 2, 100, 20), at=(0, 0.02)),
    pose(body=(17, -2, 3), back=(6, 5, -3), head=(-19, -3), leg_l=(30, -2, 44, -24),
         leg_r=(36, 0, 126, 24), arm_l=(-12, 9, 80, 12), arm_r=(14, 6, 86, 14)),
    pose(body=(16, 6), back=(5, -15), head=(-17, 8), leg_l=(-18, -1, 14, 20),
         leg_r=(82, 0, 104, 10), arm_l=(46, 4, 96, 18), arm_r=(-46, 10, 72, 8)),
    pose(body=(15, 9), back=(4, -22), head=(-15, 12), leg_l=(-28, 0, 42, 38), leg_r=(78, 0, 58, 0),
         arm_l=(66, 2, 104, 20), arm_r=(-62, 10, 62, 8), at=(0, 0.14)),
)
PASS = [
    (0, pose(body=(8, -14), back=(6, 16), head=(14,), leg_l=(24, 2, 28, -12),
             leg_r=(-26, 8, 62, 6, -30), arm_l=(22, 34, 34), arm_r=(-12, 18, 30))),
    (0.25, pose(body=(4, 4), back=(8, -4), head=(18,), leg_l=(18, 2, 26, -12),
                leg_r=(26, 2, 22, -6, -60), arm_l=(10, 40, 28), arm_r=(-22, 22, 28))),
    (0.55, pose(body=(-3, 14), back=(8, -16), head=(4,), leg_l=(4, 2, 16, -6),
                leg_r=(50, -6, 14, -6, -55), arm_l=(28, 28, 44), arm_r=(-32, 22, 26))),
    (1, STAND),
]
SHOOT = [
    (0, pose(body=(6, -24, -9), back=(-6, 18), head=(22,), leg_l=(36, -4, 24, -6),
             leg_r=(-44, 12, 104, 38), arm_l=(24, 78, 22), arm_r=(-20, 26, 26))),
    (0.18, pose(body=(2, -2, -12), back=(16, 0), head=(22,), leg_l=(18, -6, 34, -16),
                leg_r=(24, 8, 34, 44), arm_l=(34, 62, 28), arm_r=(-34, 28, 22))),
    (0.42, pose(body=(-12, 20, -6), back=(28, -30), head=(0,), leg_l=(-14, 0, 22, 28),
                leg_r=(82, -12, 8, 34), arm_l=(56, 8, 48, 40), arm_r=(-48, 40, 18), at=(0, 0.13))),
    (0.72, pose(body=(4, 12), back=(12, -14), head=(-10,), leg_l=(-8, 2, 62, 22),
                leg_r=(32, -2, 26, 0), arm_l=(24, 20, 50, 20), arm_r=(-18, 26, 34))),
    (1, STAND),
]
HEAD = [
    (0, pose(body=(-8,), back=(-18,), head=(-16,), legs=(-4, 6, 56, 30), arms=(40, 52, 70),
             at=(0, 0.35))),
    (0.3, pose(body=(8,), back=(24,), head=(18,), legs=(26, 8, 34, 30), arms=(-20, 44, 56),
               at=(0, 0.45))),
    (0.7, pose(body=(18,), back=(8,), head=(-14,), legs=(50, 6, 56, -24), arms=(8, 22, 40))),
    (1, STAND),
]
SLIDING = pose(body=(-62, 0, -16), back=(24, 0, 8), head=(26,), leg_l=(24, 26, 112, 30, -50),
               leg_r=(27, -4, 4, 26), arm_l=(-30, 58, 52), arm_r=(62, 44, 44))
SQUAT = pose(body=(30,), back=(16,), head=(-24,), leg_l=(104, 10, 112, -34),
             leg_r=(46, 8, 122, 6), arm_l=(34, 14, 40), arm_r=(42, 16, 14))
SLIDE = [
    (0, pose(body=(-8,), back=(10,), leg_l=(20, 6, 66, -10), leg_r=(52, 0, 30), arms=(10, 36, 40))),
    (0.16, SLIDING),
    (0.6, pose(SLIDING, body=(-68, 0, -20), leg_r=(22, -4, 6, 26), arm_r=(84, 34, 34))),
    (0.82, SQUAT),
    (1, STAND),
]
CLUTCH = pose(body=(-84, 0, 0), back=(30,), head=(14,), leg_l=(42, 8, 88, 30),
              leg_r=(116, 0, 118, 20), arm_l=(46, -12, 46, 50), arm_r=(42, 6, 52, 50))
FALL = [
    (0, pose(body=(24,), back=(-6,), leg_l=(10, 4, 50, 20), leg_r=(-14, 4, 70, 30),
             arms=(50, 30, 40))),
    (0.22, pose(body=(74, 0, 8), back=(-20,), head=(-30,), leg_l=(-10, 8, 54, 36),
                leg_r=(6, 10, 84, 36), arms=(132, 26, 24), at=(0, 0.5))),
    (0.42, pose(body=(92, 0, 0), back=(-16,), head=(-28,), leg_l=(-8, 8, 74, 36),
                leg_r=(-4, 10, 44, 36), arms=(150, 34, 60))),
    (0.7, pose(body=(0, 0, 88), back=(24,), head=(10,), leg_l=(56, 0, 84, 30),
               leg_r=(70, 0, 100, 30), arms=(56, 0, 84, 30))),
    (1, CLUTCH),
]
ROCKED = pose(CLUTCH, body=(-70, 0, 34), back=(38, 0, 6), head=(22, -14), leg_l=(58, 4, 104, 30))
HURT = [(0, CLUTCH), (0.3, ROCKED), (0.55, pose(CLUTCH, head=(-12, 10))),
        (0.8, pose(ROCKED, body=(-76, 0, -22), head=(16, 20))), (1, CLUTCH)]
GET_UP = [
    (0, CLUTCH),
    (0.3, pose(body=(-34,), back=(34,), head=(6,), leg_l=(96, 10, 112, 20),
               leg_r=(76, 20, 100, 20), arm_l=(40, 8, 40), arm_r=(-34, 20, 6))),
    (0.62, SQUAT),
    (1, STAND),
]
LEAP = pose(body=(-4, 10), back=(-12, 8, 6), head=(-22,), leg_l=(62, 6, 96, 30),
            leg_r=(-14, 6, 44, 36), arm_l=(-16, 28, 90), arm_r=(168, 14, 8), at=(0, 0.55))
COIL = pose(body=(22,), back=(12,), head=(-20,), legs=(62, 8, 72, -32), arm_l=(-24, 16, 70),
            arm_r=(14, 10, 126))
CELEBRATE = [(0, COIL), (0.2, pose(LEAP, arm_r=(130, 12, 60), at=(0, 0.3))), (0.4, LEAP),
             (0.65, pose(STAND, head=(-18,), arms=(20, 140, 30))), (0.85, pose(COIL, body=(14,))),
             (1, COIL)]
AEROPLANE = [(at, pose(p, back=(-4, 0, 12 * math.sin(at * math.tau) / 4), head=(-18,),
                       arms=(-14, 88, 6))) for at, p in JOG]
DESPAIR = pose(STAND, back=(8,), head=(16,), arms=(128, 52, 128, 50))
DISMAY = [(0, DESPAIR), (0.5, pose(DESPAIR, back=(-5, 8), head=(-14, 10))), (1, DESPAIR)]
FLYING = pose(body=(0, 0, -74), back=(0, 0, -10), head=(-6, 0, 14), leg_l=(16, 2, 38, 30),
              leg_r=(2, 10, 10, 36), arm_l=(20, 162, 10), arm_r=(24, 176, 20), at=(0, 0.55))
LANDED = pose(FLYING, body=(0, 0, -90), back=(14, 0, 4), leg_l=(32, 0, 54, 30),
              leg_r=(44, 0, 66, 30), arms=(124, 0, 40), at=())
DIVE = [
    (0, pose(SET, body=(18, 0, -18))),
    (0.12, pose(FLYING, body=(4, 0, -52), at=(0, 0.25))),
    (0.27, FLYING),
    (0.46, pose(FLYING, body=(0, 0, -92), at=())),
    (0.66, LANDED),
    (0.84, SQUAT),
    (1, STAND),
]
HOLD = pose(STAND, head=(4,), arms=(24, 2, 84, 26))
CATCH = [(0, pose(SET, arms=(78, 6, 24))), (0.35, pose(SET, back=(22,), arms=(44, 0, 96, 30))),
         (1, HOLD)]
OVERHEAD = pose(back=(-8,), head=(2,), arms=(166, -2, 62), leg_l=(16, 4, 12, -4),
                leg_r=(-10, 4, 14, -4))
THROW = [
    (0, pose(OVERHEAD, body=(-8,), back=(-20,), arms=(172, -2, 92))),
    (0.3, pose(OVERHEAD, body=(8,), back=(12,), head=(-12,), arms=(132, 0, 10))),
    (0.6, pose(OVERHEAD, body=(12,), back=(16,), head=(-20,), arms=(76, 4, 12))),
    (1, STAND),
]
# fmt: on

# Seconds, whether it loops, and the poses by the share of it that has passed.
CLIPS: dict[str, tuple[float, bool, list[tuple[float, Pose]]]] = {
    "idle": (2.4, True, [(0, STAND), (0.5, BREATHE), (1, STAND)]),
    "set": (0.9, True, [(0, SET), (0.5, pose(SET, legs=(50, 13, 42, -16, -10))), (1, SET)]),
    "jog": (0.66, True, JOG),
    "sprint": (0.52, True, SPRINT),
    "pass": (0.4, False, PASS),
    "shoot": (0.6, False, SHOOT),
    "header": (0.5, False, HEAD),
    "slide": (1.0, False, SLIDE),
    "fall": (0.9, False, FALL),
    "hurt": (1.6, True, HURT),
    "get_up": (0.8, False, GET_UP),
    "celebrate": (1.0, True, CELEBRATE),
    "aeroplane": (0.6, True, AEROPLANE),
    "dismay": (2.4, True, DISMAY),
    "dive_left": (1.4, False, DIVE),
    "dive_right": (1.4, False, [(at, mirrored(p)) for at, p in DIVE]),
    "catch": (0.5, False, CATCH),
    "hold": (2.0, True, [(0, HOLD), (0.5, pose(HOLD, head=(-6, 24))), (1, HOLD)]),
    "overhead": (1.2, True, [(0, OVERHEAD), (0.5, pose(OVERHEAD, back=(-12, 5))), (1, OVERHEAD)]),
    "throw": (0.6, False, THROW),
}


def sample(keys: list[tuple[float, Pose]], loops: bool, at: float) -> Pose:
    """A Catmull-Rom curve through the keys."""
    i = max(n for n, (start, _) in enumerate(keys[:-1]) if start <= at)
    first = (keys[-2][0] - 1, keys[-2][1]) if loops else keys[0]
    last = (keys[1][0] + 1, keys[1][1]) if loops else keys[-1]
    (t0, p0), (t1, p1), (t2, p2), (t3, p3) = [first, *keys, last][i : i + 4]
    span = t2 - t1
    s = (at - t1) / span

    def curve(a: float, b: float, c: float, d: float) -> float:
        leave, arrive = (c - a) * span / (t2 - t0), (d - b) * span / (t3 - t1)
        return b + (c - b) * s * s * (3 - 2 * s) + s * (1 - s) * (leave * (1 - s) - arrive * s)

    return {part: tuple(map(curve, p0[part], p1[part], p2[part], p3[part])) for part in WIDTHS}


def turns_of(p: Pose) -> dict[str, Turn]:
    def trunk(part: str, share: float = 1) -> Turn:
        lean, turn, tilt = (angle * share for angle in p[part])
        return around(Y, turn).after(around(Z, tilt)).after(around(X, lean))

    def limb(forward: float, out: float, twist: float) -> Turn:
        return around(X, -forward).after(around(Z, out)).after(around(Y, -twist))

    back = trunk("back", 0.5)
    turns = {"hips": trunk("body"), "spine": back, "chest": back, "head": trunk("head")}
    for side, sign in (("l", 1), ("r", -1)):
        forward, out, elbow, twist = p[f"arm_{side}"]
        turns[f"arm_{side}"] = limb(forward, out * sign, twist * sign)
        turns[f"forearm_{side}"] = around(X, -elbow)
        forward, out, knee, toes, twist = p[f"leg_{side}"]
        turns[f"thigh_{side}"] = limb(forward, out * sign, twist * sign)
        turns[f"shin_{side}"] = around(X, knee)
        turns[f"foot_{side}"] = around(X, toes)
    return turns


def frame(p: Pose) -> Frame:
    turns = turns_of(p)
    world: dict[str, tuple[Vec, Turn]] = {"hips": ((0, 0, 0), turns["hips"])}
    for joint, (parent, place) in list(SKELETON.items())[1:]:
        origin, turn = world[parent]
        offset = turn.apply(sub(place, SKELETON[parent][1]))
        world[joint] = add(origin, offset), turn.after(turns.get(joint, Turn()))
    lowest = min(add(world[j][0], world[j][1].apply(at))[1] - radius for j, at, radius in OUTLINE)
    left, clear, forward = p["at"]
    return Frame((left, max(clear, 0) - lowest, forward), turns)


def clips() -> Iterator[tuple[str, float, list[Frame]]]:
    for name, (seconds, loops, keys) in CLIPS.items():
        count = min(4 * (len(keys) - 1), 24)
        yield name, seconds, [frame(sample(keys, loops, i / count)) for i in range(count + 1)]
