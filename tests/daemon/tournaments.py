"""Tournaments in the real daemon: noughtsctl, the routes, and kills at any moment."""

import csv
import io
import random
import selectors
import signal
import socket
from collections import Counter

from harness import PATIENCE, Message
from state import StateTest, database


class Field:
    """Many bots on one thread. Every other one resumes after a restart, and the rest only join."""

    def __init__(self, size):
        self.names = [f"bot{number}" for number in range(size)]
        self.selector = selectors.DefaultSelector()
        self.random = random.Random(size)
        self.resumes, self.joined, self.finished, self.results = {}, set(), {}, {}
        self.n_turns = 0

    def connect(self, daemon):
        self.close()
        self.joined.clear()
        for name in self.names:
            connection = socket.create_connection(("127.0.0.1", daemon.port), PATIENCE)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.selector.register(connection, selectors.EVENT_READ, (name, bytearray()))
            resume = self.resumes.get(name, "") if int(name[3:]) % 2 else ""
            connection.sendall(f"hello {name} comments=off {resume}\n".encode())

    def close(self):
        for key in list(self.selector.get_map().values()):
            self.selector.unregister(key.fileobj).fileobj.close()

    def answer(self, name, message):
        if message.word == "welcome":
            self.resumes[name] = "resume=" + message["resume"]
            return "join cup"
        if message.word == "error":
            assert message["code"] == "bad-token", message.line
            return f"hello {name} comments=off"
        if message.word == "turn":
            self.n_turns += 1
            return "move " + self.random.choice(message["legal"].split(","))
        if message.word == "joined":
            self.joined.add(name)
        elif message.word == "over":
            self.results[int(message["match"])] = message["winner"]
        elif message.word == "finished":
            self.finished[name] = (int(message["rank"]), float(message["points"]))
        return None

    def run_until(self, is_done):
        while not is_done():
            ready = self.selector.select(PATIENCE)
            assert ready, "the tournament has stalled"
            for key, _ in ready:
                name, pending = key.data
                chunk = key.fileobj.recv(65536)
                assert chunk, f"{name} was disconnected"
                *lines, pending[:] = (pending + chunk).split(b"\n")
                for line in lines:
                    if reply := self.answer(name, Message(line.decode())):
                        key.fileobj.sendall(reply.encode() + b"\n")

    def has_finished(self):
        return len(self.finished) == len(self.names)


class TournamentTest(StateTest):
    def order(self, *words, status=0):
        return self.ctl(self.server.state_dir, "tournament", *words, status=status)

    def create(self, kind, *flags):
        self.server = self.daemon("--max-per-address", "1000")
        self.order("create", "cup", "--game", "tictactoe", "--format", kind, *flags)

    def enter(self, name, *fields):
        player = self.join(self.server, name, *fields)
        player.send("join cup")
        player.expect("joined")
        return player

    def restart(self, number=signal.SIGKILL):
        self.server.stop(number)
        self.server = self.daemon("--max-per-address", "1000", state_dir=self.server.state_dir)

    def begin(self, size):
        field = Field(size)
        self.addCleanup(field.close)
        field.connect(self.server)
        field.run_until(lambda: len(field.joined) == size)
        self.order("start", "cup")
        return field

    def check_outcome(self, field):
        """Every pairing was played once, on the board, and all who were told agree."""
        cup = self.server.get("/tournaments/cup")
        self.assertEqual((cup["state"], cup["winner"]), ("finished", cup["standings"][0]["name"]))
        self.assertEqual(
            field.finished, {row["name"]: (row["rank"], row["points"]) for row in cup["standings"]}
        )
        with database(self.server.state_dir) as db:
            rows = db.execute("SELECT id, first, second, winner, reason FROM named_matches")
            matches = {row[0]: row[1:] for row in rows}
        self.assertEqual({reason for *_, reason in matches.values()}, {"rules"})
        self.assertEqual(sorted(n for p in cup["pairings"] for n in p["matches"]), sorted(matches))
        points = Counter()
        for pairing in cup["pairings"]:
            two = pairing["first"], pairing["second"]
            seats = [matches[number][:2] for number in pairing["matches"]]
            if not pairing["second"]:
                points[pairing["first"]] += 2
            elif cup["format"] != "knockout" or len(seats) != 4:
                self.assertEqual(seats, [two, two[::-1]])
        for number, (first, second, winner, _) in matches.items():
            points.update({winner: 1} if winner else {first: 0.5, second: 0.5})
            told = {first: "first", second: "second", None: "none"}[winner]
            self.assertEqual(field.results.get(number, told), told)
        self.assertLessEqual(set(field.results), set(matches))
        for row in cup["standings"]:
            self.assertEqual(row["points"], points[row["name"]])
        met = [frozenset((p["first"], p["second"])) for p in cup["pairings"]]
        self.assertEqual(len(met), len(set(met)))
        self.ctl(self.server.state_dir, "verify")
        return cup


