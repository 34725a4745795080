"""What spectating costs: lists, the delay of a feed, many feeds, and runaway clients."""

import json
import random
import selectors
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing import Process
from pathlib import Path
from statistics import median, quantiles

from servers import BIN_DIR, STORED_PLAYERS, Server, connect, daemon, large_store, run_measures
from servers import running, scratch_dir

PAGES_OF_EACH_KIND = 400
TIMED_MOVES = 300
FEEDS = 1_000
ROUNDS = 9
ROUND_SECONDS = 2
WATCHED_MOVES_PER_SECOND = 5
STALLED_FEEDS = 1_200
LOOPING_CLIENTS = 200
SLOW_PATH = "/matches?limit=200"
RUNAWAY_ROUNDS = 3
RUNAWAY_SECONDS = 3
PROBE_SECONDS = 0.02


def ask(server: Server, path: str) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", server.http_port))
    connection.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
    if not connection.recv(4096, socket.MSG_PEEK).startswith(b"HTTP/1.0 200"):
        raise SystemExit(f"{path} was refused: {connection.recv(4096)!r}")
    return connection


def seconds_to_read(server: Server, path: str, each: Callable[[bytes], object] = len) -> float:
    start = time.perf_counter()
    with ask(server, path) as connection:
        while piece := connection.recv(1 << 20):
            each(piece)
    return time.perf_counter() - start


