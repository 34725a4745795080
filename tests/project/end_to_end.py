"""The main job, with every program real: a daemon, players of each kind, and HTTP."""

import json
import socket
import subprocess

from harness import PATIENCE, ProgramTest, run

TOTALS = ("played", "wins", "losses", "ties")


def totals_in(record):
    return {key: record[key] for key in TOTALS}


class EndToEnd(ProgramTest):
    def netcat(self, daemon, script):
        command = ["nc", "-N", "127.0.0.1", str(daemon.port)]
        return subprocess.check_output(command, input=script, text=True, timeout=PATIENCE)

    def test_netcat_gets_player1_and_a_move(self):
        self.assertRegex(self.netcat(self.daemon(), "ann\n5\n"), r"\Aplayer1\n[1379]\n\Z")

    def test_a_bare_socket_gets_the_same_without_newlines(self):
        with socket.create_connection(("127.0.0.1", self.daemon().port), PATIENCE) as client:
            client.sendall(b"ann")
            self.assertEqual(client.recv(1024), b"player1")
            client.sendall(b"5")
            self.assertIn(client.recv(1024), [b"1", b"3", b"7", b"9"])

    def test_a_script_plays_a_series_at_the_full_level(self):
        script = "hello ann comments=off\nplay eight\n1\nresign\nPlay Again\n1\nFun Times\n"
        lines = self.netcat(self.daemon(), script).splitlines()
        match = "start turn moved moved turn over".split()
        words = [line.split()[0] for line in lines]
        self.assertEqual(words, ["welcome", *match, *match, "stats", "bye"])
        self.assertEqual(
            lines[-2], "stats first=ann second=player1 last=player1 played=2 wins=0 losses=2 ties=0"
        )

    def test_http_shows_a_move_as_soon_as_its_player_has_heard_of_it(self):
        daemon = self.daemon()
        ann, _ = self.pair(daemon)
        ann.send("move 5")
        ann.expect("moved")
        (live,) = daemon.get("/status")["live"]
        self.assertEqual((live["position"], live["turn"]), ("....X....", "second"))

    def test_the_plain_client_plays_the_house_at_both_levels(self):
        daemon = self.daemon()
        for name, flags in (("ann", []), ("bob", ["--dialect", "digits1"])):
            # Cells that are taken are refused, and digits do not answer "play again?".
            typed = "".join(f"{cell}\n" for cell in range(1, 10)) + "n\n"
            played = run("noughts", "play", daemon.address, "--name", name, *flags, stdin=typed)
            self.assertEqual(played.returncode, 0, played.stderr)
            (match,) = daemon.get(f"/matches?player={name}")["matches"]
            self.assertEqual((match["second"], match["reason"]), ("player1", "rules"))

    def test_the_totals_equal_the_bots_own_counts_also_after_a_restart(self):
        daemon = self.daemon()
        bots = {
            (name, game): self.start(
                "noughts-bot", daemon.address, "--name", name, "--vs", other, "--game", game,
                "--strategy", "random", "--matches", 1000, "--json",
            )
            for game in ("tictactoe", "eight")
            for name, other in (("ann", "bob"), ("bob", "ann"))
        }
        counts = {}
        for key, bot in bots.items():
            self.assertEqual(bot.wait(), 0, bot.output)
            counts[key] = totals_in(json.loads(bot.expect(r"^\{.*\}$")[0]))

        self.assert_totals(daemon, counts)
        self.assertEqual(daemon.stop(), 0)
        self.assert_totals(self.daemon(state_dir=daemon.state_dir), counts)

    def assert_totals(self, daemon, counts):
        self.assertEqual(daemon.get("/status")["played"], 2000)
        for (name, game), count in counts.items():
            self.assertEqual(totals_in(daemon.get(f"/players/{name}")["by_game"][game]), count)
