"""The spectator page in a real browser, against a real daemon."""

from pathlib import Path

from browser import set_screen
from harness import eventually, run
from fixtures import FIRST_WINS, SECOND_WINS
from lab_peers import PatientClient
from page_case import PageTest


class Page(PageTest):
    def test_an_empty_server_says_how_to_join(self):
        self.visit()
        self.see(".empty", "No matches yet")
        self.see(".join", f"noughts play {self.server.address}")
        fetched = self.browser.execute_script(
            "return performance.getEntriesByType('resource').map(one => one.name)"
        )
        self.assertEqual({url.split("/")[2] for url in fetched}, {self.server.http_address})

    def test_on_the_servers_own_screen_it_shows_the_address_for_others(self):
        if len(Path("/proc/net/route").read_text().splitlines()) < 2:
            self.skipTest("this machine has no network")
        self.server = self.daemon("--listen", ":0")
        command = self.server.expect(r"from other machines: (noughts play \S+)\s")[1]
        self.assertRegex(command, rf" (?!127\.)[\d.]+:{self.server.port}$")
        self.assertIn(command, self.server.fetch("/").text)
        self.visit()
        self.see(".join", command)

    def test_boards_of_every_game_follow_their_moves(self):
        for game, moves in [("eight", "3"), ("connect4", "4"), ("ultimate", "e5")]:
            self.begin(moves, "cy", "di", game)
        self.visit()
        self.count(".card .cell", 3 + 42 + 81)
        self.count(".card .cell .mark", 3)
        self.count(".empty", 0)
        players = self.begin("1 2")
        self.count(".card .cell .mark", 5)
        self.move(players, "5 3 9", ply=2)
        self.see(".card.over", "ann won")
        self.see(".results", "ann won")
        self.see(".leaders tbody tr", "1ann1662")
        self.click(".tabs [value=eight]")
        self.see(".leaders", "Nobody has a rating")

    def test_a_replay_steps_by_buttons_and_keys_and_shows_the_review(self):
        number = self.finish(FIRST_WINS)
        self.visit()
        self.click(".results a")
        self.see("#review", "bob's first move, cell 2, lost the match. Cell 5 would have tied.")
        self.count(".stage .winning", 3)
        for key, marks in [("LEFT", 4), ("HOME", 0), ("LEFT", 0), ("RIGHT", 1), ("END", 5)]:
            self.press(key)
            self.count(".stage .mark", marks)
        self.click("[aria-label=Back]")
        self.count(".stage .mark", 4)
        self.click("#review + button")
        self.assertEqual(self.texts(".stage .hint"), ["5"])
        self.assertTrue(self.browser.current_url.endswith(f"#/matches/{number}/2"))
        self.browser.refresh()
        self.see("#comment", "Turn 2 of 5: bob played cell 2.")

    def test_an_estimate_is_marked_and_its_graph_leads_to_a_move(self):
        ann, _ = self.begin("e5 d4 a1 b2", game="ultimate")
        ann.send("resign")
        ann.expect("over")
        self.visit(f"#/matches/{ann.match}")
        self.see("main", "It is an estimate.")
        self.click("#review-chart")
        self.see("#comment", "2 of 4")

    def test_a_live_match_is_followed_to_its_review(self):
        players = self.begin("1 2")
        self.visit()
        self.click(".card")
        self.see("#state", "ann to move")
        self.move(players, "5 3 9", ply=2)
        self.count(".stage .mark", 5)
        self.see("#review", "Cell 5 would have tied")

    def test_a_player_has_totals_a_plot_and_all_matches(self):
        for moves in [FIRST_WINS] * 8 + [SECOND_WINS] * 4:
            self.finish(moves)
        self.visit()
        self.click(".leaders a[href$=ann]")
        self.see(".figures", "played12wins8losses4ties0")
        self.see(".plot", "match 12")
        self.count(".results li", 10)
        self.click(".caption button")
        self.count(".results li", 12)

    def test_a_wrong_link_says_so(self):
        self.expected_complaint = "network"
        for fragment, text in [("matches/9", "no match 9"), ("players/zed", "zed"), ("x", "view")]:
            self.visit(f"#/{fragment}")
            self.see(".empty", text)

    def test_a_lab_clients_bytes_stay_text(self):
        self.server = self.daemon("--dialect", "digits1")
        client = self.connect(self.server.port).socket
        client.sendall(b"ann")
        client.recv(100)
        client.sendall(b"<img src=x>")
        client.recv(100)
        self.visit("#/matches/1")
        self.see("#state .notice", "<img")

    def test_it_fits_a_phone_in_either_theme(self):
        name = "W" * 32
        number = self.finish(first=name)
        self.begin("e5", name, "M" * 32, "ultimate")
        papers = set()
        for fragment, last, theme in [
            ("", ".leaders td", "light"),
            (f"#/matches/{number}", "#review", "dark"),
            (f"#/players/{name}", ".results", "dark"),
        ]:
            set_screen(self.browser, 340, 700, theme)
            self.visit(fragment)
            self.see(last)
            self.see(f"html.{theme}")
            spill, paper = self.browser.execute_script(
                "const root = document.documentElement;"
                "return [root.scrollWidth - root.clientWidth, getComputedStyle(root).background]"
            )
            self.assertEqual(spill, 0, fragment)
            papers.add(paper)
        self.assertEqual(len(papers), 2)
        self.click("#theme")
        self.see("html.light")
        self.browser.refresh()
        self.see("html.light")

    def test_a_class_fits_on_a_small_projector(self):
        for number in range(15):
            self.begin("5", f"ann{number}", f"bob{number}")
        set_screen(self.browser, 1024, 768)
        self.visit()
        self.count(".card .cell .mark", 15)
        self.see(".join code")
        script = "return document.querySelector('.live-boards').getBoundingClientRect().bottom"
        self.assertLessEqual(self.browser.execute_script(script), 768)

    def test_it_reconnects_after_a_crash(self):
        self.expected_complaint = "network"
        self.begin("5")
        self.visit()
        self.see(".card", "bob to move")
        self.server.close()
        self.see("#link", "reconnecting")
        self.server = self.daemon("--http", self.server.http_address)
        self.begin("5", "cy", "di")
        self.see("#link.connected")
        self.see(".card", "di to move")
        self.count(".card", 1)

    def test_beside_fast_bots_it_samples_and_frees_its_feed(self):
        self.expected_complaint = "network"
        self.visit()
        eventually(lambda: self.metric("http_feeds") == 1, "the feed")
        flags = ["--http", self.server.http_address, "--pairs", 8, "--duration", "60s"]
        self.start("noughts-soak", self.server.address, *flags)
        self.see("#note", "too fast to follow")
        eventually(lambda: self.metric("http_feeds") == 0, "the feed to close")
        self.see(".card")
        self.see(".results li")

    def test_a_student_sees_what_went_wrong_and_then_that_the_lab_is_complete(self):
        words = "--state-dir", self.server.state_dir, "player", "import", "-"
        code = run("noughtsctl", *words, stdin="login\nada\n").stdout.strip().split(",")[-1]
        self.visit("#/players/ada")
        PatientClient({"gap_ms": 20}, name="ada", matches=2).run(self.server.port)
        self.see(".notice", "instead of that player's lab code")
        self.see(".verdict", "not complete yet")
        PatientClient({"gap_ms": 20}, name=code, matches=2).run(self.server.port)
        self.see(".verdict", "The lab is complete")
        self.assertEqual(self.texts(".series strong"), ["Complete", "No credit"])
