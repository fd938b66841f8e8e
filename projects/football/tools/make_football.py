#!/usr/bin/env python3
"""Makes the game's models, pictures and sounds: make_football.py [FOLDER], or in the project."""

import sys
from pathlib import Path

import equipment
import footballer
import noises
import seating
import spectator
import stadium
import turf

if __name__ == "__main__":
    if len(sys.argv) > 2 or any(word.startswith("-") for word in sys.argv[1:]):
        sys.exit(__doc__)
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent
    for maker in footballer, spectator, equipment, turf, stadium, seating, noises:
        for name, data in maker.files():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
