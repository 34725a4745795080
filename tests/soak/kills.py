"""noughts-soak --kills passes the real daemon, and catches each way of losing or doubling."""

import json
import os
import sys

from harness import ProgramTest, program, run

# Stands in for noughtsd, and tampers with the database before every start but the first.
TAMPERER = """#!{python}
import os, sqlite3, sys
path = os.path.join(sys.argv[2], "noughts.db")
if os.path.exists(path):
    database = sqlite3.connect(path)
    database.executescript({script!r})
    database.close()
os.execv({daemon!r}, sys.argv)
"""


class Kills(ProgramTest):
    def soak(self, *flags):
        environment = {**os.environ, "TMPDIR": str(self.temp_dir())}
        result = run("noughts-soak", "--pairs", 30, "--json", *flags, env=environment)
        return result.returncode, json.loads(result.stdout)

    def assert_found(self, script, finding, *flags):
        path = self.temp_dir() / "noughtsd"
        path.write_text(
            TAMPERER.format(python=sys.executable, script=script, daemon=program("noughtsd")))
        path.chmod(0o755)
        status, report = self.soak("--daemon", path, *flags)
        self.assertEqual(status, 1)
        self.assertIn(finding, "\n".join(report["findings"]))

    def test_kills_lose_nothing(self):
        # A busy machine can hold up a save for longer than the daemon's promise.
        status, report = self.soak("--kills", 5, "--may-lose", "10s")
        self.assertEqual((status, report["findings"], report["totals_compared"]), (0, [], True))
        self.assertEqual(report["kills"]["count"], 5)
        self.assertLessEqual({"chaos", "tournaments"}, set(report["untested"]))

    def test_chaos_tournaments_and_every_transport_go_with_kills(self):
        status, report = self.soak(
            "--kills", 2, "--may-lose", "1m", "--chaos", "--tournaments", 3, "--pairs", 5)
        self.assertEqual((status, report["findings"], report["totals_compared"]), (0, [], True))
        counts = {**report["connections"], **report["tournaments"], "interrupted": 1}
        self.assertEqual([name for name, count in counts.items() if count == 0], [])
        self.assertNotIn("tournaments", report["untested"])

    def test_a_wrong_tournament_is_found(self):
        round_1 = ("(SELECT first, second FROM tournament_pairings AS early WHERE"
                   " tournament = new.id AND early.number = tournament_pairings.number - 3)")
        for change, finding in [
            ("ties = ties + 1 WHERE", "does not follow from its matches"),
            (f"(first, second) = {round_1} WHERE round = 2 AND", "were paired twice"),
        ]:
            with self.subTest(finding):
                self.assert_found(
                    "CREATE TRIGGER spoil AFTER UPDATE ON tournaments"
                    " WHEN new.state = 'finished' AND new.format = 'round-robin' BEGIN"
                    f" UPDATE tournament_pairings SET {change} tournament = new.id; END",
                    finding, "--kills", 1, "--duration", "2m", "--may-lose", "1h",
                    "--tournaments", 1, "--pairs", 1)

    def test_a_lost_result_is_found(self):
        self.assert_found(
            "DELETE FROM matches WHERE id NOT IN (SELECT min(id) FROM matches)",
            "an announced result was lost", "--kills", 100, "--may-lose", "1h")

    def test_a_match_counted_twice_is_found(self):
        self.assert_found(
            "INSERT INTO totals VALUES ('eight', 1, 0, 0, 0)"
            " ON CONFLICT DO UPDATE SET first_wins = first_wins + 1",
            "a match was counted twice", "--kills", 1, "--may-lose", "1h")

    def test_a_lost_live_match_is_found(self):
        self.assert_found("DELETE FROM live_matches", "a live match was lost", "--kills", 100)

    def test_lost_moves_are_found(self):
        self.assert_found("UPDATE live_matches SET moves = ''", "lost old moves", "--kills", 100)

    def test_it_takes_no_address(self):
        result = run("noughts-soak", "127.0.0.1:1", "--kills", 1)
        self.assertEqual(result.returncode, 2)
        self.assertIn("a server of its own", result.stderr)
