"""noughts-bot at hosts as strict as students' programs: one recv a message, nothing stripped."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

from harness import PATIENCE, ProgramTest

MATCHES = 3
LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]
DIGITS = [str(cell + 1) for cell in range(9)]
PAIRS = [f"{cell // 3},{cell % 3}" for cell in range(9)]
DEFAULTS = {
    "greeting": [], "name": "{name}", "reply": ["{host}"], "again": ["Play Again"],
    "quit": ["Fun Times"], "again_reply": [], "after_last_move": [], "after_move": [],
    "terminator": "", "first": "client",
}
DIALECTS = {
    "the lab's own words": {"cells": DIGITS},
    "a greeting and no reply": {"cells": PAIRS, "greeting": ["Hello"], "reply": []},
    "names in moves": {
        "cells": [digit + "-{name}" for digit in DIGITS], "name": "I am {name}",
        "host_cells": [digit + "-{host}" for digit in DIGITS], "again": ["y"], "quit": ["n"],
    },
    "the host plays X": {"cells": DIGITS, "first": "host", "greeting": ["{host}"], "reply": []},
    "answers to everything": {
        "cells": PAIRS, "after_move": ["your turn"], "after_last_move": ["over"],
        "again_reply": ["ok"],
    },
}


class StrictHost:
    def __init__(self, connection, dialect):
        self.connection = connection
        self.dialect = {**DEFAULTS, "host_cells": dialect["cells"], **dialect}

    def spell(self, phrase):
        text = phrase.replace("{name}", "ann").replace("{host}", "player1")
        return (text + self.dialect["terminator"]).encode()

    def send(self, phrases):
        for phrase in phrases:
            self.connection.sendall(self.spell(phrase))

    def receive(self, *phrases):
        message, due = self.connection.recv(1024), [*map(self.spell, phrases)]
        assert message in due, f"{message} is none of {due}"
        return due.index(message)

    def play_match(self):
        """Takes the first free cell. Returns the client's result."""
        dialect, marks = self.dialect, {"client": set(), "host": set()}
        mover = dialect["first"]
        while True:
            free = set(range(9)) - marks["client"] - marks["host"]
            cell = self.receive(*dialect["cells"]) if mover == "client" else min(free)
            assert cell in free
            marks[mover].add(cell)
            has_won = any(line <= marks[mover] for line in LINES)
            is_over = has_won or len(free) == 1
            if mover == "host":
                self.send([dialect["host_cells"][cell]])
            elif is_over:
                self.send(dialect["after_last_move"])
            else:
                for phrase in dialect["after_move"]:
                    self.receive(phrase)
            if is_over:
                return {"client": "wins", "host": "losses"}[mover] if has_won else "ties"
            mover = "host" if mover == "client" else "client"

    def play_series(self):
        dialect, results = self.dialect, []
        self.send(dialect["greeting"])
        self.receive(dialect["name"])
        self.send(dialect["reply"])
        for left in reversed(range(MATCHES)):
            results.append(self.play_match())
            answer = dialect["again" if left else "quit"][0]
            if dialect["first"] == "host":
                self.send([answer])
            else:
                self.receive(answer)
                self.send(dialect["again_reply"] if left else [])
        return results


class LabHosts(ProgramTest):
    def serve(self, dialect):
        path = self.temp_dir() / "dialect.json"
        path.write_text(json.dumps(dialect))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            bot = self.start("noughts-bot", "127.0.0.1:%d" % listener.getsockname()[1], "--json",
                             "--name", "ann", "--dialect", path, "--strategy", "random",
                             "--matches", MATCHES)
            with listener.accept()[0] as connection:
                connection.settimeout(PATIENCE)
                results = StrictHost(connection, dialect).play_series()
        self.assertEqual(bot.wait(), 0, bot.output)
        report = json.loads(bot.expect(r"^\{.*")[0])
        for result in ("wins", "losses", "ties"):
            self.assertEqual(report[result], results.count(result))

    def test_each_kind_of_format_plays_a_series(self):
        with ThreadPoolExecutor(len(DIALECTS)) as pool:
            series = {name: pool.submit(self.serve, dialect) for name, dialect in DIALECTS.items()}
        for name, outcome in series.items():
            with self.subTest(name):
                outcome.result()
