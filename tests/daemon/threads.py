"""Keeps every thread of the server busy at once. tools/check-threads runs this on a build that
reports data races."""

import itertools
import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

from harness import PATIENCE, ProgramTest, eventually, program, run
from websocket_player import WebSocketPlayer

PAGES = ["/status", "/metrics", "/healthz", "/matches", "/matches?format=csv", "/players",
         "/leaderboard", "/games", "/tournaments"]


class Threads(ProgramTest):
    def ask(self, daemon, path):
        client = socket.create_connection(("127.0.0.1", daemon.http_port), PATIENCE)
        self.addCleanup(client.close)
        client.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        return client

    def read_pages(self, daemon):
        for path in PAGES:
            self.assertEqual(daemon.fetch(path).status, 200, path)

    def follow_events(self, daemon):
        with self.ask(daemon, "/events") as feed, feed.makefile("rb") as lines:
            moves = (line for line in lines if line.startswith(b"event: moved"))
            self.assertEqual(len(list(itertools.islice(moves, 5))), 5)

    def play_in_browser(self, daemon):
        """Against a searching opponent, under a name that the server must look up."""
        player = WebSocketPlayer(("127.0.0.1", daemon.http_port))
        self.addCleanup(player.close)
        player.send("hello web", "play ultimate vs=house:best seat=second clock=20s+0s")
        match = player.expect("turn")["match"]
        player.send("resign")
        player.expect("over")
        player.send("play tictactoe")
        self.assertTrue(daemon.get(f"/matches/{player.play_out()['match']}/review")["exact"])
        eventually(lambda: daemon.get("/status")["played"] > 100, "enough matches")
        return match

    def operate(self, daemon):
        daemon.signal(signal.SIGHUP)
        for command in ["player", "add", f"ann{next(self.numbers)}"], ["ban", "eve"], \
                ["status"], ["unban", "eve"]:
            result = run("noughtsctl", "--state-dir", daemon.state_dir, *command)
            self.assertEqual(result.returncode, 0, result.stderr)

    def test_play_pages_feeds_searches_reviews_and_orders_at_once(self):
        self.numbers = itertools.count()
        daemon = self.daemon()
        soak = self.start(
            "noughts-soak", daemon.address, "--pairs", 20, "--duration", "10m", "--chaos")

        def repeat(task):
            task(daemon)
            while not browser.done():
                task(daemon)

        with ThreadPoolExecutor(4) as pool:
            browser = pool.submit(self.play_in_browser, daemon)
            tasks = self.read_pages, self.follow_events, self.operate
            for job in [browser, *(pool.submit(repeat, task) for task in tasks)]:
                job.result()
        self.assertEqual(soak.stop(), 0, soak.output)

        # A review and a search use one engine at once, and the server stops in the middle of both.
        # The review is not awaited: it has so low a priority that a busy machine starves it.
        player = self.join(daemon, "last")
        player.send("play ultimate vs=house:best seat=second clock=20s+0s")
        self.ask(daemon, f"/matches/{browser.result()}/review")
        player.send("move " + player.expect("turn")["legal"].split(",")[0])
        player.expect("moved")
        self.assertEqual(daemon.stop(), 0, daemon.output[-4000:])

    def test_restarts_tournaments_tls_and_websockets(self):
        result = run(
            "noughts-soak", "--daemon", program("noughtsd"), "--pairs", 20, "--kills", 4, "--chaos",
            "--tournaments", 2, "--may-lose", "1m", "--json",
            env={**os.environ, "TMPDIR": str(self.temp_dir())})
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertNotIn(0, json.loads(result.stdout)["connections"].values())
