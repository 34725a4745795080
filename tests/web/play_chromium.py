"""Playing on the page in Chromium, which also tries every way into a match."""

from urllib.parse import parse_qsl

from browser import open_browser, set_screen
from harness import eventually, run
from play_rig import OPEN_CELL, PlayTest, WholeMatches


class InChromium(WholeMatches, PlayTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = open_browser(cls.addClassCleanup)

    def setUp(self):
        super().setUp()
        set_screen(self.browser, 600, 800)

    def tearDown(self):
        """A script's error or a breach of the content policy fails whichever test caused it."""
        super().tearDown()
        for entry in self.browser.get_log("browser"):
            self.assertEqual(entry["source"], "network", entry)

    def ctl(self, *words):
        return run("noughtsctl", "--state-dir", self.server.state_dir, *words, check=True).stdout

    def against_bob(self):
        bob = self.join(self.server, "bob")
        self.visit("#/play?vs=bob")
        self.ask_for("name", seat="first")
        self.submit()
        bob.expect("challenge")
        bob.send("accept ann")
        self.see(OPEN_CELL)
        return bob

    def test_every_game_is_played_by_touch_on_a_phone(self):
        set_screen(self.browser, 360, 740)
        self.pointer = "touch"
        self.visit()
        levels = self.server.get("/status")["levels"]
        self.see("[name=level]")
        offered = self.browser.execute_script(
            "return [...document.querySelector('[name=level]').options].map(one => one.value)"
        )
        self.assertEqual(offered, ["house", *(f"house:{level}" for level in levels)])
        for number, game in enumerate(self.server.get("/games")["games"], 1):
            self.ask_for("house", game["name"], level="house:random")
            self.submit()
            self.click(OPEN_CELL)
            match = self.server.get(f"/matches/{number}")
            if len(match["board"]) > 10:
                self.see("#play-state", "Tap a1 again")
                self.assertEqual(self.server.get(f"/matches/{number}")["moves"], [])
                self.click(OPEN_CELL)
            self.see("#news p:last-child", "house:random played")
            moves = self.server.get(f"/matches/{number}")["moves"]
            self.assertEqual((match["game"], moves[0][-1]), (game["name"], "1"))
            width = self.browser.execute_script("return document.documentElement.scrollWidth")
            self.assertLessEqual(width, 360)
            for name in "resign", "give-up", "new-match":
                self.see(f"#{name}", then="one.click();")

    def test_a_link_seats_the_friend_and_nobody_else(self):
        self.visit()
        self.ask_for("friend", "eight", clock="3m+2s")
        self.submit()
        self.see("#invitation")
        (link,) = self.texts("#invitation")
        self.restart()
        self.see("#invitation", link)
        eve = self.join(self.server, "eve")
        eve.send("play eight vs=ann clock=3m+2s")
        eve.expect("waiting")

        own_tab = self.browser.current_window_handle
        self.browser.switch_to.new_window("tab")
        self.browser.get(link)
        self.see("h1", "ann invites you to The Game of Eight")
        self.type("name", "bob")
        self.press("Enter")
        self.play("3")
        self.browser.close()
        self.browser.switch_to.window(own_tab)
        self.see("#news", "bob played 3. Now score 3, target 8. Your turn.")
        self.see("#play-state", "bob is away")
        self.assertRegex(dict(parse_qsl(link.split("?")[1]))["invite"], "^[0-9a-f]{16}$")

    def test_the_seat_is_kept_when_a_connection_dies_in_sleep_and_in_other_views(self):
        bob = self.against_bob()
        self.browser.execute_script(
            "const send = WebSocket.prototype.send; let dead = null;"
            "WebSocket.prototype.send = function (line) {"
            "  dead = dead || this; if (this !== dead) send.call(this, line); };"
            "document.dispatchEvent(new Event('visibilitychange'))"
        )
        bob.expect("back")
        self.play("5")
        self.click(".brand")
        bob.expect("turn")
        bob.send("1")
        self.see("#play", "Your turn")
        self.click("#play")
        self.click("[aria-label^='1, O']")
        self.see("#play-state", "You cannot play there")
        self.play("9")
        self.assertEqual(bob.expect("turn")["position"], "O...X...X")

    def test_a_registered_name_needs_its_token(self):
        line = self.ctl("player", "add", "ann").strip()
        self.visit()
        self.ask_for("house")
        self.submit()
        self.see(".notice", "ann is registered: give its token")
        self.type("token", line)
        self.submit()
        self.see(OPEN_CELL)
        self.browser.refresh()
        self.see(OPEN_CELL)
        self.assertEqual(self.server.get("/status")["live_count"], 1)

    def enter_cup_with_bob(self, *terms):
        self.ctl("tournament", "create", "cup", "--game", "tictactoe", *terms)
        bob = self.join(self.server, "bob")
        bob.send("join cup")
        bob.expect("joined")
        self.visit("#/tournaments/cup")
        self.click("main .play-link")
        self.see("[name=tournament]", "cup")
        self.type("name", "ann")
        self.submit()
        self.see("h1", "You have entered cup")
        return bob

    def test_a_tournament_is_entered_and_played_to_its_end(self):
        bob = self.enter_cup_with_bob("--format", "round-robin")
        self.click(".brand")
        self.ctl("tournament", "start", "cup")
        for number in range(2):
            start = bob.expect("start")
            if start["seat"] == "second":
                self.see(".earlier" if number else OPEN_CELL)
                self.play("5")
            bob.expect("turn")
            bob.send("resign")
        self.see("#placing", "Your rank is 1, and your points are 2")
        self.see(".earlier", "Won against bob")

    def test_a_result_stays_while_a_tournaments_next_match_begins(self):
        bob = self.enter_cup_with_bob("--format", "round-robin")
        self.ctl("tournament", "start", "cup")
        bob.expect("start")
        bob.send("resign")
        for where in "#play-state", "#news":
            self.see(where, "Last match: won against bob.")
        if bob.expect("start")["seat"] == "first":
            bob.send("1")
        self.play("5")
        eventually(lambda: "Last match" not in self.texts("#play-state")[0], "the result to go")

    def test_a_move_that_waits_for_the_pace_is_acknowledged(self):
        bob = self.enter_cup_with_bob("--format=swiss", "--pace=1m")
        self.ctl("tournament", "start", "cup")
        if bob.expect("start")["seat"] == "first":
            bob.send("resign")
        self.play("5")
        self.see("#play-state", "Your move, 5, will be played in a moment.")

    def test_a_result_is_shown_although_the_final_board_cannot_be_fetched(self):
        bob = self.against_bob()
        self.browser.execute_script("window.fetch = () => Promise.reject(new Error('stopped'))")
        bob.send("resign")
        self.see("h1", "You won")

    def test_a_forfeit_does_not_point_at_the_winners_move(self):
        bob = self.against_bob()
        self.play("5")
        bob.expect("turn")
        bob.send("2")
        self.see("#news", "bob played 2")
        self.click("#resign")
        self.click("#give-up")
        self.see("#review", "bob won: ann resigned")
        self.assertEqual(self.texts(".play-match a[href^='#/matches']"), ["Go through the moves"])

    def test_a_spectators_board_leads_to_playing(self):
        ann, _ = self.pair(self.server, terms="connect4")
        self.visit(f"#/matches/{ann.match}")
        self.click(".stage .legal")
        eventually(lambda: self.texts("[name=game]:checked") == ["connect4"], "the form")

    def test_a_wait_names_the_opponent_and_ends_with_a_drain(self):
        self.pair(self.server, "bob", "eve")  # Their match keeps the drain from ending.
        self.visit("#/play?vs=housemate")
        self.type("name", "ann")
        self.submit()
        self.see("h1", "Waiting for housemate")
        self.ctl("drain")
        self.see(".notice", "about to stop")
        self.see(".play-form")

    def test_a_player_is_told_why_a_match_is_unrated(self):
        self.visit()
        self.see("[name=clock]", then="one.options[0].value = '40ms+20ms';")
        self.ask_for("house", "ultimate", level="house:best", seat="second")
        self.submit()
        self.see("#play-state", "unrated: the built-in bot had too little time")

    def test_refusals_are_explained(self):
        bob = self.join(self.server, "bob")
        self.visit("#/play?vs=bob&game=eight%0Aquit")
        self.type("name", "ann")
        self.submit()
        self.assertEqual(bob.expect("challenge")["game"], "tictactoe")
        bob.send("decline ann")
        self.see(".notice", "bob has declined")
        self.ctl("ban", "ann")
        self.see(".notice", "banned")
        self.url = self.daemon("--web-play", "no").url + "/"
        self.visit()
        self.see(".empty", "turned off playing from a browser")
