"""Seats 50,000 spectators, as a crowd file for each team's half of the bowl."""

import json
from typing import Iterator, Sequence

from bowl import AISLE, LOWER, TREAD, UPPER, bays
from glb_writer import Json
from vectors import sub, times

SEATS, SEAT_WIDTH = 50_000, 0.545
COATS = "23262e 3a3f4c 5b5f68 2c3646 6b6255 d8d8d4".split()
SHIRTS = {
    "red": "d8232f d8232f b81c28 e8363c 961822 f0ece4 e8b838".split() + COATS,
    "blue": "4fb0ee 4fb0ee 2f7fd0 78c8f4 1c3a78 f0f0f0 24509c".split() + COATS,
}
SKINS = "f2c9a8 e2ac86 e8b898 c68a60 94603e 6a422c".split()


def short(vector: Sequence[float]) -> list[float]:
    return [round(value, 3) + 0.0 for value in vector]


def blocks() -> list[Json]:
    """A wedge widens toward the back, so it takes a block for every few rows."""
    found = []
    for tier in LOWER, UPPER:
        for bay in bays():
            rows = 3 if bay.wedge else tier.rows
            for first in range(0, tier.rows, rows):
                depth, height = tier.row(first)
                depth += TREAD * 0.45
                half = bay.half_width(depth)
                columns = int((2 * half - AISLE) / SEAT_WIDTH + 0.5)
                reach = (columns - 1) * SEAT_WIDTH / 2 / half
                start, end = bay.at(-reach, depth, height), bay.at(reach, depth, height)
                back = sub(bay.at(0, depth + TREAD, height + tier.rise), bay.at(0, depth, height))
                found.append(
                    {
                        "position": short(start),
                        "columns": columns,
                        "rows": rows,
                        "column_step": short(times(sub(end, start), 1 / (columns - 1))),
                        "row_step": short(back),
                        "facing": bay.facing,
                        "jitter": 0.06,
                    }
                )
    return found


def trimmed(found: list[Json]) -> list[Json]:
    """Leaves seats empty at the top of the corners, until the number is round."""
    spare = sum(block["columns"] * block["rows"] for block in found) - SEATS
    assert spare >= 0, f"the bowl is {-spare} seats short"
    corners = sorted((b for b in found if b["rows"] == 3), key=lambda b: -float(b["position"][1]))
    for i in range(-(-spare // 3)):
        corners[i % len(corners)]["columns"] -= 1
    if spare % 3:
        last = corners[0]
        place = [a + b * last["columns"] for a, b in zip(last["position"], last["column_step"])]
        found.append(last | {"position": short(place), "columns": 1, "rows": -spare % 3})
    return found


def palette(material: str, codes: list[str]) -> Json:
    colors = [[round(byte / 255, 2) for byte in bytes.fromhex(code)] for code in codes]
    return {"material": material, "colors": colors}


def files() -> Iterator[tuple[str, bytes]]:
    seats = trimmed(blocks())
    for seed, (team, shirts) in enumerate(SHIRTS.items()):
        crowd = {
            "format": 1,
            "model": "models/spectator.glb",
            "seed": seed,
            "clips": ["sit", "sit", "clap"],
            "excited_clips": ["cheer", "wave"],
            "size_variety": 0.08,
            "backdrop": True,
            "palettes": [palette("shirt", shirts), palette("skin", SKINS)],
        }
        own = [b for b in seats if (b["position"][0] + b["column_step"][0] * 9 > 0) == seed]
        lines = ",\n".join(json.dumps(block) for block in own)
        text = f'{json.dumps(crowd)[:-1]}, "blocks": [\n{lines}]}}\n'
        yield f"models/{team}.crowd.json", text.encode()
