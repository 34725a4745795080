"""What each route says about matches whose moves are known."""

import shutil
import subprocess

from harness import eventually
from fixtures import FIRST_WINS, SECOND_WINS, TIE, SpectatorTest


class Routes(SpectatorTest):
    def assert_has(self, actual, **expected):
        self.assertEqual({key: actual[key] for key in expected}, expected)

    def test_a_move_shows_as_soon_as_its_players_have_heard_it(self):
        ann, _ = self.begin("5 1")
        match = self.server.get(f"/matches/{ann.match}")
        self.assert_has(match, game="tictactoe", state="live", first="ann", second="bob")
        self.assert_has(match, turn="first", last_mover="bob", moves=["5", "1"])
        self.assert_has(match, position="O...X....", winner=None, reason=None, ended_at=None)
        self.assertEqual(match["board"], [["O", "", ""], ["", "X", ""], ["", "", ""]])
        self.assert_has(self.server.get("/status"), live=[match], live_count=1, played=0)

    def test_a_finished_match_reads_the_same_after_a_restart(self):
        path = f"/matches/{self.finish()}"
        match = self.server.get(path)
        self.assert_has(match, state="finished", turn=None, winner="first", reason="rules")
        self.assertEqual(match["view"]["winning"], [0, 4, 8])
        self.assertRegex(match["ended_at"], r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")
        self.assertEqual(self.server.stop(), 0)
        self.assertEqual(self.daemon(state_dir=self.server.state_dir).get(path), match)

    def test_totals_count_results_and_leave_out_aborted_matches(self):
        for moves in (FIRST_WINS, FIRST_WINS, SECOND_WINS, TIE):
            self.finish(moves)
        ann, bob = self.begin()
        ann.send("quit")
        bob.expect("over")
        self.assert_has(
            self.server.get("/status"), played=4, first_wins=2, second_wins=1, ties=1, aborted=1
        )
        player = self.server.get("/players/ANN")
        self.assert_has(player, name="ann", registered=False, played=4, wins=2, losses=1, ties=1)
        self.assert_has(player["by_game"]["tictactoe"], played=4, wins=2, losses=1, ties=1)

    def test_matches_can_be_listed_by_when_they_ended(self):
        long, _ = self.begin("5")
        quick = [self.finish(), self.finish()]
        self.begin()
        long.send("resign")
        long.expect("over")
        page = self.server.get("/matches?order=ended&limit=2")
        self.assertEqual([match["id"] for match in page["matches"]], [long.match, quick[1]])
        rest = self.server.get(page["next"])
        self.assertEqual([match["id"] for match in rest["matches"]], quick[:1])
        for query in "order=sideways", "order=ended&state=live":
            self.assertEqual(self.server.fetch(f"/matches?{query}").status, 400)

    def test_the_status_holds_the_newest_twenty_live_matches(self):
        ids = [self.begin()[0].match for _ in range(22)]
        status = self.server.get("/status")
        self.assertEqual(status["live_count"], 22)
        self.assertEqual([match["id"] for match in status["live"]], ids[:1:-1])
        eventually(lambda: self.server.get("/status")["connections"] == 44, "the count")

    def test_someone_in_a_first_match_is_already_a_player(self):
        self.begin(first="Cy")
        self.assert_has(self.server.get("/players/cy"), name="Cy", played=0, by_game={})

    def test_a_level_of_the_house_is_a_player(self):
        ann = self.join(self.server, "ann")
        ann.send("play vs=house:easy")
        ann.play_out()
        for name in ("house:easy", "house%3Aeasy"):
            self.assertEqual(self.server.get(f"/players/{name}")["played"], 1)
            self.assertEqual(len(self.server.get(f"/matches?player={name}")["matches"]), 1)

    def test_ratings_rank_players_and_have_a_history(self):
        ids = [self.finish(SECOND_WINS), self.finish(SECOND_WINS)]
        bob, ann = self.server.get("/leaderboard")["players"]
        self.assert_has(bob, rank=1, name="bob", wins=2)
        self.assertGreater(bob["rating"], ann["rating"])
        history = self.server.get("/players/bob/ratings")["ratings"]
        self.assertEqual([point["match"] for point in history], ids)
        self.assertEqual(history[-1]["rating"], bob["rating"])
        self.assertEqual(self.server.get("/leaderboard?game=eight")["players"], [])

    def test_a_replay_has_every_position(self):
        frames = self.server.get(f"/matches/{self.finish()}/replay")["frames"]
        self.assertEqual(
            [frame["position"] for frame in frames],
            [".........", "X........", "XO.......", "XO..X....", "XOO.X....", "XOO.X...X"],
        )

    def test_a_review_names_the_deciding_move(self):
        review = self.server.get(f"/matches/{self.finish()}/review")
        summary = "bob's first move, cell 2, lost the match. Cell 5 would have tied"
        self.assert_has(review, summary=summary)
        self.assert_has(review["moves"][review["deciding_ply"]], value="loss", better=["5"])

    def test_text_draws_boards_and_tables(self):
        done, (ann, _) = self.finish(), self.begin("5", "cy", "di")
        expected = {
            "/status": r"(?s)cy \(X\) against di \(O\).*4 \| X \| 6.*di to move",
            "/matches": r"tictactoe +ann +bob +5 .* ann won",
            f"/matches/{ann.match}": r"4 \| X \| 6",
            f"/matches/{done}/replay": r"2\. bob plays 2",
            f"/matches/{done}/review": r"2 +bob +2 +loss +bob's first move",
            "/players": r"ann +false +1 +1 +0 +0",
            "/players/bob": r"tictactoe +1338 +290 +1 +0 +1 +0",
            "/players/bob/ratings": r"Z +1338",
            "/leaderboard": r"1 +ann +tictactoe +1662",
            "/games": r"eight +true",
            "/healthz": r"^ok\n$",
        }
        for path, pattern in expected.items():
            with self.subTest(path):
                reply = self.server.fetch(f"{path}?format=text")
                self.assertEqual(reply.headers.get_content_type(), "text/plain")
                self.assertRegex(reply.text, pattern)

    def test_the_front_is_a_page_only_for_a_browser(self):
        page = self.server.fetch("/?from=mail", headers={"Accept": "text/html,*/*;q=0.8"})
        self.assertIn("<title>Noughts</title>", page.text)
        self.assertIn("default-src 'none'", page.headers["Content-Security-Policy"])
        self.assertNotIn("unsafe", page.headers["Content-Security-Policy"])
        for accept in ("*/*", "text/html;q=0, text/plain"):
            text = self.server.fetch("/", headers={"Accept": accept}).text
            self.assertIn(f"noughts play {self.server.address}", text)

    def test_what_does_not_exist_is_not_found(self):
        paths = "/nope /matches/7 /matches/x /matches/0 /matches/7/review /matches/7/x /players/zed"
        more = "/players/%ff%1b /players/a%00 /players/zed/ratings /page/x /events?match=7"
        for path in [*paths.split(), *more.split(), "/matches/" + "9" * 30]:
            self.assert_refused(path, 404, "not-found")

    def test_a_bad_parameter_is_named(self):
        pairs = "limit=0 limit=-1 state=over player=a'b game=go since=x until=1 before=-1"
        for pair in [*pairs.split(), "format=xml", "colour=red", "player=%ff"]:
            self.assert_refused(f"/matches?{pair}", 400, "bad-parameter", pair.split("=")[0])
        self.assert_refused("/status?format=csv", 400, "bad-parameter", "format")
        self.assert_refused("/events?match=x", 400, "bad-parameter", "match")

    def test_metrics_count_and_never_name_a_player(self):
        self.finish(first="zelda")
        _, bob = self.begin("5 1", first="zelda")
        bob.send("move 2")
        bob.expect("error")
        eventually(lambda: self.metric('errors_total{code="not-your-turn"}') == 1, "the error")
        self.assertEqual(self.metric('matches_total{game="tictactoe",reason="rules"}'), 1)
        self.assertEqual(self.metric('moves_total{game="tictactoe"}'), 7)
        self.assertEqual(self.metric('live_matches{game="tictactoe"}'), 1)
        self.assertEqual(self.metric("commit_seconds_count"), 1)
        self.assertGreater(self.metric('loop_delay_seconds_bucket{le="+Inf"}'), 0)
        self.assertNotIn("zelda", self.server.fetch("/metrics").text)

    def test_promtool_accepts_the_metrics(self):
        if not shutil.which("promtool"):
            self.skipTest("promtool is missing: install prometheus")
        self.finish()
        text = self.server.fetch("/metrics").text
        command = ["promtool", "check", "metrics"]
        check = subprocess.run(command, input=text, capture_output=True, text=True)
        self.assertEqual((check.returncode, check.stdout + check.stderr), (0, ""))
