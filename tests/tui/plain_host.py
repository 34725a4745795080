"""`noughts host` through pipes."""

import json

from harness import fetch
from rig import NoughtsTest


class Hosting(NoughtsTest):
    def host(self, *flags):
        host = self.noughts("host", "--listen", "127.0.0.1:0", *flags)
        host.port = int(host.expect(r"  noughts play 127\.0\.0\.1:(\d+)\s")[1])
        return host

    def test_a_bare_lab_client_plays_two_matches(self):
        host = self.host()
        ann = self.dial(host.port)
        ann.send("ann")
        host.expect(r"ann asks to join.*\(y/n\)")
        host.type("Y")
        ann.expect("player1")
        for moves, replies, farewell in (("123", "45", "Play Again"), ("127", "456", "Fun Times")):
            start = len(host.output)
            for move, reply in zip(moves, [*replies, None]):
                ann.send(move)
                if reply:
                    host.type(reply)
                    ann.expect(reply)
            host.expect(r"The winner(.|\n)*Waiting for ann to decide", start)
            ann.send(farewell)
        self.assertEqual(host.wait(), 0)
        self.assertEqual(ann.rest(), "")
        self.assert_statistics(host.output, ("ann", "player1"), "player1", 2, 1, 1, 0)
        self.assertEqual(list(self.home.iterdir()), [])

    def test_auto_gives_netcat_lines_and_another_try(self):
        host = self.host("--dialect", "auto")
        host.expect(f"nc 127.0.0.1 {host.port}")
        for line in ("y", "4"):
            host.type(line)
        ann = self.dial(host.port)
        ann.send("ann\n")
        ann.expect("player1\n")
        ann.send("1\n")
        ann.expect("4\n")
        ann.send("4\n")
        ann.expect("error code=illegal-move")

    def test_our_client_gets_the_hosts_game_and_both_see_the_statistics(self):
        host = self.host("--game", "eight")
        for line in ("y", "3", "1"):
            host.type(line)
        output = self.piped("play", f":{host.port}", "--name", "ann", lines=["2", "2", "n"])
        self.assertEqual(host.wait(), 0)
        self.assert_statistics(output, ("ann", "player1"), "player1", 1, 0, 1, 0)
        self.assert_statistics(host.output, ("ann", "player1"), "player1", 1, 1, 0, 0)

    def test_each_joiner_is_named_in_turn(self):
        host = self.host()
        joiners = {name: self.join(host, name) for name in ("ann", "bob", "cy", "di")}
        for joiner in joiners.values():
            joiner.send("play")
            joiner.expect("waiting")
        joiners["bob"].send("quit")
        joiners["bob"].expect("bye")
        for name, answer in (("ann", "n"), ("bob", "y"), ("cy", "y")):
            host.expect(f"{name} asks to join")
            host.type(answer)
        joiners["ann"].expect("declined")
        self.assertEqual(joiners["cy"].expect("start")["seat"], "first")
        joiners["di"].expect("declined")
        host.expect("That player has gone")

    def test_a_joiner_hears_at_once_that_the_host_is_playing(self):
        host = self.host()
        host.type("y")
        ann = self.dial(host.port)
        ann.send("ann")
        ann.expect("player1")
        output = self.piped("play", f":{host.port}", "--name", "bob", lines=["5"], status=1)
        self.assertIn("player1 is playing someone else", output)
        cy = self.dial(host.port)
        cy.send("cy")
        self.assertIn("player1 is playing someone else", cy.rest())

    def test_the_host_can_quit_in_mid_match(self):
        host = self.host()
        ann = self.noughts("play", f":{host.port}", "--name", "ann")
        for line in ("y", "1", "quit"):
            host.type(line)
        for line in "59":
            ann.type(line)
        self.assertEqual((host.wait(), ann.wait()), (0, 0), ann.output)
        self.assertIn("You win! The winner is ann (X): player1 resigned.", ann.output)

    def test_it_gives_its_stated_name_and_says_why_a_lab_client_hangs(self):
        host = self.host("--host-name", "Player 2")
        host.type("y")
        ann = self.dial(host.port)
        ann.send("username,ann")
        ann.expect("Player 2")
        host.expect("is silent.*wrapped")

    def test_it_says_why_a_lab_client_was_dropped(self):
        host = self.host()
        host.type("y")
        ann = self.dial(host.port)
        ann.send("ann")
        ann.expect("player1")
        ann.send("0")
        self.assertEqual(host.wait(), 0)
        self.assertRegex(host.output, r'received "0".*digits0')

    def test_a_dialect_may_have_the_host_speak_first(self):
        dialect = self.home / "greeter.json"
        dialect.write_text(json.dumps({"cells": list("abcdefghi"), "greeting": ["Who?"]}))
        host = self.host("--dialect", dialect)
        host.expect(f"{host.port} --dialect {dialect}")
        self.dial(host.port).expect("Who?")

    def test_a_dialect_may_have_the_host_move_first_and_decide_on_a_rematch(self):
        dialect = self.home / "opener.json"
        dialect.write_text(json.dumps({"cells": list("123456789"), "first": "host", "gap_ms": 0}))
        host = self.host("--dialect", dialect)
        ann = self.dial(host.port)
        ann.send("ann")
        host.type("y")
        ann.expect("player1")
        for move, reply in (("1", "4"), ("2", "5"), ("3", "")):
            host.type(move)
            ann.expect(move)
            ann.send(reply)
        host.expect(r"You win!(.|\n)*Play again\?")
        host.type("n")
        self.assertEqual(ann.rest(), "Fun Times")

    def test_spectators_can_use_http(self):
        host = self.host("--http", "127.0.0.1:0")
        url = host.expect(r"Spectators open (\S+)\n")[1]
        self.assertEqual(fetch(url + "status").json["live_count"], 0)

    def test_a_busy_port_names_the_cure(self):
        _, address = self.listening_port()
        output = self.piped("host", "--listen", address, status=1)
        self.assertIn("another port with --listen", output)

    def test_the_end_of_input_ends_the_wait(self):
        output = self.piped("host", "--listen", "127.0.0.1:0")
        self.assertIn("Waiting for someone to join.\nThe input has ended", output)
