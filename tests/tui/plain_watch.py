"""`noughts watch` and `noughts replay` through pipes."""

from rig import NoughtsTest


class Watching(NoughtsTest):
    def test_one_match_is_watched_from_its_start_to_its_end(self):
        daemon = self.daemon()
        players = self.pair(daemon)
        self.play_moves(players, "14")
        watcher = self.noughts("watch", daemon.address, "--match", players[0].match)
        watcher.expect(r"Move 2: bob \(O\) plays 4")
        self.play_moves(players, "253")
        self.assertEqual(watcher.wait(), 0)
        self.assertTrue(watcher.output.endswith("The winner is ann (X).\n"), watcher.output)
        self.assertEqual(list(self.home.iterdir()), [])

    def test_a_pipe_follows_one_match_after_another(self):
        daemon = self.daemon()
        watcher = self.noughts("watch", daemon.address)
        watcher.popen.stdin.close()
        watcher.expect("Waiting for a match")
        for first, second, game, moves in [
            ("ann", "bob", "tictactoe", "14253"),
            ("cy", "di", "connect4", "1212121"),
        ]:
            players = self.pair(daemon, first, second, game)
            watcher.expect(f"{first}'s turn")
            self.play_moves(players, moves)
            watcher.expect(f"The winner is {first}")
        self.assertEqual(watcher.stop(), 0)

    def test_quit_from_a_pipe_ends_it_whatever_came_before(self):
        daemon = self.daemon()
        players = self.pair(daemon)
        for flags in ([], ["--match", players[0].match]):
            watcher = self.noughts("watch", daemon.address, *flags)
            watcher.expect("ann's turn")
            watcher.type("5\n\nQuit")
            self.assertEqual(watcher.wait(), 0)

    def test_a_match_that_is_not_live_points_to_replay(self):
        output = self.piped("watch", self.daemon().address, "--match", 7, status=1)
        self.assertIn("match 7 is not being played; if it is over, try: noughts replay 7", output)


class Replaying(NoughtsTest):
    def test_every_move_is_shown_with_its_review(self):
        daemon = self.daemon()
        players = self.pair(daemon)
        self.play_moves(players, "14253")
        players[0].expect("over")
        output = self.piped("replay", players[0].match, "--http", daemon.http_address)
        review = "bob's first move, cell 4, lost the match. Cell 5 would have tied"
        self.assertIn(f"plays 4.\nReview: {review}.\n", output)
        self.assertRegex(output, r"Move 5: ann \(X\) plays 3\.\s+X \| X \| X(.|\n)*winner is ann")

    def test_failures_name_the_url_and_the_cause(self):
        daemon = self.daemon()
        for address, cause in [
            (daemon.http_address, "404"),
            (daemon.address, "is that the server's HTTP address?"),
            (self.bound_port()[1], "refused"),
        ]:
            output = self.piped("replay", 9, "--http", address, status=1)
            self.assertIn(f"http://{address}/matches/9", output)
            self.assertIn(cause, output)
