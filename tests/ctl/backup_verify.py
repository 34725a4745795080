"""backup and verify."""

import resource
import signal

from state import Crowd, StateTest, database, play, stored_matches


def leave_no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


class BackupAndVerify(StateTest):
    def setUp(self):
        self.host = self.daemon()
        self.state_dir = self.host.state_dir

    def test_a_backup_under_load_restores_all_that_came_before_it(self):
        token = self.register(self.host, "ann")
        crowd = Crowd(self.host)
        for _ in range(3):
            crowd.wait_for(100)
            announced = {over["match"] for over in list(crowd.announced) if "recorded" not in over}
            copy = self.temp_dir() / "noughts.db"
            made = self.ctl_json(self.state_dir, "backup", copy)
            self.assertEqual(made, {"file": str(copy), "bytes": copy.stat().st_size})
            self.assertEqual(copy.stat().st_mode & 0o777, 0o600)
            self.assertEqual(list(copy.parent.iterdir()), [copy])
            self.ctl(copy.parent, "verify")
            self.ctl(self.state_dir, "verify")
            restored = self.daemon(state_dir=copy.parent)
            self.assertLessEqual(announced, {match["id"] for match in stored_matches(restored)})
            self.assertEqual(self.greeting(restored, "ann"), "bad-token")
            self.assertNotIn("recorded", play(self.join(restored, "ann", f"token={token}")))
        self.host.stop()
        crowd.join()

    def test_a_backup_needs_no_daemon_and_takes_a_relative_name(self):
        self.host.stop()
        here = self.temp_dir()
        self.assertIn("backed up", self.ctl(self.state_dir, "backup", "file:it's", cwd=here).stdout)
        self.assertTrue((here / "file:it's").read_bytes().startswith(b"SQLite"))

    def test_a_backup_replaces_nothing(self):
        precious = self.temp_dir() / "grades.csv"
        precious.write_text("ann,10\n")
        for path in (precious, precious.parent, self.state_dir / "noughts.db"):
            done = self.ctl(self.state_dir, "backup", path, status=1)
            self.assertIn("already exists", done.stderr)
        self.assertEqual(precious.read_text(), "ann,10\n")

    def test_a_failed_backup_leaves_no_file(self):
        folder = self.temp_dir()
        done = self.ctl(self.state_dir, "backup", folder / "no" / "copy.db", status=1)
        self.assertIn("No such file or directory", done.stderr)
        done = self.ctl(
            self.state_dir,
            "backup",
            folder / "copy.db",
            status=1,
            preexec_fn=leave_no_room,
        )
        self.assertIn("cannot back up", done.stderr)
        self.assertEqual(list(folder.iterdir()), [])

    def test_verify_agrees_with_the_daemon_until_a_match_is_altered(self):
        ann = self.join(self.host, "ann")
        for game in ("tictactoe", "eight", "connect4", "ultimate"):
            play(ann, f"{game} vs=house:random")
        found, status = self.ctl_json(self.state_dir, "verify"), self.host.get("/status")
        self.assertEqual((found["ok"], found["matches"], found["problems"]), (True, 4, []))
        for key in ("played", "first_wins", "second_wins", "ties"):
            self.assertEqual(found[key], status[key])
        self.assertIn("ok: replayed 4 matches", self.ctl(self.state_dir, "verify").stdout)

        with database(self.state_dir) as connection:
            connection.execute("UPDATE matches SET moves = '1 1' WHERE id = 2")
        self.assertIn("match 2: move 2", self.ctl(self.state_dir, "verify", status=1).stdout)
        found = self.ctl_json(self.state_dir, "verify", status=1)
        self.assertEqual((found["ok"], found["problem_count"]), (False, len(found["problems"])))

    def test_reading_a_directory_without_a_database_creates_none(self):
        empty = self.temp_dir()
        for words in (["verify"], ["player", "list"], ["backup", empty / "copy.db"]):
            self.assertIn("No such file", self.ctl(empty, *words, status=1).stderr)
        self.assertEqual(list(empty.iterdir()), [])

    def test_a_stopped_daemons_results_can_be_read_on_a_full_disk(self):
        for played, how in enumerate((signal.SIGKILL, signal.SIGTERM), 1):
            play(self.join(self.host, "ann"))
            self.host.stop(how)
            found = self.ctl_json(self.state_dir, "verify", preexec_fn=leave_no_room)
            self.assertEqual(found["played"], played)
            self.host = self.daemon(state_dir=self.state_dir)
