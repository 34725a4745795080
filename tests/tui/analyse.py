"""noughts analyse, as a person and as a script use it."""

import json
import subprocess

from harness import ProgramTest, program, run


def answers(output):
    return [(each["value"], each["exact"], each["best"]) for each in map(json.loads, output)]


class Analyse(ProgramTest):
    def analyse(self, game, *words, stdin=""):
        return run("noughts", "analyse", "--game", game, *words, stdin=stdin)

    def test_text_names_every_move_that_keeps_the_value(self):
        sentences = {
            "5": "O is to move, and ties with perfect play. Best: 1, 3, 7 or 9.",
            "1 2": "X is to move, and wins with perfect play. Best: 4, 5 or 7.",
            "125": "O is to move, and loses with perfect play, whatever the move. Best try: 9.",
            "12539": "The match is over: X has won.",
        }
        for moves, sentence in sentences.items():
            self.assertIn(sentence, self.analyse("tictactoe", *moves.split()).stdout)

    def test_each_line_gets_one_answer_and_a_bad_one_stops_nothing(self):
        done = self.analyse("tictactoe", "--json", stdin="1\n55\n1 x\n1, 4, 2, 5\r\n12539")
        self.assertEqual(
            answers(done.stdout.splitlines()),
            [("tie", True, "5"), *[(None, False, None)] * 2, ("win", True, "3")]
            + [("loss", True, None)],
        )
        self.assertRegex(done.stderr, r'line 2: move 2, "5", .* in tictactoe: .*\n.*line 3: .*"x"')
        self.assertEqual(done.returncode, 1)

    def test_an_answer_comes_before_the_next_line_is_read(self):
        analyse = self.start("noughts", "analyse", "--game", "eight", "--json")
        analyse.type("")
        analyse.expect('"value":"loss"')
        analyse.type("3" * 5000)
        analyse.expect("line 2: a line may be at most 4096 bytes")
        analyse.type("3 2")
        analyse.expect('"value":"win","exact":true,"best":"3"')

    def test_a_file_reads_the_same_in_any_encoding(self):
        path = self.temp_dir() / "positions"
        for encoding in "utf-8-sig", "utf-16":
            path.write_bytes("1\r\n1425\r\n".encode(encoding))
            with path.open() as file:
                output = subprocess.check_output(
                    [program("noughts"), "analyse", "--json"], stdin=file
                )
            self.assertEqual(answers(output.splitlines()), [("tie", True, "5"), ("win", True, "3")])

    def test_connect_four_is_exact(self):
        [(value, exact, best)] = answers([self.analyse("connect4", "--json", "3344").stdout])
        self.assertEqual((value, exact), ("win", True))
        self.assertIn(best, "25")

    def test_an_estimate_says_that_it_is_one(self):
        flags = "ultimate", "--time", "20ms"
        [(value, exact, best)] = answers([self.analyse(*flags, "--json", "E5").stdout])
        self.assertEqual((value, exact), (None, False))
        self.assertRegex(best, "^[d-f][4-6]$")
        self.assertRegex(self.analyse(*flags, "e5").stdout, r"O is to move, .*%.* \(an estimate\)")

    def test_an_illegal_move_on_the_command_line_is_a_usage_error(self):
        done = self.analyse("connect4", "1111111")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn('move 7, "1", is not legal', done.stderr)

    def test_a_position_in_place_of_moves_is_named_as_the_mistake(self):
        for position in "position=X...O....", "X...O....":
            done = self.analyse("tictactoe", position)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn("looks like a position: give the moves that led to it", done.stderr)
