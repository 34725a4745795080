"""The commands of docs/running-a-course.md, as written, with a class of good and sloppy clients."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from harness import BIN_DIR, PATIENCE, SOURCE_DIR, eventually
from lab_peers import GUESSABLE, Client, PatientClient
from import_class import rows_of
from state import StateTest, database

GUIDE = (SOURCE_DIR / "docs/running-a-course.md").read_text()
IMPORT, REISSUE, GRADES, AUTOGRADER = re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL)
DEADLINE = "2026-12-18"
SPELLINGS = [GUESSABLE[kind] for kind in ("digits from 1", "digits from 0", "commas from 0")]

SUBMISSION = """#!{python} -B
import sys
sys.path.insert(0, "{support}")
from lab_peers import Client
Client(matches={matches}).run(int(sys.argv[2]))
"""


class ForgetsToQuit(Client):
    def agree_on_rematch(self):
        return self.wants_more() and super().agree_on_rematch()


class CheatsInTheRematch(PatientClient):
    def choose(self):
        if self.totals["played"] == 1 and "client" in self.board:
            return self.board.index("client")
        return super().choose()


def play(kind, name, port, number, matches=2):
    dialect = {**SPELLINGS[number % len(SPELLINGS)], "gap_ms": 50}
    with contextlib.suppress(EOFError, ValueError):
        kind(dialect, name=name, matches=matches, seed=number).run(port)


def mistype(code):
    return code[:5] + "a" + code[6:]


# What a student does before the restart and after it, and the grade that this earns: series,
# matches, complete, and words from the last problem.
HABITS = [
    ([(PatientClient, "code", 2)], [], (1, 2, "yes", "^$")),
    ([], [(PatientClient, "CODE", 3)], (1, 3, "yes", "^$")),
    ([], [], (0, 0, "no", "^$")),
    ([(PatientClient, "code", 1)], [(PatientClient, "code", 1)], (2, 2, "no", "before 2 matches")),
    ([(ForgetsToQuit, "code", 2)], [], (1, 2, "no", ".")),
    ([(ForgetsToQuit, "code", 2)], [(PatientClient, "code", 2)], (2, 4, "yes", ".")),
    ([(PatientClient, "name", 2)], [], (0, 0, "no", "instead of that player's lab code")),
    ([(PatientClient, "typo", 2)], [], (0, 0, "no", "^$")),
    ([(PatientClient, "code", 2)], [(PatientClient, "name", 1)], (1, 2, "yes", "^$")),
    ([], [(CheatsInTheRematch, "code", 2)], (1, 2, "no", "free cell")),
]


def class_list(size):
    rows = [f'"Sample {i}, Zoë",{i},{i:05},Lab 1\r\n' for i in range(1, size)]
    first = '"Sample, Ada",0,a.sample,Lab 1\r\n'
    head = "\ufeffStudent,ID,SIS Login ID,Section\r\nPoints Possible,,,\r\n"
    return "".join([head, first, *rows])


class Course(StateTest):
    def setUp(self):
        self.folder, self.state_dir = self.temp_dir(), self.temp_dir()

    def shell(self, commands):
        environment = {
            **os.environ,
            "PATH": f"{BIN_DIR}:{os.environ['PATH']}",
            "STATE_DIRECTORY": str(self.state_dir),
            "TZ": "CET-1",
        }
        done = subprocess.run(
            ["sh", "-c", 'sudo() { "$@"; }\n' + commands],
            cwd=self.folder,
            env=environment,
            capture_output=True,
            text=True,
            timeout=3 * PATIENCE,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def enrol(self, size):
        (self.folder / "class.csv").write_text(class_list(size))
        self.shell(IMPORT)
        rows = rows_of((self.folder / "codes.csv").read_text())
        return [row for row in rows if row["id"] != "id"]

    def grade(self, deadline):
        done = self.shell(GRADES.replace(DEADLINE, deadline))
        return rows_of((self.folder / "grades.csv").read_text()), done.stderr

    def hold_lab(self, daemon, students, half, first=0):
        def attend(number, student):
            code = student["lab_code"]
            typed = dict(code=code, CODE=code.upper(), typo=mistype(code), name=student["name"])
            for kind, name, matches in HABITS[number % len(HABITS)][half]:
                play(kind, typed[name], daemon.port, number, matches)

        with ThreadPoolExecutor(len(students)) as pool:
            list(pool.map(attend, range(first, len(students)), students[first:]))
        eventually(lambda: self.ctl_json(self.state_dir, "status")["connections"] == 0, "quiet")

    def test_120_students_get_exactly_the_grades_that_they_earned(self):
        daemon = self.daemon("--house", "random", state_dir=self.state_dir)
        self.hold_lab(daemon, self.enrol(100), 0)
        students = self.enrol(120)
        self.assertEqual((self.folder / "codes.csv").stat().st_mode & 0o777, 0o600)
        (students[0],) = rows_of(self.shell(REISSUE).stdout)
        self.hold_lab(daemon, students, 0, first=100)
        with socket.create_connection(("127.0.0.1", daemon.port), PATIENCE) as interrupted:
            interrupted.sendall(students[2]["lab_code"].encode())
            self.assertEqual(interrupted.recv(1024), b"player1")
            daemon.stop()

        daemon = self.daemon("--house", "random", "--registered-only", state_dir=self.state_dir)
        self.hold_lab(daemon, students, 1)
        daemon.stop()
        grades, _ = self.grade("tomorrow")
        ids = ["a.sample", *(f"{i:05}" for i in range(1, 120))]
        self.assertEqual([row["id"] for row in grades], ids)
        for number, row in enumerate(grades):
            *earned, problem = HABITS[number % len(HABITS)][2]
            if number == 2:
                earned, problem = [1, 0, "no"], "server stopped"
            found = [int(row["series"]), int(row["matches"]), row["complete"]]
            self.assertEqual(found, earned, row)
            self.assertEqual(bool(row["completed_at"]), row["complete"] == "yes")
            self.assertRegex(row["last_problem"], problem, row)

        # Twelve played two matches each as guests.
        verified = self.ctl_json(self.state_dir, "verify")
        self.assertEqual(verified["played"], sum(int(row["matches"]) for row in grades) + 12 * 2)

    def test_a_drain_waits_for_a_student_to_quit(self):
        daemon = self.daemon("--house", "random", state_dir=self.state_dir)
        (student,) = self.enrol(1)

        class DrainsBeforeQuitting(PatientClient):
            def agree_on_rematch(client):
                if not client.wants_more():
                    eventually(lambda: daemon.get("/status")["played"] == 2, "both results")
                    self.ctl(self.state_dir, "drain")
                    self.assertTrue(self.ctl_json(self.state_dir, "status")["draining"])
                return super().agree_on_rematch()

        play(DrainsBeforeQuitting, student["lab_code"], daemon.port, 0)
        self.assertEqual(daemon.wait(), 0)
        (row,), _ = self.grade("tomorrow")
        self.assertEqual((row["complete"], row["last_problem"]), ("yes", ""))

    def test_a_stop_is_not_blamed_on_a_student_who_was_slow_to_answer(self):
        daemon = self.daemon("--house", "random", state_dir=self.state_dir)
        (student,) = self.enrol(1)

        class OutlastsTheServer(PatientClient):
            def agree_on_rematch(client):
                daemon.expect('is silent.*expected "Play Again"')
                daemon.stop()
                return False

        play(OutlastsTheServer, student["lab_code"], daemon.port, 0)
        (row,), _ = self.grade("tomorrow")
        self.assertIn("the server stopped", row["last_problem"])

    def test_the_deadline_is_the_end_of_the_local_day(self):
        daemon = self.daemon("--house", "random", state_dir=self.state_dir)
        play(PatientClient, self.enrol(1)[0]["lab_code"], daemon.port, 0)
        daemon.stop()
        midnight = datetime.fromisoformat("2026-12-19T00:00+01:00")
        for ends_after, complete in ((timedelta(milliseconds=-1), "yes"), (timedelta(), "no")):
            end_ms = round((midnight + ends_after).timestamp() * 1000)
            with database(self.state_dir) as connection:
                change = "UPDATE lab_series SET started_at = ?, ended_at = ?"
                connection.execute(change, (end_ms - 90000, end_ms))
            (row,), said = self.grade(DEADLINE)
            self.assertEqual((row["series"], row["complete"]), ("1", complete))
            self.assertIn("Friday 2026-12-18 23:59:59 CET", said)
        self.assertEqual(row["last_problem"], "the series ended after the deadline")
        for flags, series in (("--since 2026-12-18", "1"), ("--since 2026-12-19", "0")):
            (row,) = rows_of(self.shell(f"noughtsctl grades {flags}").stdout)
            self.assertEqual(row["series"], series)
        self.assertEqual(self.grade("2026-12-17")[0][0]["series"], "0")
        refused = self.ctl(self.state_dir, "grades", "--until", "1/2/2026", status=2)
        self.assertIn("2026-02-01", refused.stderr)

    def test_the_autograder_passes_only_a_whole_test(self):
        script = self.folder / "run-client"
        for matches, is_pass in ((4, True), (1, False)):
            paths = {"python": sys.executable, "support": SOURCE_DIR / "tests/support"}
            script.write_text(SUBMISSION.format(matches=matches, **paths))
            script.chmod(0o700)
            said = self.shell(AUTOGRADER.replace("--strict", "--strict --silence 50ms")).stdout
            report = json.loads((self.folder / "report.json").read_text())
            self.assertEqual((said == "pass\n", report["complete"]), (is_pass, is_pass), said)
