"""player import and player reissue."""

import csv
import io
import os
import signal
import subprocess

from harness import SOURCE_DIR, program
from state import StateTest, play

LISTS = SOURCE_DIR / "tests/ctl/class_lists"
IDS = ["a.sample", "j_muster", "007"]
NAMES = ["asample", "jmuster", "007"]
FULL_NAMES = ["Ada Sample", "Jörg Müster", "Иван Пример"]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def column(rows, heading):
    return [row[heading] for row in rows]


class ImportTest(StateTest):
    def setUp(self):
        self.state_dir = self.temp_dir()

    def run_import(self, content, *flags, **options):
        path = self.temp_dir() / "class.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.ctl(self.state_dir, "player", "import", path, *flags, **options)

    def imported(self, content, *flags):
        return rows_of(self.run_import(content, *flags).stdout)

    def grades(self):
        return rows_of(self.ctl(self.state_dir, "grades").stdout)


class Reading(ImportTest):
    def test_each_system_s_export_gives_the_same_students(self):
        cases = {
            "canvas.csv": (IDS, ["Sample, Ada", "Müster, Jörg", "Пример, Иван"], "SIS Login ID"),
            "moodle.csv": ([f"{each}@example.edu" for each in IDS], FULL_NAMES, "Email address"),
            "blackboard.tsv": (IDS, FULL_NAMES, "Username"),
            "github.csv": (IDS, ["", "Jörg", ""], "identifier"),
            "spreadsheet.csv": (IDS, FULL_NAMES, "Benutzername"),
        }
        for file, (ids, displays, heading) in cases.items():
            with self.subTest(file):
                done = self.ctl(self.temp_dir(), "player", "import", LISTS / file)
                self.assertRegex(done.stdout, r"\Aid,display,name,token,lab_code\n")
                rows = rows_of(done.stdout)
                self.assertEqual(column(rows, "id"), ids)
                self.assertEqual(column(rows, "display"), displays)
                self.assertEqual(column(rows, "name"), NAMES)
                self.assertRegex(" ".join(column(rows, "lab_code")), r"\A([a-z]{12} ?){3}\Z")
                self.assertIn(f'ids from the column "{heading}"', done.stderr)

    def test_it_says_which_rows_it_skipped(self):
        said = self.run_import((LISTS / "canvas.csv").read_bytes()).stderr
        self.assertRegex(said, r":2: .*Manual Posting.*\n.*:3: .*Points Possible.*\n.*:7: .*test")

    def test_a_list_reads_the_same_however_it_was_saved(self):
        plain = "Name,Login\nJörg,j.m\nAda,a\n"
        forms = {
            "old Mac": plain.replace("\n", "\r"),
            "Unicode text": plain.replace(",", "\t").encode("utf-16"),
            "title": "Students\nNetworks, fall\n\n NAME , login \n,\nJörg,\u00a0j.m \nAda,a",
            "separator note": "sep=;\n" + plain.replace(",", ";"),
            "rows end with commas": "Name,Login\nJörg,j.m,\nAda,a,\n",
            "two sections": plain + "Name,Login\nAda,A\n",
            "empty login column": "Name,Username,E-Mail\nJörg,,j.m\nAda,,a\n",
            "a remark": "Name,Login,Note\n,,checked\nJörg,j.m,\nAda,a,\n",
            "translated": "Student,ID,SIS Login ID\nMögliche Punkte,,\nJörg,1,j.m\nAda,2,a\n",
            "a name on two lines": 'Name,Login\n"Jörg\n",j.m\nAda,a\n',
        }
        for form, content in forms.items():
            with self.subTest(form):
                self.state_dir = self.temp_dir()
                found = [(row["id"], row["display"]) for row in self.imported(content)]
                self.assertEqual(found, [("j.m", "Jörg"), ("a", "Ada")])

    def test_columns_and_the_encoding_can_be_named(self):
        content = "Kürzel;Wer;Login\n0042;Jörg;jm\n".encode("cp1252")
        self.assertRegex(self.run_import(content, status=1).stderr, "csv:1: .*--encoding")
        flags = "--encoding", "windows-1252", "--id", "KÜRZEL", "--display", "wer"
        (row,) = self.imported(content, *flags)
        self.assertEqual((row["id"], row["display"], row["name"]), ("0042", "Jörg", "0042"))

    def test_a_bad_list_is_explained_and_changes_nothing(self):
        self.imported("login\nfirst@example.edu\n0042\n")
        cases = [
            ("Wer,Kürzel\nAda,as\n", [], 'are "Wer", "Kürzel". Name it with --id'),
            ("login,username\na,b\n", [], "--id"),
            ("login\na\n", ["--id", "mail"], 'no column is headed "mail"'),
            ("login\na\n", ["--display", "who"], "Choose one of them for --display"),
            ("login\na\n", ["--encoding", "klingon"], "no encoding called klingon"),
            ("name,login\nJosé,\nBo,b\nCy,\n", [], r':2: "José" has no id.*\n.*:4: "Cy"'),
            ("name,login\nAda,a\nBo,A\n", [], ":3: .* twice: on line 2"),
            ("name,login,mark\nAda,a,\nFox, Bo,b,\n", [], ":3: .* more cells"),
            ('name,login\n"Ada,a\nBo,b\n', [], ":2: .* quote"),
            ("login\na\n-\n", [], ':3: "-" has no id'),
            ("id\n1.23457E+11\n", [], "rounded"),
            ("login\na\x1b[2Jb\n", [], "control character"),
            ("login\n" + "a" * 257, [], "256 bytes"),
            ("login\nnew\nfirst\n42\n", [], r':3: .* "first@example.edu"\n.*:4: .* "0042"'),
            ("login\n", [], "no students"),
            ("\n", [], "empty"),
            ("login\n" + "".join(f"s{i}\n" for i in range(20001)), [], "20000"),
            (b"a" * (8 << 20) + b"a", [], "8 MiB"),
        ]
        for content, flags, reason in cases:
            with self.subTest(reason):
                done = self.run_import(content, *flags, status=1)
                self.assertRegex(done.stderr, reason)
                self.assertNotIn("\x1b", done.stderr)
                self.assertEqual(done.stdout, "")
        self.assertEqual(column(self.grades(), "name"), ["first", "0042"])

    def test_formulas_stay_text_and_json_is_exact(self):
        self.imported("login,name\n-a,=1+1\n")
        (row,) = self.grades()
        self.assertEqual((row["id"], row["display"]), ("'-a", "'=1+1"))
        (row,) = self.ctl_json(self.state_dir, "grades")["students"]
        self.assertEqual((row["id"], row["display"], row["complete"]), ("-a", "=1+1", False))


