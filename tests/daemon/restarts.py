"""Live matches and series over a stop or a crash."""

import signal

from harness import eventually
from state import StateTest, database, limit_file_size


class RestartTest(StateTest):
    def setUp(self):
        self.host = self.daemon()

    def restart(self, number=signal.SIGTERM):
        status = self.host.stop(number)
        self.assertEqual(status, 0 if number == signal.SIGTERM else -number, self.host.output)
        self.start_again()

    def start_again(self):
        self.host = self.daemon(state_dir=self.host.state_dir)

    def resume(self, player):
        return self.join(self.host, player.welcome["name"], "resume=" + player.welcome["resume"])

    def replay(self, player):
        """Resumes, and returns the new connection and all that it hears up to its statistics."""
        back = self.resume(player)
        back.send("stats")
        lines = [back.read()]
        while lines[-1].word != "stats":
            lines.append(back.read())
        return back, lines

    def query(self, sql):
        with database(self.host.state_dir) as connection:
            return connection.execute(sql).fetchall()

    def wait_for_saved(self, *moves):
        rows = [(text,) for text in moves]
        sql = "SELECT moves FROM live_matches ORDER BY id"
        eventually(lambda: self.query(sql) == rows, f"the saved moves {moves}")

    def play(self, first, second, moves):
        for ply, move in enumerate(moves.split()):
            mover = (first, second)[ply % 2]
            mover.expect("turn")
            mover.send(move)
        while int(mover.expect("moved")["ply"]) < ply:
            pass


def words(lines):
    return " ".join(line.word for line in lines)


class Stops(RestartTest):
    def test_a_match_comes_back_with_its_moves_clocks_and_totals(self):
        ann, bob = self.pair(self.host, terms="clock=1m+1h")
        self.play(ann, bob, "1 4 2 5 3")
        for player in ann, bob:
            player.expect("over")
            player.send("again")
        self.play(ann, bob, "5 1")
        self.restart()
        self.assertEqual(ann.expect("bye", "over", "left", "away").line, "bye restart=yes")
        [(match, first_left, turn_left)] = self.query(
            "SELECT id, first_left, turn_left FROM live_matches"
        )
        self.assertGreater(first_left, 3600 * 1000)
        self.restart()

        self.assertEqual(self.host.get(f"/matches/{match}")["state"], "live")
        bob, lines = self.replay(bob)
        self.assertEqual(words(lines), "start moved moved away stats")
        self.assertEqual((lines[-1]["losses"], lines[-1]["last"]), ("1", "bob"))
        ann, lines = self.replay(ann)
        self.assertEqual(words(lines), "start moved moved turn stats")
        self.assertEqual(int(lines[3]["time"]), turn_left)
        ann.send("resign")
        self.assertEqual(bob.expect("over")["result"], "win")
        self.assertEqual(self.query("SELECT * FROM live_matches"), [])
        self.restart(signal.SIGKILL)
        self.assertEqual(self.host.get("/players/bob")["played"], 2)
        self.ctl(self.host.state_dir, "verify")

    def test_a_series_goes_on_after_a_stop_between_its_matches(self):
        ann, bob = self.pair(self.host, terms="eight clock=1m+0s")
        ann.send("1", "resign")
        bob.expect("over")
        self.restart()
        ann, lines = self.replay(ann)
        self.assertEqual(words(lines), "start moved over away stats")
        ann.send("again")
        ann.send("stats")
        self.assertEqual(ann.expect("stats")["losses"], "1")
        bob, lines = self.replay(bob)
        self.assertEqual(words(lines), "start moved over offer stats")
        bob.send("again")
        self.assertEqual(ann.expect("start")["game"], "eight")
        self.assertEqual(ann.expect("turn")["time"], "60000")

    def test_a_lab_match_is_aborted(self):
        for number in signal.SIGTERM, signal.SIGKILL:
            lab = self.connect(self.host.port)
            lab.send("cat", "5")
            sql = "SELECT id FROM live_matches WHERE moves != ''"
            [(match,)] = eventually(lambda: self.query(sql), "the saved match")
            self.restart(number)
            eventually(lambda: self.host.get(f"/matches/{match}")["reason"] == "aborted", "its end")
            eventually(lambda: not self.query("SELECT * FROM open_series"), "no saved series")
            self.assertEqual(self.host.get("/status")["played"], 0)

    def test_nothing_is_kept_of_players_who_have_quit(self):
        ann, bob = self.pair(self.host)
        self.wait_for_saved("")
        for player in ann, bob:
            player.send("quit")
            player.expect("bye")
        for table in "open_series", "open_series_totals", "live_matches":
            eventually(lambda: not self.query(f"SELECT * FROM {table}"), f"an empty {table}")

    def test_a_stop_waits_for_a_failing_disk(self):
        ann, bob = self.pair(self.host)
        limit_file_size(self.host, 0)
        self.play(ann, bob, "5 1")
        self.host.signal(signal.SIGTERM)
        ann.expect("bye")
        limit_file_size(self.host, None)
        self.assertEqual(self.host.wait(), 0)
        self.start_again()
        self.assertEqual(self.host.get(f"/matches/{ann.match}")["moves"], ["5", "1"])


