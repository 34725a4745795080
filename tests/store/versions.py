"""Every release opens the databases of those before it.

The release of each format wrote the files in version1/ or version2/, and served what each
answers.json holds. They are never rewritten.
"""

import json
import os
import resource
import shutil
import signal
import socket

from harness import PATIENCE, SOURCE_DIR, Daemon, eventually, run
from state import StateTest, database, play

FIXTURES = SOURCE_DIR / "tests/store/version1"
ARENA_RUN = "--game connect4 --bot a=easy --bot b=random --bot c=mcts:200 --seed 7 --json".split()
CYS_TOKEN = "0" * 32


def schema(state_dir):
    with database(state_dir) as connection:
        return connection.execute("SELECT name, sql FROM sqlite_schema ORDER BY name").fetchall()


def version(state_dir):
    with database(state_dir) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def dump(state_dir):
    with database(state_dir) as connection:
        return list(connection.iterdump())


class FixtureTest(StateTest):
    def copy(self, fixture):
        state_dir = self.temp_dir()
        for path in (FIXTURES / fixture).glob("noughts.db*"):
            shutil.copyfile(path, state_dir / path.name)
        return state_dir

    def assert_contains(self, served, released, where):
        """Later releases may add fields."""
        if isinstance(released, dict):
            for key, value in released.items():
                self.assert_contains(served[key], value, f"{where} {key}")
        elif isinstance(released, list):
            self.assertEqual(len(served), len(released), where)
            for one, other in zip(served, released):
                self.assert_contains(one, other, where)
        else:
            self.assertEqual(served, released, where)

    def check_answers(self, daemon, fixture):
        for path, answer in json.loads((FIXTURES / fixture / "answers.json").read_text()).items():
            self.assert_contains(daemon.get(path), answer, path)


class StoppedDaemon(FixtureTest):
    def setUp(self):
        self.state_dir = self.copy("daemon")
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


class CrashedDaemon(FixtureTest):
    """All of its matches are in the log."""

    def setUp(self):
        self.state_dir = self.copy("crashed")

    def test_it_serves_what_the_release_served(self):
        daemon = self.daemon(state_dir=self.state_dir)
        self.check_answers(daemon, "crashed")
        self.assertGreater(self.pair(daemon)[0].match, 8)

    def test_a_history_of_overlapping_matches_ends_at_the_rating(self):
        points = self.daemon(state_dir=self.state_dir).get("/players/ann/ratings")["ratings"]
        self.assertEqual([(at["match"], at["rating"]) for at in points], [(7, 1662), (6, 1497)])

    def test_verify_recomputes_the_ratings_of_later_matches(self):
        daemon = self.daemon(state_dir=self.state_dir)
        later = play(self.join(daemon, "ann"))["match"]
        play(self.join(daemon, "bob"), "vs=house:easy")
        self.register(daemon, "dee")
        self.ctl(self.state_dir, "verify")
        with database(self.state_dir) as connection:
            connection.execute("UPDATE matches SET first_rating = 1 WHERE id = ?", [later])
        found = self.ctl(self.state_dir, "verify", status=1).stdout
        self.assertIn(f"match {later}: its ratings do not follow", found)

    def test_commands_that_read_leave_it_for_the_old_release(self):
        before = dump(self.copy("crashed"))
        self.assertEqual(self.ctl_json(self.state_dir, "verify")["matches"], 7)
        self.assertIn("cy", self.ctl(self.state_dir, "player", "list").stdout)
        backup_dir = self.temp_dir()
        self.ctl(self.state_dir, "backup", backup_dir / "noughts.db")
        for state_dir in (self.state_dir, backup_dir):
            self.assertEqual((version(state_dir), dump(state_dir)), (1, before))

    def test_an_upgrade_that_fails_halfway_is_undone(self):
        with database(self.state_dir) as connection:
            connection.execute("CREATE TABLE match_blocks (in_the_way)")
        before = dump(self.state_dir)
        done = self.ctl(self.state_dir, "player", "add", "zed", status=1)
        self.assertIn("left as it was: table match_blocks already exists", done.stderr)
        self.assertEqual((version(self.state_dir), dump(self.state_dir)), (1, before))

    def test_a_command_that_writes_upgrades_it(self):
        added = self.ctl(self.state_dir, "player", "add", "zed")
        self.assertIn("upgraded the database", added.stderr)
        self.assertGreater(version(self.state_dir), 1)
        self.assertEqual(self.greeting(self.daemon(state_dir=self.state_dir), "zed"), "bad-token")


