"""What playing costs the daemon, beside the kernel's floor. docs/performance.md has the method."""

import json
import socket
import subprocess
import time
from contextlib import ExitStack
from statistics import median

from servers import BIN_DIR, STORED_MATCHES, Server, connect, daemon, floor, large_store
from servers import run_measures, running, scratch_dir

ROUNDS = 7
IDLE_CONNECTIONS = 10_000
LIVE_MATCHES = 9_000
BROWSERS = 1_000
UPGRADE = (
    b"GET /play HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def load(server: Server, pairs: int, seconds: int) -> dict[str, float]:
    flags = ["--pairs", str(pairs), "--duration", f"{seconds}s"]
    report: dict[str, float] = json.loads(
        subprocess.check_output([BIN_DIR / "bench-load", server.address, *flags])
    )
    return report


def compare_costs(servers: dict[str, Server]) -> None:
    """The servers take turns, so that a drift in the machine's speed touches them alike."""
    costs: dict[str, list[float]] = {name: [] for name in servers}
    rates: dict[str, list[float]] = {name: [] for name in servers}
    for _ in range(ROUNDS):
        for name, server in servers.items():
            before = server.cpu_s()
            moves = load(server, pairs=64, seconds=2)["moves"]
            costs[name].append((server.cpu_s() - before) * 1e6 / moves)
            rates[name].append(moves / 2)
    base = next(iter(costs.values()))
    for name, each in costs.items():
        ratio = median(cost / other for cost, other in zip(each, base))
        print(
            f"  {name:34}{median(each):5.1f} us a move ({min(each):.1f} to {max(each):.1f}),"
            f" {ratio:.2f} times the first, {median(rates[name]):,.0f} moves a second"
        )


def cpu() -> None:
    """CPU per move, 64 pairs"""
    with floor() as bare, daemon() as real:
        compare_costs({"the floor": bare, "noughtsd": real})


def idle() -> None:
    """CPU per move beside idle connections"""
    with daemon() as alone, daemon() as crowded, ExitStack() as stack:
        for i in range(IDLE_CONNECTIONS):
            connect(crowded, f"hello idle{i}\n", "welcome", stack)
        compare_costs({"alone": alone, f"beside {IDLE_CONNECTIONS:,}": crowded})


def start_matches(server: Server, stack: ExitStack) -> None:
    for i in range(LIVE_MATCHES):
        connect(server, f"hello a{i} comments=off\nplay vs=b{i}\n", "waiting", stack)
        connect(server, f"hello b{i} comments=off\nplay vs=a{i}\n5\n", "moved", stack)


def memory() -> None:
    """Memory of live matches, each with two connections and a move made"""
    with daemon() as server, ExitStack() as stack:
        server.get("/status")
        before = server.resident_kb()
        start_matches(server, stack)
        live = server.get("/status")["live_count"]
        print(f"  {live:,} live at once, {(server.resident_kb() - before) / live:.2f} KB each")


def exchange(browser: socket.socket, sent: bytes, awaited: bytes) -> None:
    browser.sendall(sent)
    heard = b""
    while awaited not in heard:
        chunk = browser.recv(4096)
        if not chunk or b"error" in chunk:
            raise SystemExit(f"the daemon did not say {awaited!r}, but {heard + chunk!r}")
        heard += chunk


def frames(*lines: str) -> bytes:
    """Short text frames, under a mask of zeros."""
    return b"".join(bytes([0x81, 0x80 | len(line), 0, 0, 0, 0]) + line.encode() for line in lines)


def open_browser(server: Server, name: str, opponent: str, stack: ExitStack) -> socket.socket:
    browser = stack.enter_context(socket.create_connection(("127.0.0.1", server.http_port)))
    exchange(browser, UPGRADE, b"\r\n\r\n")
    exchange(browser, frames(f"hello {name} comments=off", f"play vs={opponent}", "ping"), b"pong")
    return browser


def browsers() -> None:
    """Memory of browser players, each in a match, with a move made and the board fetched"""
    with daemon() as server, ExitStack() as stack:
        server.get("/status")
        before = server.resident_kb()
        for i in range(BROWSERS // 2):
            second = open_browser(server, f"a{i}", f"b{i}", stack)
            first = open_browser(server, f"b{i}", f"a{i}", stack)
            for browser, move in (first, "5"), (second, "1"):
                exchange(browser, frames(move), f"move={move}".encode())
                server.get(f"/matches/{i + 1}")
        players = server.get("/status")["connections"]
        print(f"  {players:,} at once, {(server.resident_kb() - before) / players:.1f} KB each")


def restart() -> None:
    """Stopping and starting with live matches"""
    with scratch_dir() as state_dir:
        with ExitStack() as stack, daemon(state_dir) as server:
            start_matches(server, stack)
            stopped_at = time.monotonic()
        stop_ms = (time.monotonic() - stopped_at) * 1000
        started_at = time.monotonic()
        with daemon(state_dir) as server:
            live = server.get("/status")["live_count"]
            start_ms = (time.monotonic() - started_at) * 1000
    print(f"  stopped in {stop_ms:.0f} ms; {live:,} live again {start_ms:.0f} ms after the start")


def latency() -> None:
    """One pair's latency"""
    with daemon() as server, ExitStack() as stack:
        reports = {"on an idle daemon": load(server, pairs=1, seconds=5)}
        bot = [BIN_DIR / "noughts-bot", server.address, "--strategy", "random"]
        stack.enter_context(running(*bot, "--game", "ultimate", "--matches", 1000))
        urls = f"{server.url}/status#[1-10000000]"
        stack.enter_context(running("curl", "--noproxy", "*", "-s", "-o", "/dev/null", urls))
        reports["with curl on /status and a search"] = load(server, pairs=1, seconds=10)
    for name, report in reports.items():
        print(f"  {name:34}p50 {report['p50_ms']:.2f} ms, p99 {report['p99_ms']:.2f} ms")


def stored() -> None:
    """CPU per move and start-up time with a large store"""
    with large_store() as state_dir, daemon() as empty, daemon(state_dir) as full:
        compare_costs({"empty": empty, f"{STORED_MATCHES:,} matches": full})
        print(f"  start-up: {empty.start_up_ms:.0f} ms empty, {full.start_up_ms:.0f} ms full")


def main() -> None:
    run_measures(__doc__, [cpu, idle, memory, browsers, restart, latency, stored])


if __name__ == "__main__":
    main()
