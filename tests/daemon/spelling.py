"""A name is shown as it was first spelled, though the daemon does not keep it in memory."""

from harness import ProgramTest


class Spelling(ProgramTest):
    def restarted_after_a_match_of(self, name):
        daemon = self.daemon()
        player = self.join(daemon, name)
        player.send("play")
        player.play_out()
        player.close()
        self.assertEqual(daemon.stop(), 0)
        return self.daemon(state_dir=daemon.state_dir)

    def test_a_stored_name_is_welcomed_as_first_spelled(self):
        player = self.connect(self.restarted_after_a_match_of("McAnn").port)
        player.send("hello MCANN\nplay")
        self.assertEqual(player.expect("welcome")["name"], "McAnn")
        self.assertEqual(player.expect("start")["first"], "McAnn")

    def test_a_lab_client_plays_as_first_spelled(self):
        daemon = self.restarted_after_a_match_of("McAnn")
        watcher = self.join(daemon, "eve")
        watcher.send("watch\nstats")
        watcher.expect("stats")
        self.connect(daemon.port).send("mcann")
        self.assertEqual(watcher.expect("start")["first"], "McAnn")
