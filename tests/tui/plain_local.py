"""The command line, the start screen and `noughts local`, through pipes."""

import os
import re
from pathlib import Path

from harness import eventually, run
from rig import NoughtsTest

PEOPLE = ("Player 1", "Player 2")


class CommandLine(NoughtsTest):
    def test_usage_errors_name_the_cause(self):
        for arguments, cause in [
            ("hots", "did you mean host?"),
            ("jion", "did you mean join?"),
            ("stop", "choose play, host"),
            ("join --game tic-tac-toe --seat third", "not a side"),
            ("local --game connect-four --seat third", "not a side"),
            ("local --game chess", "choose from tictactoe"),
            ("local --vs bob", "house or house:LEVEL"),
            ("local --seat second", "--seat needs --vs"),
            ("play --dialect auto", "a client cannot work out"),
            ("play --name a_b", "letters and digits"),
            ("play a:b", "the port in"),
            ("watch --match 0", "--match"),
            ("replay", "which match?"),
            ("replay x", "ID: "),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.piped(*arguments.split(), status=2))

    def test_help_is_a_word_too_and_plain_may_come_first(self):
        self.assertEqual(self.piped("help"), self.piped("--help"))
        self.assertIn("Game of Eight!", self.piped("--plain", "local", "--game", "eight"))

    def test_the_start_screen_leads_to_a_game_and_back(self):
        output = self.piped(lines=["1", "back", "99", "2", "connect4", "3", "4"])
        self.assertEqual(output.count("Welcome to Noughts"), 2)
        self.assertIn("Please type a number from 1 to 7", output)
        self.assertIn("Connect Four: Player 1 (X) against Player 2 (O).", output)
        self.assertIn("Player 1 (X) plays 4.", output)

    def test_the_start_screen_chooses_game_and_opponent_at_a_host(self):
        daemon = self.daemon()
        output = self.piped(lines=["3", "3", "2", "127.0.0.1", daemon.port, "ann"])
        self.assertRegex(output, r"Eight, match \d+: ann \(X\) against house:easy \(O\)")


class Eight(NoughtsTest):
    def test_both_sample_runs_to_the_letter(self):
        for name in ("eight-1.txt", "eight-2.txt"):
            sample = Path(__file__).with_name(name).read_text()
            typed = re.findall(r": (\d)$", sample, re.M)
            output = self.piped("local", "--game", "eight", "--plain", lines=typed)
            self.assertEqual(output, sample)

    def test_what_is_no_number_is_not_a_legal_move(self):
        nonsense = ["x", "", "2.5", "-1", "2\0", "9" * 5000, "\x1b[2J"]
        output = self.piped("local", "--game", "EIGHT", lines=[*nonsense, " 3\r"])
        self.assertEqual(output.count("That is not a legal move.\n"), len(nonsense))
        self.assertEqual(re.findall(r"The score is (\d)", output), ["3"])
        self.assertNotIn("same as the last", output)
        self.assertNotIn("\x1b", output)


class Local(NoughtsTest):
    def test_a_series_counts_wins_ties_and_resignations(self):
        lines = [*"14253", "Y", *"123546879", "maybe", "YES", "RESIGN", "N"]
        output = self.piped("local", lines=lines)
        self.assertIn("The winner is Player 1 (X).\nReview: Player 2's first move", output)
        self.assertIn("It's a tie.", output)
        self.assertIn("Please answer y or n.", output)
        self.assertIn("The winner is Player 2 (O): Player 1 resigned.", output)
        self.assert_statistics(output, PEOPLE, "Player 1", 3, 1, 1, 1)

    def test_a_refused_move_is_explained_and_costs_no_turn(self):
        output = self.piped("local", lines=["5", "5", "10", "1"])
        self.assertEqual(output.count("That is not a legal move: "), 2)
        self.assertIn("Move 2: Player 2 (O) plays 1.", output)

    def test_the_board_can_be_heard_in_words(self):
        output = self.piped("local", lines=["5", "1", "Board"])
        self.assertIn("Row 1: O, empty, empty.\nRow 2: empty, X, empty.\n", output)
        self.assertIn("Legal moves: 2, 3, 4, 6, 7, 8, 9.", output)

    def test_words_replace_every_drawing(self):
        for game, moves, words in [
            ("tictactoe", "14253", "Row 1: X, X, X.\nRow 2: O, O, empty.\n"),
            ("connect4", "112", "Column 1, from the bottom: X, O.\nColumn 2, from the bottom: X."),
            ("ultimate", ["e5", "d5"], "c6: empty.\nBoard d4 to f6: O at d5, X at e5.\n"),
            ("ultimate", "e5 d4 b2 e4 e2 f4".split(), "d4 to f6: won by O."),
        ]:
            output = self.piped("local", "--game", game, "--words", lines=moves)
            self.assertIn(words, output)
            self.assertNotIn("|", output)
        output = self.piped("local", "--game", "eight", "--vs", "house", "--words")
        self.assertIn("quit.\nscore: 0\ntarget: 8\nLegal moves: 1, 2, 3.\n", output)

    def test_the_house_wins_eight_from_the_second_seat(self):
        output = self.piped("local", "--game", "eight", "--vs", "house", lines="123" * 6)
        self.assertIn("You lose. The winner is player1 (O).\nReview: no move was a mistake", output)

    def test_the_house_searches_in_a_deep_game_and_may_move_first(self):
        output = self.piped("local", "--game", "ultimate", "--vs", "house:best", "--seat", "second")
        self.assertRegex(output, r"Move 1: house:best \(X\) plays [a-i][1-9]\.")

    def test_it_sleeps_while_it_waits_for_a_move(self):
        game = self.noughts("local")
        game.expect("Move: ")
        status = Path(f"/proc/{game.pid}/status")
        samples = []

        def has_settled():
            samples.append(re.findall(r"ctxt_switches:\s+\d+|State:.*", status.read_text()))
            return "sleeping" in samples[-1][0] and samples[-5:] == [samples[-1]] * 5

        self.assertTrue(eventually(has_settled, "it to sleep"))

    def test_a_closed_input_is_one_that_has_ended(self):
        done = run("noughts", "local", preexec_fn=lambda: os.close(0), env=self.environment)
        self.assertEqual(done.returncode, 0)
        self.assert_statistics(done.stdout, PEOPLE, "nobody", 0, 0, 0, 0)

    def test_output_that_is_lost_is_a_failure(self):
        done = run("noughts", "local", preexec_fn=lambda: os.close(1), env=self.environment)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot write the output", done.stderr)

    def test_nothing_is_stored(self):
        self.piped("local", "--vs", "house", lines=["5"])
        self.assertEqual(list(self.home.iterdir()), [])
