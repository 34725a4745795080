"""noughts-check passes sound programs, and warns of what the lab leaves open."""

import socket

import broken_peers as broken
from checker_test import BRISK, DIGITS, CheckerTest, Findings, mix
from harness import run
from lab_peers import GUESSABLE, KINDS, LINES, Client, Host, pairs, save

ENDINGS = ["stops-at-win", "stops-at-loss", "stops-at-tie"]
REQUIRED = ["connection", "name-exchange", "first-move", "legal-moves", *ENDINGS, "rematch"]


class ServesOn(Host):
    """It takes one client after another, until one vanishes."""

    def run(self):
        with self.listener:
            while True:
                try:
                    self.converse(self.listener.accept()[0])
                except ValueError:
                    pass


class Sound(CheckerTest):
    def passes_in_its_dialect(self, side, kind):
        # A client that plays O stays for as long as the host wants.
        matches = 1000 if (side, kind) == (Client, "host first") else 4
        peer = mix(broken.Steady, side)(KINDS[kind], matches=matches)
        # A busy machine may keep a client from reading between two messages of the host's.
        dialect = {**KINDS[kind], "gap_ms": 600} if side is Client else KINDS[kind]
        findings = self.check(peer, "--dialect", save(dialect, self.temp_dir()))
        peer.finish()
        self.assertEqual((findings.status, findings.named("fail")), (0, []), findings.output)
        self.assertLessEqual(set(REQUIRED), set(findings.named("pass")), findings.output)
        self.assertTrue(findings.complete)
        keeps_to_the_lab = set(KINDS[kind]) <= {"cells", "host_cells", "terminator"}
        self.assertEqual(findings["wording"]["status"], "pass" if keeps_to_the_lab else "warn")

    def needs_no_dialect(self, kind):
        dialect = {key: value for key, value in GUESSABLE[kind].items() if "cells" in key}
        dialect["terminator"] = "\n" if kind == "tuples" else ""
        client = Client(dialect, seed=len(kind))
        findings = self.check(client)
        client.finish()
        self.assertEqual(findings.status, 0, findings.output)
        self.assertLessEqual({"rematch", "quit"}, set(findings.named("pass")))

    def our_own_host_passes_and_cannot_be_beaten(self):
        daemon = self.daemon("--dialect", "digits1")
        result = run("noughts-check", "host", daemon.address, "--json", *BRISK)
        findings = Findings(result.returncode, result.stdout)
        self.assertEqual(findings.named("skip"), ["stops-at-loss"])
        self.assertEqual(len(findings.named("pass")), len(findings) - 1, result.stdout)

    def our_own_client_passes(self):
        checker = self.start("noughts-check", "client", "--listen", "127.0.0.1:0", *BRISK)
        address = checker.expect(r"listening on (\S+)\s")[1]
        bot = run("noughts-bot", address, "--dialect", "comma1", "--matches", 3, "--name", "ann")
        self.assertEqual((bot.returncode, checker.wait()), (0, 0), checker.output)
        self.assertRegex(checker.output, r"\npass +quit ")

    def a_client_that_never_quits_is_let_go(self):
        findings = self.check(Client({"gap_ms": 0}, matches=1000), *DIGITS)
        self.assertEqual((findings.status, findings["quit"]["status"]), (0, "skip"))
        self.assertEqual(findings["disconnect"]["status"], "pass")

    def notices_a_hang_up_on_its_one_connection(self, side):
        findings = self.check(mix(broken.Steady, side)(matches=1000), *DIGITS, "--disconnect")
        self.assertEqual((findings.status, findings["quit"]["status"]), (0, "skip"))
        self.assertLessEqual({*REQUIRED, "disconnect"}, set(findings.named("pass")))

    def a_host_may_echo_before_it_reads(self):
        dialect = {"cells": pairs("{} {}"), "again_reply": ["Play Again"]}
        host = mix(broken.EchoesEarly, Host)(dialect)
        findings = self.check(host, "--dialect", save(dialect, self.temp_dir()), *BRISK)
        self.assertEqual(findings.named("warn") + findings.named("fail"), ["wording"])
        self.assertLessEqual({*REQUIRED, "quit"}, set(findings.named("pass")), findings.output)

    def a_client_that_plays_o_may_say_that_it_quits(self):
        dialect = KINDS["host first"]
        client = mix(broken.DeclinesInWords, Client)(dialect)
        findings = self.check(client, "--dialect", save(dialect, self.temp_dir()))
        self.assertEqual((findings.status, findings["quit"]["status"]), (0, "pass"))

    def test_sound_programs_pass(self):
        sides = (Host, Client)
        self.side_by_side(
            [
                *((self.passes_in_its_dialect, side, kind) for side in sides for kind in KINDS),
                *((self.needs_no_dialect, kind) for kind in GUESSABLE),
                (self.our_own_host_passes_and_cannot_be_beaten,),
                (self.our_own_client_passes,),
                (self.a_host_may_echo_before_it_reads,),
                (self.a_client_that_plays_o_may_say_that_it_quits,),
                (self.a_client_that_never_quits_is_let_go,),
                *((self.notices_a_hang_up_on_its_one_connection, side) for side in sides),
            ]
        )