class Arena(FixtureTest):
    def run_arena(self, *flags):
        done = run("noughts-arena", *ARENA_RUN, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_it_serves_what_the_release_served(self):
        self.check_answers(self.daemon(state_dir=self.copy("arena")), "arena")

    def test_a_run_goes_on_and_keeps_its_late_moves(self):
        state_dir = self.copy("arena")
        with database(state_dir) as connection:
            detail = "late moves by seat: 21 3; made no move within 100ms"
            connection.execute("UPDATE matches SET detail = ? WHERE id = 1", [detail])
        standings = self.run_arena("--matches", 6, "--state-dir", state_dir)["standings"]
        self.assertEqual([bot["played"] for bot in standings], [12, 12, 12])
        self.assertEqual(sorted(bot["overruns"] for bot in standings), [0, 3, 21])
        self.assertEqual(self.ctl_json(state_dir, "verify")["matches"], 18)


class LargeStore(FixtureTest):
    """Enough copies of one aborted match for the upgrade to write to its log before it commits."""

    COPIES = 150_000

    def setUp(self):
        self.state_dir = self.copy("daemon")
        with database(self.state_dir) as connection:
            connection.executescript(f"""
                WITH RECURSIVE copies(n) AS
                    (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {self.COPIES})
                INSERT INTO matches SELECT 30000 + n, game, first, second, started_at, ended_at,
                    winner, reason, provisional, first_rating, second_rating, moves, detail
                FROM copies, matches WHERE id = 6;
                UPDATE totals SET aborted = aborted + {self.COPIES} WHERE game = 'tictactoe';
                UPDATE marks SET next_match_id = 30001 + {self.COPIES}""")
        self.before = (self.state_dir / "noughts.db").read_bytes()

    def check_unchanged(self):
        self.assertEqual(version(self.state_dir), 1)
        self.assertTrue((self.state_dir / "noughts.db").read_bytes() == self.before)

    def test_a_killed_upgrade_changes_nothing_and_the_next_reports_its_progress(self):
        daemon = Daemon(self.state_dir)
        self.addCleanup(daemon.close)
        log = self.state_dir / "noughts.db-wal"
        eventually(lambda: log.exists() and log.stat().st_size, "the upgrade's first writes")
        daemon.stop(signal.SIGKILL)
        self.check_unchanged()

        manager = self.enterContext(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        manager.bind("")
        manager.settimeout(PATIENCE)
        env = {**os.environ, "NOTIFY_SOCKET": "@" + manager.getsockname()[1:].decode()}
        daemon = Daemon(self.state_dir, env=env)
        self.addCleanup(daemon.close)
        self.assertIn(b"EXTEND_TIMEOUT_USEC=", manager.recv(4096))
        while b"READY=1" not in manager.recv(4096):
            pass
        daemon.wait_until_ready()
        self.assertRegex(daemon.output, r"(?s)upgrading .*: 0%.*upgraded ")
        self.assertEqual(daemon.get("/matches?limit=1")["matches"][0]["id"], 30000 + self.COPIES)

    def test_an_upgrade_on_a_full_disk_changes_nothing(self):
        flags = ["--listen", "127.0.0.1:0", "--http", "off", "--state-dir", self.state_dir]
        room = (resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
        done = run("noughtsd", *flags, preexec_fn=lambda: resource.setrlimit(*room))
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("which is left as it was", done.stderr)
        self.check_unchanged()


class Version2(FixtureTest):
    """A class, a tournament, a ban, every game, and a match that was live at the stop."""

    def setUp(self):
        fixture = SOURCE_DIR / "tests/store/version2"
        self.released = json.loads((fixture / "answers.json").read_text())
        self.state_dir = self.temp_dir()
        shutil.copyfile(fixture / "noughts.db", self.state_dir / "noughts.db")
        self.host = self.daemon(state_dir=self.state_dir)

    def test_it_gives_the_same_answers(self):
        for path, answer in self.released["routes"].items():
            self.assert_contains(self.host.get(path), answer, path)
        for command in "grades", "bans":
            answer = self.ctl_json(self.state_dir, command)
            self.assert_contains(answer, self.released[command], command)
        self.ctl(self.state_dir, "verify")

    def test_its_live_match_goes_on(self):
        player = self.connect(self.host.port)
        player.send(f"hello dee resume={self.released['resume']}")
        self.assertEqual(player.expect("turn")["position"], self.released["position"])
