"""`noughts play` through pipes, against the daemon and against hosts played by hand."""

import re
import signal

from harness import run
from rig import NoughtsTest

WELCOME = "welcome version=1 name=ann resume=secret games=tictactoe\n"
START = "start match=1 game=tictactoe seat=first first=ann second=bob\n"


class Joining(NoughtsTest):
    def test_it_asks_for_host_port_and_name_and_offers_them_next_time(self):
        daemon = self.daemon()
        lines = ["no such", "localhost:1", "localhost", "0", daemon.port, "an n", "House", "Ann"]
        output = self.piped("play", lines=lines)
        for explanation in ("A host is", "host alone", "A port is", "and digits", "is reserved"):
            self.assertIn(explanation, output)
        self.assertIn("Ann (X) against player1 (O)", output)

        output = self.piped("play", lines=["", "", ""])
        self.assertIn(f"Host [localhost]: \nPort [{daemon.port}]: \nName [Ann]: \n", output)
        self.assertIn("Ann (X) against player1 (O)", output)

    def test_a_damaged_memory_is_passed_over(self):
        (self.home / "noughts-last-join").write_bytes(b"\x1b[2J:1 \xff")
        self.assertIn("Host [127.0.0.1]: ", self.piped("play"))

    def test_a_failed_connection_names_the_cause_and_n_ends(self):
        _, address = self.bound_port()
        output = self.piped("play", address, "--name", "ann", lines=["N", "unread"], status=1)
        self.assertRegex(output, r"Connection refused.*\nTry again\? \(y/n\): N\n")
        self.assertNotIn("unread", output)

    def test_the_http_port_is_not_taken_for_a_lab_host(self):
        address = self.daemon().http_address
        output = self.piped("play", address, "--name", "ann", lines=["n"], status=1)
        self.assertIn("that port speaks HTTP; players use the game port", output)
        self.assertNotIn("lab", output)

    def test_y_asks_for_host_and_port_again(self):
        _, address = self.bound_port()
        daemon = self.daemon()
        output = self.piped("play", address, "--name", "ann", lines=["Y", "", daemon.port])
        self.assertIn("ann (X) against player1 (O)", output)

    def test_a_registered_name_needs_its_token(self):
        daemon = self.daemon()
        tokens = self.home / "tokens"
        added = run("noughtsctl", "--state-dir", daemon.state_dir, "player", "add", "ann")
        tokens.write_text(added.stdout)
        output = self.piped("play", daemon.address, "--name", "ann", lines=["y", "", "", "bob"])
        self.assertIn("--token-file", output)
        self.assertIn("bob (X) against", output)

        output = self.piped("play", daemon.address, "--token-file", tokens, "--trace")
        self.assertIn("ann (X) against", output)
        self.assertIn("> hello ann", output)
        self.assertNotIn(added.stdout.split(",")[-1].strip(), output)

    def test_a_lab_host_is_recognised_and_the_printed_command_plays_it(self):
        port, address = self.listening_port()
        client = self.noughts("play", address, "--name", "ann")
        self.accept(port).send("player1")
        self.assertEqual(client.wait(), 1)
        self.assertIn("looks like a lab host", client.output)

        client = self.noughts(*re.search(r"^  noughts (.*)", client.output, re.M)[1].split())
        host = self.accept(port)
        host.expect("ann")
        host.send("player1")
        for answer, message in (("y", "Play Again"), ("n", "Fun Times")):
            for move, reply in (("1", "4"), ("2", "5"), ("3", "")):
                client.type(move)
                host.expect(move)
                host.send(reply)
            client.type(answer)
            host.expect(message)
        self.assertEqual(client.wait(), 0)
        self.assert_statistics(client.output, ("ann", "player1"), "ann", 2, 2, 0, 0)


