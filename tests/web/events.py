"""/events."""

import socket
from pathlib import Path

from harness import PATIENCE, eventually
from fixtures import Feed, SpectatorTest
from state import Crowd, database

# So many feeds that each may hold only the least number of events.
CROWD = 128


class Events(SpectatorTest):
    def test_a_feed_tells_a_whole_match(self):
        feed = self.follow()
        self.assertIn("Content-Type: text/event-stream", feed.head)
        number = self.finish()
        events = [feed.event() for _ in range(7)]
        self.assertEqual([name for name, _ in events], ["start", *["moved"] * 5, "over"])
        self.assertEqual([len(match["moves"]) for _, match in events], [0, 1, 2, 3, 4, 5, 5])
        self.assertEqual(events[-1][1], self.server.get(f"/matches/{number}"))

    def test_a_late_feed_starts_from_snapshots_and_misses_nothing(self):
        older, newer = self.begin("5"), self.begin("1 2")
        feed = self.follow()
        for player, _ in (older, newer):
            match = self.server.get(f"/matches/{player.match}")
            self.assertEqual(feed.event(), ("snapshot", match))
        self.move(older, "9", ply=1)
        name, match = feed.event()
        self.assertEqual((name, match["moves"]), ("moved", ["5", "9"]))

    def test_spectators_see_the_clocks_and_who_is_away_in_mid_turn(self):
        ann, bob = players = self.pair(self.server, terms="clock=1m+2s")
        self.move(players, "5")
        feed = self.follow()
        _, before = feed.event()
        self.assertEqual((before["away"], before["description"]), ([], "bob to move"))
        clock = before["clock"]
        self.assertEqual((clock["second_ms"], clock["turn_ms"]), (60000, 60000))
        self.assertNotEqual(clock["first_ms"], 60000)
        self.assertGreaterEqual(clock["running_since"], before["started_at"])
        for player, away, words in [
            (ann, ["first"], "bob to move; ann is away"),
            (bob, ["first", "second"], "bob and ann are away"),
        ]:
            player.close()
            name, match = feed.event()
            self.assertEqual((name, match["away"], match["description"]), ("snapshot", away, words))
            self.assertEqual(match["clock"]["second_ms"], 60000)
        ann = self.join(self.server, "ann", f"resume={ann.welcome['resume']}")
        self.assertEqual(feed.event()[1]["description"], "bob is away")
        self.assertIn("bob is away", self.server.fetch("/matches/1?format=text").text)
        ann.send("resign")
        _, match = feed.event()
        self.assertEqual(match["description"], "bob won: ann resigned")
        self.assertFalse({"clock", "away"} & match.keys())

    def test_a_finished_match_is_one_snapshot(self):
        name, match = self.follow(f"?match={self.finish()}").event()
        self.assertEqual((name, match["state"]), ("snapshot", "finished"))

    def test_filters_keep_other_matches_out(self):
        other, wanted = self.begin(), self.begin(first="cy", second="di", game="eight")
        queries = [f"match={wanted[0].match}", "player=DI", "game=eight", "player=cy&game=eight"]
        feeds = [self.follow(f"?{query}") for query in queries]
        self.move(other, "5")
        self.move(wanted, "3")
        for feed in feeds:
            seen = [(name, match["first"]) for name, match in (feed.event(), feed.event())]
            self.assertEqual(seen, [("snapshot", "cy"), ("moved", "cy")])

    def test_a_feed_starts_from_the_matches_that_were_restored(self):
        self.begin("5 1")
        before = self.follow().event()
        self.assertEqual(self.server.stop(), 0)
        self.server = self.daemon(state_dir=self.server.state_dir)
        name, match = self.follow().event()
        self.assertEqual(match["description"], "ann and bob are away")
        self.assertIsNone(match["clock"]["running_since"])
        changed = {key: before[1][key] for key in ("description", "clock", "away")}
        self.assertEqual((name, match | changed), before)

    def test_a_reader_that_leaves_is_forgotten(self):
        feed = self.follow()
        self.assertEqual(self.metric("http_feeds"), 1)
        feed.close()
        eventually(lambda: self.metric("http_feeds") == 0, "the feed to go")

    def narrow_feed(self):
        narrow = socket.socket()
        narrow.settimeout(PATIENCE)
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        narrow.connect(("127.0.0.1", self.server.http_port))
        feed = Feed(narrow, "")
        self.addCleanup(feed.close)
        return feed

    def test_a_slow_reader_in_a_crowd_skips_moves_and_ends_with_every_result(self):
        slow, *_ = [self.narrow_feed() for _ in range(CROWD)]
        keen = self.follow()
        ann = self.join(self.server, "ann")
        results = []
        for _ in range(30):
            ann.send("play ultimate vs=house:random")
            ann.play_out()
            events = [keen.event()]
            while events[-1][0] != "over":
                events.append(keen.event())
            results.append(events[-1])
            self.assertEqual(len(events), len(results[-1][1]["moves"]) + 2)
        heard = [slow.event()]
        while heard[-1] != results[-1]:
            heard.append(slow.event())
        self.assertEqual([event for event in heard if event[0] == "over"], results)
        self.assertLess(len(heard), sum(len(match["moves"]) for _, match in results))

    def test_stalled_readers_are_dropped_once_they_would_miss_results(self):
        for _ in range(CROWD):
            self.narrow_feed()
        players = Crowd(self.server)
        eventually(lambda: self.metric("http_feeds") == 0, "the feeds to be dropped")
        self.server.expect("dropped a feed")
        self.assertEqual(self.server.stop(), 0)
        players.join()

    def test_with_no_feed_moves_do_not_wake_the_web_thread(self):
        tasks = Path(f"/proc/{self.server.pid}/task")
        self.server.get("/healthz")
        (web,) = [task for task in tasks.iterdir() if (task / "comm").read_text() == "web\n"]

        def wakings():
            lines = (web / "status").read_text().splitlines()
            return int(dict(line.split(":", 1) for line in lines)["voluntary_ctxt_switches"])

        before = wakings()
        for _ in range(40):
            self.finish()
        self.assertLess(wakings() - before, 20)
        self.assertEqual(self.metric('moves_total{game="tictactoe"}'), 200)

    def test_a_result_that_cannot_be_saved_ends_its_match_once(self):
        players = self.begin("1 2 5 3")
        feed = self.follow()
        feed.event()
        with database(self.server.state_dir) as other_program:
            other_program.execute("BEGIN IMMEDIATE")
            self.move(players, "9")
            self.assertEqual(players[0].expect("over").get("recorded"), "no")
            match = self.server.get(f"/matches/{players[0].match}")
            self.assertEqual(match["state"], "finished")
            self.assertEqual(feed.event()[0], "moved")
            self.assertEqual(feed.event(), ("over", match))
            self.assertEqual(self.server.get("/matches?state=finished")["matches"], [match])
            status = self.server.get("/status")
            self.assertEqual((status["played"], status["live"]), (1, []))
        eventually(lambda: self.server.fetch("/healthz").status == 200, "recovery")
        self.assertEqual(self.server.get("/matches")["matches"], [match])
        self.assertEqual(self.server.get("/status")["played"], 1)
        self.begin(first="cy", second="di")
        self.assertEqual(feed.event()[0], "start")
