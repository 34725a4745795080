"""Reviews that take a search, and what the API says of a house that was short of time."""

from harness import eventually
from fixtures import SpectatorTest

QUEUED_REVIEWS = 32


class Reviews(SpectatorTest):
    def ask_without_waiting(self, match):
        client = self.connect(self.server.http_port)
        client.send(f"GET /matches/{match}/review HTTP/1.0\r\n\r")
        return client

    def test_connect_four_is_reviewed_exactly(self):
        ann, _ = self.begin("4 4 3 3 5 5 2", game="connect4")
        ann.expect("over")
        review = self.server.get(f"/matches/{ann.match}/review")
        self.assertTrue(review["exact"])
        self.assertEqual([move["value"] for move in review["moves"][-3:]], ["win", "loss", "win"])
        self.assertEqual(review["moves"][review["deciding_ply"]]["seat"], "second")

    def test_an_estimate_says_that_it_is_one_and_follows_the_match(self):
        ann, bob = self.begin("e5", game="ultimate")
        path = f"/matches/{ann.match}/review"
        review = self.server.get(path)
        [move] = review["moves"]
        self.assertEqual((review["exact"], move["value"], move["best_value"]), (False, None, None))
        self.assertTrue(0.3 < move["score"] < 0.9, move)
        self.assertIn("estimate", review["summary"])
        self.assertRegex(self.server.fetch(path + "?format=text").text, r"(?s)e5 +\d+%.*estimate")
        bob.send("resign")
        bob.expect("over")
        self.assertEqual(self.server.get(path)["summary"], "ann won: bob resigned")

    def test_waiting_reviews_are_bounded_and_hold_up_nothing_else(self):
        small = self.finish()
        kept = self.begin("e5", game="ultimate")[0].match
        review = self.server.get(f"/matches/{kept}/review")
        moves = "e5 d4 a1 b2 e4 e1 e2 e6 e8"
        ids = [self.begin(moves, game="ultimate")[0].match for _ in range(QUEUED_REVIEWS + 8)]
        waiting = [self.ask_without_waiting(match) for match in ids]
        self.assertIn(" 503 ", waiting[-1].read().line)
        self.assertTrue(self.server.get(f"/matches/{small}/review")["exact"])
        self.assertEqual(self.server.get(f"/matches/{kept}/review"), review)
        self.assertIn(" 200 ", waiting[0].read().line)

    def test_a_hurried_house_is_unrated_and_says_why_even_after_a_restart(self):
        ann = self.join(self.server, "ann")
        ann.send("play ultimate vs=house:best seat=second clock=40ms+20ms")
        over = ann.expect("over")
        self.assertEqual((over["rated"], over["why"]), ("no", "house-hurried"))
        eventually(lambda: self.metric("house_hurried_matches_total") == 1, "the metric")
        self.assertEqual(self.server.stop(), 0)
        match = self.daemon(state_dir=self.server.state_dir).get(f"/matches/{over['match']}")
        self.assertEqual((match["rated"], match["why_unrated"]), (False, "house-hurried"))
        self.assertIn("unrated: the built-in bot had too little time", match["detail"])
