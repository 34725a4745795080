"""noughts-arena as a bot author runs it."""

import json
import os
import re
import resource
import signal
from pathlib import Path

from arena_runs import ENDLESS, ArenaTest
from harness import eventually, fetch, run

LEAVES_AFTER_A_MATCH = """
while read -r word fields; do
    case $word in
    turn) legal=${fields#*legal=}; echo "${legal%%[, ]*}" ;;
    over) exit ;;
    esac
done
"""
CONNECT4 = ["--game", "connect4", "--bot", "a=mcts:20", "--bot", "b=easy"]


class ReportTest(ArenaTest):
    def results(self, *arguments):
        done = run("noughts-arena", *arguments, "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.stderr = done.stderr
        return json.loads(done.stdout, parse_constant=self.fail)

    def serve(self, *arguments):
        arena = self.start("noughts-arena", *arguments, "--http", "127.0.0.1:0")
        url = arena.expect(r"serving HTTP on (http://\S+)/")[1]
        return arena, lambda path: fetch(url + path).json


class Playing(ReportTest):
    def test_a_round_robin_adds_up_and_ranks_the_bots(self):
        path = self.temp_dir() / "matches.csv"
        more = ["--bot", "c=mcts:1000", "--matches", 41, "--seed", 1, "--csv", path]
        results = self.results(*CONNECT4, *more)
        rows = self.rows(path)
        self.assertEqual((results["played"], len(rows)), (123, 123))
        self.assertEqual(results["standings"][0]["name"], "c")
        winners = [row.get(row["winner"]) for row in rows]
        for bot in results["standings"]:
            self.assertEqual(bot["wins"], winners.count(bot["name"]))
            self.assertEqual(bot["wins"] + bot["losses"] + bot["ties"], 82)
            self.assertTrue(bot["elo_low"] < bot["elo"] < bot["elo_high"], bot)

    def test_a_seed_repeats_every_match_with_any_jobs(self):
        def play(seed, jobs):
            path = self.temp_dir() / "matches.csv"
            more = ["--bot", "c=" + self.bot(), "--seed", seed, "--jobs", jobs, "--csv", path]
            return self.results(*CONNECT4, "--matches", 20, *more), self.rows(path)

        alone = play(5, 1)
        self.assertEqual(play(5, 4), alone)
        self.assertNotEqual(play(6, 1)[1], alone[1])

    def test_openings_keep_unvarying_bots_from_repeating_themselves(self):
        bot = self.bot()
        twins = ["--game", "ultimate", "--bot", "a=" + bot, "--bot", "b=" + bot, "--matches", 20]
        varied = self.results(*twins, "--seed", 1)
        self.assertEqual((varied["distinct"], varied["warnings"]), (20, []))
        self.assertEqual(varied["pairings"][0]["pairs"], [0, 0, 10, 0, 0])
        repeated = self.results(*twins, "--opening-plies", 0)
        self.assertEqual(repeated["distinct"], 2)
        self.assertIn("only 2 distinct matches in 20", repeated["warnings"][0])

    def test_all_ties_are_put_honestly(self):
        results = self.results("--game", "tictactoe", "--bot", "a=best", "--bot", "b=best")
        self.assertIn("tied every match", results["summary"])
        for bot in results["standings"]:
            self.assertTrue(bot["elo_low"] < bot["elo"] == 0 < bot["elo_high"], bot)

    def test_the_text_has_a_cross_table_and_ends_with_the_verdict(self):
        bots = ["--bot", "weak=random", "--bot", "strong=mcts:1000", "--seed", 1]
        text = run("noughts-arena", "--game", "ultimate", *bots, "--matches", 12).stdout
        self.assertRegex(text, r"\nstrong +\+inf +\+\d+ to \+inf +100.0% +12 +12 +0 +0 +0\n")
        self.assertRegex(text, r"\nweak +0-12-0 +\.\n")
        self.assertRegex(text, r"\n\nstrong is stronger than weak: it won all 12 matches[^:]*$")

    def test_the_test_stops_early_at_the_same_match_with_any_jobs(self):
        def test(first, second, *more):
            bots = ["--bot", "new=" + first, "--bot", "old=" + second]
            return self.results("--game", "connect4", *bots, "--sprt", "0,50", "--seed", 3, *more)

        better = test("mcts:200", "mcts:20")
        self.assertEqual(better["sprt"]["verdict"], "better")
        self.assertGreater(better["sprt"]["llr"], 2.94)
        self.assertLess(better["played"], 200)
        self.assertEqual(test("mcts:200", "mcts:20", "--jobs", 8), better)
        self.assertEqual(test("random", "easy")["sprt"]["verdict"], "not-better")
        self.assertEqual(test("easy", "easy", "--matches", 4)["sprt"]["verdict"], "inconclusive")

    def test_a_terminal_gets_a_progress_bar_and_ctrl_c_the_results_so_far(self):
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        arena = self.start(
            "noughts-arena", *CONNECT4, *ENDLESS, "--json",
            preexec_fn=lambda: os.dup2(terminal, 2), env={**os.environ, "TERM": "xterm"},
        )
        shown = b""
        while b" left" not in shown or not shown.endswith(b"\033[K"):
            shown += os.read(screen, 4096)
        self.assertRegex(shown.decode(), r"\r\[-+\] +0% \w+ left +\d+ played +[ab] \d+\.\d%")
        self.assertEqual(arena.stop(signal.SIGINT), 1)
        results = json.loads(arena.output)
        self.assertTrue(results["played"] > 0 and not results["finished"])


class Faults(ReportTest):
    def against(self, strategy):
        return ["--game", "connect4", "--bot", "mine=" + strategy, "--bot", "rival=random"]

    def test_forfeits_are_losses_and_the_first_few_are_explained(self):
        logs = self.temp_dir() / "logs"
        bot = self.bot(r"os.write(2, b'out of ideas: caf\xc3\xa9 \xc2\x9b \xff \0'); sys.exit(1)")
        results = self.results(*self.against(bot), "--matches", 6, "--log-dir", logs)
        rival, mine = results["standings"]
        self.assertEqual((mine["forfeits"], mine["losses"], rival["forfeits"]), (6, 6, 0))
        self.assertEqual((rival["elo_high"], mine["elo_low"]), (9999, -9999))
        self.assertIn("mine forfeited 6 of 6 matches (crashed: 6)", results["warnings"][0])
        self.assertRegex(self.stderr, r"mine forfeits match 1 against rival \(crashed\):.* 1\n")
        self.assertEqual(self.stderr.count(r"stderr: out of ideas: café \xc2\x9b \xff \x00"), 3)
        self.assertEqual((logs / "mine.log").read_bytes().count(b"out of ideas"), 6)

    def test_a_bot_may_leave_after_a_match_in_which_it_never_moved(self):
        path = self.temp_dir() / "bot.sh"
        path.write_text(LEAVES_AFTER_A_MATCH)
        results = self.results(
            "--game", "tictactoe", "--bot", "broken=exec:false", "--bot", f"sound=exec:sh {path}",
            "--matches", 6, "--turn-time", "1m",
        )
        forfeits = {bot["name"]: bot["forfeits"] for bot in results["standings"]}
        self.assertEqual(forfeits, {"broken": 6, "sound": 0})

    def test_a_log_keeps_simultaneous_matches_apart(self):
        logs = self.temp_dir()
        bot = self.bot("os.write(2, fields['match'].encode() + b'\\n')")
        self.results(*self.against(bot), "--matches", 20, "--jobs", 4, "--log-dir", logs)
        parts = [part.split() for part in (logs / "mine.log").read_text().split("--- match")[1:]]
        self.assertEqual({heading for heading, *_ in parts}, {str(n) for n in range(1, 21)})
        self.assertEqual([part for part in parts if len(set(part)) > 1], [])

    def test_a_bot_that_hangs_loses_on_time(self):
        bot = self.bot("sys.stdin.read()")
        more = ["--matches", 2, "--jobs", 256, "--turn-time", "10ms"]
        self.assertIn("(timeout: 2)", self.results(*self.against(bot), *more)["warnings"][0])
        self.assertEqual("--jobs is above" in self.stderr, len(os.sched_getaffinity(0)) < 256)

    def test_a_command_that_cannot_start_is_an_error_and_binds_no_directory(self):
        state = ["--state-dir", self.temp_dir()]
        self.assertIn("bot mine: ", self.refusal(1, *self.against("exec:./absent"), *state))
        self.assertEqual(self.results(*self.against("easy"), *state)["played"], 100)

    def test_no_bot_outlives_an_interrupted_run(self):
        pids = self.temp_dir()
        bot = self.bot(f"os.mkdir('{pids}/%d' % os.getpid()); __import__('time').sleep(600)")
        arena = self.start("noughts-arena", *self.against(bot), "--jobs", 3, "--turn-time", "10m")
        eventually(lambda: len(os.listdir(pids)) == 3, "three bots to think")
        self.assertEqual(arena.stop(signal.SIGINT), 1)
        self.assertEqual([pid for pid in os.listdir(pids) if Path("/proc", pid).exists()], [])

    def test_a_file_that_cannot_be_written_fails_the_run(self):
        self.assertIn("cannot write", self.refusal(1, *CONNECT4, "--csv", self.temp_dir()))
        done = run("noughts-arena", *CONNECT4, "--csv", "/dev/full")
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot write /dev/full", done.stderr)
        self.assertIn("100 played", done.stdout)

    def test_usage_errors_name_their_cause(self):
        self.assertIn("--game is needed", self.refusal(2, *CONNECT4[2:]))
        self.assertIn("at least two bots", self.refusal(2, *CONNECT4[:4]))
        for more, cause in {
            "--bot easy": "NAME=STRATEGY",
            "--bot A=easy": "two bots are named A",
            "--bot c-1=easy": "letters and digits",
            "--bot c=hard": "is not a strategy",
            "--bot c=./mine": "put exec: or codingame: before",
            "--bot c=exec:python3 mine.py": "needs quotes",
            "--sprt 0 20": "such as 0,20",
            "--bot c=codingame:x": "not connect4",
            "--game ultimate --bot c=codingame:x --opening-plies 2": "cannot be told",
            "--game tictactoe --opening-plies 9": "choose at most 8",
            "--game chess": "there is no game",
            "--matches 0": "--matches",
            "--sprt 5": "such as 0,20",
            "--sprt 0,nan": "such as 0,20",
            "--sprt 0,2,5": "such as 0,20",
            "--sprt 5,5": "ELO0 must be below ELO1",
            "--sprt 0,5000": "from -1000 to 1000",
            "--stay": "needs --http",
        }.items():
            self.assertIn(cause, self.refusal(2, *CONNECT4, *more.split()))


class Resuming(ReportTest):
    def test_a_run_that_is_killed_again_and_again_ends_like_an_unbroken_one(self):
        folder = self.temp_dir()
        terms = [*CONNECT4, "--bot", "c=random", "--jobs", 4]
        saved = 0
        for seed in (["--seed", 9], [], []):
            arena, get = self.serve(*terms, *seed, *ENDLESS, "--state-dir", folder / "state")
            eventually(lambda: get("/status")["played"] > saved + 20, "more saved matches")
            saved = get("/status")["played"]
            arena.stop(signal.SIGKILL)
        stopped = self.refusal(1, *terms, "--matches", 1, "--state-dir", folder / "state")
        length = int(stopped.split("give --matches ")[1].split()[0]) + 25
        self.assertGreaterEqual(3 * (length - 25), saved)

        terms += ["--matches", length]
        resumed = self.results(*terms, "--state-dir", folder / "state", "--csv", folder / "1")
        self.assertIn("resuming", self.stderr)
        self.assertEqual(resumed, self.results(*terms, "--seed", 9, "--csv", folder / "2"))
        self.assertEqual(self.rows(folder / "1"), self.rows(folder / "2"))
        self.assertEqual(resumed, self.results(*terms, "--state-dir", folder / "state"))

    def test_a_full_disk_stops_the_run_and_it_resumes_later(self):
        terms = [*CONNECT4, "--seed", 1, "--state-dir", self.temp_dir()]
        self.results(*terms, "--matches", 2)
        done = run(
            "noughts-arena", *terms, *ENDLESS,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot save results", done.stderr)
        more = ["--matches", 3000]
        self.assertEqual(self.results(*terms, *more), self.results(*terms[:-2], *more))

    def test_late_moves_are_counted_the_same_after_a_resume(self):
        slow = self.bot("import time; time.sleep(0.005)")
        command = [*CONNECT4[:4], "--bot", "b=" + slow, "--turn-time", "1ms", "--matches", 4]
        command += ["--state-dir", self.temp_dir()]
        results = self.results(*command)
        # On a busy machine a late move can miss the margin too.
        self.assertGreater(sum(b["overruns"] + b["forfeits"] for b in results["standings"]), 0)
        self.assertEqual(self.results(*command), results)

    def test_a_decided_test_stays_decided(self):
        command = [*CONNECT4, "--sprt", "0,200", "--jobs", 4, "--state-dir", self.temp_dir()]
        self.assertEqual(self.results(*command), self.results(*command))

    def test_other_settings_are_refused_with_the_difference(self):
        terms = [*CONNECT4, "--matches", 4, "--seed", 1, "--state-dir", self.temp_dir()]
        before = self.results(*terms)
        for change, was in {
            "--game ultimate": "--game connect4",
            "--set b:turn-time=1s": "--bot b=easy",
            "--format gauntlet": "--format round-robin",
            "--clock 1m+1s": "no --clock",
            "--turn-time 1s": "no --turn-time",
            "--opening-plies 2": "--opening-plies 4",
            "--sprt 0,5": "no --sprt",
            "--seed 2": "--seed 1",
        }.items():
            refusal = self.refusal(1, *terms, *change.split())
            self.assertRegex(refusal, f"it has: +{was}\n +you gave: .*{re.escape(change)}\n")
        self.assertEqual(self.results(*terms), before)

    def test_a_daemons_directory_is_refused(self):
        daemon = self.daemon()
        player = self.join(daemon, "ann")
        player.send("play")
        player.play_out()
        self.assertIn("in use", self.refusal(1, *CONNECT4, "--state-dir", daemon.state_dir))
        daemon.stop()
        self.assertIn("a server's", self.refusal(1, *CONNECT4, "--state-dir", daemon.state_dir))


class Watching(ReportTest):
    def test_a_match_shows_live_from_its_opening(self):
        bot = self.bot("sys.stdin.read()")
        _, get = self.serve(
            "--game", "ultimate", "--bot", "a=easy", "--bot", "b=" + bot, "--turn-time", "10m"
        )
        eventually(lambda: [len(m["moves"]) for m in get("/status")["live"]] == [5], "a move")
        self.assertEqual(get("/matches/1")["second"], "b")

    def test_the_api_agrees_with_the_verdict_and_can_stay(self):
        for state in ([], ["--state-dir", self.temp_dir()]):
            terms = [*CONNECT4, "--sprt", "0,200", "--jobs", 8, "--stay", "--json"]
            arena, get = self.serve(*terms, *state)
            results = json.loads(arena.expect(r"^(\{.*)\n")[1])
            status = get("/status")
            self.assertEqual((status["played"], status["live_count"]), (results["played"], 0))
            for bot in results["standings"]:
                self.assertEqual(get("/players/" + bot["name"])["wins"], bot["wins"])
            self.assertEqual(arena.stop(signal.SIGINT), 0, arena.output)
