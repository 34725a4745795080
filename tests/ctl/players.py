"""Registered names and their tokens."""

import signal
import subprocess

from harness import program
from state import StateTest, database, play


class Players(StateTest):
    def setUp(self):
        self.host = self.daemon("--trace")
        self.state_dir = self.host.state_dir

    def registered(self):
        return [each["name"] for each in self.ctl_json(self.state_dir, "player", "list")["players"]]

    def test_a_registered_name_needs_its_own_token_even_after_a_crash(self):
        added = self.ctl(self.state_dir, "player", "add", "Ann", "bob").stdout
        self.assertRegex(added, r"\AAnn,[0-9a-f]{32}\nbob,[0-9a-f]{32}\n\Z")
        ann, bob = (line.split(",")[1] for line in added.splitlines())
        for _ in range(2):
            self.assertEqual(self.greeting(self.host, "ANN"), "bad-token")
            for wrong in (bob, ann[:-1], ann + "0"):
                self.assertEqual(self.greeting(self.host, "ann", f"token={wrong}"), "bad-token")
            self.assertEqual(self.join(self.host, "ann", f"token={ann}").welcome["name"], "Ann")
            self.assertEqual(self.greeting(self.host, "cy"), "welcome")
            self.assertTrue(self.host.get("/players/ann")["registered"])
            self.host.stop(signal.SIGKILL)
            self.host = self.daemon(state_dir=self.state_dir)

    def test_a_token_is_in_no_file_and_no_log(self):
        token = self.register(self.host, "ann")
        play(self.join(self.host, "ann", f"token={token}"))
        self.greeting(self.host, "player1", f"token={token}")
        self.host.expect("hello player1")
        self.host.stop(signal.SIGKILL)
        self.assertNotIn(token, self.host.output)
        for path in self.state_dir.iterdir():
            self.assertEqual(path.stat().st_mode & 0o077, 0, path)
            self.assertFalse(path.is_file() and token.encode() in path.read_bytes(), path)

    def test_a_seed_does_not_repeat_tokens(self):
        tokens = {self.register(self.daemon("--seed", "1"), "ann") for _ in range(2)}
        self.assertEqual(len(tokens), 2)

    def test_registering_closes_connections_and_starts_a_fresh_rating(self):
        ann, bob = self.pair(self.host)
        ann.send("5")
        bob.expect("turn")
        bob.send("1", "resign")
        ann.expect("over")
        self.assertEqual(self.rating("ann"), 1662)
        self.register(self.host, "ann")
        self.assertIn("now registered", ann.expect("error")["text"])
        self.assertEqual(list(filter(lambda line: line.word != "bye", iter(ann.read, None))), [])
        self.assertEqual(self.rating("ann"), 1500)
        self.assertEqual(self.host.get("/players/ann")["wins"], 1)
        self.assertEqual(self.rating("bob"), 1338)

    def rating(self, name):
        return round(self.host.get(f"/players/{name}")["by_game"]["tictactoe"]["rating"])

    def test_the_house_levels_are_on_the_same_ladder(self):
        ann = self.join(self.host, "ann")
        for level in ("random", "easy", "best"):
            play(ann, f"vs=house:{level}")
        ladder = self.host.get("/leaderboard?game=tictactoe")["players"]
        self.assertCountEqual(
            [each["name"] for each in ladder], ["ann", "house:random", "house:easy", "house:best"]
        )

    def test_removing_closes_connections_and_opens_the_name(self):
        old_token = self.register(self.host, "ann")
        ann = self.join(self.host, "ann", f"token={old_token}")
        removed = self.ctl_json(self.state_dir, "player", "remove", "ann")
        self.assertEqual(removed, {"players": [{"name": "ann"}]})
        self.assertIn("registration", ann.expect("error")["text"])
        self.assertEqual(self.greeting(self.host, "ann"), "welcome")
        self.assertEqual(self.registered(), [])
        self.register(self.host, "ann")
        self.assertEqual(self.greeting(self.host, "ann", f"token={old_token}"), "bad-token")

    def test_registered_only_shuts_out_everyone_else(self):
        daemon = self.daemon("--registered-only")
        token = self.register(daemon, "ann")
        self.assertEqual(self.greeting(daemon, "ann", f"token={token}"), "welcome")
        self.assertEqual(self.greeting(daemon, "bob"), "bad-token")
        self.ctl(daemon.state_dir, "player", "remove", "ann")
        self.assertEqual(self.greeting(daemon, "ann", f"token={token}"), "bad-token")

    def test_the_list_has_totals_and_needs_no_daemon(self):
        self.assertIn("no names", self.ctl(self.state_dir, "player", "list").stdout)
        over = play(self.join(self.host, "bob", f"token={self.register(self.host, 'bob')}"))
        self.register(self.host, "Ann")
        self.host.stop()
        ann, bob = self.ctl_json(self.state_dir, "player", "list")["players"]
        self.assertEqual(ann, {"name": "Ann", "played": 0, "wins": 0, "losses": 0, "ties": 0})
        self.assertEqual((bob["played"], bob["wins"]), (1, over["result"] == "win"))
        self.assertRegex(self.ctl(self.state_dir, "player", "list").stdout, r"\nbob +1 ")

    def test_a_roster_reads_the_same_however_it_was_saved(self):
        rosters = {
            "plain": b"ann\nbob\n",
            "untidy": b"\n  ann \t\n\nbob",
            "Notepad": b"\xef\xbb\xbfann\r\nbob\r\n",
            "UTF-16": "ann\r\nbob\r\n".encode("utf-16"),
            "spreadsheet": '"ann",,\rbob\u00a0;\r,,\r'.encode(),
            "heading": b"sep=;\r\nUser Name;\r\nann;\r\nbob;\r\n",
            "pasted together": "\ufeffann\u200b\n\ufeff\u2003bob\n".encode(),
            "comments": b"# section 2\nann\nbob\n",
        }
        for name, roster in rosters.items():
            with self.subTest(name):
                command = [program("noughtsctl"), "--state-dir", self.state_dir, "player"]
                subprocess.run([*command, "add"], input=roster, check=True, capture_output=True)
                self.assertEqual(self.registered(), ["ann", "bob"])
                subprocess.run([*command, "remove"], input=roster, check=True, capture_output=True)

    def test_only_the_first_of_several_lines_can_be_a_heading(self):
        done = self.ctl(self.state_dir, "player", "add", stdin="Name\nann\nlogin\n")
        self.assertIn('skipped the heading "Name"', done.stderr)
        self.ctl(self.state_dir, "player", "add", stdin="student\n")
        self.ctl(self.state_dir, "player", "add", "name", "bob")
        self.assertEqual(self.registered(), ["ann", "bob", "login", "name", "student"])

    def test_a_heading_in_other_words_is_skipped_or_pointed_out(self):
        for i, heading in enumerate(["Benutzername", "Matrikelnummer"]):
            done = self.ctl(self.state_dir, "player", "add", stdin=f"{heading}\n{i}\n")
            self.assertIn(f'skipped the heading "{heading}"', done.stderr)
        done = self.ctl(self.state_dir, "player", "add", stdin="Kurs12\nann\n")
        self.assertIn("player remove Kurs12", done.stderr)
        self.assertEqual(self.ctl(self.state_dir, "player", "add", stdin="Bo\nCy\n").stderr, "")
        self.assertEqual(self.registered(), ["0", "1", "ann", "Bo", "Cy", "Kurs12"])

    def test_the_longest_roster_goes_in_one_order(self):
        names = [f"{i:032}" for i in range(10001)]
        self.assertIn("10000", self.ctl(self.state_dir, "player", "add", *names, status=1).stderr)
        added = self.ctl_json(self.state_dir, "player", "add", *names[:-1])["players"]
        self.assertEqual(len({each["token"] for each in added}), 10000)
        name, token = added[-1]["name"], added[-1]["token"]
        self.assertEqual(self.greeting(self.host, name, f"token={token}"), "welcome")

    def test_one_bad_name_changes_none(self):
        self.register(self.host, "taken")
        cases = [
            ("add", "ann\nbob smith\n", 'standard input:2: "bob smith"'),
            ("add", "ann\nsmith,bob\n", "standard input:2: "),
            ("add", "ann,1\nbob,2\n", "player import"),
            ("add", "a b\nann\nc d\n", 'standard input:3: "c d"'),
            ("add", "a b\n" * 105, "and 5 more"),
            ("add", "José\n", '"José"'),
            ("add", "ann\nANN\n", "given twice"),
            ("add", "ann\nplayer1\n", "reserved"),
            ("add", "ann\nTaken\n", "already registered"),
            ("add", "ann\nb\x1b[2Jb\n", "standard input:2: "),
            ("add", "\n", "no names"),
            ("add", "a\n" * 40000, "64 KiB"),
            ("remove", "taken\nann\n", "ann is not registered"),
        ]
        for verb, roster, reason in cases:
            with self.subTest(reason):
                done = self.ctl(self.state_dir, "player", verb, stdin=roster, status=1)
                self.assertIn(reason, done.stderr)
                self.assertNotIn("\x1b", done.stderr)
                self.assertEqual((done.stdout, self.registered()), ("", ["taken"]))

    def test_tokens_that_cannot_be_written_are_taken_back(self):
        command = [program("noughtsctl"), "--state-dir", self.state_dir, "player", "add", "ann"]
        with open("/dev/full", "w") as full:
            done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("nobody was registered", done.stderr)
        self.assertEqual(self.registered(), [])


