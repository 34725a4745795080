"""Runs noughts-check against a model of a student's program."""

import json
from concurrent.futures import ThreadPoolExecutor

from harness import ProgramTest
from lab_peers import Host

DIGITS = ("--dialect", "digits1")
# Only where the fault is silence, so that a slow machine fails nothing else.
BRIEFLY = ("--timeout", "4s")
# A message out of turn must be heard even on a slow machine.
ATTENTIVE = ("--silence", "1500ms")
# Not for a strict host, which needs the silences to read our messages one by one.
BRISK = ("--silence", "20ms")


def mix(fault, side):
    return type(fault.__name__, (fault, side), {})


class Findings(dict):
    def __init__(self, status, output):
        report = json.loads(output.splitlines()[-1])
        super().__init__((check["name"], check) for check in report["checks"])
        self.complete = report["complete"]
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
