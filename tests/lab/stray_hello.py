"""A hello that reaches the lab level by mistake must not publish its secrets."""

from harness import ProgramTest, eventually

SECRET = "cca1aa8d9300213941ca5bc1c40150df"
HELLOS = (f"hello a token={SECRET} comments=off", f"hello a RESUME={SECRET}")


class StrayHello(ProgramTest):
    def send(self, port, *lines):
        player = self.connect(port)
        player.send(*lines)
        player.socket.recv(1)
        return player

    def test_the_daemon_keeps_them_out_of_names_details_and_the_log(self):
        daemon = self.daemon("--trace", "--lab", "127.0.0.1:0=digits1")
        port = int(daemon.expect(r"lab clients on \S*:(\d+)\s")[1])
        for hello in HELLOS:
            self.send(port, hello).close()
            self.send(port, "bob").send(hello)
        # A client that sends only a name leaves no match, but its name is in the log.
        eventually(lambda: len(daemon.get("/matches?state=finished")["matches"]) == 2, "results")
        matches = daemon.fetch("/matches").text
        daemon.stop()
        for text in (matches, daemon.output):
            self.assertIn("token=***", text)
            self.assertNotIn(SECRET[:8], text)

    def test_the_checker_keeps_them_out_of_its_findings(self):
        checker = self.start("noughts-check", "client", "--listen", "127.0.0.1:0", "--trace")
        self.send(int(checker.expect(r"listening on \S*:(\d+)\s")[1]), HELLOS[0]).close()
        self.assertEqual(checker.wait(), 1)
        self.assertIn('its name as "hello a token=***', checker.output)
        self.assertNotIn(SECRET[:8], checker.output)