class Kills(TournamentTest):
    def test_a_swiss_of_200_finishes_across_a_kill(self):
        self.create("swiss", "--rounds", "4", "--no-show", "1ms")
        field = self.begin(200)
        field.run_until(lambda: len(field.results) >= 300)
        self.restart()
        field.connect(self.server)
        field.run_until(field.has_finished)
        self.assertEqual(len(self.check_outcome(field)["pairings"]), 400)

    def test_each_format_finishes_across_stops_at_random_moments(self):
        for kind in ("round-robin", "swiss", "knockout"):
            with self.subTest(kind):
                # The pace makes matches last until they are saved.
                self.create(kind, "--pace", "12ms", "--no-show", "1ms")
                field = self.begin(5)
                for number in (signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGKILL):
                    moment = field.n_turns + random.randrange(25)
                    field.run_until(lambda: field.n_turns >= moment or field.has_finished())
                    self.restart(number)
                    field.connect(self.server)
                field.run_until(field.has_finished)
                self.check_outcome(field)

    def test_entries_and_ranks_outlast_kills(self):
        self.create("knockout", "--matches", "1")
        self.enter("ann"), self.enter("bob")
        self.restart()
        self.order("start", "cup")
        bob = self.enter("BOB")
        self.assertEqual(bob.expect("start")["round"], "1")
        self.enter("ann").send("withdraw")
        self.assertEqual(bob.expect("finished")["rank"], "1")
        self.restart()
        self.assertEqual(
            self.enter("ann").read().line, "finished tournament=cup rank=2 points=0"
        )

    def test_nothing_is_decided_until_an_entrant_is_back(self):
        self.create("round-robin", "--no-show", "0")
        for name in ("ann", "bob", "cy", "rude"):
            self.enter(name)
        self.order("start", "cup")
        self.server.stop()
        self.ctl(self.server.state_dir, "ban", "rude")
        with database(self.server.state_dir) as db:
            db.executescript("DELETE FROM live_matches; DELETE FROM open_series")
        self.restart()
        self.join(self.server, "eve")
        self.assertEqual(self.server.get("/matches")["matches"], [])
        self.assertEqual(self.enter("bob").expect("start")["round"], "1")
        standings = self.server.get("/tournaments/cup")["standings"]
        self.assertEqual([row["name"] for row in standings if row["withdrawn"]], ["(banned 1)"])

    def test_an_entry_made_with_a_token_needs_one(self):
        self.create("swiss")
        token = self.register(self.server, "ann")
        self.enter("ann", f"token={token}")
        self.restart()
        self.assertEqual(self.greeting(self.server, "ann"), "bad-token")
        self.ctl(self.server.state_dir, "player", "remove", "ann")
        stranger = self.join(self.server, "ann")
        stranger.send("join cup")
        self.assertEqual(stranger.expect("error")["code"], "bad-token")