class Playing(NoughtsTest):
    def against_bob(self, *flags):
        self.host = self.daemon()
        ann = self.noughts("play", self.host.address, "--name", "ann", "--vs", "bob", *flags)
        ann.expect("Waiting for bob")
        return ann, self.join(self.host, "bob")

    def test_a_loss_is_reviewed_and_the_opponent_may_end_the_series(self):
        ann, bob = self.against_bob("--seat", "first")
        bob.send("accept ann")
        for move, reply in zip("124", "537"):
            ann.type(move)
            bob.expect("turn")
            bob.send(reply)
        review = "ann's third move, cell 4, lost the match. Cell 7 would have tied"
        ann.expect(rf"You lose.*\nReview: {review}\.\nPlay again")
        bob.send("again")
        ann.expect("bob wants to play again")
        bob.send("quit")
        self.assertEqual(ann.wait(), 0)
        self.assertIn("bob has left.", ann.output)
        self.assert_statistics(ann.output, ("ann", "bob"), "bob", 1, 0, 1, 0)

    def test_the_command_shown_while_waiting_pairs_a_friend(self):
        ann, _ = self.against_bob("--game", "connect4", "--clock", "5m+1s")
        bob = self.noughts(*ann.expect(r"^  noughts (.*)\n")[1].split())
        bob.expect(r"Your turn, bob \(X\)\. Move \(\d:\d\d left\): ")
        ann.expect(r"Connect Four.*\nbob's turn \(X\)")

    def test_a_challenge_takes_none_of_a_scripts_answers(self):
        daemon = self.daemon()
        bob = self.join(daemon, "bob")
        bob.send("play eight vs=ann")
        bob.expect("waiting")
        output = self.piped("play", daemon.address, "--name", "ann", lines=["5"])
        self.assertRegex(output, "bob challenges you. To accept: .* --vs bob --game eight")
        self.assertIn("ann (X) plays 5", output)

    def test_a_declined_challenge_fails(self):
        ann, bob = self.against_bob()
        bob.send("decline ann")
        self.assertEqual(ann.wait(), 1)
        self.assertIn("bob has declined", ann.output)

    def test_the_end_of_input_ends_a_wait_for_an_opponent(self):
        output = self.piped("play", self.daemon().address, "--name", "ann", "--vs", "anyone")
        self.assertIn("Waiting for an opponent.", output)

    def test_an_interrupt_resigns_and_leaves_the_statistics(self):
        ann, bob = self.against_bob("--seat", "first")
        bob.send("accept ann")
        ann.type("5")
        bob.expect("turn")
        self.assertEqual(ann.stop(signal.SIGINT), 0)
        self.assertEqual(bob.expect("over")["reason"], "resigned")
        self.assert_statistics(ann.output, ("ann", "bob"), "ann", 1, 0, 1, 0)

    def test_the_clock_runs_out_at_the_prompt(self):
        ann = self.noughts("play", self.daemon().address, "--name", "ann", "--clock", "100ms+0s")
        ann.expect(r"ann ran out of time\.\nPlay again\?")

    def test_a_daemon_that_stops_for_good_is_given_up(self):
        daemon = self.daemon()
        ann = self.noughts("play", daemon.address, "--name", "ann", "--reconnect", "200ms")
        ann.expect("Your turn")
        self.assertEqual(daemon.stop(), 0)
        ann.expect(r"(?s)The host is restarting.*gave up reconnecting after 200ms")
        self.assertEqual(ann.wait(), 1)
        self.assert_statistics(ann.output, ("ann", "player1"), "nobody", 0, 0, 0, 0)


class BadHosts(NoughtsTest):
    def welcomed(self):
        self.port, address = self.listening_port()
        ann = self.noughts("play", address, "--name", "ann")
        host = self.accept(self.port)
        host.expect("hello ann comments=off\n")
        host.send(WELCOME)
        host.expect("play\n")
        return ann, host

    def test_a_broken_connection_is_resumed(self):
        ann, host = self.welcomed()
        host.send(START + "turn match=1 ply=0\n")
        ann.expect("Your turn")
        host.socket.close()
        host = self.accept(self.port)
        host.expect("hello ann resume=secret comments=off\n")
        host.send(WELCOME + START + "turn match=1 ply=0\n")
        host.expect("ping\n")
        host.send("pong\n")
        ann.expect(r"Reconnecting(.|\n)*Connected again")
        ann.type("5")
        host.expect("move 5 match=1 ply=0\n")

    def test_nonsense_fails_and_no_control_character_gets_through(self):
        ann, host = self.welcomed()
        host.send(START + "error code=busy text=\x1b[2J\x9b\x07\n")
        ann.expect(r"\?\[2J")
        host.send("moved match=1 ply=0 seat=first move=\x1b]0;title\x07\n")
        self.assertEqual(ann.wait(), 1)
        self.assertIn("noughts play: the host sent", ann.output)
        self.assertRegex(ann.output, r"\A[ -~\n]*\Z")
