"""Files that are ruined under a running daemon, and the way back through noughtsctl restore."""

import os
import resource
import shutil
import signal
import unittest
from pathlib import Path

from harness import eventually, run
from state import Crowd, StateTest, database, play

VERSION_1 = Path(__file__).parent / "version1"


def contents(state_dir):
    return {path.name: path.read_bytes() for path in state_dir.glob("noughts.db*")
            if not path.name.endswith("-shm")}  # fmt: skip


class StoreTest(StateTest):
    """A daemon with two results, and a backup that has the first."""

    def setUp(self):
        self.host = self.daemon()
        self.state = self.host.state_dir
        self.db, self.log = self.state / "noughts.db", self.state / "noughts.db-wal"
        self.ann = self.join(self.host, "ann")
        play(self.ann)
        self.backup = self.temp_dir() / "backup.db"
        self.ctl(self.state, "backup", self.backup)
        self.last_id = int(play(self.ann)["match"])

    def check_restart(self, played):
        daemon = self.daemon(state_dir=self.state)
        self.assertEqual(daemon.get("/status")["played"], played)
        over = play(self.join(daemon, "cy"))
        self.assertNotIn("recorded", over)
        self.assertGreater(int(over["match"]), self.last_id)
        self.ctl(self.state, "verify")
        self.assertFalse((self.state / "damaged.txt").exists())

    def checkpoint(self):
        with database(self.state) as other_program:
            other_program.execute("PRAGMA wal_checkpoint(TRUNCATE)")


class Damage(StoreTest):
    def check_stopped(self, cause):
        """With no result waiting, the daemon stops saving, says what to do, and writes no more."""
        before = contents(self.state)
        self.host.expect(f"{cause}.*noughtsctl restore")
        self.assertEqual(self.host.fetch("/healthz").status, 503)
        self.ann.send("play")
        self.assertEqual(self.ann.expect("error", "start").get("code"), "unavailable")
        refused = self.ctl(self.state, "backup", self.temp_dir() / "new.db", status=1)
        self.assertIn("found its database damaged", refused.stderr)
        self.assertEqual(self.host.stop(), 1)
        self.assertEqual(contents(self.state), before)

    def refusal_to_start(self):
        ports = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        return run("noughtsd", "--state-dir", self.state, *ports).stderr

    def test_a_backup_copied_over_the_database(self):
        shutil.copyfile(self.backup, self.db)
        self.check_stopped("has been overwritten")
        self.ctl(self.state, "restore", self.db)
        self.check_restart(played=1)

    def test_an_older_copy_of_the_file_itself(self):
        self.checkpoint()
        older = self.db.read_bytes()
        play(self.ann)
        self.checkpoint()
        self.last_id = int(play(self.ann)["match"])
        self.db.write_bytes(older)
        self.check_stopped("has been overwritten")
        self.ctl(self.state, "restore", self.backup)
        self.check_restart(played=1)

    def test_the_start_after_damage_verifies_the_results_too(self):
        with database(self.state) as other_program:
            other_program.execute("UPDATE totals SET aborted = 7")
        self.checkpoint()
        play(self.ann)
        with self.db.open("ab") as file:
            file.write(bytes(4096))
        self.check_stopped("has been overwritten")
        self.assertRegex(self.refusal_to_start(), "is damaged .*7 aborted.*remove damaged.txt")
        (self.state / "damaged.txt").unlink()
        self.daemon(state_dir=self.state)

    def test_a_database_that_is_moved_away(self):
        self.db.rename(self.state / "elsewhere")
        self.check_stopped("moved")

    def test_an_emptied_log_costs_only_what_it_held(self):
        self.checkpoint()
        self.last_id = int(play(self.ann)["match"])
        os.truncate(self.log, 0)
        self.check_stopped("has been cut short")
        self.check_restart(played=2)

    def test_a_result_straight_after_the_damage_is_not_called_saved(self):
        bob, _ = self.pair(self.host, "bob", "cy")
        os.truncate(self.log, self.log.stat().st_size - 100)
        bob.send("resign")
        self.assertEqual(bob.expect("over").get("recorded"), "no")
        self.assertEqual(self.host.stop(), 1)
        self.host.expect("1 result could not be saved")
        self.assertNotIn("do not restart", self.host.output)

    def spoil(self, table):
        """As a failing disk would: between two runs, in a file too large to check at the start."""
        self.host.stop()
        with database(self.state) as db:
            db.execute("INSERT INTO notes VALUES ('padding', hex(zeroblob(2500000)))")
            db.execute(
                "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 900)"
                " INSERT INTO players (name) SELECT 'zzspoiled' || i FROM n"
            )
            (page,) = db.execute(
                "SELECT max(pageno) FROM dbstat WHERE name LIKE ? AND pagetype = 'leaf'", [table]
            ).fetchone()
        with self.db.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(b"\xff" * 4096)
        self.host = self.daemon(state_dir=self.state)
        self.ann = self.join(self.host, "ann")
        self.assertEqual(self.host.fetch("/healthz").status, 200)

    def test_corruption_that_a_page_of_the_web_meets(self):
        self.spoil("players")
        self.assertEqual(self.host.fetch("/players/zzspoiled900").status, 500)
        self.check_stopped("is corrupt")
        self.assertIn("is damaged", self.refusal_to_start())

    def test_corruption_that_the_look_up_of_a_name_meets(self):
        self.spoil("players")
        self.join(self.host, "zzspoiled900")
        self.check_stopped("is corrupt")

    def test_the_checkpoints_of_another_program_are_no_damage(self):
        crowd = Crowd(self.host)
        for mode in ["PASSIVE", "TRUNCATE", "TRUNCATE", "RESTART", "FULL"] * 4:
            crowd.wait_for(5)
            with database(self.state) as other_program:
                other_program.execute(f"PRAGMA wal_checkpoint({mode})")
        self.db.chmod(0o640)
        crowd.wait_for(20)
        self.assertEqual(self.host.stop(), 0, self.host.output)
        crowd.join()

    def test_the_log_is_moved_into_the_database_as_it_grows(self):
        size = self.db.stat().st_size
        eventually(lambda: [play(self.ann) for _ in range(20)] and self.db.stat().st_size > size,
                   "a checkpoint")  # fmt: skip
        self.assertNotIn("recorded", play(self.ann))


