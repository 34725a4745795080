"""The full screen in tmux, with no network: keys, clicks, and poor or changing terminals."""

from rig import NoughtsTest

PEOPLE = ("Player 1", "Player 2")


def cell(digit):
    """A free cell of a large board, which shows its move."""
    return rf" {{5}}({digit})(?: {{6}}|$)"


class Input(NoughtsTest):
    def test_a_series_is_played_by_mouse_alone(self):
        for term in ("xterm-256color", "tmux-256color"):
            with self.subTest(term):
                terminal = self.terminal(TERM=term)
                terminal.click("(Two) at this keyboard")
                terminal.click("(Tic)-tac-toe")
                for ply, digit in enumerate("14253"):
                    terminal.expect(f"{PEOPLE[ply % 2]}'s turn")
                    terminal.click(cell(digit))
                terminal.expect(r"The winner is Player 1 \(X\)")
                terminal.click(r"\[ (Yes) \]")
                terminal.expect("Player 1's turn")
                terminal.click(r"\[ (Quit) \]")
                terminal.expect("Press any key")
                self.assert_statistics(terminal.screen(), PEOPLE, "Player 1", 1, 1, 0, 0)
                terminal.press("x")
                terminal.expect_exit()
                self.assert_statistics(terminal.screen(), PEOPLE, "Player 1", 1, 1, 0, 0)

    def test_escape_goes_back_through_forms_and_menus(self):
        terminal = self.terminal()
        terminal.click("(Host) a game")
        terminal.click("(Connect) Four")
        for title in ("Where will your friend", "Which game"):
            terminal.expect(title)
            terminal.press("Escape")
        terminal.expect("Welcome")

    def test_arrows_and_digits_play_and_a_taken_cell_is_refused(self):
        terminal = self.terminal("local")
        terminal.expect("Player 1's turn")
        terminal.press("Up", "Left", "Left", "Enter", "9", "9")
        terminal.expect(r"1\. 1 +2\. 9 *$")
        terminal.expect("taken")

    def test_a_click_counts_when_a_key_arrives_with_it(self):
        for term in ("xterm-256color", "tmux-256color"):
            terminal = self.terminal("local", TERM=term)
            terminal.click(cell(7), then="8")
            terminal.expect(r"1\. 7 +2\. 8")

    def test_an_unknown_key_plays_no_move(self):
        terminal = self.terminal("local")
        terminal.expect("Player 1's turn")
        terminal.type("\x1b[57;3u" + "8")
        terminal.expect(r" 1\. 8 *$")

    def test_a_column_is_played_by_key_arrow_or_click(self):
        terminal = self.terminal("local", "--game", "connect4")
        terminal.expect("Player 1's turn")
        terminal.press("1", "Right", "Enter")
        terminal.click(r"6 +(7)$")
        terminal.expect(r"1\. 1 +2\. 5 *\n.* 3\. 7")

    def test_a_longer_move_is_typed_in_any_case(self):
        terminal = self.terminal("local", "--game", "ultimate")
        terminal.expect("Player 1's turn")
        terminal.type("E")
        terminal.expect("Move: e_")
        terminal.type("5a1d4")
        terminal.expect(r"1\. e5 +2\. d4")

    def test_resigning_takes_two_presses(self):
        terminal = self.terminal("local")
        terminal.expect("Player 1's turn")
        terminal.type("r5r")
        terminal.expect(r"Player 2's turn.*\s+Press r again")
        terminal.type("R")
        terminal.expect("Player 2 resigned")

    def test_the_review_can_be_stepped_through(self):
        terminal = self.terminal("local")
        terminal.expect("Player 1's turn")
        terminal.type("14253")
        terminal.expect(r"2\. 4\?")
        terminal.press("Up", "Up", "Up")
        terminal.expect(r"Player 2 \(O\) plays 4\.\s+Review: Player 2's first move, cell 4")
        terminal.type("n")
        terminal.expect(r"─┼─(.|\n)*Final statistics")


class Terminals(NoughtsTest):
    def test_the_last_move_and_the_winning_line_are_coloured(self):
        last, winning = r"\[48;5;239m", r"\[48;5;22m"
        terminal = self.terminal("local")
        terminal.expect("Player 1's turn")
        self.assertNotRegex(terminal.screen("-e", "-S", 1), f"{last}|{winning}")
        terminal.type("1425")
        terminal.expect(last, "-e", "-S", 1)
        terminal.type("3")
        terminal.expect(f"({winning}.*){{3}}", "-e")

    def test_it_needs_neither_colour_nor_unicode(self):
        for variables in ({"TERM": "vt100"}, {"NO_COLOR": "1"}):
            terminal = self.terminal("local", size=(30, 11), LC_ALL="C", **variables)
            terminal.expect("Player 1's turn")
            terminal.type("15")
            terminal.expect(r"X  2  3\s+4 \(O\) 6")
            self.assertTrue(terminal.screen().isascii())
            self.assertNotRegex(terminal.screen("-e"), r"\x1b\[[34][0-8]")

    def test_it_follows_a_resize_and_says_what_it_needs(self):
        terminal = self.terminal("local")
        terminal.expect("Player 1's turn")
        terminal.resize(24, 6)
        terminal.expect(r"needs a terminal of\s+30x9")
        terminal.resize(100, 40)
        terminal.expect(r"^.{91}\[ Quit \]")
        terminal.click(cell(9))
        terminal.expect(r"1\. 9")

    def test_a_terminal_that_cannot_draw_gets_prompts(self):
        for term in ("dumb", "no-such-terminal"):
            terminal = self.terminal("local", TERM=term)
            terminal.expect(r"Player 1's turn \(X\)\. Move:")
            terminal.press("C-d")
            terminal.expect_exit()

    def test_ctrl_c_restores_the_terminal_and_leaves_the_statistics(self):
        terminal = self.terminal("local")
        terminal.expect("Player 1's turn")
        terminal.press("C-c")
        terminal.expect_exit()
        self.assert_statistics(terminal.screen(), PEOPLE, "nobody", 0, 0, 0, 0)

    def test_ctrl_z_lends_the_terminal_to_the_shell(self):
        terminal = self.terminal("local")
        terminal.expect("Player 1's turn")
        terminal.press("C-z")
        terminal.expect(r"status=\d")
        terminal.expect_restored()
        terminal.resize(90, 24)
        terminal.type("fg\n")
        terminal.expect(r"^.{81}\[ Quit \]")
        self.assertEqual(terminal.tmux("display", "-p", "#{mouse_any_flag}"), "1\n")
        terminal.press("Up", "Enter")
        terminal.expect(r"1\. 2")
