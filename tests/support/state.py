"""For tests of what is stored: players who keep a daemon busy, and ways into its state."""

import contextlib
import csv
import io
import json
import resource
import sqlite3
import threading

from harness import PATIENCE, Player, ProgramTest, eventually, run


def database(state_dir):
    """A connection of the test's own, for a `with` statement."""
    return contextlib.closing(
        sqlite3.connect(state_dir / "noughts.db", timeout=PATIENCE, isolation_level=None)
    )


def stored_matches(daemon):
    reply = daemon.fetch("/matches?state=finished&format=csv")
    return list(csv.DictReader(io.StringIO(reply.text)))


def limit_file_size(daemon, size):
    """To a process, writing past this limit looks much like a full disk."""
    _, hard = resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (hard if size is None else size, hard))


def play(player, terms="vs=house:random"):
    player.send(f"play {terms}")
    return player.play_out()


class Crowd:
    """Players who play the house without pause, until the daemon goes away."""

    def __init__(self, daemon, size=8):
        self.started = []
        self.announced = []
        self._threads = [
            threading.Thread(target=self._play, args=(Player(daemon.port), f"p{i}"), daemon=True)
            for i in range(size)
        ]
        for thread in self._threads:
            thread.start()

    def _play(self, player, name):
        with contextlib.suppress(ConnectionError), contextlib.closing(player):
            player.send(f"hello {name} comments=off", "play vs=house:random")
            while (message := player.read()) is not None:
                if message.word == "start":
                    self.started.append(int(message["match"]))
                elif message.word == "turn":
                    player.send(message["legal"].split(",")[0])
                elif message.word == "over":
                    self.announced.append(message)
                    player.send("again")

    def wait_for(self, n_more):
        goal = len(self.announced) + n_more
        eventually(lambda: len(self.announced) >= goal, f"{n_more} more results")

    def join(self):
        for thread in self._threads:
            thread.join(PATIENCE)


class StateTest(ProgramTest):
    def ctl(self, state_dir, *words, status=0, **options):
        done = run("noughtsctl", "--state-dir", state_dir, *words, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def ctl_json(self, state_dir, *words, **options):
        return json.loads(self.ctl(state_dir, "--json", *words, **options).stdout)

    def register(self, daemon, name):
        return self.ctl_json(daemon.state_dir, "player", "add", name)["players"][0]["token"]

    def greeting(self, daemon, *words):
        """The code of the error that a hello gets, or "welcome"."""
        player = self.connect(daemon.port)
        player.send(" ".join(["hello", *words]))
        return player.expect("welcome", "error").get("code", "welcome")
