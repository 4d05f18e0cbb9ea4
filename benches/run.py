#!/usr/bin/env python3
"""Times the release binary beside floor.c. Needs cargo and a C compiler; takes about a minute.

Each figure is the best of several runs of the whole command, taken in turns with the figure that it
is compared with, so that a busy moment on the machine spoils neither.
"""

import json
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target/release/turnorder"
FLOOR = ROOT / "target/floor"
ROUNDS = int(os.environ.get("ROUNDS", "7"))


def timed(command: list[str]) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - start, output


def odds(source: str, *flags: str) -> list[str]:
    return [str(BINARY), "odds", source, "--seed", "1", "--format", "json", *flags]


def sampling(source: str, runs: int, *flags: str, threads: int = 1) -> list[str]:
    return odds(source, "--runs", str(runs), "--threads", str(threads), *flags)


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    compiler = ["cc", "-O3", "-march=native", "-fno-tree-vectorize"]
    subprocess.run([*compiler, "benches/floor.c", "-o", str(FLOOR)], cwd=ROOT, check=True)
    skirmish = "benches/skirmish-resist.toml"
    forty = ("--set", "Fighter.count=40", "--set", "Raider.count=40")
    caster = ("--level", "5", "--vs", "Ember Scholar")
    # Each sample takes a second or two, so that starting up counts for little.
    commands = {
        "floor": [str(FLOOR), "4000000"],
        "skirmish": sampling(skirmish, 1_000_000),
        "two threads": sampling(skirmish, 1_000_000, threads=2),
        "party": sampling("party", 400_000),
        "boss": sampling("boss", 200_000),
        "40 against 40": sampling(skirmish, 30_000, *forty),
        "lair": sampling("benches/lair.toml", 150_000),
        "party against a caster": sampling("--party=fighter, cleric, wizard, rogue", 300_000, *caster),
        "exact blessed-duel": odds("benches/blessed-duel.toml", "--exact"),
        "exact duel-d20": odds("benches/duel-d20.toml", "--exact"),
        "exact skirmish-fixed": odds("benches/skirmish-fixed.toml", "--exact"),
    }
    best: dict[str, tuple[float, str]] = {}
    for _ in range(ROUNDS):
        for name, command in commands.items():
            result = timed(command)
            best[name] = min(result, best.get(name, result))

    def turn(name: str) -> float:
        seconds, output = best[name]
        report = json.loads(output)
        return float(seconds / report["runs"] / report["turns"]["mean"])

    floor, ours = 4e6 / best["floor"][0], 1e6 / best["skirmish"][0]
    print(f"floor.c                 {floor:12,.0f} battles a second")
    print(f"skirmish                {ours:12,.0f} battles a second, {ours / floor:.2f} of floor.c")
    print(f"two threads             {best['skirmish'][0] / best['two threads'][0]:12.2f} times as fast")
    for name in ("skirmish", "party", "boss", "40 against 40", "lair", "party against a caster"):
        print(f"{name:24}{turn(name) * 1e9:12.1f} ns a turn, {turn(name) / turn('skirmish'):.1f} times")
    for name in ("exact duel-d20", "exact blessed-duel", "exact skirmish-fixed"):
        print(f"{name:24}{best[name][0] * 1e3:12.1f} ms")


if __name__ == "__main__":
    main()
