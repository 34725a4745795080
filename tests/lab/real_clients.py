"""What real lab clients do, against the real daemon. tests/proto/conversations has the timings."""

import socket

from harness import ProgramTest, eventually, run


class RealClients(ProgramTest):
    def join(self, daemon, name):
        client = socket.create_connection(("127.0.0.1", daemon.port), 30)
        self.addCleanup(client.close)
        client.sendall(name.encode())
        return client, client.recv(1024).decode()

    def test_the_host_gives_its_stated_name_but_never_the_clients(self):
        daemon = self.daemon("--host-name", "Player 2")
        self.assertEqual(self.join(daemon, "player1")[1], "Player 2")
        self.assertEqual(self.join(daemon, "player 2")[1], "player1")

    def test_a_host_name_that_cannot_be_sent_is_refused(self):
        for name, cause in (("", "needs a name"), ("a\nb", "one line"), ("x" * 513, "512 bytes")):
            result = run("noughtsd", "--check-config", "--host-name", name)
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)

    def test_a_series_shows_a_silence_while_it_lasts_and_after_the_close(self):
        daemon = self.daemon("--dialect", "digits1")
        client, _ = self.join(daemon, "ann")
        # The house answers 5, 3 and 7, and wins.
        for move in b"124":
            client.sendall(bytes([move]))
            client.recv(1024)
        client.sendall(b"Play Again")

        def series():
            reply = daemon.fetch("/players/ann/series")
            return daemon.get("/players/ann/series")["series"] if "echo" in reply.text else None

        self.assertIsNone(eventually(series, "the diagnosis")[0]["ending"])
        daemon.expect(r"ann \(dialect digits1\) is silent.*echo")
        client.close()
        eventually(lambda: series()[0]["ending"] == "closed", "the end of the series")