class Restore(StoreTest):
    def test_it_is_refused_under_a_daemon(self):
        self.assertIn("in use", self.ctl(self.state, "restore", self.backup, status=1).stderr)
        self.assertNotIn("recorded", play(self.ann))

    def test_what_it_replaces_is_kept_and_can_be_restored_in_turn(self):
        self.host.stop(signal.SIGKILL)
        before = contents(self.state)
        report = self.ctl_json(self.state, "restore", self.backup)
        self.assertEqual(report["matches"], 1)
        self.assertGreater(report["next_match_id"], self.last_id)
        self.assertEqual(contents(Path(report["kept"])), before)
        self.assertEqual(list(contents(self.state)), ["noughts.db"])
        self.assertEqual(self.db.stat().st_mode & 0o777, 0o600)
        self.ctl(self.state, "restore", Path(report["kept"]) / "noughts.db")
        self.check_restart(played=2)

    def test_a_bad_backup_changes_nothing(self):
        self.host.stop()
        before = contents(self.state), sorted(self.state.iterdir())
        sound = self.backup.read_bytes()
        folder = self.temp_dir()

        def edited(sql):
            (folder / "noughts.db").write_bytes(sound)
            with database(folder) as db:
                db.execute(sql)
            return (folder / "noughts.db").read_bytes()

        for data, cause in [
            (b"", "not a Noughts database"),
            (b"id,first,second\n" * 100, "is not a backup"),
            (sound[: len(sound) // 2], "damaged"),
            (edited("PRAGMA user_version = 999"), "newer release"),
            (edited("UPDATE totals SET ties = 7"), "1 problem"),
        ]:
            self.backup.write_bytes(data)
            refusal = self.ctl(self.state, "restore", self.backup, status=1)
            self.assertRegex(refusal.stderr, f"nothing was changed: .*{cause}")
        self.assertIn("not a file", self.ctl(self.state, "restore", folder, status=1).stderr)
        self.assertIn("No such", self.ctl(self.state, "restore", folder / "x", status=1).stderr)
        self.assertEqual((contents(self.state), sorted(self.state.iterdir())), before)

    def test_a_backup_of_version_1_stays_in_its_format(self):
        self.host.stop()
        report = self.ctl_json(self.state, "restore", VERSION_1 / "daemon" / "noughts.db")
        with database(self.state) as db:
            self.assertEqual(db.execute("PRAGMA user_version").fetchone(), (1,))
        self.daemon(state_dir=self.state)
        self.assertEqual(self.ctl_json(self.state, "verify")["matches"], report["matches"])

    def test_a_match_that_was_live_in_the_backup_is_aborted(self):
        self.pair(self.host, "bob", "cy")
        self.host.stop()
        later = self.temp_dir() / "later.db"
        self.ctl(self.state, "backup", later)
        self.ctl(self.state, "restore", later)
        daemon = self.daemon(state_dir=self.state)
        eventually(lambda: daemon.get("/status")["live_count"] == 0, "the abort")
        self.assertEqual(daemon.get(f"/matches/{self.last_id + 1}")["reason"], "aborted")

    def test_a_new_directory_has_nothing_to_keep(self):
        fresh = self.temp_dir() / "new"
        self.assertIsNone(self.ctl_json(fresh, "restore", self.backup)["kept"])
        self.assertEqual([path.name for path in fresh.iterdir()], ["noughts.db"])

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_root_leaves_the_files_to_the_owner_of_the_directory(self):
        self.host.stop()
        os.chown(self.state, 12345, 12346)
        kept = Path(self.ctl_json(self.state, "restore", self.backup)["kept"])
        for path in (self.db, kept):
            self.assertEqual((path.stat().st_uid, path.stat().st_gid), (12345, 12346))

    def test_a_copy_that_does_not_fit_leaves_no_file(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (40000, 40000))

        self.host.stop()
        # More than SQLite's cache holds, so that the copy fails before its commit.
        with database(self.state) as db:
            db.execute("INSERT INTO notes VALUES ('padding', hex(zeroblob(2500000)))")
        folder = self.temp_dir()
        self.ctl(self.state, "backup", folder / "full.db", status=1, preexec_fn=limit)
        self.ctl(folder, "restore", self.backup, status=1, preexec_fn=limit)
        self.assertEqual(list(folder.iterdir()), [])
