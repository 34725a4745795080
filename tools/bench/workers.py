"""How many matches a second one arena can take from its workers."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from servers import BIN_DIR


def cpu_s(pid: int) -> float:
    """Of all its threads, and none of its children."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(game: str, matches: int, flags: list[str]) -> None:
    with tempfile.TemporaryDirectory() as state:
        command = [str(BIN_DIR / "noughts-arena"), "--game", game, "--matches", str(matches)]
        command += ["--bot=a=random", "--bot=b=random", "--seed=1", "--state-dir", state, *flags]
        started = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as arena:
            os.waitid(os.P_PID, arena.pid, os.WEXITED | os.WNOWAIT)
            wall_s, busy_s = time.monotonic() - started, cpu_s(arena.pid)
    if arena.returncode:
        raise SystemExit("the arena failed")
    print(
        f"{game}: {matches / wall_s:,.0f} matches a second,",
        f"and {matches / busy_s:,.0f} a second of the coordinator's CPU time",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=50_000)
    parser.add_argument("--launcher", default="env")
    options = parser.parse_args()
    flags = ["--workers=4", "--jobs=16", "--launcher", options.launcher]
    for game in ("tictactoe", "connect4", "ultimate"):
        measure(game, options.matches, flags)


if __name__ == "__main__":
    main()