class Crashes(RestartTest):
    def test_the_house_carries_on(self):
        ann = self.join(self.host, "ann")
        ann.send("play vs=house:best", "5")
        [(moves,)] = eventually(
            lambda: self.query("SELECT moves FROM live_matches WHERE moves != ''"), "saved moves"
        )
        self.restart(signal.SIGKILL)
        back = self.resume(ann)
        self.assertEqual([back.expect("moved")["move"] for _ in range(2)], moves.split())
        self.assertNotEqual(back.play_out()["result"], "win")
        self.assertEqual(self.host.get("/players/house:best")["played"], 1)

    def test_resume_codes_are_not_stored(self):
        ann, _ = self.pair(self.host)
        self.wait_for_saved("")
        self.host.stop(signal.SIGKILL)
        for path in self.host.state_dir.glob("noughts.db*"):
            self.assertNotIn(ann.welcome["resume"].encode(), path.read_bytes())

    def test_a_player_who_missed_the_result_hears_it(self):
        ann, bob = self.pair(self.host)
        self.play(ann, bob, "1 4 2 5")
        bob.close()
        ann.send("3", "quit")
        ann.expect("over")
        self.restart(signal.SIGKILL)
        _, lines = self.replay(bob)
        over = next(line for line in lines if line.word == "over")
        self.assertEqual((int(over["match"]), over["result"]), (bob.match, "loss"))
        self.assertEqual(lines[-1]["losses"], "1")
        self.assertEqual(self.host.get("/status")["played"], 1)

    def test_a_move_for_a_ply_that_was_lost_is_stale(self):
        ann, bob = self.pair(self.host)
        self.play(ann, bob, "5 1")
        self.wait_for_saved("5 1")
        self.host.stop(signal.SIGKILL)
        self.query("UPDATE live_matches SET moves = ''")
        self.start_again()
        back = self.resume(ann)
        back.send("move 9 ply=2")
        self.assertEqual(back.expect("error", "moved")["code"], "stale-move")


class RestoredSeats(RestartTest):
    def test_rows_that_cannot_be_read_stop_nothing(self):
        pairs = [self.pair(self.host, f"ann{i}", f"bob{i}") for i in range(5)]
        illegal, unknown, bad_seat, unnumbered, sound = (ann.match for ann, _ in pairs)
        self.host.stop()
        self.query(f"UPDATE live_matches SET moves = '5 5' WHERE id = {illegal}")
        self.query(f"UPDATE live_matches SET game = 'chess' WHERE id = {unknown}")
        self.query(f"UPDATE open_series SET first_seat = 'sofa' WHERE id = {bad_seat}")
        self.query(f"UPDATE live_matches SET id = 1e9 WHERE id = {unnumbered}")
        self.start_again()
        self.host.expect(f"match {illegal}: move 2, .* is illegal.*aborted")
        self.host.expect(f"match {unknown}: unknown game .chess.*dropped")
        self.wait_for_saved("")
        for match in illegal, bad_seat:
            self.assertEqual(self.host.get(f"/matches/{match}")["reason"], "aborted")
        self.assertEqual(int(self.resume(pairs[-1][0]).expect("turn")["match"]), sound)
        self.ctl(self.host.state_dir, "verify")

    def test_registering_a_name_takes_its_seats_away(self):
        online, _ = self.pair(self.host)
        offline, _ = self.pair(self.host, "cy", "di")
        self.restart()
        self.ctl(self.host.state_dir, "player", "add", "ann")
        self.host.stop()
        self.ctl(self.host.state_dir, "player", "add", "CY")
        self.start_again()
        self.wait_for_saved()
        for player in online, offline:
            self.assertEqual(self.host.get(f"/matches/{player.match}")["reason"], "aborted")
