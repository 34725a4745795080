"""Measures the HTTP side of noughtsd: list pages, CSV, the feeds' delay, and their cost to others.

Run it with `make bench-web`, or directly for its options.
"""

import argparse
import random
import resource
import select
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from multiprocessing import Process
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/support"))
from harness import PATIENCE, Daemon, Player, program  # noqa: E402

PAGE_REPEATS = 15
WATCHED_MOVES_PER_SECOND = 10
ROUND_SECONDS = 1.0


@contextmanager
def serving(state_dir: str) -> Iterator[Daemon]:
    with closing(Daemon(state_dir)) as daemon:
        daemon.wait_until_ready()
        yield daemon
        daemon.stop()


def ask(daemon: Daemon, path: str) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", daemon.http_port), PATIENCE)
    connection.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
    if not connection.recv(1 << 16, socket.MSG_PEEK).startswith(b"HTTP/1.0 200"):
        sys.exit(f"{path} was refused: {connection.recv(1 << 16).decode()}")
    return connection


def seconds_to_read(daemon: Daemon, path: str, each: Callable[[bytes], object] = len) -> float:
    start = time.perf_counter()
    with ask(daemon, path) as connection:
        while piece := connection.recv(1 << 20):
            each(piece)
    return time.perf_counter() - start


def percentile(samples: list[float], share: float) -> float:
    return sorted(samples)[int(share * (len(samples) - 1))]


def measure_pages(daemon: Daemon) -> None:
    middle = daemon.get("/matches?limit=1")["matches"][0]["id"] // 2
    moment = daemon.get(f"/matches?limit=1&before={middle}")["matches"][0]["started_at"]
    print(f"{'page of 200':<72} first ms  median ms")
    for query in [
        "/matches?state=finished",
        f"/matches?before={middle}",
        "/matches?before=300",
        "/matches?game=ultimate",
        "/matches?player=player1",
        f"/matches?player=bot900&before={middle}",
        "/matches?player=player1&game=ultimate",
        "/matches?player=nobody",
        f"/matches?until={moment}",
        f"/matches?player=bot1&game=connect4&since={moment}",
        "/matches?game=ultimate&format=text",
        "/players?after=bot5",
        "/leaderboard?game=tictactoe",
        "/leaderboard?after_rank=700",
    ]:
        times = [1000 * seconds_to_read(daemon, f"{query}&limit=200") for _ in range(PAGE_REPEATS)]
        print(f"{query:<72} {times[0]:8.1f} {statistics.median(times):10.1f}")


def resident_mib(daemon: Daemon) -> float:
    """Leaves out files mapped from the page cache."""
    status = Path(f"/proc/{daemon.pid}/status").read_text()
    return int(status.split("RssAnon:")[1].split()[0]) / 1024


def measure_csv(daemon: Daemon) -> None:
    before = resident_mib(daemon)
    samples: list[tuple[int, int, float]] = []
    seconds = seconds_to_read(
        daemon,
        "/matches?format=csv",
        lambda piece: samples.append((len(piece), piece.count(b"\n"), resident_mib(daemon))),
    )
    sizes, lines, memory = zip(*samples)
    print(f"\nCSV: {sum(lines):,} lines, {sum(sizes) / 2**20:.0f} MiB in {seconds:.1f} s")
    print(f"the daemon's memory: {before:.1f} MiB before, at most {max(memory):.1f} MiB during")


class Table:
    """Two players who play one match after another, a move at a time."""

    def __init__(self, daemon: Daemon, name: str, game: str) -> None:
        self.players = [Player(daemon.port), Player(daemon.port)]
        self.requests = [f"play {game} vs={name}O seat=first", f"play {game} vs={name}X"]
        for player, mark in zip(self.players, "XO"):
            player.send(f"hello {name}{mark} comments=off")
            player.expect("welcome")
        self.random = random.Random(1)
        self.begin()

    def begin(self) -> None:
        for player, request in zip(self.players, self.requests):
            player.send(request)
        self.match = [player.expect("start")["match"] for player in self.players][0]
        self.turn = self.players[0].expect("turn")

    def move(self, wait_for_spectator: Callable[[], object] = tuple) -> float:
        """The seconds until the opponent, and any spectator, has heard of it."""
        seat = int(self.turn["ply"]) % 2
        mover, opponent = self.players[seat], self.players[1 - seat]
        line = "move " + self.random.choice(self.turn["legal"].split(","))
        start = time.perf_counter()
        mover.send(line)
        opponent.expect("moved")
        wait_for_spectator()
        seconds = time.perf_counter() - start
        mover.expect("moved")
        self.turn = opponent.expect("turn", "over")
        if self.turn.word == "over":
            mover.expect("over")
            self.begin()
        return seconds

    def close(self) -> None:
        for player in self.players:
            player.close()


