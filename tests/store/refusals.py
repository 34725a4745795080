"""A state directory that cannot be used is refused with the reason, and is left as it was."""

import os
import resource
import signal

from harness import run
from state import StateTest, database, play

PAGE_BYTES = 4096


def contents(state_dir):
    """The -shm file is SQLite's scratch space, and holds no data."""
    files = (path for path in state_dir.iterdir() if path.is_file())
    return {path.name: path.read_bytes() for path in files if not path.name.endswith("-shm")}


class Refusals(StateTest):
    def setUp(self):
        self.first = self.daemon()
        self.state_dir = self.first.state_dir
        self.file = self.state_dir / "noughts.db"
        self.ann = self.join(self.first, "ann")
        play(self.ann)

    def check_refusal(self, reason, state_dir=None, **options):
        before = contents(self.state_dir)
        flags = ["--listen", "127.0.0.1:0", "--http", "off"]
        done = run("noughtsd", *flags, "--state-dir", state_dir or self.state_dir, **options)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(reason, done.stderr)
        self.assertIn(str(self.state_dir), done.stderr)
        if "is damaged" not in reason:
            self.assertNotRegex(done.stderr, "is damaged|move the damaged file")
        self.assertTrue(contents(self.state_dir) == before, "the state was changed")

    def test_a_second_daemon(self):
        # Held still, or its own saving could pass for a change by the second.
        os.kill(self.first.pid, signal.SIGSTOP)
        try:
            os.waitid(os.P_PID, self.first.pid, os.WSTOPPED | os.WNOWAIT)
            self.check_refusal("is in use")
        finally:
            os.kill(self.first.pid, signal.SIGCONT)
        self.assertNotIn("recorded", play(self.ann))
        self.assertEqual(self.ctl_json(self.state_dir, "status")["pid"], self.first.pid)

    def test_a_damaged_file(self):
        self.first.stop()
        whole = self.file.read_bytes()
        damaged = {
            "empty": b"",
            "text": b"name,wins\nann,3\n" * 100,
            "no header": bytes(100) + whole[100:],
            "cut in half": whole[: len(whole) // 2],
        }
        for start in range(PAGE_BYTES, len(whole), PAGE_BYTES):
            end = start + PAGE_BYTES
            damaged[f"page at {start}"] = whole[:start] + b"\xa5" * PAGE_BYTES + whole[end:]
        for name, data in damaged.items():
            with self.subTest(name):
                self.file.write_bytes(data)
                self.check_refusal("is damaged")
        self.file.write_bytes(damaged["text"])
        self.assertIn("is damaged", self.ctl(self.state_dir, "verify", status=1).stderr)

    def test_a_missing_table(self):
        self.first.stop()
        with database(self.state_dir) as connection:
            connection.execute("DROP TABLE standings")
        self.check_refusal("no such table: standings")

    def test_a_query_that_this_sqlite_cannot_run_is_not_called_damage(self):
        self.first.stop()
        with database(self.state_dir) as connection:
            connection.execute("DROP TABLE notes")
            connection.execute("CREATE VIEW notes (key, text) AS SELECT 1, unknown_function()")
        self.check_refusal("no such function")

    def test_another_programs_database(self):
        self.first.stop()
        self.file.unlink()
        with database(self.state_dir) as connection:
            connection.execute("CREATE TABLE grades (name, grade)")
        self.check_refusal("not a Noughts database")

    def test_a_version_that_was_wiped(self):
        self.first.stop()
        with database(self.state_dir) as connection:
            connection.execute("PRAGMA user_version = 0")
        self.check_refusal("is damaged (it has no schema version)")

    def test_a_newer_schema(self):
        self.first.stop()
        with database(self.state_dir) as connection:
            connection.execute("PRAGMA user_version = 999")
        self.check_refusal("schema version 999, from a newer release")
        self.assertIn("newer release", self.ctl(self.state_dir, "verify", status=1).stderr)

    def test_a_newer_schema_that_is_still_in_the_log(self):
        with database(self.state_dir) as connection:
            connection.execute("PRAGMA user_version = 999")
        self.first.stop(signal.SIGKILL)
        self.check_refusal("from a newer release")

    def test_a_log_whose_database_is_empty_or_gone(self):
        self.first.stop(signal.SIGKILL)
        self.file.write_bytes(b"")
        self.check_refusal("is damaged (the file is empty)")
        self.file.unlink()
        self.check_refusal("is missing, but its log")

    def test_a_backup_put_beside_the_log_of_a_crash(self):
        backup = self.temp_dir() / "backup.db"
        self.ctl(self.state_dir, "backup", backup)
        play(self.ann)
        self.first.stop(signal.SIGKILL)
        self.file.write_bytes(backup.read_bytes())
        self.check_refusal("is the log of another database")
        (self.state_dir / "noughts.db-wal").unlink()
        self.assertEqual(self.daemon(state_dir=self.state_dir).get("/status")["played"], 1)

    def test_a_file_in_place_of_the_directory(self):
        self.first.stop()
        self.check_refusal("as the state directory", state_dir=self.file)

    def test_a_first_start_on_a_full_disk_leaves_nothing_in_the_way(self):
        self.state_dir = self.temp_dir()
        self.check_refusal(
            "cannot create",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (PAGE_BYTES, PAGE_BYTES)),
        )
        self.assertEqual(self.daemon(state_dir=self.state_dir).get("/status")["played"], 0)
