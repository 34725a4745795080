"""What the tests of noughts share: a home of its own, hosts played by hand, and tmux."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess

from harness import PATIENCE, ProgramTest, eventually, process_stat, program, run


class BareSocket:
    """One end of a lab conversation."""

    def __init__(self, connected):
        self.socket = connected
        self.socket.settimeout(PATIENCE)

    def send(self, text):
        self.socket.sendall(text.encode("latin-1"))

    def expect(self, text):
        received = b""
        while len(received) < len(text) and (more := self.socket.recv(len(text) - len(received))):
            received += more
        assert received.decode() == text, f"received {received!r}, not {text!r}"

    def rest(self):
        with self.socket.makefile(encoding="latin-1") as stream:
            return stream.read()


class Terminal:
    """noughts, started from an interactive shell in a tmux server of its own."""

    def __init__(self, directory, environment):
        self._directory = directory
        self._environment = {**environment, "LC_ALL": "C.UTF-8", "HISTFILE": os.devnull}

    def tmux(self, *arguments, check=True):
        command = ["tmux", "-u", "-f", os.devnull, "-S", "socket", *map(str, arguments)]
        return subprocess.run(
            command, cwd=self._directory, env=self._environment, check=check, timeout=PATIENCE,
            stdout=subprocess.PIPE, encoding="utf-8",
        ).stdout

    def open(self, arguments, size, variables):
        self._term = variables["TERM"]
        settings = [f"{name}={value}" for name, value in variables.items()]
        command = shlex.join(["env", *settings, program("noughts"), *map(str, arguments)])
        (self._directory / "start").write_text(f"exec {command}\n")
        self.tmux("new-session", "-d", "-x", size[0], "-y", size[1], "bash --norc --noprofile")
        self.type("sh start; echo status=$?\n")

    def close(self):
        """Kills the foreground job first: a hang-up's SIGCONT can wedge LeakSanitizer for good."""
        shell = self.tmux("display", "-p", "#{pane_pid}", check=False).strip()
        with contextlib.suppress(OSError):
            job = int(process_stat(shell or 0)[5])
            if job > 0 and os.getsid(job) == int(shell):
                os.killpg(job, signal.SIGKILL)
        self.tmux("kill-server", check=False)

    def screen(self, *flags):
        return self.tmux("capture-pane", "-p", *flags)

    def expect(self, pattern, *flags):
        try:
            return eventually(lambda: re.search(pattern, self.screen(*flags), re.M), pattern)
        except AssertionError:
            raise AssertionError(f"no {pattern!r} in:\n{self.screen()}") from None

    def type(self, text):
        self.tmux("send-keys", "-H", *(f"{byte:x}" for byte in text.encode()))

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def click(self, pattern, then=""):
        """On the start of the pattern's group, in the encoding that goes with TERM."""
        found = self.expect(pattern)
        lines = found.string[: found.start(1)].split("\n")
        x, y = len(lines[-1]) + 1, len(lines)
        if self._term.startswith("xterm"):
            self.type(f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m{then}")
        else:
            place = chr(32 + x) + chr(32 + y)
            self.type(f"\x1b[M {place}\x1b[M#{place}{then}")

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def expect_restored(self):
        """The first screen is back, with its cursor, echo and whole lines, and no mouse."""
        flags = "#{alternate_on}#{mouse_any_flag}#{keypad_cursor_flag}#{cursor_flag}"
        assert self.tmux("display", "-p", flags).strip() == "0001"
        self.type("stty -a | grep -cwE -- '-(echo|icanon)' | sed s/^/raw=/\n")
        assert self.expect(r"raw=(\d+)")[1] == "0"

    def expect_exit(self, status=0):
        found = self.expect(r"status=(\d+)")
        assert int(found[1]) == status, found.string
        self.expect_restored()


class NoughtsTest(ProgramTest):
    def setUp(self):
        self.home = self.temp_dir()
        self.environment = {**os.environ, "XDG_STATE_HOME": str(self.home)}
        for name in ("NO_COLOR", "TMUX", "LINES", "COLUMNS"):
            self.environment.pop(name, None)

    def piped(self, *arguments, lines=(), status=0):
        """Runs noughts on those lines to its end. Returns its output, then its errors."""
        stdin = "".join(f"{line}\n" for line in lines)
        done = run("noughts", *arguments, stdin=stdin, env=self.environment)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def noughts(self, *arguments):
        return self.start("noughts", *arguments, env=self.environment)

    def terminal(self, *arguments, size=(80, 24), **variables):
        if not shutil.which("tmux"):
            self.skipTest("tmux is not installed")
        terminal = Terminal(self.temp_dir(), self.environment)
        self.addCleanup(terminal.close)
        terminal.open(arguments, size, {"TERM": "xterm-256color", **variables})
        return terminal

    def bound_port(self):
        """A socket that refuses connections until it listens, and its address."""
        port = socket.socket()
        self.addCleanup(port.close)
        port.bind(("127.0.0.1", 0))
        port.settimeout(PATIENCE)
        return port, f"127.0.0.1:{port.getsockname()[1]}"

    def listening_port(self):
        port, address = self.bound_port()
        port.listen()
        return port, address

    def bare(self, connected):
        self.addCleanup(connected.close)
        return BareSocket(connected)

    def accept(self, port):
        return self.bare(port.accept()[0])

    def dial(self, port):
        return self.bare(socket.create_connection(("127.0.0.1", int(port)), PATIENCE))

    def play_moves(self, players, moves):
        for ply, move in enumerate(moves):
            players[ply % 2].expect("turn")
            players[ply % 2].send(f"move {move}")

    def assert_statistics(self, text, names, last_mover, played, wins, losses, ties):
        self.assertRegex(
            text,
            rf"Players: +{names[0]} \(X\) and {names[1]} \(O\)\s+Last mover: {last_mover}\s+"
            rf"Played: +{played}\s+Wins: +{wins}\s+Losses: +{losses}\s+Ties: +{ties}\s",
        )
