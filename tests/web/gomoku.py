"""Gomoku on a server: its long lines and large replies, a restart, and bots."""

import json

from fixtures import SpectatorTest
from harness import run

CELLS = [f"{column}{row}" for row in range(1, 16) for column in "abcdefghijklmno"]


def tie():
    """All 225 moves. Pairs of cells alternate along a row, and each row is the last's opposite."""
    sides = [[], []]
    for index, cell in enumerate(CELLS):
        sides[(index % 15 // 2 + index // 15) % 2].append(cell)
    return [sides[ply % 2][ply // 2] for ply in range(225)]


class Gomoku(SpectatorTest):
    def test_a_turn_lists_every_cell_and_a_full_board_survives_a_restart(self):
        ann, bob = self.begin(game="gomoku")
        turn = ann.expect("turn")
        self.assertEqual((turn["legal"].split(","), turn["position"]), (CELLS, "." * 225))
        moves = tie()
        self.move((ann, bob), " ".join(moves[:224]))
        self.assertEqual(self.server.stop(), 0)
        self.server = self.daemon(state_dir=self.server.state_dir)
        bob, ann = (self.join(self.server, old.welcome["name"], "resume=" + old.welcome["resume"])
                    for old in (bob, ann))
        self.assertEqual(ann.expect("turn")["legal"], moves[224])
        ann.send(moves[224])
        self.assertEqual(bob.expect("over")["result"], "tie")

        replay = self.server.get("/matches/1/replay")
        self.assertEqual((replay["match"]["moves"], len(replay["frames"])), (moves, 226))
        self.assertIn("\n  15  X  X  O  O  X", self.server.fetch("/matches/1?format=text").text)
        shown = run("noughts", "replay", "1", "--http", f"127.0.0.1:{self.server.http_port}")
        self.assertIn(f"plays {moves[224]}", shown.stdout, shown.stderr)

    def test_a_feed_starts_with_a_hundred_boards(self):
        for number in range(100):
            player = self.join(self.server, f"p{number}")
            player.send("play gomoku vs=house:random")
            player.expect("turn")
        feed = self.follow()
        events = [feed.event() for _ in range(100)]
        self.assertEqual(len({match["id"] for _, match in events}), 100)
        self.assertGreater(sum(len(json.dumps(match)) for _, match in events), 256 * 1024)

    def test_our_own_clients_play_it_and_follow_it(self):
        self.begin("h8 a10", game="gomoku")
        self.start("noughts", "watch", self.server.address).expect(r" 10 +O  \.")
        done = run("noughts-bot", self.server.address, "--name", "cy", "--game", "gomoku",
                   "--strategy", "easy", "--vs", "house:random", "--matches", 2, "--json")
        self.assertEqual(json.loads(done.stdout)["played"], 2, done.stderr)

    def test_an_arenas_workers_play_the_matches_that_it_would(self):
        def play(*flags):
            done = run("noughts-arena", "--game", "gomoku", "--bot", "a=easy", "--bot", "b=easy",
                       "--matches", 4, "--seed", 1, "--csv", "out.csv", *flags, cwd=folder)
            self.assertEqual(done.returncode, 0, done.stderr)
            rows = (folder / "out.csv").read_text().splitlines()
            return [row.split(",")[rows[0].split(",").index("moves")] for row in rows[1:]]

        folder = self.temp_dir()
        matches = play()
        self.assertGreater(max(len(moves.split()) for moves in matches), 100)
        self.assertEqual(play("--workers", 1), matches)
