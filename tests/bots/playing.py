"""noughts-bot with its built-in strategies, against the real daemon."""

import json
import signal

from harness import ProgramTest, eventually, run

COUNTS = ("played", "wins", "losses", "ties")


def counts(record):
    return [record[key] for key in COUNTS]


def report_of(process):
    return json.loads(process.expect(r"^\{.*\}$")[0])


class Playing(ProgramTest):
    def play(self, daemon, *flags):
        done = run("noughts-bot", daemon.address, "--json", *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_two_bots_count_a_thousand_matches_of_each_game_as_the_daemon_does(self):
        daemon = self.daemon()
        games = ["tictactoe", "eight", "connect4", "ultimate"]
        bots = {
            (name, game): self.start(
                "noughts-bot", daemon.address, "--name", name, "--vs", opponent, "--game", game,
                "--strategy", "random", "--matches", 1000, "--json",
            )
            for game in games
            for name, opponent in [("ann", "bob"), ("bob", "ann")]
        }
        for goal in range(500, 4001, 500):  # In steps, so that only a stall runs out of patience.
            eventually(lambda: daemon.get("/status")["played"] >= goal, f"{goal} matches")
        for (name, game), bot in bots.items():
            self.assertEqual(bot.wait(), 0, bot.output)
            report = report_of(bot)
            self.assertEqual(report["played"], 1000)
            by_game = daemon.get(f"/players/{name}")["by_game"]
            self.assertEqual(counts(report), counts(by_game[game]))
        self.assertEqual(daemon.get("/status")["played"], 4000)

    def test_both_levels_count_as_the_daemon_does(self):
        for name, dialect in [("full", None), ("lines", "lines"), ("bare", "comma0")]:
            with self.subTest(name):
                flags = ["--dialect", dialect] if dialect else []
                daemon = self.daemon("--house", "random", *flags)
                matches = 3 if name == "bare" else 50
                report = self.play(daemon, "--name", name, "--matches", matches, *flags)
                self.assertEqual((report["played"], report["losses"]), (matches, 0))
                daemon.stop()
                daemon = self.daemon(state_dir=daemon.state_dir)
                self.assertEqual(counts(report), counts(daemon.get(f"/players/{name}")))

    def test_best_wins_eight_from_the_second_seat(self):
        report = self.play(self.daemon(), "--game", "eight", "--seat", "second", "--matches", 20)
        self.assertEqual(counts(report), [20, 20, 0, 0])

    def test_a_seed_repeats_a_search(self):
        def moves(seed):
            daemon = self.daemon("--seed", 1)
            self.play(daemon, "--game", "connect4", "--vs", "house:random", "--matches", 3,
                      "--strategy", "mcts:50", "--seed", seed)
            return [match["moves"] for match in daemon.get("/matches")["matches"]]

        first = moves(7)
        self.assertEqual(first, moves(7))
        self.assertNotEqual(first, moves(8))

    def test_a_search_without_end_keeps_to_its_clock(self):
        report = self.play(self.daemon(), "--game", "connect4", "--vs", "house:random",
                           "--strategy", "mcts:100000000", "--clock", "4s+100ms")
        self.assertEqual((report["played"], report["forfeits"]), (1, 0))

    def test_it_finds_another_opponent_when_one_leaves(self):
        daemon = self.daemon()
        bot = self.start("noughts-bot", daemon.address, "--vs", "anyone", "--matches", 5, "--json")
        self.play(daemon, "--name", "ann", "--vs", "anyone", "--matches", 2)
        self.play(daemon, "--name", "bob", "--vs", "anyone", "--matches", 3)
        self.assertEqual((bot.wait(), counts(report_of(bot))), (0, [5, 0, 0, 5]))

    def test_a_declined_challenge_fails(self):
        daemon = self.daemon()
        ann = self.join(daemon, "ann")
        bot = self.start("noughts-bot", daemon.address, "--name", "bob", "--vs", "ann",
                         "--clock", "1m+2s")
        self.assertEqual(ann.expect("challenge")["clock"], "1m+2s")
        ann.send("decline bob")
        self.assertEqual(bot.wait(), 1)
        self.assertIn("declined", bot.output)

    def test_an_interrupt_resigns_and_reports(self):
        daemon = self.daemon()
        ann = self.join(daemon, "ann")
        ann.send("play vs=bob")
        ann.expect("waiting")
        bot = self.start("noughts-bot", daemon.address, "--name", "bob", "--vs", "ann",
                         "--matches", 9)
        ann.expect("turn")
        bot.signal(signal.SIGINT)
        self.assertEqual(ann.expect("over")["reason"], "resigned")
        self.assertEqual(bot.wait(), 1)
        self.assertIn("bob played 1: won 0, lost 1, tied 0.", bot.output)

    def test_usage_errors_name_their_cause(self):
        for flags, cause in [
            (["--strategy", "clever"], "exec:COMMAND"),
            (["--strategy", "mcts:0"], "simulations"),
            (["--strategy", "exec: "], "needs a command"),
            (["--strategy", "codingame:true", "--game", "eight"], "not eight"),
            (["--matches", "0"], "--matches"),
            (["--game", "go"], "tictactoe"),
            (["--name", "house"], "reserved"),
            (["--clock", "fast"], "--clock"),
            (["--dialect", "auto"], "cannot work out"),
            (["--dialect", "digits1", "--game", "eight"], "--game does not go with --dialect"),
        ]:
            with self.subTest(flags):
                done = run("noughts-bot", "127.0.0.1:0", *flags)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)

    def test_dialects_are_listed_with_examples(self):
        self.assertRegex(run("noughts-bot", "--list-dialects").stdout, r'comma0 +"0,0"')
