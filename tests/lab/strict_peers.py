"""The real programs against lab programs of every kind of format."""

import json
import socket

from harness import PATIENCE, ProgramTest, eventually, run
from lab_peers import GUESSABLE, KINDS, Client, Host, PatientClient, digits, pairs, save

TOTALS = ("played", "wins", "losses", "ties")


class Hosting(ProgramTest):
    def check_totals(self, daemon, clients):
        for kind, client in clients.items():
            with self.subTest(kind):
                totals = client.finish()
                self.assertEqual(totals["played"], client.matches)

                def recorded():
                    reply = daemon.fetch(f"/players/{client.name}")
                    done = reply.status == 200 and reply.json["played"] >= client.matches
                    return done and reply.json

                player = eventually(recorded, "its last result")
                self.assertEqual({key: player[key] for key in TOTALS}, dict(totals))

    def test_every_kind_plays_a_series_through_its_dialect(self):
        directory = self.temp_dir()
        files = {kind: save(dialect, directory) for kind, dialect in KINDS.items()}
        flags = [f"--lab=127.0.0.1:0={path}" for path in files.values()]
        daemon = self.daemon("--house", "random", *flags)
        clients = {}
        for number, (kind, dialect) in enumerate(KINDS.items()):
            port = int(daemon.expect(rf"^(?=.*{files[kind].name}).*127.0.0.1:(\d+)")[1])
            clients[kind] = Client(dialect, f"ann{number}", seed=number).start(port)
        self.check_totals(daemon, clients)

    def test_auto_serves_every_guessable_kind(self):
        daemon = self.daemon()
        clients = {}
        for seed in range(3):
            for kind, dialect in GUESSABLE.items():
                client = PatientClient(dialect, f"ann{len(clients)}", seed=len(clients))
                client.splits_moves = seed == 1 and kind == "column first"
                clients[f"{kind} {seed}"] = client.start(daemon.port)
        self.check_totals(daemon, clients)

    def test_a_guessed_board_is_provisional_until_a_move_settles_it(self):
        daemon = self.daemon()
        client = Client({"cells": pairs(base=1)})
        client.socket = socket.create_connection(("127.0.0.1", daemon.port), PATIENCE)
        self.addCleanup(client.socket.close)
        client.meet()

        def shown_after(move, n_moves):
            client.send(move)
            client.recv()
            eventually(lambda: len(daemon.get("/matches/1")["moves"]) == n_moves, "the moves")
            match = daemon.get("/matches/1")
            return match["moves"][0], match.get("provisional", False)

        self.assertEqual(shown_after("1,1", 2), ("5", True))
        self.assertEqual(shown_after("3,3", 4), ("1", False))

    def test_a_move_sent_hard_on_the_name_is_answered(self):
        daemon = self.daemon()
        with socket.create_connection(("127.0.0.1", daemon.port), PATIENCE) as client:
            client.sendall(b"ann")
            # A later connection's answer shows that the name has been read.
            with socket.create_connection(("127.0.0.1", daemon.port), PATIENCE) as other:
                other.sendall(b"bob\n")
                other.recv(1024)
            client.sendall(b"9")
            self.assertEqual(client.makefile("rb").read(8), b"player15")

    def explanation(self, daemon, client):
        with self.assertRaises((EOFError, ConnectionError)):
            client.run(daemon.port)

        def details():
            matches = daemon.get(f"/matches?player={client.name}")["matches"]
            return [match["detail"] for match in matches if match["detail"]]

        (detail,) = eventually(details, "the explanation")
        daemon.expect("likely cure")
        self.assertIn(detail, daemon.output)
        return detail

    def test_a_move_in_another_dialect_explains_itself(self):
        daemon = self.daemon("--dialect", "comma0", "--trace")
        detail = self.explanation(daemon, Client({"cells": digits("\t\x1b{}")}))
        self.assertRegex(detail, r'^received "\\t\\x1b\d"; expected a move from "0,0" to "2,2"; ')
        self.assertRegex(daemon.output, r"(?s)> ann\n.*< player1\n.*> .*\\x1b")
        self.assertNotIn("\x1b", daemon.output)

    def test_a_wrong_answer_explains_itself_and_loses_no_match(self):
        daemon = self.daemon("--dialect", "digits1")
        detail = self.explanation(daemon, Client({"again": ["more"]}))
        self.assertIn('received "more"; expected "Play Again" or "Fun Times"', detail)
        self.assertEqual(daemon.get("/players/ann")["played"], 1)


class Joining(ProgramTest):
    def test_the_bot_plays_a_series_with_every_kind_of_host(self):
        directory = self.temp_dir()
        series = {}
        for kind, dialect in KINDS.items():
            host = Host(dialect, seed=len(series)).start()
            flags = ["--dialect", save(dialect, directory), "--matches", 3, "--strategy", "random"]
            series[kind] = host, self.start("noughts-bot", host.address, "--json", *flags)
        for kind, (host, bot) in series.items():
            with self.subTest(kind):
                totals = host.finish()
                self.assertEqual(bot.wait(), 0, bot.output)
                own = json.loads(bot.expect(r"^\{.*\}$")[0])
                self.assertEqual(
                    [own[key] for key in TOTALS],
                    [3, totals["losses"], totals["wins"], totals["ties"]],
                )


class Dialects(ProgramTest):
    PROGRAMS = (
        ["noughtsd"],
        ["noughts", "host"],
        ["noughts", "play"],
        ["noughts-bot"],
        ["noughts-check"],
        ["noughts-check", "client"],
    )

    def test_every_program_lists_them(self):
        for command in self.PROGRAMS:
            with self.subTest(command):
                result = run(*command, "--list-dialects")
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertRegex(result.stdout, r'comma0 +"0,0" \.\.\. "2,2"')

    def test_every_program_names_what_is_wrong_with_a_file(self):
        path = save({"cells": digits()[:8]}, self.temp_dir())
        for command in self.PROGRAMS:
            with self.subTest(command):
                result = run(*command, "--dialect", path)
                self.assertEqual(result.returncode, 2)
                self.assertIn(f'{path}: "cells": has 8 cells', result.stderr)
