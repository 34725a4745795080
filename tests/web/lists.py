"""Filters, pages and CSV."""

import csv
import io
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta, timezone
from http.client import IncompleteRead

from harness import ProgramTest, eventually, run
from fixtures import FIRST_WINS, SECOND_WINS, TIE, SpectatorTest

STORED = 1500


def walk(server, path, key):
    items = []
    while path:
        page = server.get(path)
        items += page[key]
        path = page["next"]
    return items


def download(server, path):
    reply = server.fetch(path)
    assert reply.headers.get_content_type() == "text/csv", reply.text
    return list(csv.DictReader(io.StringIO(reply.text, newline="")))


def ids_of(matches):
    return [int(match["id"]) for match in matches]


class ManyMatches(ProgramTest):
    def setUp(self):
        state_dir = self.temp_dir()
        fill = run("bench-fill-store", "--state-dir", state_dir, "--matches", STORED)
        self.assertEqual(fill.returncode, 0, fill.stderr)
        self.server = self.daemon(state_dir=state_dir)

    def test_pages_and_csv_hold_every_item_once(self):
        self.assertEqual(len(self.server.get("/matches")["matches"]), 50)
        self.assertEqual(len(self.server.get("/matches?limit=1000")["matches"]), 200)
        matches = walk(self.server, "/matches?limit=200", "matches")
        self.assertEqual(ids_of(matches), list(range(STORED, 0, -1)))
        self.assertEqual(ids_of(download(self.server, "/matches?format=csv")), ids_of(matches))
        for path, key, limit in [
            ("/players", "players", 170),
            ("/leaderboard", "players", 170),
            ("/games", "games", 1),
        ]:
            names = [item["name"] for item in walk(self.server, f"{path}?limit={limit}", key)]
            self.assertGreater(len(names), 2 * limit)
            self.assertEqual(len(names), len(set(names)))
            rows = download(self.server, f"{path}?format=csv&limit=1")
            self.assertEqual([row["name"] for row in rows], names)

    def test_a_search_agrees_with_the_list_of_all_names(self):
        names = [row["name"] for row in download(self.server, "/players?format=csv")]
        for text in [names[7][-2:], names[7].upper(), "%25", "_", "x" * 99, ""]:
            found = walk(self.server, f"/players?limit=90&q={text}", "players")
            expected = [name for name in names if text.lower() in name.lower()]
            self.assertEqual([player["name"] for player in found], expected)
        self.assertEqual(len(download(self.server, f"/players?format=csv&q=+{names[-1]}+")), 1)

    def test_a_players_rank_is_the_leaderboards_even_after_a_ban(self):
        top = self.server.get("/leaderboard")["players"][0]["name"]
        run("noughtsctl", "--state-dir", self.server.state_dir, "ban", top)
        leaders = walk(self.server, "/leaderboard?limit=200", "players")
        self.assertNotIn(top, [leader["name"] for leader in leaders])
        for leader in leaders[::9]:
            standing = self.server.get(f"/players/{leader['name']}")["by_game"]["tictactoe"]
            self.assertEqual(standing["rank"], leader["rank"])
        self.assertNotIn("rank", self.server.get(f"/players/{top}")["by_game"]["tictactoe"])

    def test_filters_agree_with_a_search_of_the_whole(self):
        rows = download(self.server, "/matches?format=csv")
        since, until = rows[900]["started_at"], rows[300]["started_at"]
        moment = datetime.fromisoformat(since.replace("Z", "+00:00"))
        elsewhere = moment.astimezone(timezone(timedelta(hours=2))).isoformat()
        filters = {
            "game=EIGHT": lambda row: row["game"] == "eight",
            "player=Player1": lambda row: "player1" in (row["first"], row["second"]),
            f"since={since}&until={until}": lambda row: since <= row["started_at"] < until,
            f"since={elsewhere}": lambda row: since <= row["started_at"],
            f"player=player1&game=eight&until={until}&state=finished": lambda row: (
                (row["second"], row["game"]) == ("player1", "eight") and row["started_at"] < until
            ),
        }
        for query, admits in filters.items():
            with self.subTest(query):
                expected = ids_of(filter(admits, rows))
                self.assertTrue(0 < len(expected) < STORED)
                paged = walk(self.server, f"/matches?limit=90&{query}", "matches")
                self.assertEqual(ids_of(paged), expected)
                whole = download(self.server, f"/matches?format=csv&{query}")
                self.assertEqual(ids_of(whole), expected)

    def test_a_damaged_store_gives_errors_and_never_a_short_list(self):
        (path,) = self.server.state_dir.glob("*.db")
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE matches SET moves = 'zz' WHERE id = 100")
        reply = self.server.fetch("/matches/100")
        self.assertEqual((reply.status, reply.json["error"]["code"]), (500, "internal"))
        self.assertNotIn(str(path.parent), reply.text)
        self.server.expect("cannot answer HTTP: .*zz")
        with self.assertRaises(IncompleteRead):
            self.server.fetch("/matches?format=csv")