def page_requests(server: Server) -> dict[str, Callable[[], str]]:
    """For each kind of page, a function that makes up a request for one."""
    rng = random.Random(1)
    games = [game["name"] for game in server.get("/games")["games"]]
    newest = server.get("/matches?limit=1")["matches"][0]["id"]

    def name() -> str:
        # Half of the time it is the house or one of the busiest players.
        number = rng.randrange(rng.choice([4, STORED_PLAYERS // 10]))
        return f"bot{number}" if number else "player1"

    def moment() -> str:
        return str(server.get(f"/matches/{rng.randint(1, newest)}")["started_at"])

    def matches() -> str:
        since, until = sorted([moment(), moment()])
        filters = [f"player={name()}", f"game={rng.choice(games)}", f"since={since}"]
        filters += [f"until={until}", f"before={rng.randint(1, newest)}"]
        return "&".join(["/matches?limit=200", *rng.sample(filters, rng.randint(0, len(filters)))])

    return {
        "matches, by any mix of filters": matches,
        "players": lambda: f"/players?limit=200&after={name()}",
        "a search for names": lambda: f"/players?limit=200&q={rng.randrange(STORED_PLAYERS)}",
        "one player, with ranks": lambda: f"/players/{name()}",
        "matches, by when they ended": lambda: f"/matches?limit=200&order=ended&player={name()}",
        "a rating history": lambda: f"/players/{name()}/ratings?game={rng.choice(games)}",
        "the leaderboard, at any depth": lambda: (
            f"/leaderboard?limit=200&game={games[0]}&after_rank={rng.randrange(STORED_PLAYERS)}"
        ),
    }


def measure_pages(server: Server) -> None:
    for kind, make_path in page_requests(server).items():
        paths = [make_path() for _ in range(PAGES_OF_EACH_KIND)]
        times = [1000 * seconds_to_read(server, path) for path in paths]
        worst, slowest_path = max(zip(times, paths))
        print(f"  {kind:34}median {median(times):.1f} ms, worst {worst:.1f} ms ({slowest_path})")


def measure_csv(server: Server) -> None:
    before = server.resident_kb()
    samples: list[tuple[int, int, int]] = []
    seconds = seconds_to_read(
        server,
        "/matches?format=csv",
        lambda piece: samples.append((len(piece), piece.count(b"\n"), server.resident_kb())),
    )
    sizes, lines, memory = zip(*samples)
    print(f"  all as CSV: {sum(lines):,} lines, {sum(sizes) / 1e6:.0f} MB in {seconds:.1f} s")
    print(f"  the daemon's memory: {before:,} KB before, at most {max(memory):,} KB meanwhile")


def lists() -> None:
    """Lists with a large store"""
    with large_store() as state_dir, daemon(state_dir) as server:
        measure_pages(server)
        measure_csv(server)


class UltimatePlayer:
    """Plays Ultimate, whose events are the largest, against the house: a move at a time."""

    def __init__(self, server: Server, stack: ExitStack) -> None:
        self.socket = connect(server, "hello ann comments=off\n", "welcome", stack)
        self.lines = stack.enter_context(self.socket.makefile())
        self.random = random.Random(1)
        self.socket.sendall(b"play ultimate vs=house:random\n")
        self.await_turn()

    def await_turn(self) -> None:
        for line in self.lines:
            if line.startswith("over"):
                self.socket.sendall(b"again\n")
            elif line.startswith("turn"):
                self.turn = dict(field.split("=") for field in line.split()[1:])
                return
        raise SystemExit("the daemon hung up")

    def move(self) -> None:
        self.socket.sendall(f"{self.random.choice(self.turn['legal'].split(','))}\n".encode())


def delay() -> None:
    """From sending a move until a spectator has it"""
    with daemon() as server, ExitStack() as stack:
        ann = UltimatePlayer(server, stack)
        feed = stack.enter_context(stack.enter_context(ask(server, "/events")).makefile())
        events = (json.loads(line[6:]) for line in feed if line.startswith("data: "))
        for label, pause in [("moves 30 ms apart", 0.03), ("moves back to back", 0.0)]:
            times = []
            for _ in range(TIMED_MOVES):
                time.sleep(pause)
                wanted = int(ann.turn["match"]), int(ann.turn["ply"]) + 1
                start = time.perf_counter()
                ann.move()
                next(match for match in events if (match["id"], len(match["moves"])) == wanted)
                times.append(1000 * (time.perf_counter() - start))
                ann.await_turn()
            p50, p99 = median(times), quantiles(times, n=100)[98]
            print(f"  {label:34}p50 {p50:.2f} ms, p99 {p99:.2f} ms, worst {max(times):.2f} ms")


def latency_beside(server: Server, n_feeds: int) -> dict[str, float]:
    """The feeds are read afterwards: a real audience does not use the server's processors."""
    with ExitStack() as stack:
        ann = UltimatePlayer(server, stack)
        path = f"/events?match={ann.turn['match']}"
        feeds = [stack.enter_context(ask(server, path)) for _ in range(n_feeds)]
        flags = ["--pairs", "1", "--duration", f"{ROUND_SECONDS}s"]
        load = stack.enter_context(running(BIN_DIR / "bench-load", server.address, *flags))
        n_moves = ROUND_SECONDS * WATCHED_MOVES_PER_SECOND
        for _ in range(n_moves):
            ann.move()
            ann.await_turn()
            time.sleep(1 / WATCHED_MOVES_PER_SECOND)
        report: dict[str, float] = json.loads(load.communicate()[0])
        if any(feed.recv(1 << 20).count(b"event: moved") < n_moves for feed in feeds):
            raise SystemExit("a feed missed moves")
    return report


def many_feeds() -> None:
    """One pair's latency while another match has many feeds"""
    with daemon() as server:
        # In turns, so that a drift in the machine's speed touches both alike.
        rounds = [(latency_beside(server, 0), latency_beside(server, FEEDS)) for _ in range(ROUNDS)]
    for key in ("p50_ms", "p99_ms", "moves"):
        alone, watched = (median(report[key] for report in side) for side in zip(*rounds))
        change = median(after[key] / before[key] - 1 for before, after in rounds)
        print(f"  {key:8}{alone:10g} with none, {watched:10g} with {FEEDS:,}: {change:+.1%}")


def send_request(port: int, path: str) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port))
    connection.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
    return connection


def never_read(port: int) -> None:
    with ExitStack() as stack:
        for _ in range(STALLED_FEEDS):
            stack.enter_context(send_request(port, "/events"))
        time.sleep(RUNAWAY_SECONDS)


def ask_in_a_loop(port: int) -> None:
    end = time.monotonic() + RUNAWAY_SECONDS
    with selectors.DefaultSelector() as clients:
        while time.monotonic() < end:
            while len(clients.get_map()) < LOOPING_CLIENTS:
                connection = send_request(port, SLOW_PATH)
                clients.register(connection, selectors.EVENT_READ, connection)
            for key, _ in clients.select(PROBE_SECONDS):
                with suppress(ConnectionError):
                    if key.data.recv(1 << 18):
                        continue
                clients.unregister(key.data)
                key.data.close()


def web_cpu_s(server: Server) -> float:
    tasks = Path(f"/proc/{server.pid}/task").iterdir()
    (web,) = [task for task in tasks if (task / "comm").read_text() == "web\n"]
    return int((web / "schedstat").read_text().split()[0]) / 1e9


def play_beside(server: Server, runaway: Callable[[int], None] | None) -> list[float]:
    """The moves made, the slowest /healthz, the most memory, and the web thread's CPU time."""
    flags = ["--pairs", "100", "--duration", f"{RUNAWAY_SECONDS}s"]
    clients = Process(target=runaway, args=[server.http_port])
    cpu_s = web_cpu_s(server)
    with running(BIN_DIR / "bench-load", server.address, *flags) as load:
        clients.start()
        samples = []
        while load.poll() is None:
            samples.append((1000 * seconds_to_read(server, "/healthz"), server.resident_kb()))
            time.sleep(PROBE_SECONDS)
        cpu_s = web_cpu_s(server) - cpu_s
        clients.join()
        slowest_ms, memory_kb = (max(column) for column in zip(*samples))
        return [json.loads(load.communicate()[0])["moves"], slowest_ms, memory_kb, cpu_s]


def measure_runaway(runaway: Callable[[int], None]) -> None:
    with scratch_dir() as state_dir:
        sizes = ["--matches", "20000", "--players", "1000"]
        subprocess.check_output([BIN_DIR / "bench-fill-store", "--state-dir", state_dir, *sizes])
        with daemon(state_dir) as server:
            rounds = [
                (play_beside(server, None), play_beside(server, runaway))
                for _ in range(RUNAWAY_ROUNDS)
            ]
    for label, side in zip(["without them", "with them"], zip(*rounds)):
        moves, slowest_ms, memory_kb, cpu_s = zip(*side)
        print(
            f"  {label:14}{median(moves) / RUNAWAY_SECONDS:8,.0f} moves a second, "
            f"/healthz within {max(slowest_ms):.0f} ms, at most {max(memory_kb) / 1024:.0f} MB, "
            f"web thread {median(cpu_s) / RUNAWAY_SECONDS:.0%} of a core"
        )
    print(f"  play: {median(after[0] / before[0] - 1 for before, after in rounds):+.1%}")


def stalled_feeds() -> None:
    """100 pairs at full speed, beside 1,200 feeds that never read"""
    measure_runaway(never_read)


def looping_clients() -> None:
    """100 pairs at full speed, beside 200 clients that loop on a slow route"""
    measure_runaway(ask_in_a_loop)


def main() -> None:
    run_measures(__doc__, [lists, delay, many_feeds, stalled_feeds, looping_clients])


if __name__ == "__main__":
    main()
