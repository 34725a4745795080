"""Every release opens the databases of those before it. The fixtures are never rewritten."""

import shutil

from harness import SOURCE_DIR
from state import StateTest, database, play

CYS_TOKEN = "0" * 32


def schema(state_dir):
    with database(state_dir) as connection:
        return connection.execute("SELECT name, sql FROM sqlite_schema ORDER BY name").fetchall()


class Version1(StateTest):
    def setUp(self):
        self.state_dir = self.temp_dir()
        shutil.copyfile(SOURCE_DIR / "tests/store/version1.db", self.state_dir / "noughts.db")
        self.host = self.daemon(state_dir=self.state_dir)

    def ids(self, query):
        return [match["id"] for match in self.host.get(f"/matches?{query}")["matches"]]

    def test_its_matches_are_there(self):
        self.assertEqual(self.ids(""), [20001, 7, 6, 5, 4, 3, 2, 1])
        self.assertEqual(self.ids("player=ann"), [20001, 3, 2, 1])
        self.assertEqual(self.ids("player=bob&game=tictactoe"), [6, 2, 1])
        self.assertEqual(self.ids("game=connect4"), [4])
        self.assertEqual(self.ids("since=2026-12-25T04:43:24.120Z"), [20001, 7, 6, 5])
        match = self.host.get("/matches/5")
        wanted = {"game": "ultimate", "first": "bob", "second": "cy", "moves": ["e5", "d4"]}
        wanted |= {"winner": "second", "reason": "resigned"}
        self.assertEqual({key: match[key] for key in wanted}, wanted)
        self.assertEqual(self.host.get("/matches/6")["detail"], "the operator removed a player")

    def test_its_totals_ratings_and_tokens_are_there(self):
        status = self.host.get("/status")
        totals = [status[key] for key in ("played", "first_wins", "second_wins", "ties")]
        self.assertEqual(totals, [7, 4, 2, 1])
        leaders = self.host.get("/leaderboard?game=tictactoe")["players"]
        self.assertEqual(
            [(player["name"], round(player["rating"])) for player in leaders],
            [("house:best", 1700), ("Ann", 1456), ("bob", 1423)],
        )
        self.assertEqual(self.greeting(self.host, "cy"), "bad-token")
        self.assertEqual(self.greeting(self.host, "cy", f"token={CYS_TOKEN}"), "welcome")

    def test_play_goes_on(self):
        self.assertEqual(play(self.join(self.host, "ann"))["match"], "20002")
        self.assertEqual(self.ctl_json(self.state_dir, "verify")["matches"], 9)

    def test_it_ends_up_with_the_schema_of_a_new_database(self):
        """Fails if a released step was edited, where a new one was needed."""
        self.assertEqual(schema(self.state_dir), schema(self.daemon().state_dir))
