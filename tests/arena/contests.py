"""noughts-arena's formats, leagues, openings and clocks."""

import csv
import io
import json
import re
import shutil
import signal
from collections import Counter

from arena_runs import ArenaTest
from harness import SOURCE_DIR, eventually, fetch, run

FORMATS = ["round-robin", "swiss", "knockout", "gauntlet"]
TWO = ["--game", "connect4", "--bot=a=mcts:20", "--bot=b=easy"]


def field(size, name="bot{}"):
    strategies = ["easy", "random", "mcts:5", "mcts:20"]
    return [f"--bot={name.format(i)}={strategies[i % 4]}" for i in range(size)]


class ContestTest(ArenaTest):
    def play(self, *flags):
        text, rows = self.outputs(run_flags=flags)
        return json.loads(text), rows

    def serve(self, *flags):
        arena = self.start("noughts-arena", *flags, "--http", "127.0.0.1:0", "--stay", "--json")
        return arena, arena.expect(r"serving HTTP on (http://\S+)/")[1]

    def served_results(self, *flags):
        arena, url = self.serve(*flags)
        return json.loads(arena.expect(r"^(\{.*)\n")[1]), url


class Formats(ContestTest):
    def test_each_plays_its_own_pairings(self):
        def meetings(*flags):
            results, rows = self.play("--game", "connect4", *field(7), "--seed", 1, *flags)
            self.assertEqual(results["winner"], results["standings"][0]["name"])
            return results, Counter(frozenset([row["first"], row["second"]]) for row in rows)

        self.assertEqual(list(meetings("--format", "round-robin")[1].values()), [2] * 21)
        results, met = meetings("--format", "Swiss", "--rounds", 4)
        self.assertEqual(list(met.values()), [2] * 12)
        self.assertEqual(sorted(bot["byes"] for bot in results["standings"]), [0] * 3 + [1] * 4)
        results, met = meetings("--format", "knockout")
        self.assertEqual((len(met), results["rounds"]), (6, 3))
        _, met = meetings("--format", "gauntlet", "--matches", 4)
        self.assertEqual(met, {frozenset(["bot0", f"bot{i}"]): 4 for i in range(1, 7)})

    def test_a_level_knockout_pairing_plays_off_and_then_goes_by_the_draw(self):
        flags = ["--game", "tictactoe", "--bot=a=best", "--bot=b=best", "--format", "knockout"]
        text = run("noughts-arena", *flags).stdout
        self.assertIn(": 4 played", text)
        self.assertRegex(text, r"(?s)  (\w) tied \w\s+and went on as the better seed.*winner is \1")

    def test_jobs_and_workers_change_no_byte(self):
        for kind in FORMATS:
            flags = ["--game", "connect4", *field(9), "--seed", 2, "--format", kind]
            alone = self.outputs(run_flags=flags)
            self.assertEqual(self.outputs("--jobs", 5, run_flags=flags), alone, kind)
            self.assertEqual(self.outputs("--workers=2", "--jobs=2", run_flags=flags), alone, kind)

    def test_there_is_one_ranking(self):
        for kind in FORMATS:
            path = self.temp_dir() / "standings.csv"
            flags = ["--game", "tictactoe", *field(11), "--seed", 3, "--format", kind]
            results, url = self.served_results(*flags, "--standings", path)
            served = fetch(url + "/tournaments/arena").json
            sheet = fetch(url + "/tournaments/arena?format=csv").text
            text = run("noughts-arena", *flags).stdout
            ranking = [(bot["name"], bot["points"]) for bot in results["standings"]]
            for standings in (served["standings"], csv.DictReader(io.StringIO(sheet))):
                self.assertEqual([(s["name"], float(s["points"])) for s in standings], ranking)
            shown = re.findall(r"^ +\d+  (\w+) +([\d.]+) +\d+-", text, re.MULTILINE)
            self.assertEqual([(name, float(points)) for name, points in shown], ranking)
            self.assertEqual(path.read_bytes().decode(), sheet)
            self.assertEqual((served["state"], served["winner"]), ("finished", ranking[0][0]))
            ids = [i for pairing in served["pairings"] for i in pairing["matches"]]
            self.assertEqual(len(set(ids)), results["played"])
            self.assertEqual(fetch(f"{url}/matches/{ids[0]}").json["tournament"], "arena")

    def test_sixteen_bots_fit_a_terminal(self):
        for kind in FORMATS:
            flags = ["--game", "connect4", *field(16, "x" * 30 + "{}"), "--format", kind]
            lines = run("noughts-arena", *flags).stdout.splitlines()
            self.assertLessEqual(max(map(len, lines)), 80, kind)
            self.assertIn(len(lines), range(18, 60), kind)

    def test_the_ratings_agree_with_the_pairings(self):
        bots = ["--bot=a=mcts:30", "--bot=b=mcts:10", "--bot=c=random"]
        results, _ = self.play("--game", "connect4", *bots, "--matches", 300, "--seed", 1)
        elos = {bot["name"]: bot["elo"] for bot in results["standings"]}
        self.assertAlmostEqual(sum(elos.values()), 0, 1)
        for pairing in results["pairings"]:
            gap = elos[pairing["name"]] - elos[pairing["opponent"]]
            self.assertTrue(pairing["elo_low"] < gap < pairing["elo_high"], (gap, pairing))

    def test_usage_errors_name_their_cause(self):
        for more, cause in {
            "--format cup": "knockout or gauntlet",
            "--rounds 3": "needs --format swiss",
            "--format swiss --sprt 0,5": "does not go with",
            "--clock 5": "--clock",
            "--memory 1G": "needs --sandbox",
            "--set a": "NAME:KEY=VALUE",
            "--set c:dir=.": 'no bot is named "c"',
            "--set a:colour=red": "choose dir, turn-time or clock",
            "--set a:dir=.": "is built in",
            "--bot c=exec:cat --set c:dir=/absent": "no such directory",
            "--set a:turn-time=5": "unit",
            "--bots /absent": "cannot read the folder /absent",
            "--openings /absent": "/absent",
            "--openings x --opening-plies 2": "not both",
            "--game ultimate --bot c=codingame:x --openings x": "cannot be told",
        }.items():
            self.assertIn(cause, self.refusal(2, *TWO, *more.split()))


