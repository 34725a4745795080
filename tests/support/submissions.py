"""Folders of bots, as students hand them in."""

import csv
import functools
import json
import subprocess
import unittest

from harness import ProgramTest, run

# Each plays the first legal move, and none flushes its output.
PYTHON = """import os, sys, time
{setup}
for line in sys.stdin:
    if line.startswith("turn "):
        print(line.split("legal=")[1].split()[0].split(",")[0], {comment})
"""
SHELL = """#!/bin/sh
while read -r word fields; do
    if [ "$word" = turn ]; then
        legal=${fields#*legal=}
        echo "${legal%%[, ]*}"
    fi
done
"""


def python_bot(setup="", comment="''"):
    return PYTHON.format(setup=setup, comment=comment)


@functools.cache
def sandbox_problem():
    """Asks bubblewrap itself, so that a fault of ours cannot pass for a reason to skip."""
    probe = "bwrap --unshare-pid --unshare-net --ro-bind / / --proc /proc --size 4096 --tmpfs /tmp"
    try:
        done = subprocess.run([*probe.split(), "true"], capture_output=True, text=True)
    except FileNotFoundError:
        return "bubblewrap is not installed"
    return done.returncode and "no sandbox can be made here: " + done.stderr.strip()


needs_sandbox = unittest.skipIf(sandbox_problem(), sandbox_problem())


class SubmissionTest(ProgramTest):
    def hand_in(self, files, folder=None):
        folder = folder or self.temp_dir()
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
        return folder

    def contest(self, folder, *flags, **options):
        """The standings by name. It also sets .rows, .logs and .stderr."""
        self.logs = self.temp_dir()
        path = self.logs / "matches.csv"
        flags = ["--bots", folder, "--log-dir", self.logs, "--csv", path, "--json", *flags]
        done = run("noughts-arena", "--game", "tictactoe", "--turn-time", "1m", *flags, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.stderr = done.stderr
        self.rows = list(csv.DictReader(path.read_text().splitlines()))
        return {bot["name"]: bot for bot in json.loads(done.stdout)["standings"]}
