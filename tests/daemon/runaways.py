"""Clients in a loop, seats held for absent players, and the operator's kick and ban."""

import signal
import socket

from harness import PATIENCE, eventually
from state import StateTest, play


def lab_visit(daemon, name, *lines):
    """A lab client that waits for an answer to each line, and then closes. Returns the last."""
    with socket.create_connection(("127.0.0.1", daemon.port), PATIENCE) as connection:
        for line in (name, *lines):
            connection.sendall(line.encode() + b"\n")
            answer = connection.recv(1000).decode()
    return answer


class RunawayTest(StateTest):
    def hold_seat(self, daemon, name):
        """Leaves in mid-match, and returns the resume code."""
        connections = daemon.get("/status")["connections"]
        player = self.join(daemon, name)
        player.send("play vs=house", "5")
        player.expect("moved")
        player.close()
        eventually(lambda: daemon.get("/status")["connections"] <= connections, "the drop")
        return "resume=" + player.welcome["resume"]

    def series(self, daemon, name, count):
        def ended():
            rows = daemon.fetch(f"/players/{name}/series?limit=200").json.get("series", [])
            return len(rows) == count and all(row["ending"] for row in rows) and rows

        return eventually(ended, f"{count} series of {name}")


class HeldSeats(RunawayTest):
    def test_they_fill_the_server_but_their_players_come_back(self):
        daemon = self.daemon("--max-connections", "2", "--grace", "10m")
        codes = {name: self.hold_seat(daemon, name) for name in ("ann", "bob")}
        for _ in range(2):
            self.assertEqual(self.greeting(daemon, "late"), "server-full")
            self.assertEqual(self.greeting(daemon, "ann", "resume=guess"), "server-full")
            self.assertIn("code=server-full", lab_visit(daemon, "late"))
            for _ in range(3):
                self.connect(daemon.port)  # Those who say nothing keep nobody out.
            for name, code in codes.items():
                self.assertEqual(self.greeting(daemon, name, code), "welcome")
            self.assertEqual(daemon.stop(), 0)
            daemon = self.daemon("--max-connections", "2", state_dir=daemon.state_dir)

    def test_kick_frees_them(self):
        daemon = self.daemon("--max-connections", "1", "--grace", "10m")
        self.hold_seat(daemon, "ann")
        answer = self.ctl_json(daemon.state_dir, "kick", "ANN")
        self.assertEqual((answer["connections"], answer["held_seats"]), (0, 1))
        self.ctl(daemon.state_dir, "kick", "ann", status=1)
        self.assertEqual(self.greeting(daemon, "bob"), "welcome")


class Loops(RunawayTest):
    def test_a_name_alone_stores_a_series_and_no_match(self):
        daemon = self.daemon()
        lab_visit(daemon, "ann")
        (row,) = self.series(daemon, "ann", 1)
        self.assertEqual((row["ending"], row["played"], row["complete"]), ("closed", 0, False))
        self.assertTrue(row["detail"])
        lab_visit(daemon, "bob", "5")
        self.assertEqual(self.series(daemon, "bob", 1)[0]["losses"], 1)
        matches = eventually(lambda: daemon.get("/matches?state=finished")["matches"], "a match")
        self.assertEqual([(match["first"], match["rated"]) for match in matches], [("bob", False)])
        self.assertEqual(daemon.get("/status")["aborted"], 0)
        self.assertIn("closed", daemon.fetch("/players/ann/series?format=text").text)
        self.assertIn(",closed,false,", daemon.fetch("/players/ann/series?format=csv").text)

    def test_a_loop_is_named_and_bounded_and_others_play_on(self):
        daemon = self.daemon()
        for _ in range(1000):
            lab_visit(daemon, "loop", "5")
            if "in a loop" in daemon.output:
                break
        daemon.expect(r"loop at 127\.0\.0\.1 connects in a loop")
        for number in range(20):
            lab_visit(daemon, f"student{number}", "5")
            daemon.expect(rf"statistics for student{number}:")
        self.assertNotRegex(daemon.output, r"student\d+ at \S+ connects in a loop|changing names")
        self.series(daemon, "loop", 100)
        self.assertEqual(daemon.get("/leaderboard")["players"], [])
        self.ctl(daemon.state_dir, "verify")

    def test_a_bot_that_finishes_its_matches_is_not_slowed(self):
        daemon = self.daemon()
        for _ in range(130):
            bot = self.join(daemon, "bot")
            play(bot)
            bot.send("again")
            bot.expect("start")
            bot.close()
        self.assertNotIn("in a loop", daemon.output)


class Bans(RunawayTest):
    def names(self, daemon):
        """Of everyone in the lists that the page shows."""
        leaders = {player["name"] for player in daemon.get("/leaderboard")["players"]}
        matches = daemon.get("/matches")["matches"]
        return leaders | {match[seat] for match in matches for seat in ("first", "second")}

    def test_a_name_is_sent_away_kept_out_and_hidden_until_it_is_unbanned(self):
        daemon = self.daemon()
        rude, ann = self.join(daemon, "Rude"), self.join(daemon, "ann")
        play(rude)
        play(ann)
        self.ctl(daemon.state_dir, "ban", "rude")
        self.assertEqual(rude.expect("error")["code"], "banned")
        daemon.stop(signal.SIGKILL)
        daemon = self.daemon(state_dir=daemon.state_dir)
        self.assertEqual(self.greeting(daemon, "RUDE"), "banned")
        self.assertIn("code=banned", lab_visit(daemon, "rude"))
        self.assertEqual(self.names(daemon), {"ann", "house:random"})
        self.assertEqual(len(daemon.get("/matches?player=rude")["matches"]), 1)
        self.assertIn("Rude", daemon.fetch("/matches?format=csv").text)
        self.ctl(daemon.state_dir, "verify")

        self.ctl(daemon.state_dir, "unban", "RUDE")
        self.assertEqual(self.greeting(daemon, "rude"), "welcome")
        self.assertIn("Rude", self.names(daemon))

    def test_an_address_from_status_can_be_banned(self):
        daemon = self.daemon()
        self.hold_seat(daemon, "bob")
        ann = self.join(daemon, "ann")
        address = self.ctl_json(daemon.state_dir, "status")["online"][0]["address"]
        self.assertIn("127.0.0.1", self.ctl(daemon.state_dir, "status").stdout)
        answer = self.ctl_json(daemon.state_dir, "ban", address + ":4000")
        self.assertEqual((answer["connections"], answer["held_seats"]), (1, 1))
        self.assertEqual(ann.expect("error")["code"], "banned")
        self.assertEqual(self.connect(daemon.port).read()["code"], "banned")
        self.ctl(daemon.state_dir, "unban", address)
        self.assertEqual(self.greeting(daemon, "ann"), "welcome")

    def test_they_work_without_a_daemon_and_refuse_nonsense(self):
        daemon = self.daemon()
        state = daemon.state_dir
        self.assertEqual(daemon.stop(), 0)
        for target in ("127.0.0.0/8", "2001:DB8:0::1", "127.0.0.0/8"):
            self.ctl(state, "ban", target)
        for words in (("ban", "a b"), ("ban", "1.2.3"), ("ban", "player1"), ("unban", "ann")):
            self.assertIn(words[1], self.ctl(state, *words, status=1).stderr)
        targets = {ban["target"] for ban in self.ctl_json(state, "bans")["bans"]}
        self.assertEqual(targets, {"127.0.0.0/8", "2001:db8::1"})
        self.assertEqual(self.connect(self.daemon(state_dir=state).port).read()["code"], "banned")
