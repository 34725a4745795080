"""The full screen in tmux: joining, hosting, watching and replaying."""

from harness import eventually, run
from rig import NoughtsTest


class Joining(NoughtsTest):
    def test_the_form_explains_a_bad_name_and_comes_back_after_a_failure(self):
        closed, _ = self.bound_port()
        daemon = self.daemon()
        terminal = self.terminal("play")
        terminal.expect(r"Host +127\.0\.0\.1\s+Port +7333")
        terminal.type(f"\t{closed.getsockname()[1]}\nZoë\n")
        terminal.expect("A name is 1 to 32 letters and digits")
        terminal.type("Quinn\n")
        terminal.expect(r"Connection\s+refused(.|\n)*Try again\?")
        terminal.type("Y")
        terminal.expect(r"Name +Quinn")
        terminal.click(r"Port +(\d)")
        terminal.type(str(daemon.port))
        terminal.click(r"\[ (OK) \]")
        terminal.expect(r"Your turn, Quinn \(X\)")

        terminal = self.terminal("play")
        terminal.expect(rf"Port +{daemon.port}\s+Name +Quinn")
        terminal.press("Escape")
        terminal.expect_exit()

    def test_a_result_stays_while_a_tournaments_next_match_begins(self):
        daemon = self.daemon()
        order = "noughtsctl", "--state-dir", daemon.state_dir, "tournament"
        run(*order, "create", "cup", "--game=tictactoe", "--format=round-robin", check=True)
        bob = self.join(daemon, "bob")
        bob.send("join cup")
        bob.expect("joined")
        terminal = self.terminal("play", daemon.address, "--name=ann", "--tournament=cup")
        terminal.expect("You have entered cup")
        run(*order, "start", "cup", check=True)
        bob.expect("start")
        bob.send("resign")
        if bob.expect("start")["seat"] == "first":
            bob.send("1")
        terminal.expect("Your turn")
        terminal.expect(r"Last match: You\s+win!")

    def test_a_small_screen_shows_both_clocks_a_restart_and_every_total(self):
        daemon = self.daemon()
        terminal = self.terminal("join", daemon.address, "--name", "ann", "--clock", "9m+0",
                                 size=(30, 9))
        terminal.expect(r"X ann.* [89]:\d\d.*O pl.* 9:00")
        daemon.stop()
        terminal.expect("restarting")
        self.daemon("--listen", daemon.address, state_dir=daemon.state_dir)
        terminal.expect("Connected again")
        terminal.type("5")
        terminal.expect(r"O(.|\n)*Your turn")
        terminal.type("q")
        terminal.expect(r"Played: +1 +Wins: 0\s+Losses: +1 +Ties: 0")

    def test_n_ends_with_the_cause_left_in_view(self):
        terminal = self.terminal("play", self.bound_port()[1], "--name", "ann")
        terminal.expect(r"Try again\?")
        terminal.type("n")
        terminal.expect_exit(1)
        terminal.expect("noughts play: cannot connect")

    def test_a_host_that_vanishes_ends_in_statistics(self):
        port, address = self.listening_port()
        terminal = self.terminal("play", address, "--name", "ann", "--dialect=digits1", "--trace")
        host = self.accept(port)
        host.expect("ann")
        host.send("bob\x1b[2J")
        terminal.expect(r"Your turn, ann(.|\n)*^< bob\\x1b\[2J")
        host.socket.close()
        terminal.expect(r"Final statistics(.|\n)*closed the connection")
        terminal.press("Space")
        terminal.expect_exit(1)