def measure_delay(daemon: Daemon) -> None:
    print(f"\n{'from a move to its spectator':<34} median ms  99% ms  worst ms")
    with closing(Table(daemon, "seen", "ultimate")) as table:
        with ask(daemon, "/events") as feed, feed.makefile("rb") as lines:
            for label, pause in [("moves 30 ms apart", 0.03), ("moves back to back", 0.0)]:
                times = []
                for _ in range(200):
                    time.sleep(pause)
                    times.append(1000 * table.move(lambda: b"event: moved\n" in lines))
                figures = [percentile(times, share) for share in (0.5, 0.99, 1)]
                print(f"{label:<34} {figures[0]:9.2f} {figures[1]:7.2f} {figures[2]:9.2f}")


def be_audience(daemon: Daemon, match: str, n_feeds: int) -> None:
    """Reads in bursts, because a real audience spends no time on the server's processors."""
    feeds = {feed.fileno(): feed for feed in (ask(daemon, f"/events?match={match}")
                                              for _ in range(n_feeds))}
    poll = select.epoll()
    for descriptor in feeds:
        poll.register(descriptor, select.EPOLLIN)
    while True:
        time.sleep(ROUND_SECONDS / 2)
        for descriptor, _ in poll.poll(maxevents=n_feeds):
            feeds[descriptor].recv(1 << 16)


def count_feeds(daemon: Daemon) -> int:
    return int(daemon.fetch("/metrics").text.split("\nnoughts_http_feeds ")[1].split()[0])


def time_round(daemon: Daemon, timed: Table, n_feeds: int) -> list[float]:
    """One match is played at full speed and timed, while another, with the feeds, plays slowly."""
    with ExitStack() as stack:
        watched = stack.enter_context(closing(Table(daemon, "watched", "ultimate")))
        if n_feeds:
            audience = Process(target=be_audience, args=(daemon, watched.match, n_feeds))
            audience.start()
            stack.callback(audience.join)
            stack.callback(audience.terminate)
        deadline = time.monotonic() + PATIENCE
        while count_feeds(daemon) != n_feeds:
            if time.monotonic() > deadline:
                sys.exit(f"the daemon has {count_feeds(daemon)} feeds, not {n_feeds}")
            time.sleep(0.05)
        times = []
        for _ in range(int(ROUND_SECONDS * WATCHED_MOVES_PER_SECOND)):
            watched.move()
            until = time.perf_counter() + 1 / WATCHED_MOVES_PER_SECOND
            while time.perf_counter() < until:
                times.append(1e6 * timed.move())
        if count_feeds(daemon) != n_feeds:
            sys.exit("some feeds were dropped")
        return times


def measure_crowd(daemon: Daemon, n_feeds: int, n_rounds: int) -> None:
    times: dict[int, list[float]] = {0: [], n_feeds: []}
    with closing(Table(daemon, "timed", "connect4")) as timed:
        # In turns, so that a drift in the machine's speed falls on both.
        for _ in range(n_rounds):
            for count, samples in times.items():
                samples += time_round(daemon, timed, count)
    print(f"\n{'a move in another match':<34} median us  mean us  99% us")
    rows = {
        f"{count:,} feeds on one match": (
            statistics.median(samples), statistics.fmean(samples), percentile(samples, 0.99)
        )
        for count, samples in times.items()
    }
    rows["change, in percent"] = tuple(100 * (b / a - 1) for a, b in zip(*rows.values()))
    for label, (median, mean, tail) in rows.items():
        print(f"{label:<34} {median:9.1f} {mean:8.1f} {tail:7.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matches", type=int, default=1000000, help="to store (1000000)")
    parser.add_argument("--feeds", type=int, default=1000, help="on one match (1000)")
    parser.add_argument("--rounds", type=int, default=10, help="with and without feeds (10)")
    parser.add_argument("--only", choices=["lists", "feeds"], help="measure one half")
    options = parser.parse_args()
    if min(options.matches - 3, options.feeds, options.rounds) < 1:
        parser.error("it takes at least 4 matches, 1 feed and 1 round")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    if options.only != "feeds":
        with tempfile.TemporaryDirectory() as state_dir:
            flags = ["--state-dir", state_dir, "--matches", str(options.matches)]
            subprocess.run([program("bench-fill-store"), *flags], check=True)
            with serving(state_dir) as daemon:
                measure_pages(daemon)
                measure_csv(daemon)
    if options.only != "lists":
        with tempfile.TemporaryDirectory() as state_dir, serving(state_dir) as daemon:
            measure_delay(daemon)
            measure_crowd(daemon, options.feeds, options.rounds)


if __name__ == "__main__":
    main()
