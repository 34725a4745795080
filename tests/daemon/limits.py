"""Too many peers, and peers that misbehave: they are dropped or slowed, and the rest play on."""

import os
import re
import resource
import signal
import threading
from pathlib import Path

from harness import ProgramTest, eventually


def times_asleep(pid):
    """How often the main thread has gone to sleep. A loop that spins never does."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(r"^voluntary_ctxt_switches:\s+(\d+)", status, re.MULTILINE)[1])


def descriptor_limit(soft, hard):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


class Limits(ProgramTest):
    def check_plays(self, player):
        player.send("play")
        over = player.play_out()
        self.assertEqual((over["reason"], over.get("recorded")), ("rules", None))

    def knock(self, daemon):
        player = self.connect(daemon.port)
        player.send("hello late")
        return player.read()

    def await_connections(self, daemon, count):
        eventually(lambda: daemon.get("/status")["connections"] == count, f"{count} connections")

    def test_a_full_server_says_so_and_later_has_room(self):
        daemon = self.daemon("--max-connections", "2")
        ann, bob = self.join(daemon, "ann"), self.join(daemon, "bob")
        late = self.connect(daemon.port)
        self.assertEqual(late.read()["code"], "server-full")
        self.assertIsNone(late.read())
        self.check_plays(ann)
        bob.close()
        self.await_connections(daemon, 1)
        self.assertEqual(self.knock(daemon).word, "welcome")

    def test_a_place_is_free_as_soon_as_its_connection_closes(self):
        daemon = self.daemon("--max-connections", "1")
        player = self.join(daemon, "ann")
        for _ in range(20):
            daemon.signal(signal.SIGSTOP)  # So that one turn finds both the close and the newcomer.
            player.close()
            player = self.connect(daemon.port)
            daemon.signal(signal.SIGCONT)
            player.send("hello ann")
            player.expect("welcome")

    def test_loopback_is_exempt_from_the_limit_per_address(self):
        daemon = self.daemon("--max-per-address", "1")
        self.assertEqual([self.knock(daemon).word for _ in range(3)], ["welcome"] * 3)

    def test_a_low_soft_limit_is_raised(self):
        daemon = self.daemon(preexec_fn=descriptor_limit(64, 1024))
        self.assertEqual({self.knock(daemon).word for _ in range(100)}, {"welcome"})

    def test_players_cannot_take_the_descriptors_of_http_and_the_store(self):
        daemon = self.daemon("--max-connections", "1000", preexec_fn=descriptor_limit(160, 160))
        room = int(daemon.expect(r"max-connections is cut to (\d+) ")[1])
        ann = self.join(daemon, "ann")
        answers = [self.knock(daemon).get("code") for _ in range(160)]
        self.assertEqual(answers, [None] * (room - 1) + ["server-full"] * (161 - room))
        self.check_plays(ann)
        self.assertEqual(daemon.get("/status")["played"], 1)

    def test_out_of_descriptors_it_waits_without_spinning(self):
        daemon = self.daemon()
        ann = self.join(daemon, "ann")
        self.check_plays(ann)
        limits = resource.prlimit(daemon.pid, resource.RLIMIT_NOFILE)
        in_use = {int(name) for name in os.listdir(f"/proc/{daemon.pid}/fd")}
        first_free = min(set(range(len(in_use) + 1)) - in_use)
        resource.prlimit(daemon.pid, resource.RLIMIT_NOFILE, (first_free, limits[1]))

        bob, browser = self.connect(daemon.port), self.connect(daemon.http_port)
        bob.send("hello bob")
        browser.send("GET /healthz HTTP/1.0\r", "\r")
        daemon.expect("cannot accept connections")
        before = times_asleep(daemon.pid)
        eventually(lambda: times_asleep(daemon.pid) >= before + 5, "a sleep between its tries")
        self.check_plays(ann)

        resource.prlimit(daemon.pid, resource.RLIMIT_NOFILE, limits)
        bob.expect("welcome")
        self.assertIn(" 200 ", browser.read().line)

    def test_a_peer_that_never_reads_is_dropped(self):
        daemon = self.daemon()
        ann, deaf = self.join(daemon, "ann"), self.join(daemon, "deaf")
        with self.assertRaises(ConnectionError):
            for _ in range(10000):
                deaf.send(*["help"] * 1000)
        self.await_connections(daemon, 1)
        self.check_plays(ann)

    def test_peers_that_never_speak_hold_up_nobody(self):
        daemon = self.daemon()
        for port in (daemon.port, daemon.http_port) * 50:
            self.connect(port)
        self.connect(daemon.port).socket.sendall(b"hello an")
        self.check_plays(self.join(daemon, "ann"))
        self.await_connections(daemon, 52)

    def test_an_endless_line_is_cut_off(self):
        ann = self.join(self.daemon(), "ann")
        ann.socket.sendall(b"x" * 50000)
        self.assertEqual(ann.expect("error")["code"], "line-too-long")
        self.assertIsNone(ann.read())

    def test_a_flood_leaves_room_for_others(self):
        daemon = self.daemon()
        ann, loud = self.join(daemon, "ann"), self.join(daemon, "loud")
        flooding, enough = threading.Event(), threading.Event()

        def flood():
            loud.send(*["ping"] * 2000)
            while not enough.is_set():
                loud.send(*["ping"] * 2000)  # Always one batch ahead of the answers.
                for _ in range(2000):
                    loud.expect("pong")
                flooding.set()

        thread = threading.Thread(target=flood, daemon=True)
        thread.start()
        eventually(flooding.is_set, "the flood")
        self.check_plays(ann)
        self.assertTrue(thread.is_alive())
        enough.set()
        thread.join()
