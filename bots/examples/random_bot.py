#!/usr/bin/env python3
"""Plays a random legal move, in any game. Copy it, improve choose(), and try it:

    noughts-bot --strategy 'exec:python3 random_bot.py' --matches 10
"""

import random
import sys


def choose(position: str, legal: list[str]) -> str:
    """In tic-tac-toe, a position is like "O...X...." and the moves are "1" to "9"."""
    print("thinking about", position, file=sys.stderr)  # Standard output is for moves alone.
    return random.choice(legal)


def main() -> None:
    for line in sys.stdin:
        word, *items = line.split()
        fields = dict(item.split("=", 1) for item in items)
        if word == "turn":
            print(choose(fields["position"], fields["legal"].split(",")), flush=True)


if __name__ == "__main__":
    main()