class FewMatches(SpectatorTest):
    def test_live_and_finished_matches_share_one_order(self):
        ids = [self.finish(), self.begin()[0].match, self.finish(), self.begin()[0].match][::-1]
        for query, expected in [("", ids), ("state=live", ids[::2]), ("state=finished", ids[1::2])]:
            paged = walk(self.server, f"/matches?limit=1&{query}", "matches")
            self.assertEqual(ids_of(paged), expected)

    def test_a_new_match_does_not_shift_the_next_page(self):
        oldest, _ = self.finish(), self.finish()
        following = self.server.get("/matches?limit=1")["next"]
        self.finish()
        page = self.server.get(following)
        self.assertEqual((ids_of(page["matches"]), page["next"]), ([oldest], None))

    def test_an_empty_list_still_has_its_form(self):
        self.assertEqual(self.server.get("/matches"), {"matches": [], "next": None})
        headings = r"^id,game,.*_name,times_ms,comments,tournament,round\r\n$"
        self.assertRegex(self.server.fetch("/matches?format=csv").text, headings)

    def test_a_spreadsheet_gets_the_winners_name(self):
        for moves in (TIE, SECOND_WINS, FIRST_WINS):
            self.finish(moves)
        rows = download(self.server, "/matches?format=csv")
        winners = [(row["winner"], row["winner_name"]) for row in rows]
        self.assertEqual(winners, [("first", "ann"), ("second", "bob"), ("", "")])

    def test_a_lab_clients_bytes_stay_text(self):
        self.server = self.daemon("--dialect", "digits1")
        client = self.connect(self.server.port).socket
        client.sendall(b"ann")
        self.assertEqual(client.recv(100), b"player1")
        client.sendall(b'=","\x1b\xff')
        self.assertEqual(client.recv(100), b"")
        feed = self.follow("?match=1")
        while (match := feed.event()[1])["state"] == "live":
            pass
        self.assertIn('"=', match["detail"])
        self.assertEqual(download(self.server, "/matches?format=csv")[0]["detail"], match["detail"])
        for path in ("/matches/1", "/matches"):
            text = self.server.fetch(f"{path}?format=text").text
            self.assertIn(self.server.get("/matches/1")["detail"], text)
            self.assertNotIn("\x1b", text)

    def test_a_search_finds_those_who_have_no_result(self):
        self.server = self.daemon("--dialect", "digits1")
        self.finish(first="Anna")
        self.begin(first="annie", second="anna")
        client = self.connect(self.server.port).socket
        client.sendall(b"Joanne")
        self.assertEqual(client.recv(100), b"player1")
        client.close()
        eventually(lambda: self.server.get("/players/joanne/series")["series"], "the series")
        found = walk(self.server, "/players?q=ANN&limit=1", "players")
        self.assertEqual([player["name"] for player in found], ["Anna", "annie", "Joanne"])
        self.assertEqual(len(self.server.get("/players")["players"]), 2)
