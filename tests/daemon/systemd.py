"""What systemd expects of the daemon, with the test in the service manager's place."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import unittest

from harness import BIN_DIR, BUILD_DIR, PATIENCE, SOURCE_DIR, Process, ProgramTest, fetch, program

# Puts the given descriptors at 3, 4..., where socket activation has them, and runs the command.
ACTIVATE = """
import fcntl, os, sys
moved = [fcntl.fcntl(int(fd), fcntl.F_DUPFD_CLOEXEC, 100) for fd in sys.argv[1].split()]
for place, fd in enumerate(moved, 3):
    os.dup2(fd, place)
os.environ.update(LISTEN_PID=str(os.getpid()), LISTEN_FDS=str(len(moved)))
os.execv(sys.argv[2], sys.argv[2:])
"""


class Notifying(ProgramTest):
    def start_with(self, *flags, **env):
        self.manager = self.enterContext(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        self.manager.bind("")  # The kernel picks an abstract name.
        self.manager.settimeout(PATIENCE)
        env["NOTIFY_SOCKET"] = "@" + self.manager.getsockname()[1:].decode()
        return self.daemon(*flags, env={**os.environ, **env})

    def told(self):
        return self.manager.recv(4096).decode().splitlines()[0]

    def test_ready_reloading_and_stopping(self):
        daemon = self.start_with()
        self.assertEqual(self.told(), "READY=1")
        daemon.signal(signal.SIGHUP)
        self.assertEqual([self.told(), self.told()], ["RELOADING=1", "READY=1"])
        self.assertEqual(daemon.stop(), 0)
        self.assertEqual(self.told(), "STOPPING=1")

    def test_the_watchdog_is_fed_by_the_game_loop_alone(self):
        pipe = self.temp_dir() / "noughtsd.conf"
        pipe.touch()
        daemon = self.start_with("--config", pipe, WATCHDOG_USEC="150000")
        self.assertEqual([self.told() for _ in range(3)], ["READY=1"] + ["WATCHDOG=1"] * 2)
        # Opening a FIFO that nobody writes hangs the loop, and no other thread.
        pipe.unlink()
        os.mkfifo(pipe)
        daemon.signal(signal.SIGHUP)
        while self.told() != "RELOADING=1":
            pass
        self.manager.settimeout(0.3)
        self.assertRaises(TimeoutError, self.told)
        self.manager.settimeout(PATIENCE)
        pipe.write_text("")
        self.assertEqual([self.told(), self.told()], ["READY=1", "WATCHDOG=1"])
        self.manager.close()


class Activation(ProgramTest):
    def listener(self):
        return self.enterContext(socket.create_server(("127.0.0.1", 0)))

    def activate(self, names, sockets, *flags):
        fds = [each.fileno() for each in sockets]
        command = [sys.executable, "-c", ACTIVATE, " ".join(map(str, fds)), program("noughtsd")]
        command += ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        command += ["--state-dir", self.temp_dir(), *flags]
        daemon = Process(command, pass_fds=fds, env={**os.environ, "LISTEN_FDNAMES": names})
        self.addCleanup(daemon.close)
        return daemon

    def test_passed_sockets_are_served_whatever_their_order(self):
        http, game, other = self.listener(), self.listener(), self.listener()
        players = [self.connect(each.getsockname()[1]) for each in (game, other)]
        for player in players:
            player.send("hello ann", "play")  # Before the daemon exists, as when it is woken.
        daemon = self.activate("http:game:game", [http, game, other])
        for player in players:
            player.play_out()
            player.close()
        status = fetch(f"http://127.0.0.1:{http.getsockname()[1]}/status").json
        self.assertEqual(status["played"], 2)
        self.assertEqual(daemon.stop(), 0)
        self.assertEqual(daemon.output.count("listening for players"), 2)

    def test_the_sockets_outlive_the_daemon(self):
        game, http = self.listener(), self.listener()
        for _ in range(2):
            daemon = self.activate("game:http", [game, http])
            self.assertEqual(fetch(f"http://127.0.0.1:{http.getsockname()[1]}/healthz").status, 200)
            ann = self.connect(game.getsockname()[1])
            ann.send("hello ann")
            ann.expect("welcome")
            ann.close()
            self.assertEqual(daemon.stop(), 0)

    def test_a_port_that_is_not_passed_comes_from_the_settings(self):
        daemon = self.activate("game", [self.listener()])
        self.assertEqual(fetch(daemon.expect(r"HTTP on (\S+)\n")[1] + "healthz").status, 200)

    def test_http_off_wins_over_a_passed_socket(self):
        daemon = self.activate("http", [self.listener()], "--http", "off")
        daemon.expect("to play")
        self.assertEqual(daemon.stop(), 0)
        self.assertIn("http is off", daemon.output)
        self.assertNotIn("serving HTTP", daemon.output)

    def test_unfit_sockets_are_refused(self):
        datagrams = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        for names, sockets, cause in (
            ("unknown", [self.listener()], "set FileDescriptorName= to game or http"),
            ("game", [datagrams], "not a listening TCP port"),
            ("http:http", [self.listener(), self.listener()], 'two sockets named "http"'),
        ):
            daemon = self.activate(names, sockets)
            self.assertEqual(daemon.wait(), 1)
            self.assertIn(cause, daemon.output)


@unittest.skipUnless(shutil.which("systemd-analyze"), "systemd-analyze is not installed")
class Units(ProgramTest):
    def setUp(self):
        self.units = self.temp_dir()
        for path in SOURCE_DIR.glob("data/*.socket"):
            shutil.copy(path, self.units)
        # It checks that the program exists, and ours is not installed yet.
        text = (BUILD_DIR / "data/noughtsd.service").read_text()
        self.service = self.units / "noughtsd.service"
        self.service.write_text(re.sub(r"=/\S+/noughtsd ", f'="{BIN_DIR}/noughtsd" ', text))

    def analyze(self, *arguments):
        return subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True)

    def verify(self):
        # Without --recursive-errors=no, a misspelt key is only mentioned.
        return self.analyze("verify", "--recursive-errors=no", "--man=no", *self.units.iterdir())

    def test_the_units_are_sound(self):
        result = self.verify()
        self.assertEqual(result.returncode, 0, result.stderr)
        self.service.write_text(self.service.read_text().replace("WatchdogSec", "WatchdogSecs"))
        self.assertNotEqual(self.verify().returncode, 0)

    def test_the_exposure_is_at_most_two(self):
        result = self.analyze("security", "--offline=true", "--threshold=20", self.service)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
