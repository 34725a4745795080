"""What the tests of noughts-arena share."""

import csv
import sys

from harness import ProgramTest, children, descendants, read_or_empty, run

BOT = """
import os, sys, time
def kill_worker():
    supervisor = open("/proc/%d/stat" % os.getppid()).read()
    os.kill(int(supervisor.rpartition(")")[2].split()[1]), 9)
for line in sys.stdin:
    word, *items = line.split()
    if word == "turn":
        fields = dict(item.split("=") for item in items)
        {before_moving}
        print(fields["legal"].split(",")[0], "{comment}", flush=True)
"""
FIXED_EFFORT = ["--game", "connect4", "--matches", 10, "--seed", 1]
FIXED_EFFORT += ["--bot=a=mcts:20", "--bot=b=easy", "--bot=c=random"]
ENDLESS = ["--matches", 10_000_000]


def is_worker(pid):
    is_arena = read_or_empty(f"/proc/{pid}/comm") == "noughts-arena\n"
    return is_arena and read_or_empty(f"/proc/{pid}/cmdline").endswith("\0--worker\0")


class ArenaTest(ProgramTest):
    def write_bot(self, path, before_moving="pass", comment=""):
        path.write_text(BOT.format(before_moving=before_moving, comment=comment))

    def bot(self, before_moving="pass", comment=""):
        path = self.temp_dir() / "bot.py"
        self.write_bot(path, before_moving, comment)
        return f"exec:{sys.executable} -S {path}"

    def rows(self, path):
        """The matches of a --csv file, without the moves' times, which no two runs share."""
        with open(path) as file:
            rows = list(csv.DictReader(file))
        return [{key: row[key] for key in row if "time" not in key} for row in rows]

    def outputs(self, *flags, run_flags=FIXED_EFFORT, **options):
        path = self.temp_dir() / "matches.csv"
        done = run("noughts-arena", *run_flags, *flags, "--json", "--csv", path, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.stderr = done.stderr
        return done.stdout, self.rows(path)

    def refusal(self, status, *arguments):
        done = run("noughts-arena", *arguments)
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        return done.stderr

    def workers(self, arena, with_bots=False):
        found = filter(is_worker, descendants(arena.pid))
        return [pid for pid in found if children(pid) or not with_bots]
