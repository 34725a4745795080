"""gomocup: engines under the arena and noughts-bot, played by a mock."""

import csv
import shlex
import sys

from harness import SOURCE_DIR, ProgramTest, run

MOCK = "gomocup:" + shlex.join([sys.executable, str(SOURCE_DIR / "tests/bots/gomocup_engine.py")])


def cell(move):
    return f"{ord(move[0]) - ord('a')},{int(move[1:]) - 1}"


class Gomocup(ProgramTest):
    def setUp(self):
        self.dir = self.temp_dir()

    def arena(self, strategy, *flags):
        done = run("noughts-arena", "--game", "gomoku", "--bot", "mock=" + strategy,
                   "--bot", "rival=easy", "--matches", 2, "--seed", 1, "--turn-time", "20s",
                   "--csv", "out.csv", *flags, cwd=self.dir)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.stderr = done.stderr
        with open(self.dir / "out.csv") as file:
            return list(csv.DictReader(file))

    def heard(self):
        """The lines of each process."""
        text = (self.dir / "heard.txt").read_bytes().decode()
        self.assertTrue(text.endswith("END\r\n"), text[-50:])
        return [part.split("\r\n")[:-1] for part in text.split("END\r\n")[:-1]]

    def test_it_hears_the_settings_and_then_each_move_of_the_other(self):
        matches = self.arena(MOCK, "--opening-plies", 0)
        self.assertEqual(len(self.heard()), 2)
        for match, lines in zip(matches, self.heard()):
            self.assertEqual(match["reason"], "rules")
            self.assertEqual(lines[:6], [
                "START 15", "INFO timeout_match 0", "INFO max_memory 0", "INFO rule 0",
                "INFO timeout_turn 20000", "INFO time_left 2147483647"])
            moves = match["moves"].split()
            is_first = match["first"] == "mock"
            turns = ["TURN " + cell(move) for move in moves[is_first:-1:2]]
            self.assertEqual([line for line in lines[1:] if not line.startswith("INFO")],
                             ["BEGIN"] * is_first + turns)
            self.assertEqual(moves[not is_first], "n15")
            self.assertIn("depth 2", match["comments"])
            self.assertNotIn("depth 1", match["comments"])

    def test_an_opening_comes_as_a_board_in_the_order_of_its_moves(self):
        (self.dir / "openings.txt").write_text("h8 a10 o2\n")
        matches = self.arena(MOCK + " cr", "--openings", "openings.txt")
        for match, lines in zip(matches, self.heard()):
            self.assertEqual(match["reason"], "rules")
            board = lines[lines.index("BOARD") + 1:lines.index("DONE")]
            if match["first"] == "mock":
                self.assertEqual(board, ["7,7,1", "0,9,2", "14,1,1",
                                         cell(match["moves"].split()[3]) + ",2"])
            else:
                self.assertEqual(board, ["7,7,2", "0,9,1", "14,1,2"])
            self.assertEqual(lines.count("BOARD"), 1)

    def test_it_plays_on_a_server_by_the_clock_and_is_killed_if_it_stays(self):
        host = self.daemon("--house", "easy")
        done = run("noughts-bot", host.address, "--name", "ann", "--game", "gomoku",
                   "--clock", "1m+0s", "--strategy", MOCK + " deaf", cwd=self.dir)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(host.get("/matches")["matches"][0]["reason"], "rules")
        lines, = self.heard()
        self.assertIn("INFO timeout_match 60000", lines)
        self.assertIn("INFO timeout_turn 5000", lines)
        left = [int(line.split()[2]) for line in lines if "time_left" in line]
        self.assertTrue(5000 < left[-1] < left[0] <= 60000, left)

    def test_it_hears_of_its_own_clock_in_the_arena(self):
        self.arena(MOCK, "--matches", 1, "--clock", "1h+0s", "--set", "mock:clock=1m+0s")
        lines, = self.heard()
        self.assertIn("INFO timeout_match 60000", lines)
        left = [int(line.split()[2]) for line in lines if "time_left" in line]
        self.assertTrue(0 < left[-1] <= left[0] == 60000, left)

    def test_a_forfeit_names_its_cause(self):
        script = "gomocup:echo OK; echo %s; cat >/dev/null"
        for strategy, cause in {
            MOCK + " size20": '"ERROR only 20", but it should have answered START 15 with OK',
            MOCK + " confused": 'exited with status 3; it had said "ERROR no weights"',
            script % "15,0": "not a COLUMN,ROW",
            script % "7": "not a COLUMN,ROW",
            script % "7,7,1": "not a COLUMN,ROW",
            script % "7,7; echo 7,7": "that cell is taken",
        }.items():
            with self.subTest(cause):
                self.arena(strategy, "--opening-plies", 0)
                self.assertIn(cause, self.stderr)

    def test_it_plays_no_other_game(self):
        done = run("noughts-arena", "--game", "connect4", "--bot", "a=" + MOCK, "--bot", "b=easy")
        self.assertEqual(done.returncode, 2)
        self.assertIn("gomocup: bots play gomoku, not connect4", done.stderr)
