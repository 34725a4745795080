"""noughts-check passes sound programs, and names the fault in broken ones."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import broken_peers as broken
from harness import ProgramTest, run
from lab_peers import GUESSABLE, KINDS, LINES, Client, Host, pairs, save

ENDINGS = ["stops-at-win", "stops-at-loss", "stops-at-tie"]
REQUIRED = ["connection", "name-exchange", "first-move", "legal-moves", *ENDINGS, "rematch"]
DIGITS = ("--dialect", "digits1")
# Only where the fault is silence, so that a slow machine fails nothing else.
BRIEFLY = ("--timeout", "4s")
# A message out of turn must be heard even on a slow machine.
ATTENTIVE = ("--silence", "1500ms")
# Not for a strict host, which needs the silences to read our messages one by one.
BRISK = ("--silence", "20ms")


def mix(fault, side):
    return type(fault.__name__, (fault, side), {})


class ServesOn(Host):
    """It takes one client after another, until one vanishes."""

    def run(self):
        with self.listener:
            while True:
                try:
                    self.converse(self.listener.accept()[0])
                except ValueError:
                    pass


class Findings(dict):
    def __init__(self, status, output):
        checks = json.loads(output.splitlines()[-1])["checks"]
        super().__init__((check["name"], check) for check in checks)
        self.status = status
        self.output = output

    def named(self, status):
        return [name for name, check in self.items() if check["status"] == status]


class CheckerTest(ProgramTest):
    def check(self, peer, *flags):
        flags = ("--trace", *flags)
        if isinstance(peer, Host):
            checker = self.start("noughts-check", "host", peer.start().address, "--json", *flags)
        else:
            listen = ("--listen", "127.0.0.1:0", *(() if "--silence" in flags else BRISK))
            checker = self.start("noughts-check", "client", *listen, "--json", *flags)
            peer.checker = checker
            peer.start(int(checker.expect(r"listening on \S+:(\d+)\s")[1]))
        return Findings(checker.wait(), checker.output)

    def side_by_side(self, cases):
        """Each is a method and its arguments. They spend their time waiting, so they overlap."""
        with ThreadPoolExecutor(len(cases)) as pool:
            for case, outcome in [(case, pool.submit(*case)) for case in cases]:
                with self.subTest(f"{case[0].__name__} {case[1:]}"):
                    outcome.result()


class Sound(CheckerTest):
    def passes_in_its_dialect(self, side, kind):
        # A client that plays O stays for as long as the host wants.
        matches = 1000 if (side, kind) == (Client, "host first") else 4
        peer = mix(broken.Steady, side)(KINDS[kind], matches=matches)
        findings = self.check(peer, "--dialect", save(KINDS[kind], self.temp_dir()))
        peer.finish()
        self.assertEqual((findings.status, findings.named("fail")), (0, []), findings.output)
        self.assertLessEqual(set(REQUIRED), set(findings.named("pass")), findings.output)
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

    def test_sound_programs_pass(self):
        sides = (Host, Client)
        self.side_by_side(
            [
                *((self.passes_in_its_dialect, side, kind) for side in sides for kind in KINDS),
                *((self.needs_no_dialect, kind) for kind in GUESSABLE),
                (self.our_own_host_passes_and_cannot_be_beaten,),
                (self.our_own_client_passes,),
                (self.a_client_that_never_quits_is_let_go,),
                *((self.notices_a_hang_up_on_its_one_connection, side) for side in sides),
            ]
        )


class Broken(CheckerTest):
    FAULTS = [
        (broken.Mute, (Host, Client), "name-exchange", "sent nothing for 4s"),
        (broken.WrongName, (Client,), "name-exchange", '"Mr. Bean"'),
        (broken.Hasty, (Host, Client), "name-exchange", ""),
        (broken.WrongOpener, (Host,), "first-move", ""),
        (broken.WrongOpenerAtOnce, (Host,), "first-move", '"player11"|"1"'),
        (broken.WrongOpener, (Client,), "first-move", "sent nothing"),
        (broken.TakesTurnsToOpen, (Host,), "first-move", ""),
        (broken.TakesTurnsToOpen, (Client,), "first-move", "sent nothing"),
        (broken.PlaysTakenCell, (Host, Client), "legal-moves", "taken"),
        (broken.MovesTwice, (Host, Client), "legal-moves", ""),
        (broken.Garbles, (Host, Client), "legal-moves", r'"\\x1b\[2J"'),
        (broken.Floods, (Host, Client), "legal-moves", 'zzz"...'),
        (broken.Crashes, (Host, Client), "legal-moves", "closed the connection"),
        (broken.SeesLinesOfTwo, (Client,), "legal-moves", "Play Again"),
        (broken.blind_to("losses"), (Host, Client), "stops-at-loss", "it had lost"),
        (broken.blind_to("wins"), (Host,), "stops-at-win", "it had won"),
        (broken.blind_to("wins"), (Client,), "stops-at-win", "sent nothing"),
        (broken.blind_to("ties"), (Host, Client), "stops-at-tie", "sent nothing.*was full"),
        (broken.KeepsItsBoard, (Host, Client), "rematch", ""),
        (broken.PlaysOnce, (Host,), "rematch", "closed the connection"),
        (broken.PlaysOnce, (Client,), "quit", "closed the connection"),
        (broken.OwnWordForAgain, (Host,), "rematch", "closed the connection"),
        (broken.OwnWordForAgain, (Client,), "rematch", '"yes'),
        (broken.OwnWordForQuit, (Client,), "quit", '"no"'),
        (broken.NeverQuits, (Host,), "quit", "played on"),
    ]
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

    def fails(self, fault, side, name, text):
        is_out_of_turn = name in ("name-exchange", "first-move", "stops-at-loss")
        flags = BRIEFLY if "sent nothing" in text else ATTENTIVE if is_out_of_turn else ()
        findings = self.check(mix(fault, side)(), *DIGITS, *flags)
        self.assertEqual((findings.status, findings.named("fail")), (1, [name]), findings.output)
        self.assertRegex(findings[name]["text"], text or "expected")
        self.assertTrue(findings[name]["hint"])
        self.assertTrue(findings[name]["transcript"] or fault is broken.Mute)
        self.assertNotIn("\x1b", findings.output)

    def is_caught_missing(self, lines):
        findings = self.check(mix(broken.misses(lines), Host)(), *DIGITS)
        self.assertEqual(findings.status, 1, findings.output)
        self.assertIn(findings.named("fail"), (["stops-at-win"], ["stops-at-loss"]))

    def warns(self, habit, side, name, *flags):
        findings = self.check(mix(habit, side)(matches=1000 if flags else 3), *DIGITS, *flags)
        self.assertEqual(findings.status, 0, findings.output)
        self.assertIn(name, findings.named("warn"), findings.output)

    def test_a_fault_fails_its_own_check_and_what_the_lab_leaves_open_only_warns(self):
        self.side_by_side(
            [(self.fails, one, side, *rest) for one, sides, *rest in self.FAULTS for side in sides]
            + [(self.warns, *habit) for habit in self.HABITS]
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
            ("host 127.0.0.1:0 --dialect auto", "cannot guess"),
            ("host 127.0.0.1:0 --save-dialect x", "for testing a client"),
            ("client 127.0.0.1:0", "with --listen"),
            ("client --glued", "for testing a host"),
            ("host 127.0.0.1:0 --glued --disconnect", "one at a time"),
        ]:
            with self.subTest(arguments):
                result = run("noughts-check", *arguments.split())
                self.assertEqual(result.returncode, 2)
                self.assertIn(cause, result.stderr)
