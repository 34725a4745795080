"""Starting the servers that the benchmarks measure, and reading what they cost."""

import argparse
import json
import re
import resource
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

# `make bench` runs in the build folder.
BIN_DIR = Path("bin").resolve()
DESCRIPTOR_LIMIT = 20_000
STORED_MATCHES = 1_000_000
STORED_PLAYERS = 100_000


@dataclass
class Server:
    pid: int
    port: int
    http_port: int
    start_up_ms: float

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.http_port}"

    def cpu_s(self) -> float:
        """Of all its threads, in the kernel and out of it."""
        # How clock_getcpuclockid(3), which Python lacks, numbers a process's clock.
        return time.clock_gettime((~self.pid << 3) | 2)

    def resident_kb(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0])

    def get(self, path: str) -> Any:
        with build_opener(ProxyHandler({})).open(self.url + path) as reply:
            return json.load(reply)


def set_descriptor_limit() -> None:
    """Of this process and those that it starts."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (DESCRIPTOR_LIMIT, DESCRIPTOR_LIMIT))


@contextmanager
def running(*command: object) -> Iterator["subprocess.Popen[str]"]:
    words = [str(word) for word in command]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def announced_port(process: "subprocess.Popen[str]", words: str) -> int:
    assert process.stdout
    for line in process.stdout:
        if line.startswith(words):
            return int(re.findall(r":(\d+)", line)[0])
    raise SystemExit(f"{process.args!r} did not start")


@contextmanager
def floor() -> Iterator[Server]:
    with running(BIN_DIR / "bench-floor") as process:
        yield Server(process.pid, announced_port(process, "listening"), 0, 0)


@contextmanager
def scratch_dir() -> Iterator[str]:
    """Beside the build, because /tmp may be memory, where a commit costs nothing."""
    with tempfile.TemporaryDirectory(prefix="bench-", dir=".") as path:
        yield path


@contextmanager
def large_store() -> Iterator[str]:
    with scratch_dir() as state_dir:
        sizes = ["--matches", str(STORED_MATCHES), "--players", str(STORED_PLAYERS)]
        subprocess.check_output([BIN_DIR / "bench-fill-store", "--state-dir", state_dir, *sizes])
        yield state_dir


@contextmanager
def daemon(state_dir: str | None = None, *flags: str) -> Iterator[Server]:
    with ExitStack() as stack:
        state_dir = state_dir or stack.enter_context(scratch_dir())
        ports = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        started = time.monotonic()
        command = [BIN_DIR / "noughtsd", *ports, "--state-dir", state_dir, *flags]
        process = stack.enter_context(running(*command))
        port = announced_port(process, "listening")
        http_port = announced_port(process, "serving")
        yield Server(process.pid, port, http_port, (time.monotonic() - started) * 1000)


def connect(server: Server, lines: str, awaited: str, stack: ExitStack) -> socket.socket:
    """A connection that has sent the lines and heard the awaited text."""
    player = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
    player.sendall(lines.encode())
    heard = ""
    while awaited not in heard:
        chunk = player.recv(4096).decode()
        if not chunk or "error" in chunk:
            raise SystemExit(f"the daemon did not say {awaited!r}, but {heard + chunk!r}")
        heard += chunk
    return player


def run_measures(description: str | None, measures: list[Callable[[], None]]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", action="append", choices=[each.__name__ for each in measures])
    chosen = parser.parse_args().only
    set_descriptor_limit()
    for measure in measures:
        if not chosen or measure.__name__ in chosen:
            print(measure.__doc__, flush=True)
            measure()