class Saved(ContestTest):
    def test_a_bot_that_joins_a_league_plays_only_its_own_matches(self):
        for kind, n_new in (([], 12), (["--format=round-robin"], 12), (["--format=gauntlet"], 4)):
            flags = ["--game", "connect4", "--matches", 4, "--seed", 1, *kind]
            state = ["--state-dir", self.temp_dir()]
            one, two, three, new = field(4)
            _, before = self.play(*flags, *state, one, two, three)
            grown, after = self.play(*flags, *state, one, new, three, two)
            self.assertEqual([r["moves"] for r in after[:-n_new]], [r["moves"] for r in before])
            self.assertTrue(all("bot3" in row.values() for row in after[-n_new:]))
            self.assertEqual(grown, self.play(*flags, *field(4))[0])
            _, url = self.served_results(*flags, *state, *field(4))
            for pairing in fetch(url + "/tournaments/arena").json["pairings"]:
                matches = [fetch(f"{url}/matches/{i}").json for i in pairing["matches"]]
                pair = {pairing["first"], pairing["second"]}
                self.assertEqual([{m["first"], m["second"]} for m in matches], [pair] * 4)

    def test_what_would_change_the_results_is_refused(self):
        flags = ["--game", "connect4", "--format", "swiss", "--state-dir", self.temp_dir()]
        before = self.play(*flags, *field(4))
        self.assertIn("can gain one", self.refusal(1, *flags, *field(5)))
        self.assertRegex(self.refusal(1, *flags, *field(3)), "has: +--bot bot3=mcts:20\n.*no such")
        self.assertIn("--matches 2\n", self.refusal(1, *flags, *field(4), "--matches", 4))
        self.assertEqual(self.play(*flags, *field(4)), before)

    def test_a_swiss_and_a_knockout_end_the_same_after_a_kill(self):
        for kind in ("swiss", "knockout"):
            folder = self.temp_dir()
            may_go_on = f"int(fields['match']) < 6 or os.path.exists('{folder}/go')"
            bot = self.bot(may_go_on + " or time.sleep(600)")
            flags = ["--game", "tictactoe", "--format", kind, "--seed", 1, "--turn-time", "10m"]
            flags += [f"--bot=b{i}={bot}" for i in range(3)] + ["--opening-plies=3", "--matches=3"]
            arena, url = self.serve(*flags, "--state-dir", folder / "state")
            eventually(lambda: fetch(url + "/status").json["played"] == 5, "five saved matches")
            running = fetch(url + "/tournaments/arena").json
            self.assertEqual((running["state"], running["winner"]), ("running", None))
            self.assertEqual([i for pairing in running["pairings"] for i in pairing["live"]], [6])
            arena.stop(signal.SIGKILL)
            (folder / "go").touch()
            resumed = self.play(*flags, "--state-dir", folder / "state")
            self.assertIn("5 already played", self.stderr)
            self.assertEqual(resumed, self.play(*flags))

    def test_a_run_of_the_first_release_goes_on_with_another_bot(self):
        state = shutil.copytree(SOURCE_DIR / "tests/store/version1/arena", self.temp_dir() / "run")
        for path in (state, *state.iterdir()):
            path.chmod(0o700)
        flags = ["--game", "connect4", "--matches", 4, "--state-dir", state]
        bots = ["--bot=a=easy", "--bot=b=random", "--bot=c=mcts:200", "--bot=d=random"]
        self.assertIn("give --matches 4 ", self.refusal(1, *flags, *bots, "--matches", 3))
        results, url = self.served_results(*flags, *bots)
        self.assertEqual((results["seed"], results["played"]), ("7", 24))
        pairings = fetch(url + "/tournaments/arena").json["pairings"]
        self.assertEqual([len(pairing["matches"]) for pairing in pairings], [4] * 6)
        self.assertEqual(fetch(url + "/status").json["played"], 24)