class Operator(TournamentTest):
    def test_there_is_one_ranking(self):
        self.create("round-robin")
        field = self.begin(4)
        field.run_until(field.has_finished)
        cup = self.check_outcome(field)
        self.assertEqual(self.ctl_json(self.server.state_dir, "tournament", "show", "CUP"), cup)
        text = self.order("show", "cup").stdout
        self.assertEqual(self.server.fetch("/tournaments/cup?format=text").text, text)
        names = [row["name"] for row in cup["standings"]]
        self.assertEqual([line.split()[1] for line in text.splitlines()[4:8]], names)
        rows = csv.DictReader(io.StringIO(self.server.fetch("/tournaments/cup?format=csv").text))
        self.assertEqual([row["name"] for row in rows], names)
        (listed,) = self.server.get("/tournaments")["tournaments"]
        self.assertEqual(listed, {key: cup[key] for key in listed})
        self.assertIn(cup["winner"], self.order("list").stdout)
        second_round = self.server.get("/tournaments/cup?round=2")["pairings"]
        self.assertEqual(second_round, cup["pairings"][2:4])
        match = self.server.get(f"/matches/{cup['pairings'][-1]['matches'][0]}")
        self.assertEqual((match["tournament"], match["round"]), ("cup", 3))

    def test_cancelling_aborts_the_live_matches(self):
        self.create("swiss", "--clock", "1m+1s")
        ann, _ = self.enter("ann"), self.enter("bob")
        self.order("start", "cup")
        start = ann.expect("start")
        self.assertEqual(start["clock"], "1m+1s")
        (pairing,) = self.server.get("/tournaments/cup")["pairings"]
        self.assertEqual(pairing["live"], [int(start["match"])])
        self.order("cancel", "cup")
        self.assertEqual(ann.expect("over")["reason"], "aborted")
        self.assertEqual(ann.read().line, "cancelled tournament=cup")
        self.restart()
        self.assertIn("already cancelled", self.order("start", "cup", status=1).stderr)
        self.assertEqual(self.server.get("/tournaments/cup")["state"], "cancelled")

    def test_a_ban_withdraws_and_a_drain_pauses(self):
        self.create("round-robin", "--matches", "1")
        players = {name: self.enter(name) for name in ("ann", "bob", "rude", "troll")}
        self.ctl(self.server.state_dir, "ban", "rude")
        self.order("start", "cup")
        self.ctl(self.server.state_dir, "ban", "troll")
        start = players["ann"].expect("start")
        while "troll" in start.line:
            start = players["ann"].expect("start")
        self.ctl(self.server.state_dir, "drain")
        players["ann"].send("resign")
        self.assertEqual(self.server.wait(), 0)
        self.restart()
        self.assertEqual(self.enter("bob").expect("finished")["points"], "2")
        standings = self.server.get("/tournaments/cup")["standings"]
        self.assertEqual(
            [(row["name"], row["withdrawn"]) for row in standings],
            [("bob", False), ("ann", False), ("(banned 1)", True)],
        )
        self.assertNotIn("troll", str(self.server.get("/tournaments/cup")))

    def test_a_banned_winner_is_named_only_in_exports_until_the_ban_is_lifted(self):
        self.create("round-robin", "--matches", "1")
        rude, ann = self.enter("rude"), self.enter("ann")
        self.order("start", "cup")
        ann.expect("start")
        ann.send("resign")
        rude.expect("finished")

        def names_it(query=""):
            paths = "/tournaments", "/tournaments/cup"
            return ["rude" in self.server.fetch(path + query).text for path in paths]

        self.ctl(self.server.state_dir, "ban", "RUDE")
        self.assertEqual(names_it() + names_it("?format=text"), [False] * 4)
        self.assertEqual(names_it("?format=csv"), [True] * 2)
        self.assertEqual(names_it(), [False] * 2)
        self.ctl(self.server.state_dir, "unban", "rude")
        self.assertEqual(self.server.get("/tournaments/cup")["pairings"][0]["winner"], "rude")

    def test_mistakes_are_named(self):
        self.create("swiss")
        game = ("--game", "eight")
        for status, cause, *words in [
            (1, "already a tournament cup", "create", "CUP", *game, "--format", "swiss"),
            (1, "cannot name a tournament", "create", "a b", *game, "--format", "swiss"),
            (1, "only the arena", "create", "b", *game, "--format", "gauntlet"),
            (1, "only with swiss", "create", "b", *game, "--format", "knockout", "--rounds", "3"),
            (2, "100", "create", "b", *game, "--format", "swiss", "--rounds", "101"),
            (2, "needs --game and --format", "create", "b", *game),
            (2, "choose from tictactoe", "create", "b", "--game", "chess"),
            (2, "only with tournament create", "start", "cup", "--pace", "1s"),
            (1, "needs two entrants", "start", "cup"),
            (1, "no tournament", "show", "b"),
            (1, "no tournament", "cancel", "b"),
        ]:
            self.assertIn(cause, self.order(*words, status=status).stderr)
        self.assertEqual(self.server.fetch("/tournaments/b").status, 404)
