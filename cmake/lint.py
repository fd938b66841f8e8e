"""Runs every formatter and linter over the checkout, or a part of it. Start it with ./dev lint."""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = ROOT / ".cache" / "clang-tidy"  # an empty file for each input that had no finding

CLANG_FORMAT = ["clang-format-14"]
# A few branchy functions take most of the analyser's time, so each gets a third of the default.
BUDGET = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=75000"]
CLANG_TIDY = ["clang-tidy-14", "--quiet", *(f"--extra-arg={word}" for word in BUDGET)]
BLACK = ["black", "--quiet", "--line-length=100"]
CHECKS = {
    "c": [[*CLANG_FORMAT, "--dry-run", "--Werror"]],
    "lua": [["luacheck", "--quiet", "--codes", "--formatter=plain"]],
    "shell": [["shellcheck", "--format=gcc"]],
    "python": [
        [*BLACK, "--check", "--diff"],
        ["flake8", "--max-line-length=100", "--extend-ignore=E203"],
        ["mypy", "--strict", "--scripts-are-modules", "--cache-dir=.cache/mypy"],
    ],
}
FIXES = {"c": [[*CLANG_FORMAT, "-i"]], "python": [BLACK]}
SUFFIXES = {".c": "c", ".h": "c", ".cpp": "c", ".lua": "lua", ".sh": "shell", ".py": "python"}


@dataclass
class Unit:
    """A source file, and how it is compiled."""

    source: Path
    compiler: str
    flags: list[str]
    output: str | None = None  # None for a file that the build does not compile


def capture(command: list[str], folder: Path = ROOT) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


def run(command: list[str], folder: Path = ROOT) -> bool:
    """Shows a command's output only if it fails."""
    result = capture(command, folder)
    if result.returncode != 0:
        output = re.sub(r"(?m)^\d+ warnings? generated\.\n", "", result.stdout + result.stderr)
        print(output.replace(f"{ROOT}/", ""), end="", flush=True)
    return result.returncode == 0


def language_of(file: Path) -> str | None:
    if file.suffix:
        return SUFFIXES.get(file.suffix)
    with file.open("rb") as stream:
        return "shell" if re.match(rb"#!.*\b(ba)?sh\b", stream.readline()) else None


def files_under(places: list[Path]) -> list[Path]:
    listing = capture(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    if listing.returncode != 0:
        sys.exit(f"lint: cannot list the files: {listing.stderr.strip()}")
    files = sorted({ROOT / name for name in listing.stdout.split("\0")})
    return [f for f in files if f.is_file() and any(f.is_relative_to(p) for p in places)]


def units_of(files: list[Path]) -> list[Unit]:
    """Headers are analysed as part of the sources that include them, their own source above all."""
    compiled = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        end = words.index("-o")
        source = Path(entry["file"])
        compiled[source] = Unit(source, words[0], words[1:end], words[end + 1])
    units = []
    for source in sorted({f.with_suffix(".c") if f.suffix == ".h" else f for f in files}):
        if source.is_relative_to(ROOT / "cmake" / "shaders"):
            continue  # needs headers that no package has
        if source in compiled:
            units.append(compiled[source])
        elif source.suffix == ".c" and source.exists() and not source.stem.endswith("_windows"):
            units.append(
                Unit(source, "cc", ["-std=c11", f"-I{ROOT}", "-isystem/usr/include/vkd3d"])
            )
    return units


def fingerprint(unit: Unit, version: str) -> str | None:
    """Covers all that a finding can depend on; None if the file does not preprocess."""
    rule = capture([unit.compiler, *unit.flags, "-M", str(unit.source)], BUILD)
    if rule.returncode != 0:
        return None
    inputs = [BUILD / name for name in shlex.split(rule.stdout.replace("\\\n", " "))[1:]]
    settings = [folder / ".clang-tidy" for folder in unit.source.parents]
    digest = hashlib.sha256(repr((version, CLANG_TIDY, unit)).encode())
    for file in inputs + [file for file in settings if file.exists()]:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def analyse(unit: Unit, version: str) -> bool:
    key = fingerprint(unit, version)
    if key and (PASSED / key).exists():
        return True
    # Warnings are the business of the compiler that the flags were chosen for.
    flags = [flag for flag in unit.flags if not flag.startswith("-W")]
    passed = run([*CLANG_TIDY, str(unit.source), "--", *flags], BUILD)
    if passed and key:
        (PASSED / key).touch()
    return passed


def analyse_all(files: list[Path]) -> bool:
    # Compiling first refreshes the compilation database and makes the generated headers.
    if not run(["ninja", "build.ninja"], BUILD):
        return False
    units = units_of(files)
    objects = [unit.output for unit in units if unit.output]
    if objects and not run(["ninja", "--quiet", *objects], BUILD):
        return False
    PASSED.mkdir(parents=True, exist_ok=True)
    version = capture([*CLANG_TIDY, "--version"]).stdout
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda unit: analyse(unit, version), units)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description="Checks the code.")
    parser.add_argument("--fix", action="store_true", help="format the files first")
    parser.add_argument("places", nargs="*", type=Path, metavar="FILE", help="or a folder")
    arguments = parser.parse_args()
    for place in arguments.places:
        if not place.exists() or not place.resolve().is_relative_to(ROOT):
            parser.error(f"{place} is not in this checkout")

    groups: dict[str, list[Path]] = {}
    for file in files_under([place.resolve() for place in arguments.places] or [ROOT]):
        if language := language_of(file):
            groups.setdefault(language, []).append(file)

    failed = []
    for language, files in groups.items():
        names = [str(file.relative_to(ROOT)) for file in files]
        fixes = FIXES.get(language, []) if arguments.fix else []
        failed += [tool[0] for tool in fixes + CHECKS[language] if not run(tool + names)]
    if "c" in groups and not analyse_all(groups["c"]):
        failed.append(CLANG_TIDY[0])

    count = sum(map(len, groups.values()))
    verdict = f"findings from {', '.join(failed)}" if failed else "no findings"
    print(f"lint: {verdict} in {count} file{'' if count == 1 else 's'}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
