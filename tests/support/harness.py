"""The real programs on real sockets. Every wait is for an event, and gives up after PATIENCE."""

import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import threading
import time
import unittest
import urllib.error
import urllib.request
from pathlib import Path

SOURCE_DIR = Path(__file__).resolve().parents[2]
BUILD_DIR = Path(os.environ.get("NOUGHTS_BUILD_DIR", SOURCE_DIR / "build")).resolve()
BIN_DIR = Path(os.environ.get("NOUGHTS_BIN_DIR", BUILD_DIR / "bin"))
PATIENCE = 60


def program(name):
    return str(BIN_DIR / name)


def run(name, *arguments, stdin="", **options):
    """Runs one of our programs to its end."""
    options.setdefault("timeout", 3 * PATIENCE)
    command = [program(name), *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, **options)


def eventually(probe, what):
    """Polls for something that announces itself in no other way, and returns it."""
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return found


def process_stat(pid):
    """The fields of proc_pid_stat(5) that follow the command's name; the state is first."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def read_or_empty(path):
    try:
        return Path(path).read_text()
    except OSError:
        return ""


def children(pid):
    return [int(child) for child in read_or_empty(f"/proc/{pid}/task/{pid}/children").split()]


def descendants(pid):
    return [found for child in children(pid) for found in (child, *descendants(child))]


def is_running(pid):
    try:
        return process_stat(pid)[0] != "Z"
    except OSError:
        return False


class Process:
    """A running command whose standard output and error are gathered together."""

    def __init__(self, command, **options):
        options.setdefault("stdin", subprocess.PIPE)
        self.popen = subprocess.Popen(
            [*map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
        )
        self.pid = self.popen.pid
        self.output = ""
        self._ended = False
        self._changed = threading.Condition()
        self._reader = threading.Thread(target=self._gather, daemon=True)
        self._reader.start()

    def _gather(self):
        while not self._ended:
            chunk = os.read(self.popen.stdout.fileno(), 65536)
            with self._changed:
                self.output += chunk.decode(errors="replace")
                self._ended = not chunk
                self._changed.notify_all()

    def expect(self, pattern, start=0):
        """Waits for a regular expression in the output, and returns its match."""
        search = re.compile(pattern, re.MULTILINE).search
        with self._changed:
            self._changed.wait_for(lambda: self._ended or search(self.output, start), PATIENCE)
            found = search(self.output, start)
        assert found, f"no {pattern!r} in:\n{self.output[-4000:]}"
        return found

    def type(self, line):
        self.popen.stdin.write(line.encode() + b"\n")
        self.popen.stdin.flush()

    def wait(self):
        status = self.popen.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def stop(self, number=signal.SIGTERM):
        self.signal(number)
        return self.wait()

    def signal(self, number):
        self.popen.send_signal(number)

    def close(self):
        self.stop(signal.SIGKILL)
        for pipe in (self.popen.stdin, self.popen.stdout):
            if pipe:
                pipe.close()


class Reply:
    def __init__(self, response):
        with response:
            self.status = response.status
            self.headers = response.headers
            self.text = response.read().decode()

    @property
    def json(self):
        return json.loads(self.text)


def fetch(url, method="GET", headers=None):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    request = urllib.request.Request(url, method=method, headers=headers or {})
    try:
        return Reply(opener.open(request, timeout=PATIENCE))
    except urllib.error.HTTPError as refusal:
        return Reply(refusal)


class Daemon(Process):
    """noughtsd on ports of the kernel's choosing."""

    def __init__(self, state_dir, *flags, **options):
        self.state_dir = Path(state_dir)
        ports = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        super().__init__([program("noughtsd"), *ports, "--state-dir", state_dir, *flags], **options)

    def wait_until_ready(self):
        self.port = int(self.expect(r"listening for players on \S*:(\d+)\s")[1])
        self.http_port = int(self.expect(r"serving HTTP on http://\S+:(\d+)/")[1])
        self.address = f"127.0.0.1:{self.port}"
        self.http_address = f"127.0.0.1:{self.http_port}"
        self.url = f"http://{self.http_address}"

    def fetch(self, path, **options):
        return fetch(self.url + path, **options)

    def get(self, path):
        reply = self.fetch(path)
        assert reply.status == 200, f"{path}: {reply.status} {reply.text}"
        return reply.json


class Message(dict):
    """A line of the full level: its fields, with .word and .line."""

    def __init__(self, line):
        head, has_text, text = line.partition(" text=")
        self.line = line
        self.word, *items = head.split() or [""]
        super().__init__(item.split("=", 1) for item in items if "=" in item)
        if has_text:
            self["text"] = text


class Player:
    """A connection that speaks lines."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines = self.socket.makefile("rb")

    def send(self, *lines):
        self.socket.sendall("".join(line + "\n" for line in lines).encode())

    def read(self):
        """The next line that is no comment, or None at the end."""
        while (line := self._lines.readline().decode()).startswith("#"):
            pass
        return Message(line.rstrip("\n")) if line else None

    def expect(self, *words):
        """Skips to a line with one of the words. An error that was not asked for fails."""
        while (message := self.read()) is not None:
            if message.word in words:
                return message
            assert message.word != "error", f"{message.line}, while waiting for {words}"
        raise AssertionError(f"closed while waiting for {words}")

    def play_out(self):
        """Makes the first legal move until the match ends, and returns its `over` line."""
        while (message := self.expect("turn", "over")).word == "turn":
            self.send("move " + message["legal"].split(",")[0])
        return message

    def close(self):
        self._lines.close()
        self.socket.close()


class ProgramTest(unittest.TestCase):
    """Whatever a test starts through these methods is gone when it ends."""

    def temp_dir(self):
        directory = tempfile.TemporaryDirectory(prefix="noughts-test-")
        self.addCleanup(directory.cleanup)
        return Path(directory.name)

    def start(self, name, *arguments, **options):
        process = Process([program(name), *arguments], **options)
        self.addCleanup(process.close)
        return process

    def daemon(self, *flags, state_dir=None, **options):
        daemon = Daemon(state_dir or self.temp_dir(), *flags, **options)
        self.addCleanup(daemon.close)
        self.addCleanup(self._stop_cleanly, daemon)
        daemon.wait_until_ready()
        return daemon

    def _stop_cleanly(self, daemon):
        """A crash, or a leak under the sanitizers, fails whichever test caused it."""
        if daemon.popen.returncode is None:
            daemon.signal(signal.SIGCONT)
            self.assertEqual(daemon.stop(), 0, daemon.output[-4000:])

    def connect(self, port):
        player = Player(port)
        self.addCleanup(player.close)
        return player

    def join(self, daemon, name, *fields):
        """A welcomed player, with that line as .welcome."""
        player = self.connect(daemon.port)
        player.send(" ".join(["hello", name, *fields]))
        player.welcome = player.expect("welcome")
        return player

    def pair(self, daemon, first="ann", second="bob", terms=""):
        """Two players whose match has started, with its id as .match."""
        players = self.join(daemon, first), self.join(daemon, second)
        players[0].send(f"play {terms} vs={second} seat=first")
        players[1].send(f"play {terms} vs={first}")
        for player in players:
            player.match = int(player.expect("start")["match"])
        return players