class NamesAndStrictness(CheckerTest):
    def judges_host_name(self, name, flags, status):
        # A terminator spares the pauses.
        host = mix(broken.Steady, Host)({"reply": [name], "terminator": "\n"})
        findings = self.check(host, "--dialect", "lines", *BRISK, *flags)
        finding = findings["name-exchange"]
        self.assertEqual(finding["status"], status, findings.output)
        self.assertEqual((findings.status, findings.complete), (int(status == "fail"), True))
        self.assertEqual("--host-name" in (finding["hint"] or ""), status != "pass")

    def answers_client(self, name, flags, answer):
        client = Client({"reply": [answer]}, name=name)
        self.assertEqual(self.check(client, *DIGITS, *flags).status, 0)
        self.assertEqual(client.finish()["played"], 3)

    def judges_client(self, habit, matches, flags, status, complete):
        findings = self.check(mix(habit, Client)(matches=matches), *DIGITS, *flags)
        self.assertEqual((findings.status, findings.complete), (status, complete), findings.output)

    def test_names_and_strictness(self):
        self.side_by_side(
            [
                (self.judges_host_name, "player1", ["--strict"], "pass"),
                (self.judges_host_name, "player2", [], "warn"),
                (self.judges_host_name, "Player 2", [], "warn"),
                (self.judges_host_name, "player2", ["--strict"], "fail"),
                (self.judges_host_name, "Zo\u00eb 2", ["--host-name", "Zo\u00eb 2"], "pass"),
                (self.judges_host_name, "player1", ["--host-name", "player2"], "fail"),
                (self.answers_client, "player1", [], "player2"),
                (self.answers_client, "Player1", [], "player2"),
                (self.answers_client, "ann", ["--host-name", "Player 2"], "Player 2"),
                (self.answers_client, "player2", ["--host-name", "player2"], "player1"),
                (self.judges_client, broken.Steady, 4, ["--strict"], 0, True),
                (self.judges_client, broken.Steady, 1, [], 0, False),
                (self.judges_client, broken.Steady, 1, ["--strict"], 1, False),
                (self.judges_client, broken.Shouts, 4, ["--strict"], 1, True),
                (self.judges_client, broken.Crashes, 4, [], 1, False),
            ]
        )


class Broken(CheckerTest):
    HABITS = [
        (broken.AddsLineEnds, Host, "line-ends"),
        (broken.AddsLineEnds, Client, "line-ends"),
        (broken.NeverPauses, Client, "glued-messages"),
        (broken.Lingers, Host, "quit"),
        (broken.Shouts, Host, "wording"),
        (broken.Shouts, Client, "wording"),
        (broken.IgnoresHangUp, Host, "disconnect", "--disconnect"),
        (broken.IgnoresHangUp, Client, "disconnect", "--disconnect"),
        (broken.Steady, Host, "glued-messages", "--glued"),
        (broken.Steady, ServesOn, "glued-messages"),
        (broken.Steady, ServesOn, "disconnect"),
    ]

    def is_caught_missing(self, lines):
        findings = self.check(mix(broken.misses(lines), Host)(), *DIGITS)
        self.assertEqual(findings.status, 1, findings.output)
        self.assertIn(findings.named("fail"), (["stops-at-win"], ["stops-at-loss"]))

    def warns(self, habit, side, name, *flags):
        findings = self.check(mix(habit, side)(matches=1000 if flags else 3), *DIGITS, *flags)
        self.assertEqual(findings.status, 0, findings.output)
        self.assertIn(name, findings.named("warn"), findings.output)

    def test_what_the_lab_leaves_open_only_warns_and_a_missed_line_fails(self):
        self.side_by_side(
            [(self.warns, *habit) for habit in self.HABITS]
            + [(self.is_caught_missing, lines) for lines in (LINES[3:6], LINES[6:7], LINES[7:])]
        )

    def test_a_failure_shows_the_transcript_and_a_hint(self):
        host = mix(broken.Garbles, Host)().start()
        result = run("noughts-check", "host", host.address, "--trace")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(
            result.stdout,
            r'(?s)\nfail legal-moves: .*\n +sent +"checker"\n +received "player1"\n.*\n  hint: ',
        )
        self.assertIn('received "\\x1b[2J"', result.stderr)

    def test_a_move_in_another_dialect_names_that_dialect(self):
        findings = self.check(mix(broken.Steady, Client)({"cells": pairs(base=1)}), *DIGITS)
        self.assertEqual(findings.named("fail"), ["legal-moves"])
        self.assertIn("--dialect comma1", findings["legal-moves"]["hint"])

    def test_no_connection_fails_with_the_cure(self):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            result = run("noughts-check", "host", f"127.0.0.1:{unused.getsockname()[1]}")
        self.assertEqual(result.returncode, 1)
        self.assertIn("hint: start the host first", result.stdout)
        result = run("noughts-check", "client", "--listen", "127.0.0.1:0", "--timeout", "10ms")
        self.assertEqual(result.returncode, 1)
        self.assertIn("no client connected within 10ms", result.stdout)

    def test_usage_errors_name_the_cause(self):
        for arguments, cause in [
            ("", "say what to test"),
            ("host", "give the host's address"),
            ("host 127.0.0.1:0 --dialect auto", "cannot work out"),
            ("host 127.0.0.1:0 --save-dialect x", "for testing a client"),
            ("client 127.0.0.1:0", "with --listen"),
            ("client --glued", "for testing a host"),
            ("host 127.0.0.1:0 --glued --disconnect", "one at a time"),
        ]:
            with self.subTest(arguments):
                result = run("noughts-check", *arguments.split())
                self.assertEqual(result.returncode, 2)
                self.assertIn(cause, result.stderr)