class WithoutADaemon(ImportTest):
    def test_everyone_gets_a_name_of_their_own(self):
        self.ctl(self.state_dir, "player", "add", "tutor")
        long = "x" * 32
        ids = ["a.b", "ab", "a_b", "ab2", "House", "tutor", "józef", "_@x", long, long + "."]
        done = self.run_import("\n".join(["login", *ids]))
        names = ["ab3", "ab", "ab4", "ab2", "House2", "tutor2", "jozef", "student"]
        self.assertEqual(column(rows_of(done.stdout), "name"), names + ["x" * 32, "x" * 31 + "2"])
        self.assertIn('"House" plays as House2, because House is reserved', done.stderr)

    def test_secrets_that_cannot_be_written_are_taken_back(self):
        self.imported("login\nada\n")
        command = [program("noughtsctl"), "--state-dir", self.state_dir, "player", "import", "-"]
        unread, pipe = os.pipe()
        os.close(unread)
        with open("/dev/full", "w") as full, open(pipe, "w") as broken:
            for output in ({"stdout": full}, {"stdout": broken}):
                done = subprocess.run(
                    command, input=b"login\nada\nbo\n", stderr=subprocess.PIPE, **output
                )
                self.assertEqual(done.returncode, 1)
                self.assertIn(b"nobody was registered", done.stderr)
                self.assertEqual(column(self.grades(), "id"), ["ada"])
        self.assertEqual(column(self.imported("login\nada\nbo\n"), "name"), ["bo"])

    def test_importing_again_adds_latecomers_and_keeps_secrets(self):
        ada, _ = self.imported("login,name\nA.da,Ada Old\ncy,Cy\n")
        done = self.run_import("login,name\nbo,Bo\na.da,Ada New\n")
        self.assertEqual(column(rows_of(done.stdout), "id"), ["bo"])
        self.assertIn("not in this list: 1", done.stderr)
        self.assertEqual(self.imported("login\nbo\n"), [])
        found = [(row["id"], row["display"]) for row in self.grades()]
        self.assertEqual(found, [("A.da", "Ada New"), ("cy", "Cy"), ("bo", "Bo")])
        self.assertEqual(self.greeting(self.running(), "ada", f"token={ada['token']}"), "welcome")

    def running(self):
        return self.daemon(state_dir=self.state_dir)


class WithADaemon(WithoutADaemon):
    def setUp(self):
        self.host = self.daemon()
        self.state_dir = self.host.state_dir

    def running(self):
        return self.host

    def test_ten_thousand_students_go_in_one_order(self):
        lines = [f'"Student {i}, 名",s.{i}@example.edu\n' for i in range(10000)]
        rows = self.imported("".join(["name,email\n", *lines]))
        self.assertEqual(len(set(column(rows, "lab_code"))), 10000)
        self.assertEqual(self.greeting(self.host, "s9999", f"token={rows[-1]['token']}"), "welcome")
        self.assertEqual(column(self.grades(), "display"), column(rows, "display"))

    def test_an_open_name_is_taken_over_with_its_spelling(self):
        play(self.join(self.host, "ADA"))
        done = self.run_import("login\nada\n")
        self.assertEqual(column(rows_of(done.stdout), "name"), ["ADA"])
        self.assertIn("ADA has played before", done.stderr)
        self.assertEqual(self.greeting(self.host, "ada"), "bad-token")

    def test_reissuing_replaces_the_secrets_and_keeps_the_rating(self):
        (old,) = self.imported("login,name\na.da,Ada\n")
        player = self.join(self.host, "ada", f"token={old['token']}")
        play(player)
        before = self.host.get("/players/ada")
        (new,) = rows_of(self.ctl(self.state_dir, "player", "reissue", "A.DA").stdout)
        self.assertEqual((new["id"], new["display"], new["name"]), ("a.da", "Ada", "ada"))
        self.assertIn("new token", player.expect("error")["text"])
        for _ in range(2):
            self.assertEqual(self.greeting(self.host, "ada", f"token={old['token']}"), "bad-token")
            self.assertEqual(self.greeting(self.host, "ada", f"token={new['token']}"), "welcome")
            self.assertEqual(self.host.get("/players/ada"), before)
            self.host.stop(signal.SIGKILL)
            self.host = self.daemon(state_dir=self.state_dir)
        self.assertLess(before["by_game"]["tictactoe"]["deviation"], 350)
        self.ctl(self.state_dir, "verify")
        refused = self.ctl(self.state_dir, "player", "reissue", "bo", status=1)
        self.assertIn("bo is not registered", refused.stderr)

    def test_removing_a_student_forgets_who_they_were(self):
        self.imported("login\nada\nbo\n")
        self.ctl(self.state_dir, "player", "remove", "ada")
        self.assertEqual(column(self.grades(), "id"), ["bo"])