class Challenges(NoughtsTest):
    def test_one_that_waits_on_connecting_comes_before_the_house(self):
        port, address = self.listening_port()
        terminal = self.terminal("play", address, "--name", "ann")
        host = self.accept(port)
        host.expect("hello ann comments=off\n")
        host.send("welcome version=1 name=ann\nchallenge from=bob game=eight\n")
        terminal.expect("bob challenges you, for The Game of Eight")
        terminal.type("y")
        host.expect("accept bob\n")
        host.send("error code=no-match text=gone\n")
        host.expect("play\n")

    def test_between_matches_each_is_asked_and_both_series_are_counted(self):
        daemon = self.daemon()
        terminal = self.terminal("play", daemon.address, "--name", "ann", size=(50, 24))
        terminal.expect("Your turn")
        terminal.type("5")
        eventually(lambda: len(daemon.get("/matches/1")["moves"]) == 2, "the house's move")
        bob, cy = (self.join(daemon, name) for name in ("bob", "cy"))
        for challenger in (bob, cy):
            challenger.send("play connect4 vs=ann")
            challenger.expect("waiting")
        terminal.type("rr")
        terminal.expect("bob challenges you, for Connect Four")
        terminal.type("n")
        bob.expect("declined")
        terminal.expect("cy challenges you")
        terminal.click(r"\[ (Yes) \]")
        terminal.expect("Connect Four.*match")
        terminal.type("q")
        terminal.expect("Press any key")
        terminal.press("Enter")
        terminal.expect("status=0")
        self.assert_statistics(terminal.screen(), ("ann", "player1"), "player1", 1, 0, 1, 0)
        self.assert_statistics(terminal.screen(), ("ann", "cy"), "nobody", 0, 0, 0, 0)


class TwoFriends(NoughtsTest):
    def test_the_labs_whole_flow(self):
        host = self.terminal("host", "--listen", "127.0.0.1:0", TERM="tmux-256color")
        command = host.expect(r"  noughts (play \S+)")[1]
        ann = self.terminal(*command.split(), "--name", "ann")
        ann.expect("Waiting for player1 to accept")
        host.expect("ann asks to join")
        host.click(r"\[ (Yes) \]")
        host.expect(r"ann's turn \(X\)")
        host.type("5")
        host.expect("not your turn")
        for ply, move in enumerate("14253"):
            (ann, host)[ply % 2].expect("Your turn")
            (ann, host)[ply % 2].type(move)
            (ann, host)[ply % 2].expect(rf"{ply + 1}\. {move}")
        host.expect(r"You lose.*\s+Review: player1's.*\s+Waiting for ann to decide")
        ann.expect(r"Play again\?(.|\n)*You win!")
        ann.type("Y")
        ann.expect("Your turn")
        ann.type("Q")
        names = ("ann", "player1")
        for terminal, wins in ((ann, 1), (host, 0)):
            terminal.expect("Press any key")
            self.assert_statistics(terminal.screen(), names, "ann", 1, wins, 1 - wins, 0)
            terminal.press("Enter")
            terminal.expect_exit()


class PlainInATerminal(NoughtsTest):
    def test_commands_work_during_the_opponents_turn(self):
        daemon = self.daemon()
        bob = self.join(daemon, "bob")
        bob.send("play vs=anyone")
        bob.expect("waiting")
        terminal = self.terminal("play", daemon.address, "--name=ann", "--vs=anyone", "--plain")
        terminal.expect("Your turn")
        terminal.type("5\n")
        terminal.expect("bob's turn")
        terminal.type("\nBoard\n")
        terminal.expect("Row 2: empty, X, empty")
        terminal.type("resign\n")
        self.assertEqual(bob.expect("over")["reason"], "resigned")


class Spectating(NoughtsTest):
    def test_a_live_match_is_picked_and_then_replayed(self):
        daemon = self.daemon()
        players = self.pair(daemon)
        self.pair(daemon, "cy", "di", "connect4")
        terminal = self.terminal("watch", daemon.address)
        terminal.click("(cy) against di, Connect Four")
        terminal.expect("cy's turn")
        terminal.press("Escape")
        terminal.click("(ann) against bob")
        terminal.expect("ann's turn")
        self.play_moves(players, "14253")
        terminal.expect("The winner is ann")
        terminal.type("q")
        terminal.expect_exit()

        terminal = self.terminal("replay", players[0].match, "--http", daemon.http_address)
        terminal.expect("The start of the match")
        terminal.press("Right", "Right")
        terminal.expect(r"bob \(O\) plays 4\.\s+Review: bob's first move, cell 4, lost")
        terminal.press("End")
        terminal.expect("The winner is ann")
        terminal.type("q")
        terminal.expect_exit()

    def test_following_goes_on_to_the_next_match(self):
        daemon = self.daemon()
        terminal = self.terminal("watch", daemon.address)
        terminal.expect("Waiting for a match")
        players = self.pair(daemon)
        terminal.expect("ann's turn")
        self.pair(daemon, "cy", "di", "eight")
        self.play_moves(players, "14253")
        terminal.expect("cy's turn")
