"""--tournament in both clients, and the commands of docs/running-a-tournament.md."""

import csv
import json
import os
import re
import signal

from guides import GuideTest, blocks
from harness import eventually, fetch, run
from state import StateTest
from submissions import SHELL, SubmissionTest, needs_sandbox, python_bot, sandbox_problem

FOLDER, CREATE, JOIN, START, REHEARSE, CRASH = blocks("docs/running-a-tournament.md")
# The guide's own 200 take too long for every run of the tests.
FIELD = int(os.environ.get("NOUGHTS_TEST_FIELD", 12))


class Clients(StateTest, SubmissionTest):
    def setUp(self):
        self.server = self.daemon()
        self.order("create", "cup", "--game", "tictactoe", "--format", "round-robin")

    def order(self, *words):
        return self.ctl(self.server.state_dir, "tournament", *words)

    def bot(self, *flags):
        return self.start("noughts-bot", self.server.address, "--tournament", "cup", *flags)

    def test_a_folder_of_bots_and_a_single_one_print_their_ranks(self):
        folder = self.hand_in({"Ann Lee/run": SHELL, "bob/bot.py": "def (:\n"})
        many = self.bot("--bots", folder, "--json", *["--no-sandbox"] * bool(sandbox_problem()))
        one = self.bot("--name", "cy")
        eventually(lambda: self.server.get("/tournaments/cup")["entrants"] == 3, "the entries")
        self.order("start", "cup")
        self.assertEqual((many.wait(), one.wait()), (0, 0), many.output + one.output)
        self.assertRegex(many.output, "bob.* forfeits its matches.*SyntaxError")
        bots = json.loads(many.output.splitlines()[-1])["bots"]
        ranks = [(bot["name"], bot["rank"], bot["points"]) for bot in bots]
        standings = self.server.get("/tournaments/cup")["standings"]
        rows = {row["name"]: (row["name"], row["rank"], row["points"]) for row in standings}
        self.assertEqual(ranks, [rows["AnnLee"], ("bob", 3, 0)])
        self.assertIn("cup: rank {1}, with {2:g} points".format(*rows["cy"]), one.output)

    def test_a_cancelled_or_unknown_tournament_is_a_failure(self):
        done = run("noughts-bot", self.server.address, "--tournament", "cap", "--name", "ann")
        self.assertEqual(done.returncode, 1)
        self.assertIn("cap", done.stderr)
        bot = self.bot("--name", "ann")
        bot.expect("joined cup")
        self.order("cancel", "cup")
        self.assertEqual(bot.wait(), 1)
        self.assertIn("cancelled", bot.output)


class Guide(GuideTest, SubmissionTest):
    @needs_sandbox
    def test_sixteen_submissions_to_a_winner(self):
        files = {f"Student {i}/run": SHELL for i in range(13)}
        files["Zoë Sample/bot.py"] = python_bot()
        files.update({"typo/bot.py": "def (:\n", "forgot/notes.txt": ""})
        self.hand_in(files, self.folder / "submissions")
        arena = self.shell("exec " + FOLDER.replace(":7380", ":0"))
        url = arena.expect(r"serving HTTP on (http://\S+)/")[1]
        winner = arena.expect(r"The winner is (\w+)")[1]
        served = fetch(url + "/tournaments/arena").json
        self.assertEqual((served["winner"], len(served["standings"])), (winner, 16))
        rows = list(csv.DictReader((self.folder / "standings.csv").read_text().splitlines()))
        self.assertEqual(rows[0]["name"], winner)
        self.assertEqual({row["name"] for row in rows[-2:]}, {"typo", "forgot"})
        self.assertIn("SyntaxError", (self.folder / "logs/typo.log").read_text())
        self.assertEqual(arena.stop(signal.SIGINT), 0, arena.output)

    def test_a_person_and_a_bot(self):
        daemon = self.daemon(state_dir=self.state_dir)
        flushes = python_bot("sys.stdout.reconfigure(line_buffering=True)")
        self.hand_in({"bot.py": flushes}, self.folder)
        self.finish(CREATE)
        person, bot = map(self.shell, JOIN.replace("HOST", daemon.address).splitlines())
        person.expect("You have entered cup as ann")
        bot.expect("joined cup")
        self.assertIn("round 1", self.finish(START))
        seen = 0
        while (found := person.expect(r"Your turn|ann \w+ cup: ", seen))[0] == "Your turn":
            seen = found.end()
            (match,) = daemon.get("/status")["live"]
            person.type(next(column for column in "7654321" if match["moves"].count(column) < 6))
        self.assertEqual((person.wait(), bot.wait()), (0, 0), person.output + bot.output)
        cup = daemon.get("/tournaments/cup")
        self.assertEqual((cup["state"], cup["standings"][0]["played"]), ("finished", 2))

    def test_a_swiss_of_network_bots_finishes_across_a_kill(self):
        daemon = self.daemon()
        daemon.stop()
        ports = f"--listen {daemon.address} --http {daemon.http_address}"

        def localise(commands):
            commands = commands.replace("noughtsd ", f"noughtsd {ports} ")
            commands = commands.replace("noughts-bot ", f"noughts-bot {daemon.address} ")
            return commands.replace("200", str(FIELD)).replace("--pace 50ms", "--pace 20ms")

        shell = self.shell(localise(REHEARSE) + "read go\n" + localise(CRASH).replace(
            "kill -9", "echo started; read go; kill -9") + "echo restarted; wait")
        eventually(lambda: shell.output.count("joined trial") == FIELD, "the entries")
        shell.type("")
        shell.expect("^started")
        eventually(lambda: daemon.get("/tournaments/trial")["round"] >= 2, "the second round")
        shell.type("")
        eventually(lambda: len(re.findall(r" points?\b", shell.output)) >= FIELD, "every rank")
        self.assertIn("reconnected", shell.output)
        trial = daemon.get("/tournaments/trial")
        self.assertEqual(trial["state"], "finished")
        pairs = {frozenset([pairing["first"], pairing["second"]]) for pairing in trial["pairings"]}
        self.assertEqual(len(pairs), trial["rounds"] * FIELD // 2)
        matches = daemon.fetch("/matches?format=csv").text.splitlines()
        reasons = [match["reason"] for match in csv.DictReader(matches)]
        self.assertEqual(reasons, ["rules"] * 2 * len(pairs))
