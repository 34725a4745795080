"""Measures how the house plays alone, and while a crowd waits for its moves."""

import re
import statistics
import time
from contextlib import ExitStack
from typing import Any
from urllib.request import ProxyHandler, build_opener

from servers import BIN_DIR, Server, daemon, run_measures, running

CROWD = 180
MOVES = 3


def hurried_matches(server: Server) -> str:
    with build_opener(ProxyHandler({})).open(server.url + "/metrics") as reply:
        return str(re.findall(r"^noughts_house_hurried\S* (\d+)", reply.read().decode(), re.M)[0])


def bot(server: Server, name: str, *flags: str) -> list[object]:
    terms = ["--game", "ultimate", "--vs", "house:best", "--seat", "first", "--strategy", "easy"]
    return [BIN_DIR / "noughts-bot", server.address, "--name", name, *terms, *flags]


def matches(server: Server) -> Any:
    return server.get("/matches?limit=200")["matches"]


def measure(crowd: int) -> None:
    with daemon() as server, ExitStack() as stack:
        for number in range(crowd):
            stack.enter_context(running(*bot(server, f"other{number}")))
        stack.enter_context(running(*bot(server, "ann")))
        moved_at = [time.monotonic()]
        while len(moved_at) <= MOVES:
            time.sleep(0.25)
            own = [match for match in matches(server) if match["first"] == "ann"]
            if own and len(own[0]["moves"]) // 2 >= len(moved_at):
                moved_at.append(time.monotonic())
        wait_s = statistics.median(after - before for before, after in zip(moved_at, moved_at[1:]))
        effort_s = server.cpu_s() / sum(len(match["moves"]) // 2 for match in matches(server))
        print(
            f"  beside {crowd}: {effort_s:.2f} CPU seconds a move, a wait of {wait_s:.1f} s, "
            f"{hurried_matches(server)} unrated",
            flush=True,
        )


def crowding() -> None:
    """The house's effort in Ultimate, and a player's wait, alone and beside others"""
    measure(0)
    measure(CROWD)


if __name__ == "__main__":
    run_measures(__doc__, [crowding])
