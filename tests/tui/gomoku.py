"""Gomoku's large board, and its moves of two digits, in both backends."""

from rig import NoughtsTest


class Gomoku(NoughtsTest):
    def test_it_is_played_by_name_arrow_and_click_at_80x24(self):
        terminal = self.terminal("local", "--game", "gomoku")
        terminal.expect(r" a  b  c .* o +(?s:.*)\n +15 ")
        terminal.type("h8o15a1")
        terminal.expect(r"Move: a1_ \(Enter plays it\)")
        terminal.press("Enter")
        terminal.expect(r"1\. h8 +2\. o15 *\n.* 3\. a1")
        terminal.click(r"^ +12 +\S  (\S)")
        terminal.expect(r"4\. b12")
        terminal.press("Up", "Right", "Enter")
        terminal.expect(r"5\. c10")

    def test_a_narrow_terminal_drops_the_panel_and_keeps_the_board(self):
        terminal = self.terminal("local", "--game", "gomoku", size=(70, 24))
        terminal.expect(r"Player 2 *\n(?s:.*)\n +15( +\S){15} *\n")

    def test_plain_mode_draws_it_or_says_it(self):
        moves = "h8 a10 i8 a11 j8 a12 k8 a13 l8".split()
        output = self.piped("local", "--game", "gomoku", lines=moves)
        self.assertIn(" 8  .  .  .  .  .  .  .  X  X  X  X  X  .  .  .\n", output)
        output = self.piped("local", "--game", "gomoku", "--words", lines=moves[:3])
        self.assertIn("The board is empty.\n", output)
        self.assertIn("Row 8: X at h8, X at i8.\nRow 10: O at a10.\n"
                      "Legal moves: any free cell from a1 to o15.\n", output)
