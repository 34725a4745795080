"""A lab client proves who it is with its lab code, which is shown nowhere."""

import contextlib
import socket

from harness import PATIENCE, eventually
from import_class import ImportTest, rows_of
from lab_peers import KINDS, PatientClient, save

QUICK = {"gap_ms": 20}


class LabCodes(ImportTest):
    def begin(self, *flags):
        self.host = self.daemon("--trace", "--house", "random", *flags, state_dir=self.state_dir)
        (self.ada,) = self.imported("login,name\na.da,Ada Sample\n")
        self.code = self.ada["lab_code"]

    def send(self, first_bytes):
        connection = socket.create_connection(("127.0.0.1", self.host.port), PATIENCE)
        self.addCleanup(connection.close)
        connection.sendall(first_bytes.encode())
        return connection

    def series(self, count):
        def listed():
            found = self.host.get("/players/ada/series")["series"]
            return found if sum(each["ending"] is not None for each in found) >= count else None

        return eventually(listed, f"{count} series")

    def check_hidden(self, *codes):
        paths = ["/players", "/players/ada", "/players/ada/series", "/matches", "/status"]
        shown = "".join(self.host.fetch(path).text for path in paths + [f"/players/{codes[0]}"])
        self.host.stop()
        shown += self.host.output
        for private in ("a.da", "Ada Sample"):
            self.assertNotIn(private, shown)
        stored = b"".join(path.read_bytes() for path in self.state_dir.glob("noughts.db*"))
        for text in (shown.lower(), stored.decode("latin-1").lower()):
            for code in codes:
                for start in range(len(code) - 5):
                    self.assertNotIn(code[start:start + 6], text)

    def test_a_code_is_recognised_however_it_is_typed(self):
        self.begin("--registered-only")
        code = self.code
        spaced = f" {code[:4]} {code[4:8]}-{code[8:]} "
        forms = [code, code.upper(), spaced, code + "\r\n", f"username,{code}"]
        for connection in [self.send(form) for form in forms]:
            self.assertEqual(connection.recv(1024).strip(), b"player1")
            connection.close()
        self.assertEqual([each["registered"] for each in self.series(5)], [True] * 5)
        self.check_hidden(code)

    def test_a_first_move_may_be_glued_to_the_code(self):
        self.begin()
        for move in ("5", "0", "1,1"):
            with self.subTest(move), self.send(self.code + move) as connection:
                received = b""
                while len(received) < len("player1" + move):
                    received += connection.recv(1024) or self.fail(received)
                self.assertRegex(received.decode(), r"\Aplayer1\d(,\d)?\Z")
        self.series(3)
        self.check_hidden(self.code)

    def test_a_dialect_may_repeat_the_code_in_every_message(self):
        dialect = {**KINDS["named cells"], "name": "<{name}>", "reply": ["hi {name}"], **QUICK}
        self.begin("--dialect", save(dialect, self.temp_dir()))
        PatientClient(dialect, name=self.code, matches=2).run(self.host.port)
        with self.send(f"<{self.code}>") as connection:
            connection.recv(1024)
            connection.sendall(f"ten@{self.code}".encode())
            self.assertEqual(connection.recv(1024), b"")
        self.assertEqual(self.send(self.code).recv(1024), b"")
        unwrapped, mistaken, good = self.series(3)
        self.assertTrue(good["complete"])
        self.assertIn('received "ten@***"', mistaken["detail"])
        self.assertIn('received "***"', unwrapped["detail"])
        self.check_hidden(self.code)

    def test_a_wrong_code_is_turned_away_and_a_right_one_still_gets_in(self):
        self.begin()
        old = self.code
        (new,) = rows_of(self.ctl(self.state_dir, "player", "reissue", "ada").stdout)
        code = new["lab_code"]
        typos = [code[:at] + "a" + code[at + 1:] for at in range(12)]
        guesses = [self.send(each) for each in [old, code[1:], code + "x", *typos]]
        for guess in guesses:
            self.assertIn(b"code=bad-token text=that lab code belongs to nobody", guess.recv(1024))
        self.assertEqual(self.send(code).recv(1024), b"player1")
        self.assertEqual([each["name"] for each in self.host.get("/players")["players"]], ["ada"])
        self.check_hidden(code, old)

    def test_the_full_level_takes_no_code(self):
        self.begin()
        self.assertEqual(self.greeting(self.host, self.code), "bad-name")
        self.assertEqual(self.greeting(self.host, "ada", f"token={self.code}"), "bad-token")
        self.assertEqual(self.greeting(self.host, "ada", self.code), "bad-name")
        self.check_hidden(self.code)

    def test_a_name_without_its_code_earns_nothing_and_its_page_says_why(self):
        for flags, outcome in (([], "played as Adaguest"), (["--registered-only"], "turned away")):
            self.state_dir = self.temp_dir()
            self.begin(*flags)
            with contextlib.suppress(ValueError):
                PatientClient(QUICK, name="A.da", matches=2).run(self.host.port)
            (series,) = self.series(1)
            self.assertEqual((series["registered"], series["complete"]), (False, False))
            self.assertRegex(series["detail"], f"instead of that player's lab code.*{outcome}")
            player = self.host.get("/players/ada")
            self.assertEqual((player["played"], player["lab"]["series"]), (0, 0))
            self.assertEqual(player["lab"]["last_problem"], series["detail"])

    def test_a_ban_follows_the_name_that_a_lab_client_sent(self):
        self.host = self.daemon(state_dir=self.state_dir)
        longest = "a" * 32
        self.ctl(self.state_dir, "player", "add", longest)
        for name in longest, "my":
            self.ctl(self.state_dir, "ban", name)
        self.assertIn(b"error code=banned", self.send(longest + "\n").recv(1024))
        self.assertEqual(self.send("myguest\n").recv(1024), b"player1\n")

    def test_where_nobody_has_a_code_every_name_is_a_name(self):
        self.host = self.daemon()
        self.assertEqual(self.greeting(self.host, "bkqdxwhmcvzp"), "welcome")
        PatientClient(QUICK, name="bkqdxwhmcvzp", matches=1).run(self.host.port)
        eventually(lambda: self.host.get("/players/bkqdxwhmcvzp")["played"], "its match")
