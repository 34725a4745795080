"""Matches with known moves, and ways to look at them."""

import json
import socket

from harness import PATIENCE, ProgramTest

FIRST_WINS = "1 2 5 3 9"
SECOND_WINS = "1 5 2 3 9 7"
TIE = "5 1 3 7 4 6 2 8 9"

# Some program on the way might take each of these for /metrics.
ODD_PATHS = """
    /metrics//.. /metrics/. /metrics/x/.. /metrics// //metrics /./metrics /x/../metrics
    /x//../metrics /x//../../metrics /page/%2e%2e/metrics /page/..%2fmetrics /%6detrics
    /%256detrics /metrics%2f /metrics%2f%2f.. /metrics#x /metrics;x /METRICS
""".split()


class Feed:
    """A reader of /events, which is subscribed by the time that it is made."""

    def __init__(self, connection, query):
        self.socket = connection
        connection.sendall(f"GET /events{query} HTTP/1.1\r\nHost: test\r\n\r\n".encode())
        self.lines = connection.makefile("r", newline="\n")
        self.head = self._paragraph()

    def _paragraph(self):
        text = ""
        while (line := self.lines.readline()).strip():
            text += line
        return text

    def heartbeat(self):
        assert (text := self._paragraph()) == ": heartbeat\n", text

    def event(self):
        """The next event's name and match."""
        while (text := self._paragraph()).startswith(":"):
            pass
        assert text, "the feed ended"
        fields = dict(line.split(": ", 1) for line in text.splitlines())
        return fields["event"], json.loads(fields["data"])

    def close(self):
        self.lines.close()
        self.socket.close()


class SpectatorTest(ProgramTest):
    def setUp(self):
        self.server = self.daemon()

    def move(self, players, moves, ply=0):
        """Plays the moves in turn, and returns once the server has taken the last."""
        for ply, move in enumerate(moves.split(), ply):
            players[ply % 2].send(f"move {move}")
            for player in players:
                player.expect("moved")

    def begin(self, moves="", first="ann", second="bob", game="tictactoe"):
        players = self.pair(self.server, first, second, game)
        self.move(players, moves)
        return players

    def finish(self, moves=FIRST_WINS, first="ann", second="bob", game="tictactoe"):
        """Returns the id of a match that the moves ended."""
        players = self.begin(moves, first, second, game)
        for player in players:
            player.expect("over")
            player.send("quit")
            player.expect("bye")
            player.close()
        return players[0].match

    def dial(self):
        connection = socket.create_connection(("127.0.0.1", self.server.http_port), PATIENCE)
        self.addCleanup(connection.close)
        return connection

    def follow(self, query=""):
        feed = Feed(self.dial(), query)
        self.addCleanup(feed.close)
        return feed

    def metric(self, name):
        lines = self.server.fetch("/metrics").text.splitlines()
        return float(dict(line.rsplit(" ", 1) for line in lines)[f"noughts_{name}"])

    def assert_refused(self, path, status, code, *words, **options):
        reply = self.server.fetch(path, **options)
        self.assertEqual((reply.status, reply.json["error"]["code"]), (status, code), path)
        for word in words:
            self.assertIn(word, reply.json["error"]["text"])
        return reply
