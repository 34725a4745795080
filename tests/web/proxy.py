"""The nginx sample of docs/hosting.md, in a real nginx."""

import http.client
import socket

from harness import PATIENCE, run
from fixtures import ODD_PATHS, Feed, SpectatorTest
from nginx import start_nginx
from websocket_player import WebSocketPlayer


class Proxy(SpectatorTest):
    def setUp(self):
        super().setUp()
        self.address = start_nginx(self, self.server)

    def dial(self):
        return self.enterContext(socket.create_connection(self.address, PATIENCE))

    def get(self, path):
        connection = self.dial()
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: test\r\n\r\n".encode())
        with http.client.HTTPResponse(connection) as response:
            response.begin()
            return response.status, response.read().decode()

    def test_no_spelling_of_a_path_reaches_the_metrics(self):
        self.assertIn("noughts_healthy", self.server.fetch("/metrics").text)
        self.assertEqual(self.get("/metrics")[0], 403)
        for path in ODD_PATHS:
            self.assertNotIn("noughts_healthy", self.get(path)[1], path)

    def test_pages_and_downloads_pass_unchanged(self):
        self.finish()
        for path in ("/players/%61nn", "/matches?player=house%3Aeasy", "/matches?format=csv"):
            self.assertEqual(self.get(path), (200, self.server.fetch(path).text))

    def test_a_feed_is_not_held_back(self):
        feed = Feed(self.dial(), "")
        self.addCleanup(feed.close)
        self.assertIn(" 200 ", feed.head)
        self.begin()
        while (line := feed.lines.readline()) != "event: start\n":
            self.assertTrue(line, "the feed ended")

    def test_a_player_cannot_choose_the_address_that_the_daemon_sees(self):
        """The daemon would turn away that address, since its game port is on loopback."""
        ann = WebSocketPlayer(self.address, {"X-Forwarded-For": "192.0.2.7"})
        self.addCleanup(ann.close)
        self.assertEqual(ann.status, 101)
        ann.send("hello ann", "play")
        self.assertEqual(ann.play_out()["reason"], "rules")

    def test_a_ban_falls_on_the_players_address_and_not_on_the_proxy(self):
        run("noughtsctl", "--state-dir", self.server.state_dir, "ban", "127.0.0.9", check=True)
        for source, answer in ("127.0.0.9", "error"), ("127.0.0.8", "welcome"):
            ann = WebSocketPlayer(self.address, source=source)
            self.addCleanup(ann.close)
            ann.send("hello ann")
            self.assertEqual(ann.read().word, answer)
