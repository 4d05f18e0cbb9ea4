#!/usr/bin/env python3
"""Plays a battle through `turnorder play --format jsonl`, as a game's engine would.

Usage: client.py [TURNORDER [SOURCE]]
"""

import json
import subprocess
import sys
from typing import Any


def promise(choice: dict[str, Any]) -> float:
    """The damage to expect of a choice."""
    low, high = choice.get("damage") or (0, 0)
    return float(choice.get("chance", 0) * choice.get("attacks", 0) * (low + high) / 2)


def main(program: str = "turnorder", source: str = "party") -> None:
    command = [program, "play", source, "--format", "jsonl", "--no-save"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as game:
        assert game.stdin and game.stdout
        for line in game.stdout:
            event = json.loads(line)
            if event["event"] == "damage":
                print(f"{event['target']} takes {event['amount']}")
            elif event["event"] == "end":
                print(f"Winner: {event['winner']}")
            elif event["event"] == "error":
                raise RuntimeError(event["message"])
            elif event["event"] == "choices":
                answer = "quit" if event["over"] else max(event["choices"], key=promise)["command"]
                print(answer, file=game.stdin, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