class Openings(ContestTest):
    def file(self, content):
        path = self.temp_dir() / "openings.txt"
        path.write_bytes(content)
        return ["--openings", path]

    def test_each_is_played_from_both_seats_however_the_file_was_saved(self):
        clean = "4 4 3\n1 7\n"
        flags = [*TWO, "--matches", 6, "--seed", 1]
        expected = self.play(*flags, *self.file(clean.encode()))
        for row, opening in zip(expected[1], ["4 4 3 "] * 2 + ["1 7 "] * 2 + ["4 4 3 "] * 2):
            self.assertTrue(row["moves"].startswith(opening), row)
        for content in (
            b"\xef\xbb\xbf# Mine\r\n\r\n 4\t4  3 # solid\r\n1 7",
            b"443\n17\n",
            b'4,4,3\n"1";7;\n;;\n',
            clean.encode("utf-16"),
        ):
            self.assertEqual(self.play(*flags, *self.file(content)), expected, content)
        self.assertEqual(self.play(*flags, *self.file(clean.encode()), "--workers", 1), expected)

    def test_codingame_bots_get_their_variety_from_the_shuffled_moves(self):
        skip = 'while [ $((count -= 1)) -gt 0 ]; do read -r _; done'
        bot = f"codingame:while read -r _; read -r count; read -r move; do {skip}; echo $move; done"
        flags = ["--game", "tictactoe", f"--bot=a={bot}", f"--bot=b={bot}", "--turn-time", "1m"]
        results, rows = self.play(*flags, "--matches", 8, "--seed", 1)
        self.assertEqual((results["distinct"], results["warnings"]), (8, []))
        self.assertEqual(self.play(*flags, "--matches", 8, "--seed", 1, "--jobs", 2)[1], rows)

    def test_a_mistake_is_named_with_its_line(self):
        for content, cause in {
            b"4\n\n4 8\n": ':3: move 2, "8", is not a move of connect4',
            b"My openings\n4\n": "# before a title",
            b"4 4 4 4 4 4 4\n": ':1: move 7, "4", is not legal',
            b"1 2 1 2 1 2 1\n": ":1: this opening ends the match",
            b"# none\n": "has no openings",
        }.items():
            self.assertIn(cause, self.refusal(2, *TWO, *self.file(content)))

    def test_a_saved_run_needs_the_same_openings(self):
        flags = [*TWO, "--matches", 2, "--state-dir", self.temp_dir()]
        self.assertEqual(self.play(*flags, *self.file(b"4\n")), self.play(*flags, *self.file(b"4")))
        self.assertIn("has:   --openings", self.refusal(1, *flags, *self.file(b"3\n")))


