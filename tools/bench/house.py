"""Measures how the house plays alone, and while a crowd waits for its moves."""

import re
import statistics
import time
from contextlib import ExitStack
from urllib.request import ProxyHandler, build_opener

from servers import BIN_DIR, Server, daemon, run_measures, running

CROWD = 30
MOVES = 8


def hurried_matches(server: Server) -> str:
    with build_opener(ProxyHandler({})).open(server.url + "/metrics") as reply:
        return str(re.findall(r"^noughts_house_hurried\S* (\d+)", reply.read().decode(), re.M)[0])


def bot(server: Server, name: str, *flags: str) -> list[object]:
    terms = ["--game", "ultimate", "--vs", "house:best", "--strategy", "random"]
    return [BIN_DIR / "noughts-bot", server.address, "--name", name, *terms, *flags]


def house_moves(server: Server) -> int:
    return sum(len(match["moves"]) // 2 for match in server.get("/matches?limit=200")["matches"])


def measure(crowd: int) -> None:
    with daemon() as server, ExitStack() as stack:
        for number in range(crowd):
            stack.enter_context(running(*bot(server, f"other{number}", "--matches", "100")))
        stack.enter_context(running(*bot(server, "ann", "--seat", "first")))
        moved_at = [time.monotonic()]
        while len(moved_at) <= MOVES:
            time.sleep(0.1)
            own = server.get("/matches?player=ann")["matches"] if server.get("/status")["live"] else []
            if own and len(own[0]["moves"]) // 2 >= len(moved_at):
                moved_at.append(time.monotonic())
        wait_s = statistics.median(after - before for before, after in zip(moved_at, moved_at[1:]))
        effort_s = server.cpu_s() / house_moves(server)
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
