"""A person who does as noughts-check says, and the dialect that comes of it."""

import contextlib
import json
from concurrent.futures import ThreadPoolExecutor

from harness import ProgramTest, run
from lab_peers import GUESSABLE, STATED, Client, Host, digits, save

BRISK = ("--silence", "20ms")
CELL_NAMES = [
    *("top left", "top middle", "top right"),
    *("middle left", "centre", "middle right"),
    *("bottom left", "bottom middle", "bottom right"),
]


class Obedient:
    checker = None
    read_up_to = 0

    def read(self, pattern):
        found = self.checker.expect(pattern, self.read_up_to)
        self.read_up_to = found.end()
        return found[1]

    def choose(self):
        return CELL_NAMES.index(self.read(r"Click the ([a-z ]+) cell"))

    def wants_more(self):
        return not self.read(r"Choose (not )?to play again")


class HostingPerson(Obedient, Host):
    pass


class Person(Obedient, Client):
    restarts = 0

    def run(self):
        port = int(self.read(r"listening on \S+:(\d+)\s"))
        while True:
            try:
                return super().run(port)
            except (EOFError, ValueError, ConnectionError):
                self.read("(Restart) your client")
                self.restarts += 1


class Guidance(ProgramTest):
    def guide(self, dialect, *flags):
        checker = self.start("noughts-check", "client", "--listen", "127.0.0.1:0", *flags)
        person = Person(dialect)
        person.checker = checker
        person.run()
        self.assertEqual(checker.wait(), 0, checker.output)
        return person

    def learn(self, dialect, *flags):
        path = self.temp_dir() / "mine.json"
        person = self.guide(dialect, "--save-dialect", path, *flags)
        return json.loads(path.read_text()), person.restarts

    def test_what_is_saved_is_what_the_client_speaks(self):
        kinds = {
            **GUESSABLE,
            **{kind: STATED[kind] for kind in ("words", "letters", "named cells")},
            "keypad": {"cells": list("789456123")},
            "lines": {"cells": digits(base=0), "terminator": "\n"},
        }
        kinds["signed"] = {**kinds["signed"], "host_cells": digits("{{host}} took {}", 0)}
        with ThreadPoolExecutor(len(kinds)) as pool:
            for kind, (saved, restarts) in zip(kinds, pool.map(self.learn, kinds.values())):
                with self.subTest(kind):
                    self.assertEqual(saved, kinds[kind])
                    self.assertEqual(restarts > 0, kind in ("words", "letters"))
                    self.assertLessEqual(restarts, 3)

    def test_a_stated_dialect_supplies_the_other_messages(self):
        others = {"greeting": ["Hi"], "after_move": ["Yours"], "again_reply": ["OK"]}
        base = save({"cells": digits(), **others}, self.temp_dir())
        dialect = {"cells": digits("b{}", 0), "quit": ["enough"], **others}
        self.assertEqual(self.learn(dialect, "--dialect", base), (dialect, 0))

    def refusal(self, person):
        path = self.temp_dir() / "mine.json"
        flags = ("--listen", "127.0.0.1:0", "--save-dialect", path)
        person.checker = self.start("noughts-check", "client", *flags)
        port = int(person.read(r"listening on \S+:(\d+)\s"))
        with contextlib.suppress(EOFError, TimeoutError):
            Client.run(person, port)
        self.assertEqual(person.checker.wait(), 1, person.checker.output)
        self.assertFalse(path.exists())
        return person.checker.output

    def test_a_client_that_waits_for_game_over_gets_no_file_without_it(self):
        class Waiting(Person):
            def exchange(self, field, speaker):
                if field == "after_last_move":
                    raise TimeoutError
                super().exchange(field, speaker)

        self.assertIn('waiting for a message such as "Game Over"', self.refusal(Waiting()))

    def test_a_file_that_cannot_be_written_is_refused_before_any_click(self):
        path = self.temp_dir() / "no" / "mine.json"
        result = run("noughts-check", "client", "--listen", "127.0.0.1:0", "--save-dialect", path)
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn(f"cannot write {path}", result.stderr)

    def test_following_the_advice_reaches_every_ending_in_few_matches(self):
        host = HostingPerson()
        host.checker = self.start("noughts-check", "host", host.address)
        host.start()
        client = self.guide({"cells": digits(base=0)}, *BRISK)
        self.assertEqual(dict(client.totals), {"played": 4, "wins": 2, "losses": 1, "ties": 1})
        self.assertEqual(host.finish()["played"], 4)
        host.checker.expect("11 passed, 0 failed")