class WithoutADaemon(StateTest):
    def add(self, state_dir, name):
        done = self.ctl(state_dir, "player", "add", name)
        self.assertIn(f"when it starts with {state_dir}", done.stderr)
        return done.stdout.strip().split(",")[1]

    def test_names_change_before_the_first_start_and_after_a_crash(self):
        state_dir = self.temp_dir()
        ann = self.add(state_dir, "ann")
        daemon = self.daemon("--registered-only", state_dir=state_dir)
        self.assertEqual(play(self.join(daemon, "ann", f"token={ann}"))["match"], "1")
        daemon.stop(signal.SIGKILL)

        for verb, reason in (("add", "ANN is already registered"), ("remove", "bob is not")):
            done = self.ctl(state_dir, "player", verb, "bob", "ANN", status=1)
            self.assertIn(reason, done.stderr)
        bob = self.add(state_dir, "bob")
        self.ctl(state_dir, "player", "remove", "ann")
        daemon = self.daemon("--registered-only", state_dir=state_dir)
        self.assertEqual(self.greeting(daemon, "ann", f"token={ann}"), "bad-token")
        self.assertEqual(self.greeting(daemon, "bob", f"token={bob}"), "welcome")
        self.assertEqual(daemon.get("/players/ann")["played"], 1)

    def test_a_mistaken_directory_gets_no_database(self):
        folder = self.temp_dir()
        (folder / "empty").mkdir()
        for verb, state_dir in (("add", ""), ("add", "none"), ("remove", "empty")):
            done = self.ctl(folder / state_dir, "player", verb, "ann", status=1)
            self.assertIn(f"not running with the state directory {folder / state_dir}", done.stderr)
        self.assertEqual(list(folder.rglob("*")), [folder / "empty"])

    def test_no_token_is_printed_unless_it_is_saved(self):
        state_dir = self.temp_dir()
        self.add(state_dir, "ann")
        with database(state_dir) as connection:
            connection.execute(
                "CREATE TRIGGER broken BEFORE UPDATE ON players"
                " BEGIN SELECT RAISE(ABORT, 'no room'); END"
            )
        done = self.ctl(state_dir, "player", "add", "bob", status=1)
        self.assertEqual(done.stdout, "")
        self.assertIn("could not be written: no room", done.stderr)
