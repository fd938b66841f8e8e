"""Synthesises the sounds, as 16-bit WAV files."""

import io
import math
import random
import struct
import wave
from typing import Callable, Iterator

Samples = list[float]
RATE = 22050
CROWD_RATE = 11025  # a crowd has little above 5 kHz


def wav(samples: Samples, rate: int, peak: float = 0.9) -> bytes:
    scale = 32767 * peak / max(abs(sample) for sample in samples)
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(struct.pack(f"<{len(samples)}h", *(round(s * scale) for s in samples)))
    return file.getvalue()


def render(seconds: float, signal: Callable[[float], float], rate: int = RATE) -> Samples:
    """Samples a signal, and fades both ends so that they do not click."""
    count = int(seconds * rate)
    return [signal(i / rate) * min(1, i / 12, (count - i) / 200) for i in range(count)]


def band(pitch: float, width: float, rate: int) -> Callable[[float], float]:
    """A resonator, which takes one sample at a time."""
    keep = math.exp(-math.pi * width / rate)
    pull = 2 * keep * math.cos(math.tau * pitch / rate)
    last = older = 0.0

    def step(sample: float) -> float:
        nonlocal last, older
        now = sample * (1 - keep) + pull * last - keep * keep * older
        out = now - older
        last, older = now, last
        return out

    return step


def hiss(pitch: float, width: float, seed: int, rate: int = RATE) -> Callable[[], float]:
    noise, shape = random.Random(seed), band(pitch, width, rate)
    return lambda: shape(noise.random() * 2 - 1)


def ring(t: float, pitch: float, decay: float) -> float:
    return math.sin(math.tau * pitch * t) * math.exp(-decay * t)


def thump(pitch: float, slap: float) -> Samples:
    leather = hiss(1500, 1800, 1)
    return render(
        0.2,
        lambda t: ring(t + 0.012 * (1 - math.exp(-70 * t)), pitch, 30)
        + 0.25 * ring(t, pitch * 3.7, 55)
        + slap * leather() * math.exp(-110 * t),
    )


def post() -> Samples:
    modes = (
        (212, 7, 0.6),
        (587, 6, 1),
        (593, 7, 0.6),
        (1149, 9, 0.7),
        (1893, 14, 0.5),
        (2810, 20, 0.3),
    )
    return render(
        0.8, lambda t: sum(level * ring(t, pitch, decay) for pitch, decay, level in modes)
    )


def rustle(seconds: float, pitch: float, flutter: float) -> Samples:
    noise = hiss(pitch, pitch, 2)
    return render(
        seconds,
        lambda t: noise()
        * min(1, t * 50)
        * math.exp(-4.5 * t / seconds)
        * (1 + 0.4 * math.sin(math.tau * flutter * t)),
    )


def whistle(*blasts: tuple[float, float]) -> Samples:
    """Each blast is a start and an end. The pea makes the pitch and the level trill."""
    breath = hiss(3000, 500, 3)

    def signal(t: float) -> float:
        level = max(min(1, (t - start) * 60, (end - t) * 30) for start, end in blasts)
        trill = math.sin(math.tau * 37 * t)
        tone = math.sin(math.tau * 2850 * t + 3 * trill) + 0.5 * math.sin(math.tau * 3120 * t)
        return max(0, level) * (tone * (0.8 + 0.2 * trill) + breath())

    return render(blasts[-1][1], signal)


def crowd(seconds: float, vowel: tuple[int, int, int], pitch: Callable[[float], float]) -> Samples:
    """Many buzzing voices and their breath, through the resonances of one vowel."""
    chance = random.Random(vowel[0])
    count = int(seconds * CROWD_RATE)
    contour = [pitch(i / CROWD_RATE) / CROWD_RATE for i in range(count)]
    throats = [(chance.random() * 2 - 1) * 3.5 for _ in range(count)]
    for _ in range(20):
        height, phase = 0.7 + 0.9 * chance.random() ** 2, chance.random()
        for start in range(0, count, 256):
            height *= 1 + 0.03 * (chance.random() - 0.5)
            for i in range(start, min(start + 256, count)):
                phase = (phase + contour[i] * height) % 1
                throats[i] += 1 - 2 * phase
    low, middle, high = (band(formant, formant * 0.45, CROWD_RATE) for formant in vowel)
    return [low(s) + 0.6 * middle(s) + 0.16 * high(s) for s in throats]


def swell(samples: Samples, rise: float, hold: float) -> Samples:
    seconds = len(samples) / CROWD_RATE
    return [
        s * min(1, i / CROWD_RATE / rise, (seconds - i / CROWD_RATE) / (seconds - hold)) ** 1.5
        for i, s in enumerate(samples)
    ]


def murmur() -> Samples:
    """A loop: its end is faded into its beginning, and drums and clapping keep time."""
    beat, overlap = CROWD_RATE * 2 // 5, CROWD_RATE
    voices = crowd(7.5, (470, 1050, 2400), lambda t: 150 + 9 * math.sin(t * 2))
    loop = voices[: 16 * beat]
    for i in range(overlap):
        share = i / overlap
        loop[i] = loop[i] * math.sqrt(share) + voices[16 * beat + i] * math.sqrt(1 - share)
    hands = hiss(1700, 1500, 4, CROWD_RATE)
    for at in (0, 1, 2, 2.5, 3, 4, 4.5, 5, 5.5, 6.5, 7):
        for i in range(beat):
            t = i / CROWD_RATE
            clap = hands() * min(1, t * 40) * math.exp(-16 * t)
            loop[int(at * beat) + i] += 7 * clap + 2.5 * ring(t, 78, 14)
    return loop


def files() -> Iterator[tuple[str, bytes]]:
    effects = {
        "kick": thump(105, 1.6),
        "bounce": thump(82, 0.3),
        "post": post(),
        "net": rustle(0.5, 3200, 21),
        "slide": rustle(0.6, 1100, 9),
        "whistle": whistle((0, 0.45)),
        "full_time": whistle((0, 0.25), (0.4, 0.65), (0.8, 1.6)),
    }
    voices = {
        "crowd": murmur(),
        "roar": swell(
            crowd(5.5, (760, 1250, 2700), lambda t: 270 - 70 * math.exp(-3 * t)), 0.3, 2.5
        ),
        "groan": swell(crowd(2, (380, 760, 2300), lambda t: 250 - 55 * t), 0.25, 0.6),
    }
    for name, samples in effects.items():
        yield f"sounds/{name}.wav", wav(samples, RATE)
    for name, samples in voices.items():
        yield f"sounds/{name}.wav", wav(samples, CROWD_RATE)