class Times(ContestTest):
    def test_each_bot_has_its_own_time_and_directory(self):
        home = self.temp_dir()
        (home / "book").write_text("from its book")
        tells = self.bot("print(fields['legal'][0], fields['time'], flush=True); continue")
        flags = ["--game", "tictactoe", "--matches", 1, "--clock", "10m+10m"]
        flags += [f"--bot=a={tells}", f"--bot=b={tells}", "--set", "b:turn-time=7s"]
        for more in ([], ["--workers", 1]):
            _, (row,) = self.play(*flags, *more)
            times = [int(part.split()[1]) for part in row["comments"].split(" | ")]
            self.assertEqual([round(ms / 600_000) for ms in times[::2]], [1, 2, 3, 4])
            self.assertEqual(times[1::2], [7000] * 3)
        reads = self.bot("print(fields['legal'][0], open('book').read(), flush=True); continue")
        _, rows = self.play(*flags, f"--bot=c={reads}", "--set", f"c:dir={home}")
        self.assertIn("2: from its book", rows[-1]["comments"])

    def test_a_bot_cannot_live_on_the_margin(self):
        slow = self.bot("time.sleep(0.1)")
        flags = ["--game", "ultimate", f"--bot=a={slow}", "--bot=b=random", "--matches", 1]
        _, (row,) = self.play(*flags, "--set", "a:clock=10ms+0s", "--margin", "450ms")
        self.assertEqual((row["winner"], row["reason"]), ("second", "timeout"))

    def test_the_margin_and_the_start_time_are_as_given(self):
        flags = ["--game", "tictactoe", "--bot=b=easy", "--matches", 1, "--turn-time", "1ms"]
        late = "--bot=a=" + self.bot("fields['ply'] == '1' and time.sleep(0.2)")
        for more, reason in (
            (["--start-time", "0s"], "timeout"),
            (["--start-time", "0s", "--margin", "1m"], "rules"),
        ):
            self.assertEqual(self.play(*flags, late, *more)[1][0]["reason"], reason)

    def test_times_and_comments_reach_the_exports(self):
        path = self.temp_dir() / "matches.csv"
        bot = self.bot("time.sleep(0.02)", comment=r'eval=+1, \"depth\" 7')
        flags = ["--game", "tictactoe", f"--bot=a={bot}", "--bot=b=easy", "--matches", 1]
        _, url = self.served_results(*flags, "--csv", path)
        for text in (path.read_text(), fetch(url + "/matches?format=csv").text):
            (row,) = csv.DictReader(io.StringIO(text))
            times = [int(ms) for ms in row["times_ms"].split()]
            self.assertEqual(len(times), len(row["moves"].split()))
            self.assertGreater(min(times[::2]), 0)
            self.assertRegex(row["comments"], r'^1: eval=\+1, "depth" 7 \| 3: eval')
