"""status, kick and drain; the command line; and the socket that carries orders."""

import json
import os
import signal
import socket

from harness import PATIENCE, run
from state import StateTest, play


class Orders(StateTest):
    def setUp(self):
        self.host = self.daemon()
        self.state_dir = self.host.state_dir

    def test_status(self):
        play(self.join(self.host, "cy"))
        self.pair(self.host)
        status = self.ctl_json(self.state_dir, "status")
        wanted = {"pid": self.host.pid, "healthy": True, "draining": False, "connections": 3}
        wanted |= {"live_count": 1, "played": 1, "online_count": 3}
        self.assertEqual({key: status[key] for key in wanted}, wanted)
        self.assertIn({"name": "ann", "state": "playing", "address": "127.0.0.1"}, status["online"])
        text = self.ctl(self.state_dir, "status").stdout
        for line in ("healthy", "connections: 3 of", "matches: 1", "played: 1", "cy +idle"):
            self.assertRegex(text, line)

    def test_status_says_what_it_can_without_the_database(self):
        (self.state_dir / "noughts.db").unlink()
        done = self.ctl(self.state_dir, "status", status=1)
        self.assertIn(f"process {self.host.pid}", done.stdout)
        self.assertIn("noughts.db: No such file", done.stderr)
        self.assertNotIn("played", self.ctl_json(self.state_dir, "status", status=1))
        self.host.expect("the database has been deleted")
        self.assertEqual(self.host.stop(), 1)

    def test_kick_closes_every_connection_of_a_name_and_aborts_its_match(self):
        ann, bob = self.pair(self.host)
        twin = self.join(self.host, "ann")
        kicked = self.ctl_json(self.state_dir, "kick", "ANN")
        self.assertEqual(kicked, {"name": "ANN", "connections": 2, "held_seats": 0})
        for connection in (ann, twin):
            self.assertIn("operator", connection.expect("error")["text"])
            self.assertLessEqual({line.word for line in iter(connection.read, None)}, {"bye"})
        self.assertEqual(bob.expect("over")["reason"], "aborted")
        again = self.ctl(self.state_dir, "kick", "ann", status=1)
        self.assertIn("nobody is connected", again.stderr)
        self.assertIn("closed 1 connection of bob", self.ctl(self.state_dir, "kick", "bob").stdout)

    def test_drain_finishes_live_matches_starts_none_and_exits(self):
        ann, cy = self.join(self.host, "ann"), self.join(self.host, "cy")
        ann.send("play")
        ann.expect("start")
        answer = self.ctl_json(self.state_dir, "drain")
        self.assertEqual(answer, {"draining": True, "live_count": 1})
        self.assertIn("draining", self.ctl(self.state_dir, "drain").stdout)
        self.assertTrue(self.ctl_json(self.state_dir, "status")["draining"])
        cy.send("play")
        self.assertEqual(cy.expect("error", "start").get("code"), "unavailable")
        over = ann.play_out()
        self.assertEqual((over["reason"], over.get("recorded")), ("rules", None))
        self.assertEqual(self.host.wait(), 0)
        self.assertEqual(self.ctl_json(self.state_dir, "verify")["played"], 1)

    def test_a_drain_shows_and_can_be_cancelled(self):
        def shown():
            metric = "\nnoughts_draining 1\n" in self.host.fetch("/metrics").text
            return self.host.get("/status")["draining"], metric

        ann, _ = self.pair(self.host)
        self.ctl(self.state_dir, "drain", "--timeout", "1h")
        self.assertEqual(shown(), (True, True))
        self.assertFalse(self.ctl_json(self.state_dir, "drain", "--cancel")["draining"])
        self.assertEqual(shown(), (False, False))
        ann.send("resign")
        ann.expect("over")
        ann.send("play")
        self.assertEqual(ann.play_out()["reason"], "rules")

    def test_a_drain_that_runs_out_keeps_the_matches_that_are_left(self):
        ann, _ = self.pair(self.host)
        self.ctl(self.state_dir, "drain")
        self.ctl(self.state_dir, "drain", "--timeout", "0")
        self.assertEqual(self.host.wait(), 0)
        status = self.daemon(state_dir=self.state_dir).get("/status")
        self.assertEqual((status["draining"], status["live"][0]["id"]), (False, ann.match))

    def test_an_idle_daemon_answers_a_drain_before_it_exits(self):
        self.assertEqual(self.ctl_json(self.state_dir, "drain")["live_count"], 0)
        self.assertEqual(self.host.wait(), 0)
        self.assertFalse((self.state_dir / "control.sock").exists())

    def test_orders_need_a_running_daemon(self):
        self.host.stop(signal.SIGKILL)
        for state_dir in (self.state_dir, self.state_dir / "none"):
            for words in ("status", "drain", "kick ann"):
                done = self.ctl(state_dir, *words.split(), status=1)
                self.assertIn(f"not running with the state directory {state_dir}", done.stderr)

    def test_it_looks_where_the_daemon_does(self):
        home = self.temp_dir()
        daemon = self.daemon(state_dir=home / "noughts")
        for chosen in ({"XDG_STATE_HOME": str(home)}, {"STATE_DIRECTORY": str(home / "noughts")}):
            environment = os.environ | {"STATE_DIRECTORY": ""} | chosen
            done = run("noughtsctl", "status", "--json", env=environment)
            self.assertEqual(json.loads(done.stdout)["pid"], daemon.pid)

    def test_a_long_and_odd_directory_works(self):
        daemon = self.daemon(state_dir=self.temp_dir() / ("a?b#c %41 é" + "x" * 120))
        self.assertEqual(self.ctl_json(daemon.state_dir, "status")["pid"], daemon.pid)

    def test_usage_errors(self):
        cases = {
            "": "name a command",
            "stats": '"status"',
            "player": "reissue, remove or list",
            "kick": "needs one NAME",
            "backup a b": "needs one FILE",
            "drain now": "takes no arguments",
            "drain --timeout 5": "--timeout",
            "drain --timeout 5s --cancel": "not both",
            "status --cancel": "only with drain",
        }
        for words, reason in cases.items():
            self.assertIn(reason, self.ctl(self.state_dir, *words.split(), status=2).stderr)

    def open_socket(self):
        connection = socket.socket(socket.AF_UNIX)
        self.addCleanup(connection.close)
        connection.settimeout(PATIENCE)
        connection.connect(str(self.state_dir / "control.sock"))
        return connection

    def test_a_broken_order_does_nothing_and_holds_up_nobody(self):
        self.open_socket()
        half = self.open_socket()
        half.sendall(b"drain")
        half.shutdown(socket.SHUT_WR)
        self.assertEqual(half.recv(1), b"")
        for line in (b"", b"add ann", b"add a 12", b"kick", b"kick \xff", b"drain x", b"remove "):
            connection = self.open_socket()
            connection.sendall(line + b"\n")
            with connection.makefile("rb") as answer:
                self.assertIn("error", json.load(answer))
        self.assertFalse(self.ctl_json(self.state_dir, "status")["draining"])
